package defs_test

import (
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
)

func TestAFieldThatHasNoEffectWhereItStandsSaysSo(t *testing.T) {
	for lua, want := range map[string]string{
		`def.object.a = { model = "m.glb", quality = "medium" }`:                               "object.a: quality is ignored here: write billboard = { quality = ... }",
		`def.object.a = setmetatable({ model = "m.glb" }, { __index = { quality = "High" } })`: "object.a: quality is ignored here",
		`def.item.a = { model = "m.glb", billboard = {}, views = 8 }`:                          "item.a: views is ignored here",
		`def.object.a = { model = "m.glb", shading = "relit" }`:                                "object.a: shading is ignored here",
		`def.object.a = { model = "m.glb", yaw = "auto" }`:                                     "object.a: yaw is ignored here",
		`def.object.a = { model = "m.glb", scaleRange = { 1, 2 } }`:                            "object.a: scaleRange is ignored here: write spawn = { scaleRange = ... }",
		`def.object.a = { model = "m.glb", spawn = { scale_range = 2 } }`:                      `object.a: unknown field "scale_range" in spawn is ignored (did you mean "scaleRange"?)`,
		`def.object.a = { model = "m.glb", billboard = { views = "sphere", yaw = 90 } }`:       `object.a: billboard.yaw has no effect with views = "sphere"`,
		`def.item.a = { model = "m.glb", icon = { yaw = 90 } }`:                                `item.a: unknown field "yaw" in icon is ignored (only a billboard has it`,
		`def.item.a = { model = "m.glb", Icon = true }`:                                        `item.a: unknown field "Icon" is ignored (did you mean "icon"?)`,
		`def.item.a = { icon = true }`:                                                         "item.a: icon is ignored without a model",
		`def.item.a = { model = "m.glb", onBake = print }`:                                     "item.a: onBake is not run",
		`def.object.a = "m.glb"`:                                                               `def.object["a"] is ignored, because a definition is a table: write { model = "m.glb" }`,
	} {
		result := load(t, script(lua))
		equal(t, len(result.Messages), 1)
		contains(t, lines(result.Messages), "warning defs/a.lua:1: "+want)
	}
}

func TestTheGamesOwnFieldsGetNoWarning(t *testing.T) {
	loadQuietly(t, script(`
		def.object.a = { model = "m.glb", quality = "rare", size = 2, distance = 9, yaw = 90, views = {}, Icon = "a.png" }
		def.object.b = { model = "m.glb", quality = "high", billboard = { quality = "low" }, scaleRange = 3, spawn = { scaleRange = 1 } }
		def.object.c = { model = "m.glb", quality = "high", billboard = false, onBake = print }
		def.item.sword = { model = "m.glb", quality = "high", icon = true }
		def.skill.jump = { icon = { sheet = 1, cell = 7 } }
		def.object.version = "1.2"`))
}

func TestDefinitionsThatAreOnlyReturnedSaySo(t *testing.T) {
	const list = `return { palm = { model = "m.glb" } }`
	game := folder{"defs/a.lua": `def.object.a = { model = "m.glb" }`, "defs/the_games.lua": list}
	for _, lua := range []string{list, `return { model = "m.glb" }`} {
		contains(t, lines(load(t, game, script(lua)).Messages), "warning mod://one/defs/a.lua: what this file returns is ignored")
	}
	loadQuietly(t, game, folder{"defs/a.lua": list, "defs/b.lua": `def.object.a.model = require("defs.a").palm.model`})
}

func TestSettingsThatAreNotReturnedSaySo(t *testing.T) {
	for lua, want := range map[string]string{
		`billboard = { quality = "medium" }`:        ":1: the global billboard is ignored, because the settings are what this file returns: end it with return { billboard = ... }",
		"function sound() end\npageSize = 512":      ":2: the global pageSize is ignored",
		`light = { yaw = 1 }; return { auto = {} }`: ":1: the global light is ignored",
		`quality = "high"`:                          "end it with return { billboard = { quality = ... } }",
		`settings = { compress = "bc3" }`:           "end it with return settings",
		`local settings = { compress = "bc3" }`:     ": this file sets nothing: end it with return { ... }",
	} {
		overridden := input(script(""))
		overridden.SettingsName, overridden.Settings = "low.lua", []byte(lua)
		for file, in := range map[string]defs.Input{"bakeatlas.lua": input(folder{"bakeatlas.lua": lua, "defs/a.lua": ""}), "low.lua": overridden} {
			result := loadInput(t, in)
			equal(t, len(result.Messages), 1)
			contains(t, lines(result.Messages), "warning "+file, want)
		}
	}
	for _, file := range []string{"bakeatlas.lua.txt", "defs/bakeatlas.lua"} {
		contains(t, lines(load(t, folder{file: "return { pageSize = 512 }", "defs/a.lua": ""}).Messages), "warning "+file+": ")
	}
}

func TestStandInsAreNotTakenForSettings(t *testing.T) {
	for _, lua := range []string{
		`function registerSound() end`,
		`light = { create = function() end, RED = 1 }; defs = {}; auto = true; function compress() end; size = 3; quality = 2`,
		`world = setmetatable({}, { __index = function() return 512 end })`,
		`setmetatable(_G, { __index = function() return print end })`,
		`package.loaded["game.audio"] = {}`,
		`package.path = "lib/?.lua"`,
		`zip = { compress = function() end }`,
		`function math.clamp() end`,
		`light = { yaw = 1 }; low = { pageSize = 64 }; return { light = light }`,
	} {
		loadQuietly(t, folder{"bakeatlas.lua": lua, "defs/a.lua": ""})
	}
}

func TestAQualityChoosesTheSizeAndViewsThatEarlierSettingsGave(t *testing.T) {
	game := withSettings(`billboard = { size = 32, views = 4, shading = "lit" }`)
	for _, c := range []struct {
		overrides, fields string
		size, views       int
	}{
		{``, `quality = "high"`, 0, 0},
		{``, `quality = "high", size = 90, views = 6`, 90, 6},
		{``, `quality = "low"`, 32, 4},
		{`quality = "medium"`, ``, 0, 0},
		{`quality = "medium", size = 48`, ``, 48, 0},
		{`quality = "medium", size = 48`, `quality = "high"`, 0, 0},
	} {
		game["defs/a.lua"] = `def.object.a = { model = "m.glb", billboard = { ` + c.fields + ` } }`
		in := input(game)
		in.SettingsName, in.Settings = "low.lua", []byte(`return { billboard = { `+c.overrides+` } }`)
		got := loadInput(t, in).Definitions[0].Billboard
		equal(t, []any{c, got.Size, got.Count, got.Given.Views, got.Given.Shading}, []any{c, c.size, c.views, c.views > 0, true})
	}
}
