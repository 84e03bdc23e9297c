package gamefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

func savePack(t *testing.T, files ...pcktest.File) string {
	t.Helper()
	location := filepath.Join(t.TempDir(), "game.pck")
	must(t, os.WriteFile(location, pcktest.Pack{Format: 3, Files: files}.Bytes(), 0o666))
	return location
}

func openLayers(t *testing.T, location string, patches ...string) *FS {
	t.Helper()
	group := NewGroup()
	t.Cleanup(group.Close)
	opened, err := group.Open(location, patches...)
	must(t, err)
	return opened
}

func TestALaterPackReplacesPatchesAndRemovesFiles(t *testing.T) {
	first := strings.Repeat("def.object.palm = {}\n", 9)
	second, third := first+"-- second", first+"-- third"
	inFolder := write(t, t.TempDir(), "m/kept", "m/replaced", "m/removed")
	must(t, os.WriteFile(filepath.Join(inFolder, "a.lua"), []byte(first), 0o666))
	inPack := savePack(t, pcktest.File{Name: "m/kept", Content: "m/kept"}, pcktest.File{Name: "m/replaced"},
		pcktest.File{Name: "m/removed"}, pcktest.File{Name: "a.lua", Content: first})
	patch := savePack(t, pcktest.File{Name: "res://m/replaced", Content: "new"}, pcktest.File{Name: "m/removed", Flags: pcktest.Removed},
		pcktest.File{Name: "a.lua", Content: pcktest.Delta(first, second), Flags: pcktest.Patched})
	dlc := savePack(t, pcktest.File{Name: "m/dlc/added", Content: "added"},
		pcktest.File{Name: "a.lua", Content: pcktest.Delta(second, third), Flags: pcktest.Patched})
	for _, game := range []string{inFolder, inPack} {
		f := openLayers(t, game, patch, dlc)
		if got := walk(f); !slices.Equal(got, []string{"a.lua", "m/dlc/added", "m/kept", "m/replaced"}) {
			t.Errorf("listed %q", got)
		}
		for name, want := range map[string]string{"a.lua": third, "M/Kept": "m/kept", "m/replaced": "new", "m/dlc/added": "added"} {
			wantContent(t, f, name, want)
		}
		wantError(t, f, "m/removed", fs.ErrNotExist)
		for name, want := range map[string][]string{
			"a.lua": {"2" + third, "1" + second, "0" + first}, "m/kept": {"0m/kept"}, "m/dlc/added": {"2added"}, "m/removed": nil, "m": nil,
		} {
			var got []string
			for _, version := range f.Versions(name) {
				file, err := version.Open()
				must(t, err)
				content, err := io.ReadAll(file)
				must(t, err)
				got = append(got, fmt.Sprintf("%d%s", version.Pack, content))
			}
			if !slices.Equal(got, want) {
				t.Errorf("the versions of %s are %q, want %q", name, got, want)
			}
		}
	}
	wantError(t, openLayers(t, patch), "a.lua", errNothingToPatch)
	wantError(t, openLayers(t, patch), "m/removed", fs.ErrNotExist)
	other := savePack(t, pcktest.File{Name: "a.lua", Content: strings.ToUpper(first)})
	if _, err := openLayers(t, other, patch).Open("a.lua"); !errors.Is(err, ErrRefused) || !strings.Contains(err.Error(), "load order") {
		t.Errorf("a patch to another file gave %v", err)
	}
}

func TestWhatWasReplacedWhileItWasClosedIsAPassingFault(t *testing.T) {
	folder, pack := write(t, filepath.Join(t.TempDir(), "mod"), "a"), savePack(t, pcktest.File{Name: "a", Content: "a"})
	group := NewGroup()
	defer group.Close()
	var opened []*FS
	for _, location := range append([]string{folder, pack}, slices.Repeat([]string{t.TempDir()}, maxIdle)...) {
		f, err := group.Open(location)
		must(t, err)
		opened = append(opened, f)
	}
	if len(group.idle) != maxIdle {
		t.Fatalf("%d are open", len(group.idle))
	}
	must(t, os.Rename(folder, folder+".old"))
	write(t, folder, "a")
	must(t, os.WriteFile(pack, packed("other", "a"), 0o666))
	wantError(t, opened[0], "a", errReplaced)
	wantError(t, opened[1], "a", errReplaced)
}

func TestSuggestionsInAHugeFolderCompareFewNames(t *testing.T) {
	names := make([]string, 50_000)
	for i := range names {
		names[i] = fmt.Sprintf("models/Tree_%05d.glb", i)
	}
	f := openBytes(t, packed(names...))
	folder, err := f.find("models")
	must(t, err)
	compared := 0
	for i := range 100 {
		typed := fmt.Sprintf([]string{"tere_%05d.glb", "ree_%05d.glb", "tree__%05d.glb", "tree-%05d.glb", "tree_%05d"}[i%5], i*499)
		if got, _ := f.Near("models/" + typed); got != names[i*499] {
			t.Errorf("%s: got %q", typed, got)
		}
		compared += len(folder.candidates(typed))
	}
	if compared > len(names)/10 {
		t.Errorf("100 suggestions compare %d names", compared)
	}
}
