package defs_test

import (
	"math"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
)

func withSettings(settings string) folder {
	return folder{"bakeatlas.lua": "return { " + settings + " }", "defs/a.lua": ""}
}

func TestDefaultSettings(t *testing.T) {
	equal(t, loadQuietly(t, script("")).Settings, defs.Settings{
		Light:     brdf.Light{Yaw: 30, Pitch: 50, Sun: [3]float64{0.8, 0.8, 0.8}, Sky: [3]float64{0.3, 0.3, 0.3}},
		Auto:      defs.Auto{MinSize: 2, Distance: 40, ScreenHeight: 1080, FOV: 75},
		Billboard: defs.Billboard{Brightness: 1, Views: defs.Single},
		PageSize:  2048, Compress: "none",
	})
}

func TestASettingsFileOverridesFieldByField(t *testing.T) {
	in := input(withSettings(`light = { yaw = 10, pitch = "20", sun = { r = 1, g = 0.5 } }, videoMemory = "1 GiB", compress = "BC7"`))
	in.SettingsName, in.Settings = "low.lua", []byte(`return { light = { yaw = 135, shadows = true }, videoMemory = "1.5MB", pageSize = 512 }`)
	got := loadInput(t, in).Settings
	equal(t, got.Light, brdf.Light{Yaw: 135, Pitch: 20, Sun: [3]float64{1, 0.5, 0}, Sky: [3]float64{0.3, 0.3, 0.3}, Shadows: true})
	equal(t, []any{got.VideoMemory, got.Compress, got.PageSize}, []any{int64(1_500_000), "bc7", 512})
	equal(t, loadQuietly(t, withSettings(`videoMemory = "64 MiB"`)).Settings.VideoMemory, 64<<20)
}

func TestHexColoursAreSRGB(t *testing.T) {
	light := loadQuietly(t, withSettings(`light = { sun = "#FF8800", sky = "#f80" }`)).Settings.Light
	equal(t, light.Sun, light.Sky)
	for i, want := range []float64{1, math.Pow((0x88/255.0+0.055)/1.055, 2.4), 0} {
		if math.Abs(light.Sun[i]-want) > 1e-12 {
			t.Errorf("channel %d is %v, want %v", i, light.Sun[i], want)
		}
	}
}

func TestWrongSettingsFailTheRun(t *testing.T) {
	for settings, want := range map[string]string{
		`light = { sun = "red" }`:    `light.sun must be a number, {r, g, b} or "#RRGGBB", not "red"`,
		`light = { sky = { 1, 1 } }`: "light.sky must have three numbers",
		`auto = { fov = 180 }`:       "auto.fov must be a number from 1 to 179, not 180",
		`compress = "bc8"`:           `compress must be one of "none", "bc3", "bc7", not "bc8" (did you mean "bc3"?)`,
		`videoMemory = 64`:           `videoMemory must be a size with its unit, such as "64 MiB", not 64`,
		`pageSize = 2`:               "pageSize must be a whole number from 64 to 16384, not 2",
		`defs = { "../other" }`:      `defs[1] "../other" leads outside`,
	} {
		contains(t, loadError(t, input(withSettings("\n"+settings))).Error(), "bakeatlas.lua:2: "+want)
	}
}

func TestWhoGetsWhichPicture(t *testing.T) {
	result := loadQuietly(t, script(`
		def.object.auto = { model = "m.glb", icon = "res://icons/axe.png", mode = 1, models = {}, onBreak = 1, spawn = "beach" }
		def.object.iconOnly = { model = "m.glb", billboard = false, icon = {}, spawn = { scaleRange = "the game's" } }
		def.object.off = { model = {}, billboard = false }
		def.object.trigger = { icon = {}, onBake = 1 }
		def.item.plain = { model = 7 }
		def.item[1] = { model = "m.glb", billboard = true }
		def.item.other = { billboard = { model = "far.glb" } }
		def.version = 3`))
	got := map[string][]any{}
	for _, d := range result.Definitions {
		got[d.Name] = []any{d.Mode, d.Billboard.Model.Path, d.Icon != nil}
	}
	equal(t, got, map[string][]any{
		"object.auto": {defs.Automatic, "m.glb", false}, "object.iconOnly": {defs.None, "", true},
		"object.off": {defs.None, "", false}, "object.trigger": {defs.None, "", false},
		"item.1": {defs.Always, "m.glb", false}, "item.other": {defs.Always, "far.glb", false},
	})
}

func TestBillboardsTakeTheirDefaultsAndDropWhatDoesNotShapeThem(t *testing.T) {
	game := withSettings(`billboard = { size = 64, yaw = "auto", pitch = 10, grid = 12, top = true, shading = "relit" }`)
	for fields, want := range map[string]defs.Billboard{
		`true`:                      {Size: 64, AutoYaw: true, Pitch: 10, Brightness: 1, Views: defs.Single, Relit: true},
		`{ views = "Hemisphere" }`:  {Size: 64, Brightness: 1, Views: defs.Hemisphere, Grid: 12, Relit: true},
		`{ views = "8", yaw = 20 }`: {Size: 64, Yaw: 20, YawGiven: true, Pitch: 10, Brightness: 1, Views: defs.Ring, Count: 8, Top: true, Relit: true},
		`{ size = "auto", shading = "lit", brightness = " 1e0 ", pitch = -0 }`: {AutoYaw: true, Brightness: 1, Views: defs.Single},
	} {
		game["defs/a.lua"] = `def.object.a = { model = "m.glb", billboard = ` + fields + ` }`
		got := loadQuietly(t, game).Definitions[0].Billboard
		got.Model = defs.Model{}
		equal(t, got, want)
		equal(t, math.Signbit(got.Pitch), false)
	}
}

func TestRotationsAndScaleRangesHaveSeveralSpellings(t *testing.T) {
	for _, fields := range []string{
		`icon = { rotation = { 0, 30, 45 } }, spawn = { scaleRange = { 0.5, 2 } }`,
		`icon = { rotation = { x = 0, y = "30", z = 45 } }, spawn = { scaleRange = { "2", 1 } }`,
		`icon = { rotation = { Y = 30, Z = 45 } }, spawn = { scaleRange = { min = 1, max = 2 } }`,
		`icon = { rotation = { "0", "030", 45 }, tint = "the game's" }, spawn = { scaleRange = 2 }`,
	} {
		d := loadQuietly(t, script(`def.object.a = { model = "m.glb", `+fields+` }`)).Definitions[0]
		equal(t, []any{d.Icon.Rotation, d.MaxScale}, []any{[3]float64{0, 30, 45}, 2.0})
	}
}

func TestAWrongFieldFailsItsDefinitionAtItsOwnLine(t *testing.T) {
	for edit, want := range map[string]string{
		`billboard = "yes"`:                   `billboard must be true, false or a table, not "yes"`,
		`billboard = { size = 0 }`:            `billboard.size must be "auto" or a whole number from 1 to 4096, not 0`,
		`billboard = { size = 64.5 }`:         "billboard.size must be",
		`billboard = { yaw = 0/0 }`:           "billboard.yaw must be a number from -36000 to 36000, not nan",
		`billboard = { yaw = "north" }`:       `billboard.yaw must be "auto" or a number, not "north"`,
		`billboard = { sway = -1 }`:           `billboard.sway must be a number from 0 to 100, not -1`,
		`billboard = { sway = false }`:        `billboard.sway must be a number from 0 to 100, not false`,
		`billboard = { brightness = "1,5" }`:  `billboard.brightness must be a number from 0 to 100, not "1,5"`,
		`billboard = { pitch = math.huge }`:   "billboard.pitch must be a number from -90 to 90, not inf",
		`billboard = { views = "hemispher" }`: `billboard.views must be "hemisphere", "sphere" or a number, not "hemispher" (did you mean "hemisphere"?)`,
		`icon = { rotation = 30 }`:            "icon.rotation must be {x, y, z} in degrees, not 30",
		`spawn = { scaleRange = {} }`:         "spawn.scaleRange must be {least, greatest}",
		`onBake = "hide"`:                     `onBake must be a function, not "hide"`,
		`model = 5`:                           "model must be a path, not 5",
		`model = "../m.glb"`:                  `model "../m.glb" leads outside`,
		`model = "res://../m.glb"`:            `model "res://../m.glb" leads outside`,
		`model = "/m.glb"`:                    `model "/m.glb" leads outside`,
		`model = [[C:\m.glb]]`:                `model "C:\\m.glb" leads outside`,
		`model = "user://m.glb"`:              `model "user://m.glb" is not a file of the game or a mod`,
		`model = "mod://absent/m.glb"`:        `model "mod://absent/m.glb" is in the mod "absent", which is not loaded`,
		`model = "a\tree" .. ".glb"`:          `model "a\tree.glb" holds a control character`,
	} {
		result := load(t, script(`def.object.a = { model = "m.glb" }; def.object.b = { model = "m.glb" }`), script("\ndef.object.a."+edit))
		equal(t, result.Definitions[0], defs.Definition{Name: "object.a", File: "defs/a.lua", Line: 1, Failed: true})
		equal(t, []any{result.Definitions[1].Failed, len(result.Messages), len(result.FailedMods)}, []any{false, 1, 0})
		contains(t, lines(result.Messages), "error mod://one/defs/a.lua:2: object.a: "+want)
	}
}

func TestABillboardWithoutAModelAndTwoDefinitionsOfOneNameFail(t *testing.T) {
	result := load(t, script(`def.object.a = { billboard = true }
		def.object[1] = { model = "m.glb" }
		def.object["1"] = { model = "m.glb" }`))
	equal(t, lines(result.Messages), `error defs/a.lua:1: object.a: a billboard needs a model: add model = "..." to the definition
error defs/a.lua:3: object.1: another definition, at defs/a.lua:2, has the same name`)
	equal(t, len(result.Definitions), 2)
}

func TestAnObjectWithoutAPictureYieldsItsName(t *testing.T) {
	result := loadQuietly(t, script(`def.object[1], def.object["1"] = { model = "m.glb" }, {}
		def.object["2"], def.object[2] = { model = "m.glb" }, {}
		def.object[3] = {}
		def.object["3"] = { model = "m.glb" }`))
	equal(t, models(result), "object.1=m.glb object.2=m.glb object.3=m.glb")
}

func TestReplacingAnObjectByOneWithoutAModelIsAlsoDefiningItTwice(t *testing.T) {
	result := load(t, script("def.object.a = { model = 'm.glb' }\ndef.object.a = { name = 'a' }"))
	contains(t, lines(result.Messages), "defined twice", "defs/a.lua:1", "defs/a.lua:2")
}

func TestMisspeltKeysGetTheNearestRightOne(t *testing.T) {
	result := load(t, folder{"bakeatlas.lua": `return { pagesize = 512, light = { shadow = true } }`, "defs/a.lua": `def.object.a = {
		model = "m.glb",
		billboard = {
			szie = 64,
			colour = 1, top = true },
		icon = { rotaton = {} },
		on_bake = print }
		def.object.b = { modle = "m.glb", bilboard = true }`})
	equal(t, lines(result.Messages), `warning bakeatlas.lua:1: unknown field "pagesize" is ignored (did you mean "pageSize"?)
warning bakeatlas.lua:1: unknown field "shadow" in light is ignored (did you mean "shadows"?)
warning defs/a.lua:4: object.a: unknown field "szie" in billboard is ignored (did you mean "size"?)
warning defs/a.lua:5: object.a: billboard.top has no effect without views = 2 or more
warning defs/a.lua:5: object.a: unknown field "colour" in billboard is ignored (it has size, yaw, pitch, quality, distance, brightness, sway, views, top, grid, shading, model)
warning defs/a.lua:6: object.a: unknown field "rotaton" in icon is ignored (did you mean "rotation"?)
warning defs/a.lua:7: object.a: unknown field "on_bake" is ignored (did you mean "onBake"?)
warning defs/a.lua:8: object.b: unknown field "bilboard" is ignored (did you mean "billboard"?)
warning defs/a.lua:8: object.b: unknown field "modle" is ignored (did you mean "model"?)`)
	equal(t, result.Definitions[0].Failed, false)
}

func TestMistakesThatWouldPassUnseenGetAWarning(t *testing.T) {
	for lua, want := range map[string]string{
		`def.palm = { model = "m.glb" }`:                                                 "def.palm has a model, but a definition needs a type and an id, such as def.object.palm",
		`def.objects.a = { model = "m.glb" }`:                                            "def.objects gets no automatic billboards (did you mean def.object?)",
		`def.Object.a = { model = "m.glb" }`:                                             "def.Object gets no automatic billboards (did you mean def.object?)",
		`def.item.a = { modle = "m.glb", icon = {} }`:                                    `item.a: unknown field "modle" is ignored (did you mean "model"?)`,
		`def.item.a = { model = "m.glb", icon = { rotation = { yaw = 1 } } }`:            `item.a: unknown field "yaw" in icon.rotation is ignored (it has x, y, z)`,
		`def.item.a = { model = "m.glb", billboard = { views = "sphere", top = true } }`: "item.a: billboard.top has no effect without views = 2 or more",
		`def.item.a = { model = "m.glb", billboard = { views = 8, grid = 4 } }`:          `item.a: billboard.grid has no effect without views = "hemisphere" or "sphere"`,
	} {
		equal(t, lines(load(t, script(lua)).Messages), "warning defs/a.lua:1: "+want)
	}
	loadQuietly(t, script(`def.objects.a = { model = "m.glb", billboard = true }; def.car = { model = "Beetle" }`))

	contains(t, lines(load(t, withSettings(`light = { sun = { 255, 200, 100 } }`)).Messages), "bakeatlas.lua:1: light.sun is linear light")
	loadQuietly(t, withSettings(`light = { sun = { 8, 6, 4 } }`))
	contains(t, lines(load(t, script(""), withSettings("")).Messages), "mod://one/bakeatlas.lua: this file is not run")
}

func TestEditingATableThatADefinitionLacksSaysHowToSetIt(t *testing.T) {
	result := load(t, script(`def.object.a = { model = "m.glb" }`), script(`def.object.a.billboard.size = 64`))
	contains(t, lines(result.Messages), "set it whole: billboard = { ... }")
}
