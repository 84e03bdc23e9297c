package api

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

func TestAPackageImportsOnlyFromItsOwnLayerAndThoseBelow(t *testing.T) {
	const module = "github.com/bakeatlas/bakeatlas/"
	// From the bottom up. A package is in the first layer whose folder holds it.
	layers := strings.Fields(`internal/arithmetic internal/run
		internal/input/plaintext internal/input/jsonsize internal/input/configfile internal/input/pixels glb internal/input
		internal/lua internal/sprite raster internal/quality internal/impostor internal/sway atlas
		internal/cachefile/cachezip cache internal/cachefile
		internal/phase/survey internal/phase/plan internal/phase/draw internal/phase/update
		bake godot internal/watch internal/view cmd`)
	layerOf := func(name string) int {
		return slices.IndexFunc(layers, func(folder string) bool { return strings.HasPrefix(name+"/", module+folder+"/") })
	}
	listed, err := exec.Command("go", "list", "-deps", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"cmd/bakeatlas").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listed)) {
		names := strings.Fields(line)
		if strings.HasPrefix(names[0], module) && layerOf(names[0]) < 0 {
			t.Errorf("%s is in no layer", names[0])
		}
		for _, imported := range names[1:] {
			if layerOf(imported) > layerOf(names[0]) {
				t.Errorf("%s imports %s, which is above it", names[0], imported)
			}
		}
	}
}
