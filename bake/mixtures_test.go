package bake

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// mixtureFiles has what each file may hold. An empty content removes the file.
func mixtureFiles() map[string][]string {
	leafy := textured("leaf.png")
	leafy.Unlit = false
	return map[string][]string{
		"oak.glb":    {block(2, 3, 1, leafy), block(1, 3, 2, leafy), card(0.5, 0.5, leafy), "not a model", ""},
		"leaf.png":   {swatch(green), swatch(yellow), ""},
		"autumn.png": {swatch(red), swatch(blue), "GIF89a", ""},
		"m.glb":      {levelFiles("")["m.glb"]},
		"m.glb.import": {
			levelFiles("")["m.glb.import"], "[remap]\nuid=\"uid://m\"\n" + levelFiles("")["m.glb.import"], "",
		},
		"bakeatlas.lua": {
			`return { auto = { distance = 90 } }`,
			`return { auto = { distance = 90 }, billboard = { quality = "medium" } }`,
			`return { auto = { distance = 90 }, billboard = { quality = "medium" }, videoMemory = "60 KiB" }`,
			`return { auto = { distance = 90 }, light = { yaw = 120, shadows = true }, compress = "bc3" }`,
			`return { auto = { distance = 35, screenHeight = 300 }, billboard = { quality = "low" }, pageSize = 64 }`,
		},
	}
}

var mixtureDefinition = rapid.Custom(func(t *rapid.T) string {
	pick := func(field string, values ...string) string {
		return field + " = " + rapid.SampledFrom(values).Draw(t, field) + ", "
	}
	return "{ " + pick("model", `"res://oak.glb"`, `"res://oak.glb"`, `"res://m.glb"`, `"uid://m"`) +
		pick("billboard", "nil", "false", "{ size = 20 }", `{ shading = "relit" }`, `{ quality = "medium", size = 12 }`, "{ distance = 15, size = 16, views = 3 }") +
		pick("icon", "nil", "nil", "{ size = 12 }") +
		pick("onBake", "nil", "nil", "function() end", `function() error("no") end`,
			`function(stage) stage:materials()[1].color = "#F80" end`,
			`function(stage) stage:materials()[1].texture = "res://autumn.png" end`) + "}"
})

func TestAnyMixtureOfFeaturesGivesTheCacheOfACleanBake(t *testing.T) {
	files := mixtureFiles()
	names := slices.Sorted(maps.Keys(files))
	rapid.Check(t, func(rt *rapid.T) {
		g := newGame(t, nil)
		g.t = rt
		mod := g.addMod(t, "mod", nil)
		define := func(owner *game, id int) {
			owner.write(fmt.Sprint("defs/", id, ".lua"), fmt.Sprint("def.object.o", id, " = ", mixtureDefinition.Draw(rt, "definition")))
		}
		for name, contents := range files {
			g.write(name, contents[0])
		}
		define(g, 0)
		define(g, 1)
		define(mod, 2)
		for step := range 6 {
			switch name := rapid.SampledFrom(names).Draw(rt, "file"); rapid.IntRange(0, 4).Draw(rt, "edit") {
			case 0:
				define(g, rapid.IntRange(0, 1).Draw(rt, "id"))
			case 1:
				define(mod, rapid.IntRange(1, 2).Draw(rt, "id"))
			case 2:
				name = "bakeatlas.lua"
				fallthrough
			default:
				content := rapid.SampledFrom(files[name]).Draw(rt, "content")
				if g.write(name, content); content == "" {
					g.remove(name)
				}
			}
			before, stale := g.bytes(), g.check().Changed
			result := g.bake()
			if changed := !bytes.Equal(before, g.bytes()); changed != stale || changed != result.Changed {
				rt.Fatalf("step %d changed the file: %v; check said %v, and the bake %v", step, changed, stale, result.Changed)
			}
			g.settled()
			g.wantSameAsClean()
		}
	})
}
