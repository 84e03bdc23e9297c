package gamefs

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

const (
	composed   = "caf\u00e9"
	decomposed = "cafe\u0301"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// write makes each file hold its own name, here and in the archives.
func write(t *testing.T, dir string, names ...string) string {
	t.Helper()
	for _, name := range names {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(name), 0o666))
	}
	return dir
}

func packed(names ...string) []byte {
	pack := pcktest.Pack{Format: 3}
	for _, name := range names {
		pack.Files = append(pack.Files, pcktest.File{Name: name, Content: name})
	}
	return pack.Bytes()
}

// zipped writes to memory, which cannot fail.
func zipped(names ...string) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, name := range names {
		w, _ := archive.Create(name)
		_, _ = w.Write([]byte(name))
	}
	_ = archive.Close()
	return data.Bytes()
}

func open(t *testing.T, location string, neighbours ...string) *FS {
	t.Helper()
	group := NewGroup(neighbours...)
	t.Cleanup(group.Close)
	opened, err := group.Open(location)
	must(t, err)
	return opened
}

func openBytes(t *testing.T, data []byte) *FS {
	t.Helper()
	path := filepath.Join(t.TempDir(), "game.data")
	must(t, os.WriteFile(path, data, 0o666))
	return open(t, path)
}

func eachKind(t *testing.T, names []string, test func(*testing.T, *FS)) {
	t.Run("folder", func(t *testing.T) { test(t, open(t, write(t, t.TempDir(), names...))) })
	t.Run("pack", func(t *testing.T) { test(t, openBytes(t, packed(names...))) })
	t.Run("zip", func(t *testing.T) { test(t, openBytes(t, zipped(names...))) })
}

func wantContent(t *testing.T, f *FS, name, want string) {
	t.Helper()
	if got, err := fs.ReadFile(f, name); err != nil || string(got) != want {
		t.Errorf("%q: got %q, %v; want %q", name, got, err, want)
	}
}

func wantError(t *testing.T, f *FS, name string, want error) {
	t.Helper()
	if _, err := fs.ReadFile(f, name); !errors.Is(err, want) {
		t.Errorf("%q: got %v, want %v", name, err, want)
	}
}

func walk(f *FS) (files []string) {
	_ = fs.WalkDir(f, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			files = append(files, name)
		}
		return nil
	})
	return files
}

func TestEverySpellingFindsTheFileAndItsOneName(t *testing.T) {
	stored, canonical := "My Models/"+decomposed+".GLB", "My Models/"+composed+".GLB"
	eachKind(t, []string{stored, "defs/a.lua"}, func(t *testing.T, f *FS) {
		var readers sync.WaitGroup
		for _, name := range []string{
			stored, canonical, "my models/CAF\u00c9.glb", `My Models\` + composed + ".glb",
			".//My Models///" + composed + ".glb", "defs/../My Models/" + decomposed + ".glb",
		} {
			readers.Go(func() {
				wantContent(t, f, name, stored)
				if got, err := f.Canonical(name); got != canonical {
					t.Errorf("%q is called %q, %v", name, got, err)
				}
			})
		}
		readers.Wait()
		if got := walk(f); !slices.Equal(got, []string{canonical, "defs/a.lua"}) {
			t.Errorf("listed %q", got)
		}
		if info, err := f.Stat(canonical); err != nil || info.Size() != int64(len(stored)) {
			t.Errorf("stat gave %v, %v", info, err)
		}
	})
}

func TestNoNameLeadsOutside(t *testing.T) {
	outer := write(t, t.TempDir(), "secret", "game/a")
	f := open(t, filepath.Join(outer, "game"))
	for _, name := range []string{"../secret", `..\secret`, "a/../../secret", filepath.Join(outer, "secret"), `C:\secret`, "c:secret", `\\host\share\x`} {
		wantError(t, f, name, ErrRefused)
	}
	for _, name := range []string{"NUL", "a:stream", "a/b", "a\x00"} {
		if _, err := f.Open(name); err == nil || strings.Contains(err.Error(), outer) {
			t.Errorf("%q: got %v", name, err)
		}
	}
}

func TestArchiveNamesThatClimbOutAreLeftOut(t *testing.T) {
	names := []string{"../up", "/root", "a", "a/b", "."}
	for _, data := range [][]byte{packed(names...), zipped(names...)} {
		if got := walk(openBytes(t, data)); !slices.Equal(got, []string{"a/b"}) {
			t.Errorf("listed %q", got)
		}
	}
}

func TestTwinsOpenByExactNameAndGetAMessage(t *testing.T) {
	f := openBytes(t, packed("m/Palm.glb", "m/palm.glb", "m/rock.glb", composed, decomposed))
	for _, name := range []string{"m/Palm.glb", "m/palm.glb", composed, decomposed} {
		wantContent(t, f, name, name)
		if warning, _ := f.Clash(name); !strings.Contains(warning, "rename one") {
			t.Errorf("%q: warning %q", name, warning)
		}
	}
	if _, err := f.Open("m/PALM.glb"); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), `"m/Palm.glb" and "m/palm.glb"`) {
		t.Errorf("an ambiguous name gave %v", err)
	}
	if warning, clashes := f.Clash("m/rock.glb"); clashes {
		t.Errorf("a file without a twin gave %q", warning)
	}
}

func TestAMissingFileGetsANearName(t *testing.T) {
	wants := map[string]string{
		"models/plam.glb": "models/palm.glb",
		"modles/palm.glb": "models/palm.glb",
		"models/palm":     "models/palm.glb",
		"models/palm.fbx": "models/palm.glb",
		"oak.glb":         "models/trees/oak.glb",
		"models/hut.glb":  "",
		"../palm.glb":     "",
	}
	eachKind(t, []string{"models/palm.glb", "models/trees/oak.glb"}, func(t *testing.T, f *FS) {
		wantError(t, f, "models/plam.glb", fs.ErrNotExist)
		for _, name := range slices.Sorted(maps.Keys(wants)) {
			if got, _ := f.Near(name); got != wants[name] {
				t.Errorf("%q: got %q, want %q", name, got, wants[name])
			}
		}
	})
}

func TestAZipFileThatUnpacksPastTheLimitIsRefused(t *testing.T) {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "bomb", Method: zip.Deflate, UncompressedSize64: maxUnpackedBytes + 1})
	must(t, errors.Join(err, archive.Close()))
	wantError(t, openBytes(t, data.Bytes()), "bomb", ErrRefused)
}

func TestOpenSaysWhatItWasGiven(t *testing.T) {
	dir, group := write(t, t.TempDir(), "notes.txt"), NewGroup()
	defer group.Close()
	for name, says := range map[string]string{"gone": "gone: there is no such folder or pack", "notes.txt": "notes.txt: not a folder, a Godot pack"} {
		if _, err := group.Open(filepath.Join(dir, name)); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}

func FuzzEveryListedFileOfAnArchiveHasItsOwnName(f *testing.F) {
	names := []string{"a/b.glb", "a/B.glb", decomposed, composed, `c\d`}
	f.Add(packed(names...))
	f.Add(zipped(names...))
	f.Fuzz(func(t *testing.T, data []byte) {
		top, err := readArchive(bytes.NewReader(data), int64(len(data)))
		if err != nil {
			return
		}
		archive := &FS{overlay([]*node{top})}
		for _, name := range walk(archive) {
			if got, err := archive.Canonical(name); got != name && !errors.Is(err, ErrRefused) {
				t.Errorf("%q is listed, but is called %q, %v", name, got, err)
			}
		}
	})
}
