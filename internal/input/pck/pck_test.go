package pck

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
	"errors"
	"maps"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

func layouts() map[string]pcktest.Pack {
	files := []pcktest.File{
		{Name: "res://defs/a.lua", Content: "first"},
		{Name: "models/palm.glb", Content: "second"},
		{Name: "gone.glb", Flags: fileRemoved},
	}
	return map[string]pcktest.Pack{
		"format 2":                    {Format: 2, Files: files},
		"format 2, embedded":          {Format: 2, Files: files, Executable: "MZ program"},
		"format 2, embedded relative": {Format: 2, Flags: packRelativeBase, Files: files, Executable: "MZ program"},
		"format 3":                    {Format: 3, Flags: packRelativeBase, Files: files},
		"format 4, embedded":          {Format: 4, Flags: packRelativeBase, Files: files, Executable: "\x7fELF program"},
	}
}

func contents(data []byte) (map[string]string, error) {
	files, err := Read(bytes.NewReader(data), int64(len(data)))
	found := map[string]string{}
	for _, file := range files {
		if file.Change == Removal {
			continue
		}
		found[file.Name] = string(data[file.Offset : file.Offset+file.Size])
		err = errors.Join(err, file.Err)
	}
	return found, err
}

func TestEveryLayoutGivesTheSameFiles(t *testing.T) {
	want := map[string]string{"defs/a.lua": "first", "models/palm.glb": "second"}
	for name, pack := range layouts() {
		if got, err := contents(pack.Bytes()); err != nil || !maps.Equal(got, want) {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
}

func TestASignedWindowsProgramGivesItsPackByTheSection(t *testing.T) {
	want := map[string]string{"defs/a.lua": "first", "models/palm.glb": "second"}
	for name, pack := range layouts() {
		for padding := range sectionSlack {
			pack.Executable = string(pcktest.WindowsProgram()) + strings.Repeat("\x00", padding)
			if got, err := contents(pcktest.Signed(pack.Bytes())); err != nil || !maps.Equal(got, want) {
				t.Errorf("%s, %d bytes into its section: got %q, %v", name, padding, got, err)
			}
		}
	}
	if _, err := contents(pcktest.Signed(pcktest.WindowsProgram())); !errors.Is(err, ErrNotPack) {
		t.Errorf("a program without a pack gave %v", err)
	}
}

func TestTheStandInForAWindowsProgramIsOne(t *testing.T) {
	program, err := pe.NewFile(bytes.NewReader(pcktest.WindowsProgram()))
	if err != nil || program.Section("pck") == nil {
		t.Fatalf("got %+v, %v", program, err)
	}
}

func FuzzApplyDelta(f *testing.F) {
	const old = "a file that a later pack changes a little"
	f.Add([]byte(pcktest.Delta(old, old+" more")))
	f.Fuzz(func(t *testing.T, delta []byte) {
		if content, err := ApplyDelta([]byte(old), delta); err != nil && content != nil || len(content) > MaxPatchedBytes {
			t.Errorf("got %d bytes, %v", len(content), err)
		}
	})
}

func TestEveryTruncationIsNoticed(t *testing.T) {
	for name, pack := range layouts() {
		whole := pack.Bytes()
		for length := range whole {
			if _, err := contents(whole[:length]); err == nil {
				t.Errorf("%s: the first %d of %d bytes pass for a pack", name, length, len(whole))
			}
		}
	}
}

func TestWhatCannotBeReadIsRefusedByName(t *testing.T) {
	const directory = headerBytes + reservedBytes
	claiming := func(offset int, claim uint32) []byte {
		data := layouts()["format 2"].Bytes()
		binary.LittleEndian.PutUint32(data[offset:], claim)
		return data
	}
	for says, data := range map[string][]byte{
		"Godot 3":              pcktest.Pack{Format: 1}.Bytes(),
		"format 5":             pcktest.Pack{Format: 5}.Bytes(),
		"pack is encrypted":    pcktest.Pack{Format: 3, Flags: packEncrypted}.Bytes(),
		"sparse":               pcktest.Pack{Format: 3, Flags: packSparse}.Bytes(),
		"has no key":           pcktest.Pack{Format: 3, Files: []pcktest.File{{Name: "a", Flags: fileEncrypted}}}.Bytes(),
		"claims 500001 files":  claiming(directory, MaxFiles+1),
		"a path of 4097 bytes": claiming(directory+4, MaxPathBytes+1),
		"not a Godot pack":     []byte("PK\x03\x04 and the rest of a ZIP"),
	} {
		if _, err := contents(data); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want an error that says %q", err, says)
		}
	}
}

// FuzzRead also finds a file that lies outside the pack, since contents would slice out of range.
func FuzzRead(f *testing.F) {
	for _, pack := range layouts() {
		f.Add(pack.Bytes())
		pack.Executable = string(pcktest.WindowsProgram())
		f.Add(pcktest.Signed(pack.Bytes()))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if found, _ := contents(data); len(found)*recordBytes > len(data) {
			t.Errorf("%d files from %d bytes", len(found), len(data))
		}
	})
}
