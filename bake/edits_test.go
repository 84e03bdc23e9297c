package bake

import (
	"bytes"
	"flag"
	"fmt"
	"image/color"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

// TestMain makes the property test quick, unless -rapid.checks is given.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.checks", "12"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// world is a game as plain values, from which the test works out what a bake has to do.
type world struct {
	*game
	objects  map[string]object
	widths   [worldModels]int
	textures [worldTextures]color.NRGBA
	sunYaw   int
	pageSize int
}

const worldModels, worldTextures = 4, 2

type object struct {
	model, size, health int
	hasIcon             bool
}

// looks is, for each definition, all that shapes its pixels.
func (w *world) looks() map[string]string {
	looks := map[string]string{}
	for name, o := range w.objects {
		looks[name] = fmt.Sprint(w.widths[o.model], o.model%worldTextures, w.textures[o.model%worldTextures], o.size, w.sunYaw)
	}
	return looks
}

// save writes every file, and gives each its old date back.
func (w *world) save() {
	files := map[string]string{
		"bakeatlas.lua": fmt.Sprintf("return { light = { yaw = %d }, pageSize = %d }", w.sunYaw, w.pageSize),
		"defs/a.lua":    "-- The objects.\n",
	}
	for i, width := range w.widths {
		material := textured(fmt.Sprint(i%worldTextures, ".png"))
		material.Unlit = false
		files[fmt.Sprint(i, ".glb")] = block(float32(2*width), 4, 2, material)
	}
	for i, colour := range w.textures {
		files[fmt.Sprint(i, ".png")] = swatch(colour)
	}
	for name, o := range w.objects {
		icon := map[bool]string{true: "{ size = 16 }", false: "nil"}[o.hasIcon]
		files["defs/a.lua"] += fmt.Sprintf("def.%s = { model = 'res://%d.glb', billboard = { size = %d }, health = %d, icon = %s }\n",
			name, o.model, o.size, o.health, icon)
	}
	for name, content := range files {
		before, err := os.Stat(w.path(name))
		w.write(name, content)
		if err == nil {
			if filepath.Ext(name) == ".glb" && before.Size() != int64(len(content)) {
				w.t.Fatalf("swapping %s is meant to keep its size", name)
			}
			w.ok(os.Chtimes(w.path(name), before.ModTime(), before.ModTime()))
		}
	}
}

func (w *world) edit(t *rapid.T) {
	name := rapid.SampledFrom([]string{"object.a", "object.b", "object.c", "object.d", "object.e", "object.f"}).Draw(t, "name")
	switch rapid.SampledFrom([]string{"define", "define", "delete", "swap", "retexture", "light", "page", "health"}).Draw(t, "edit") {
	case "define":
		w.objects[name] = object{
			model: rapid.IntRange(0, worldModels-1).Draw(t, "model"), size: rapid.IntRange(16, 40).Draw(t, "size"),
			hasIcon: rapid.Bool().Draw(t, "icon"),
		}
	case "delete":
		delete(w.objects, name)
	case "swap":
		w.widths[rapid.IntRange(0, worldModels-1).Draw(t, "model")] = rapid.IntRange(1, 4).Draw(t, "width")
	case "retexture":
		w.textures[rapid.IntRange(0, worldTextures-1).Draw(t, "texture")] = rapid.SampledFrom([]color.NRGBA{red, green, blue}).Draw(t, "colour")
	case "light":
		w.sunYaw = 30 * rapid.IntRange(0, 2).Draw(t, "yaw")
	case "page":
		w.pageSize = 64 << rapid.IntRange(0, 2).Draw(t, "page")
	case "health":
		if o, defined := w.objects[name]; defined {
			o.health++
			w.objects[name] = o
		}
	}
}

func TestAfterRandomEditsExactlyTheAffectedEntriesAreBakedAndAllEqualACleanBakes(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := &world{
			game: newGame(t, nil), widths: [worldModels]int{1, 2, 3, 4}, textures: [worldTextures]color.NRGBA{red, green},
			objects: map[string]object{"object.a": {size: 20}, "object.b": {model: 1, size: 30}, "object.c": {model: 2, size: 40}}, pageSize: 128,
		}
		w.t = rt
		w.save()
		w.bake()
		for range 12 {
			objects, looks, before := maps.Clone(w.objects), w.looks(), w.bytes()
			for range rapid.IntRange(1, 3).Draw(rt, "edits") {
				w.edit(rt)
			}
			w.save()
			var baked, kept, removed []string
			for _, name := range slices.Sorted(maps.Keys(w.objects)) {
				if w.looks()[name] != looks[name] || w.objects[name].hasIcon && !objects[name].hasIcon {
					baked = append(baked, name)
				} else {
					kept = append(kept, name)
				}
			}
			for _, name := range slices.Sorted(maps.Keys(objects)) {
				if _, defined := w.objects[name]; !defined {
					removed = append(removed, name)
				}
			}

			stale := w.check().Changed
			result := w.bake()
			w.wantNames("baked", result.Baked, baked...)
			w.wantNames("kept", result.Kept, kept...)
			w.wantNames("removed", result.Removed, removed...)
			if draws := w.count("draw"); draws > 2*len(baked) {
				rt.Errorf("%d sprites were drawn for %v", draws, baked)
			}
			if changed := !bytes.Equal(before, w.bytes()); changed != stale || changed != result.Changed {
				rt.Errorf("the file changed: %v; check said %v, and the bake %v", changed, stale, result.Changed)
			}
			w.wantSameAsClean()
		}
	})
}
