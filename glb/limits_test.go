package glb_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
)

// scene returns a model with the given nodes, whose mesh has a number of vertices that are stored nowhere.
func scene(nodes string, vertices, indices int) []byte {
	return fmt.Appendf(nil, `{"asset": {}, "scenes": [{"nodes": [0]}], "nodes": [%s],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
		"accessors": [{"type": "VEC3", "componentType": 5126, "count": %d}, {"type": "SCALAR", "componentType": 5125, "count": %d}]}`,
		nodes, vertices, indices)
}

// chain returns nodes that each list the next one copies times, and a last one with the mesh.
func chain(length, copies int) string {
	var nodes strings.Builder
	for next := 1; next <= length; next++ {
		fmt.Fprintf(&nodes, `{"children": [%s%d]},`, strings.Repeat(fmt.Sprint(next, ","), copies-1), next)
	}
	return nodes.String() + `{"mesh": 0}`
}

func TestLimitsAreCheckedBeforeMemoryIsTaken(t *testing.T) {
	const allowedBytes = 100 << 20
	for says, model := range map[string][]byte{
		"10000000 triangles": scene(chain(10, 2), 3, 3*10_000),
		"200000 nodes":       scene(chain(60, 2), 3, 3),
		"1000 levels":        scene(chain(1000, 1), 3, 3),
		"MiB":                scene(chain(0, 1), 1<<40, 3),
		"JSON objects":       scene(strings.Repeat("{},null,", 250_000)+"{}", 3, 3),
		"JSON keys":          scene(`{`+strings.Repeat(`"":0,`, 1_000_000)+`"":0}`, 3, 3),
		"JSON values":        scene(`{"extras": [`+strings.Repeat("0,", 4_000_000)+"0]}", 3, 3),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		wantError[glb.UnsupportedError](t, files{"m.glb": model}, says)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; taken > allowedBytes {
			t.Errorf("%s: the refusal took %d MiB", says, taken>>20)
		}
	}
}

func TestAModelAtTheLimitsLoads(t *testing.T) {
	load(t, files{"m.glb": scene(chain(999, 1), 3, 3)}, "m.glb", true)
	load(t, files{"m.glb": scene(chain(3, 10), 3, 3*10_000)}, "m.glb", true)
}

func TestEveryKindOfCycleIsNamed(t *testing.T) {
	for _, nodes := range []string{
		`{"children": [1]}, {"children": [0]}`,
		`{"children": [1]}, {"children": [2]}, {"children": [1]}`,
		`{}, {}, {"children": [3, 1]}, {"children": [2]}`,
	} {
		wantError[glb.FormatError](t, files{"m.glb": scene(nodes, 3, 3)}, "cycle")
	}
}

func TestWarningsAreBounded(t *testing.T) {
	var nodes, children []string
	for i := 1; i <= 100; i++ {
		nodes, children = append(nodes, `{"mesh": 0, "weights": [1]}`), append(children, fmt.Sprint(i))
	}
	model := scene(`{"children": [`+strings.Join(children, ",")+`]},`+strings.Join(nodes, ","), 3, 3)
	if got := load(t, files{"m.glb": model}, "m.glb", false).Warnings; len(got) != 21 || !strings.Contains(got[20], "further") {
		t.Errorf("got %q", got)
	}
}
