package sample

import (
	"bytes"
	"flag"
	"io/fs"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the sample game and its mod in testdata")

func TestCommittedFilesAreWhatTheGeneratorMakes(t *testing.T) {
	if *update {
		if err := Write("../../../testdata"); err != nil {
			t.Fatal(err)
		}
	}
	files, err := Files()
	if err != nil {
		t.Fatal(err)
	}
	testdata := os.DirFS("../../../testdata")
	for path, want := range files {
		if got, err := fs.ReadFile(testdata, path); err != nil || !bytes.Equal(got, want) {
			t.Errorf("testdata/%s is out of date (read error: %v): run go test ./internal/testing/sample -update", path, err)
		}
	}
	for _, pattern := range []string{"game/*/*", "mods/*/*/*"} {
		committed, err := fs.Glob(testdata, pattern)
		if err != nil {
			t.Fatal(err)
		}
		for _, path := range committed {
			if files[path] == nil && path != "game/defs/scenes.lua" && (strings.HasSuffix(path, ".lua") || strings.HasSuffix(path, ".glb")) {
				t.Errorf("the generator does not make testdata/%s", path)
			}
		}
	}
}
