package defs_test

import (
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

const getMaterials = `local stone, cloth = stage:get_material("stone"), stage:materials()[2] `

func TestAHookReadsAndChangesMaterials(t *testing.T) {
	for body, want := range map[string]string{
		`stone.color = "#F00"`:                        `{"index":0,"color":[1,0,0,1]}`,
		`cloth.color = 0.25`:                          `{"index":1,"color":[0.25,0.25,0.25,0.75]}`,
		`cloth.color = { 2, "1", 0, 0.5 }`:            `{"index":1,"color":[2,1,0,0.5]}`,
		`cloth.color = { r = 0, g = 1, b = 0 }`:       `{"index":1,"color":[0,1,0,0.75]}`,
		`stone.color.g = stone.color.g / 2`:           `{"index":0,"color":[0.5,0.25,0.5,1]}`,
		`stone.color = cloth.color`:                   `{"index":0,"color":[1,1,1,0.75]}`,
		`stone.cutoff = cloth.cutoff`:                 `{"index":0,"cut":{"masked":true,"cutoff":0.5}}`,
		`cloth.cutoff = stone.cutoff`:                 `{"index":1,"cut":{"masked":false,"cutoff":0}}`,
		`stone.double_sided = not stone.double_sided`: `{"index":0,"doubleSided":true}`,
		`stone.roughness, stone.metallic = 0, 1`:      `{"index":0,"roughness":0,"metallic":1}`,
		`cloth.texture = nil`:                         `{"index":1,"texture":{}}`,
		`cloth.texture = stone.texture`:               `{"index":1,"texture":{"of":0}}`,
	} {
		edits, messages := runBody(t, getMaterials+body)
		equal(t, []string{edits, messages}, []string{`[{"node":0,"material":` + want + `}]`, ""})
	}
	for _, body := range []string{
		`stone.metallic = 1; stone.metallic = 0; cloth.texture = [[res:\\cloth.png]]; stone.texture = stone.texture`,
		`assert(stone == stage:materials()[1] and cloth.name == "cloth" and not stage:get_material("glass"))`,
		`local names = ""; for m in stage:materials() do names = names .. m.name end; assert(names == "stonecloth")`,
	} {
		edits, messages := runBody(t, getMaterials+body)
		equal(t, []string{edits, messages}, []string{"null", ""})
	}
}

func TestMistakesWithMaterialsSayWhatWasMeant(t *testing.T) {
	for body, want := range map[string]string{
		`stage:get_material("Cloht").color = 1`: `the model has no material "Cloht" (did you mean "cloth"?)`,
		`stage:get_material("rail").color = 1`:  `the model has no material "rail" (it has "stone", "cloth")`,
		`stone.colour = 1`:                      `the material "stone" has no field "colour" (did you mean "color"?)`,
		`stone.name = "x"`:                      `the field "name" of the material "stone" cannot be set`,
		`stone.color = "orange"`:                `color must be "#RRGGBB"`,
		`stone.color = { 255, 128, 0 }`:         `write a colour of 0 to 255 as "#RRGGBB"`,
		`stone.color = { 1, 0 }`:                "color.b must be a finite number",
		`stone.cutoff = 0/0`:                    "cutoff must be a finite number from 0 to 1",
		`stone.double_sided = 1`:                "double_sided must be true or false",
		`stone.texture = true`:                  "texture must be a path or nil",
		`stone.texture = "../leaf.png"`:         "leads outside the game or mod",
		`stone.texture = "C:/leaf.png"`:         "leads outside the game or mod",
		`stone.texture = "user://leaf.png"`:     "is not a file of the game or a mod",
		`stone.texture = "embedded:other"`:      "is not a file of the game or a mod",
	} {
		_, messages := runBody(t, getMaterials+body)
		contains(t, messages, "error defs/a.lua:1: object.a: onBake: ", want)
	}
}

func TestAMaterialOutlivesItsObjectsButNotItsHook(t *testing.T) {
	for _, use := range []string{`stone.metallic = 1`, `return color.r`, `stage:materials()[1].color = color`, `materials(stage)`} {
		result := loadQuietly(t, script(`
			def.object.a = { model = "m.glb", onBake = function(stage)
				stone, materials = stage:get_material("stone"), stage.materials
				stage:get_object("tower"):remove(); color = stone.color; color.r = 1
			end }
			def.object.b = { model = "m.glb", onBake = function(stage) `+use+` end }`))
		_, messages := runHook(t, result, "object.a")
		equal(t, messages, "")
		_, messages = runHook(t, result, "object.b")
		contains(t, messages, "error defs/a.lua:6: object.b: onBake: ", "the onBake that got it has returned")
	}
}

func TestAUIDNamesAModelOrATextureAndNoLua(t *testing.T) {
	result := loadQuietly(t, script(`
		def.object.a = { model = " UID://B1c2 ", onBake = function(stage) stage:materials()[1].texture = "uid://d3" end }
		assert(not pcall(dofile, "uid://defs/a.lua"))`))
	equal(t, result.Definitions[0].Model.String(), "uid://b1c2")
	edits, _, _ := result.RunHook(t.Context(), "object.a", defs.NewStage(tower()))
	equal(t, modeledit.Files(edits)[0].Texture.File, "uid://d3")
}
