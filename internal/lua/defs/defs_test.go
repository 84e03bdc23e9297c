package defs_test

import (
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// folder maps paths to their text.
type folder map[string]string

func (f folder) fs() fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range f {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

// script is a game or a mod with one definition file.
func script(text string) folder { return folder{"defs/a.lua": text} }

// input names the mods "one", "two" and "three".
func input(game folder, mods ...folder) defs.Input {
	in := defs.Input{Game: game.fs()}
	for i, mod := range mods {
		in.Mods = append(in.Mods, defs.Mod{Name: []string{"one", "two", "three"}[i], FS: mod.fs()})
	}
	return in
}

func loadInput(t testing.TB, in defs.Input) *defs.Result {
	t.Helper()
	result, err := defs.Load(t.Context(), in)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func load(t testing.TB, game folder, mods ...folder) *defs.Result {
	t.Helper()
	return loadInput(t, input(game, mods...))
}

func loadQuietly(t testing.TB, game folder, mods ...folder) *defs.Result {
	t.Helper()
	result := load(t, game, mods...)
	equal(t, lines(result.Messages), "")
	return result
}

func lines(messages []diag.Message) string {
	var text []string
	for _, m := range messages {
		text = append(text, m.Level+" "+m.String())
	}
	return strings.Join(text, "\n")
}

// models lists the definitions with the model of each.
func models(result *defs.Result) string {
	var text []string
	for _, d := range result.Definitions {
		text = append(text, d.Name+"="+d.Model.String())
	}
	return strings.Join(text, " ")
}

func equal[T any](t testing.TB, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func contains(t testing.TB, got string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestDefinitionsFromALoopShareATableAndNeverCallTheGame(t *testing.T) {
	result := loadQuietly(t, script(`treeSpawn = { scaleRange = {1, 1.3}, surfaceAlign = 0.25 }

for i = 1, 3 do
  def.object["palm" .. i] = {
    name = "object_palm",
    model = "res://models/palm" .. i .. ".glb",
    icon = { brightness = 1, rotation = {0, 30, 45} },
    spawn = treeSpawn,
    onDestroy = function(id) entity.dropLeaves(id) end,
  }
end`))
	model := defs.Model{Path: "models/palm2.glb", Imported: true, File: "defs/a.lua", Line: 6}
	equal(t, len(result.Definitions), 3)
	equal(t, result.Definitions[1], defs.Definition{
		Name: "object.palm2", File: "defs/a.lua", Line: 4, Model: model, Mode: defs.Automatic, MaxScale: 1.3,
		Billboard: defs.Billboard{Model: model, Brightness: 1, Views: defs.Single},
		Icon:      &defs.Icon{Size: 128, Brightness: 1, Rotation: [3]float64{0, 30, 45}},
	})
}
