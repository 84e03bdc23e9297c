//go:build integration

package shipping

import (
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

const (
	bakeScript     = "addons/bakeatlas/bake.gd"
	exitIncomplete = 4
)

// The project starts as a fresh checkout, which no editor has imported.
func TestScenes(t *testing.T) {
	t.Parallel()
	project := withAddon(t, "godot/shipping/scenes")
	path := func(name string) string { return filepath.Join(project.Dir, name) }
	red, green, blue := color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}
	write(t, path("paint.png"), string(gltftest.PNG(4, slices.Repeat([]color.NRGBA{green}, 16)...)))
	write(t, path("external.glb"), string(gltftest.GLB(gltftest.Part("card", gltftest.Quad(-2, -2, 2, 2, gltftest.Material{Name: "bare"})))))
	var baked *cache.Cache
	run := func(t *testing.T, renderer godottest.Renderer) string {
		output := project.RunFor(t, exitIncomplete, renderer, "--script", bakeScript)
		var err error
		baked, err = cache.Open(path("billboards.cache"))
		must(t, err)
		return output
	}
	captured := func(t *testing.T) {
		wantAlbedos(t, baked, "object.shader", []spot{
			{-1, 3, color.NRGBA{204, 102, 51, 255}}, {1, 3, blue}, {0, 2, color.NRGBA{}},
			{-1, 1, color.NRGBA{0, 102, 0, 255}}, {1, 1, color.NRGBA{0, 102, 0, 255}},
		})
		// A full backlight lets the whole albedo through. An alpha of 153 is a specular strength of 0.2, and 191 is 0.5.
		wantSpots(t, baked, "object.shader", "backlight", []spot{{-1, 1, color.NRGBA{0, 0, 0, 153}}, {1, 1, color.NRGBA{0, 102, 0, 153}}})
		wantAlbedos(t, baked, "object.behind", []spot{{-1, 3, red}, {1, 3, red}})
		wantAlbedos(t, baked, "object.triplanar", []spot{{-1.5, 0, red}, {-0.5, 0, blue}, {0.5, 0, red}, {1.5, 0, blue}})
	}
	output := run(t, godottest.ForwardPlus)

	t.Run("the engine runs the materials that glTF cannot say", captured)
	t.Run("leaves keep their backlight, their specular strength and their kind of transparency", func(t *testing.T) {
		wantSpots(t, baked, "object.leaves", "backlight", []spot{{0, 0, color.NRGBA{255, 102, 0, 153}}, {4, 0, color.NRGBA{0, 0, 0, 191}}})
		// The cards cover 1, 1, 1 and 0.5. The blended one and the one that is set to cast no shadow cast none.
		if entry := baked.Manifest.Billboards["object.leaves"]; math.Abs(entry.Shadow-1.5/3.5) > 0.05 || !entry.Soft {
			t.Errorf("the shadow's factor is %v, and soft is %v", entry.Shadow, entry.Soft)
		}
	})
	t.Run("a card that turns to the camera shows from the side", func(t *testing.T) {
		wantAlbedos(t, baked, "object.turning", []spot{{-1.5, 1.5, green}, {1.5, -1.5, green}})
	})
	t.Run("a scene's parts are where it shows them", func(t *testing.T) {
		wantAlbedos(t, baked, "object.parts", []spot{
			{0, 0, blue}, {2, 0, blue}, {4, 0, color.NRGBA{}}, {4.7, 0, red},
			{0, 2, color.NRGBA{255, 255, 0, 255}}, {2, 2, color.NRGBA{0, 255, 255, 255}}, {4, 2, green},
		})
		for i, want := range [6]float64{-1, -1, -1, 5, 3, 1} {
			if got := baked.Manifest.Billboards["object.parts"].Bounds; math.Abs(got[i]-want) > 0.01 {
				t.Fatalf("the box is %v", got)
			}
		}
	})
	t.Run("meshes and external materials are models too", func(t *testing.T) {
		wantAlbedos(t, baked, "object.mesh", []spot{{0, 0, green}})
		wantAlbedos(t, baked, "object.external", []spot{{0, 0, green}})
		wantAlbedos(t, baked, "object.wedge", []spot{{1, 1, red}, {3, 3, color.NRGBA{}}})
	})
	t.Run("bad scenes fail alone, with their cause", func(t *testing.T) {
		wantLine(t, output, "error", "object.empty", "shows no meshes")
		wantLine(t, output, "error", "object.lost", "res://gone.glb is missing")
		wantLine(t, output, "error", "object.garbled", "cannot load it", "garbled.tscn:")
		wantLine(t, output, "error", "object.miswritten", "does not compile", "undeclared")
		wantLine(t, output, "warning", "object.shader", "light()")
		wantLine(t, output, "9 baked", "4 failed")
	})
	t.Run("no script of the game's runs", func(t *testing.T) {
		if _, err := os.Stat(path("a script ran")); err == nil {
			t.Error("one did")
		}
	})
	t.Run("only stale snapshots are written, and without a renderer only plain ones", func(t *testing.T) {
		write(t, path("paint.png"), string(gltftest.PNG(4, slices.Repeat([]color.NRGBA{blue}, 16)...)))
		write(t, path("lift.gdshaderinc"), read(t, path("lift.gdshaderinc"))+"// A comment.\n")
		output := run(t, godottest.Headless)
		wantAlbedos(t, baked, "object.external", []spot{{0, 0, blue}})
		wantLine(t, output, "shader.tscn", "not taken", "--headless")
		if got := strings.Count(output, "wrote res://"); got != 3 {
			t.Errorf("%d snapshots were written, and three have the texture:\n%s", got, output)
		}
	})
	t.Run("Compatibility captures the same", func(t *testing.T) {
		must(t, os.Remove(path("billboards.snapshots/triplanar.tscn.glb")))
		run(t, godottest.Compatibility)
		captured(t)
	})
	t.Run("a chunk's model is the same thing", func(t *testing.T) {
		output := project.Script(t, godottest.Headless, "model.gd")
		wantLine(t, output, "box [P: (-1.0, -1.0, -1.0), S: (6.0, 4.0, 2.0)]")
		wantLine(t, output, "colors 0000ff 0000ff ffffff ff0000 ffffff")
		// The engine gives a flat mesh a little depth.
		wantLine(t, output, "shaped [P: (0.0, 0.0, 0.0), S: (2.0, 2.0, 0.00001)]")
		wantLine(t, output, "bent [P: (0.0, 5.0, 0.0), S: (2.0, 2.0, 0.00001)]")
		wantLine(t, output, "grid [P: (1.0, 1.0, 1.0), S: (7.0, 1.0, 0.00001)]")
		wantLine(t, output, "own colour 006600")
	})
}

func TestACommittedSnapshotOutlivesAFault(t *testing.T) {
	t.Parallel()
	project := withAddon(t, "testdata/game")
	path := func(name string) string { return filepath.Join(project.Dir, name) }
	write(t, path("project.godot"), "config_version=5\n")
	leaves, scene, snapshot := path("models/aspen/leaves.png"), path("models/aspen/aspen.tscn"), path("billboards.snapshots/models/aspen/aspen.tscn.glb")
	fetched, saved, committed := read(t, leaves), read(t, scene), read(t, snapshot)
	wantFailure := func(words ...string) {
		t.Helper()
		wantLine(t, project.RunFor(t, exitIncomplete, godottest.Headless, "--script", bakeScript), append(words, "error")...)
		if now, err := os.ReadFile(snapshot); err == nil && string(now) != committed {
			t.Fatalf("the snapshot is now %.300q", now)
		}
	}

	t.Log("a checkout has a pointer for a texture")
	write(t, leaves, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 70\n")
	wantFailure("object.aspen", "leaves.png", "Git LFS")
	write(t, leaves, fetched)
	wantLine(t, project.Script(t, godottest.Headless, bakeScript), "1 baked", "0 failed")

	t.Log("the scene is broken")
	write(t, scene, strings.Replace(saved, "trunk.png", "gone.png", 1))
	wantFailure("aspen.tscn", "gone.png is missing")
	write(t, scene, saved)

	t.Log("the editor fails to import a texture, and the scene has no snapshot")
	write(t, leaves, "version https://git-lfs.github.com/spec/v1\n")
	project.Import(t)
	must(t, os.Remove(snapshot))
	wantFailure("leaves.png", "Git LFS")
	write(t, leaves, fetched[:len(fetched)/2])
	wantFailure("could not import", "leaves.png")
	write(t, leaves, fetched)
	wantLine(t, project.Script(t, godottest.Compatibility, bakeScript, "--strict"), "1 baked", "0 failed")

	t.Log("its folder is renamed to another letter case")
	must(t, os.Rename(path("models/aspen"), path("models/Aspen")))
	wantLine(t, project.Script(t, godottest.Headless, bakeScript, "--strict", "--game="+project.Dir), "0 baked", "0 failed")
	must(t, os.Remove(path("billboards.snapshots/models/Aspen/aspen.tscn.glb")))
	wantFailure("object.aspen", "res://models/aspen/", "is missing")
}

// addTower adds a definition whose model has no snapshot yet.
func addTower(t *testing.T, project godottest.Project) {
	t.Helper()
	write(t, filepath.Join(project.Dir, "defs/tower.lua"), `def.object.tower = { model = "res://models/tower.tres" }`)
	write(t, filepath.Join(project.Dir, "models/tower.tres"), "[gd_resource type=\"BoxMesh\" format=3]\n\n[resource]\nsize = Vector3(3, 9, 3)\n")
}

// spot is a point of a model as it is seen from the front, in metres, and its albedo.
type spot struct {
	x, y float64
	want color.NRGBA
}

func wantAlbedos(t *testing.T, baked *cache.Cache, id string, spots []spot) {
	t.Helper()
	wantSpots(t, baked, id, "color", spots)
}

func wantSpots(t *testing.T, baked *cache.Cache, id, name string, spots []spot) {
	t.Helper()
	entry, found := baked.Manifest.Billboards[id]
	if !found {
		t.Errorf("%s has no billboard: %v", id, baked.Manifest.Messages)
		return
	}
	frame := entry.Frames[0]
	page, err := baked.Image(frame.Page, name, 0)
	must(t, err)
	for _, s := range spots {
		x := frame.Rect[0] + int((s.x-frame.Quad[0])/(frame.Quad[2]-frame.Quad[0])*float64(frame.Rect[2]))
		y := frame.Rect[1] + int((frame.Quad[3]-s.y)/(frame.Quad[3]-frame.Quad[1])*float64(frame.Rect[3]))
		got := color.NRGBAModel.Convert(page.At(x, y)).(color.NRGBA)
		near := func(a, b uint8) bool { return max(a, b)-min(a, b) <= 3 }
		if got.A != s.want.A || got.A > 0 && (!near(got.R, s.want.R) || !near(got.G, s.want.G) || !near(got.B, s.want.B)) {
			t.Errorf("%s is %v at (%v, %v), want %v", id, got, s.x, s.y, s.want)
		}
	}
}

func wantLine(t *testing.T, output string, words ...string) {
	t.Helper()
	for line := range strings.Lines(output) {
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(line, word) }) {
			return
		}
	}
	t.Errorf("no line has %q:\n%s", words, output)
}
