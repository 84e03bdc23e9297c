//go:build integration

package csharp

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/known"
)

// staged has three stages on one page, another page, and a model that lies beside its origin.
const staged = `
local o = def.object
for name, metres in pairs{ palm1 = 30, palm2 = 44, palm3 = 50, oak = 74, pine = 200 } do o[name].billboard = { distance = metres } end
o.palm2.spawn = { scaleRange = { 0.5, 1.25 } }
o.rock1.billboard = { views = 3, distance = 60 }
o.hut.onBake = function(stage) for _, part in ipairs(stage:objects()) do part.transform.position.x = 20 end end`

// tiered has models of few and of many triangles, all with impostors.
const tiered = `
for _, o in pairs(def.object) do o.billboard = { quality = "medium", views = 4 } end
def.object.palm2.spawn = { scaleRange = { 0.5, 1.25 } }
def.object.rock1.spawn = { scaleRange = 4 }`

func compareRanges(t *testing.T, tests runner, project godottest.Project) {
	t.Helper()
	const millimetre = 0.001
	path := bakeSample(t, staged, "none")
	if metres, _ := rangesDiffer(t, tests, project, path, false); !(metres < millimetre) {
		t.Errorf("the addon and the library differ by %g m", metres)
	}
	metres, kinds := rangesDiffer(t, tests, project, bakeSample(t, tiered, "none"), false)
	if !(metres < millimetre) {
		t.Errorf("with tiers, the addon and the library differ by %g m", metres)
	}
	const sharpFrom, switchAt, cardFrom = 6, 7, 8 // the columns after a kind's reach
	isCheap := func(row []float64) bool { return row[switchAt] > row[sharpFrom]+1 && row[switchAt] == row[cardFrom] }
	isCostly := func(row []float64) bool {
		return math.Abs(row[switchAt]-row[sharpFrom]) < millimetre && row[cardFrom] > row[switchAt]+1
	}
	if !slices.ContainsFunc(kinds, isCheap) || !slices.ContainsFunc(kinds, isCostly) {
		t.Errorf("want a model that stays until its card, and one that gives way to its impostor: %v", kinds)
	}
	metres, _ = rangesDiffer(t, tests, project, path, true)
	known.Error{
		Name: "where some objects of a kind are mirrored, the library switches metres away from the addon", Size: 28,
		Cause: "The addon takes the mirrored ones for a kind of their own, and so groups the kinds into other stages",
	}.Expect(t, metres)
}

// rangesDiffer gives the greatest difference between the boxes and distances that the two make of random objects,
// and the addon's row for each kind.
func rangesDiffer(t *testing.T, tests runner, project godottest.Project, path string, someMirrored bool) (metres float64, kindRows [][]float64) {
	t.Helper()
	random, kinds := rand.New(rand.NewPCG(1, 1)), map[string][3][12]float32{}
	for _, name := range []string{"palm1", "palm2", "palm3", "oak", "pine", "rock1", "hut", "absent"} {
		var placements [3][12]float32
		for i := range 36 {
			// A basis of any kind, and an origin within 64 m.
			placements[i/12][i%12] = (random.Float32() - 0.5) * []float32{2, 64}[i%12/9]
		}
		for i, p := range placements {
			if !someMirrored && mgl32.Mat3(p[:9]).Det() < 0 {
				placements[i][0], placements[i][1], placements[i][2] = -p[0], -p[1], -p[2]
			}
		}
		kinds["object."+name] = placements
	}
	objects, err := json.Marshal(kinds)
	if err != nil {
		t.Fatal(err)
	}
	_, printed, _ := strings.Cut(project.Script(t, godottest.Headless, "ranges.gd", path, string(objects)), "ranges: ")
	var rows [2][][]float64
	for i, text := range []string{printed, tests.run(t, "ranges", path, string(objects))} {
		if err := json.NewDecoder(strings.NewReader(text)).Decode(&rows[i]); err != nil {
			t.Fatalf("%v in %s", err, text)
		}
	}
	t.Logf("the addon gives %v\nand the library %v", rows[0], rows[1])
	addon, library := slices.Concat(rows[0]...), slices.Concat(rows[1]...)
	if len(addon) != len(library) || len(rows[0]) != len(kinds) {
		t.Fatal("want the chunk's box, and a row for each kind that has a billboard")
	}
	for i := range addon {
		metres = max(metres, math.Abs(addon[i]-library[i]))
	}
	return metres, rows[0][1:]
}
