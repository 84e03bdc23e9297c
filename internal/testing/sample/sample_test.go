package sample

import (
	"bytes"
	"io/fs"
	"os"
	"strings"
	"testing"
)

func TestCommittedFilesAreWhatTheGeneratorMakes(t *testing.T) {
	files, err := Files()
	if err != nil {
		t.Fatal(err)
	}
	testdata := os.DirFS("../../../testdata")
	for path, want := range files {
		if got, err := fs.ReadFile(testdata, path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("testdata/%s is out of date (read error: %v): run go generate ./internal/testing/sample", path, err)
		}
	}
	for _, pattern := range []string{"game/*/*", "mods/*/*/*"} {
		committed, err := fs.Glob(testdata, pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range committed {
			if files[path] == nil && path != "game/defs/aspen.lua" && (strings.HasSuffix(path, ".lua") || strings.HasSuffix(path, ".glb")) {
				t.Errorf("the generator does not make testdata/%s", path)
			}
		}
	}
}
