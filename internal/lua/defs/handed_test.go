package defs_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
)

// handing is a game and a mod whose definition files fail if they are run.
func handing(json string) defs.Input {
	game := script(`error("run")`)
	game["bakeatlas.lua"] = `def.object.stray = { model = "stray.glb" }; return { pageSize = 512 }`
	in := input(game, script(`error("run")`))
	in.DefinitionsName, in.Definitions = "handed.json", []byte(json)
	return in
}

func TestHandedDefinitionsMeanWhatTheirLuaMeans(t *testing.T) {
	want := loadQuietly(t, script(`
		def.object.palm = { model = "res://palm.glb", spawn = { scaleRange = { 1, 1.5 } } }
		def.object["a.b"] = { model = "mod://one/a.glb", billboard = { views = 4, top = true } }
		def.object.off = { model = "off.glb", billboard = false }
		def.item.axe = { model = "axe.glb", icon = { rotation = { 0, 20, -40 } } }`), folder{})
	got := loadInput(t, handing("\ufeff"+`{"definitions": {
		"object.palm": {"model": "res://palm.glb", "spawn": {"scaleRange": [1, 1.5]}, "icon": null},
		"object.a.b": {"model": "mod://one/a.glb", "billboard": {"views": 4, "top": true}},
		"object.off": {"model": "off.glb", "billboard": false},
		"item.axe": {"model": "axe.glb", "icon": {"rotation": [0, 20, -40]}}}}`))
	for _, result := range []*defs.Result{want, got} {
		for i := range result.Definitions {
			d := &result.Definitions[i]
			d.File, d.Line, d.Model.File, d.Model.Line, d.Billboard.Model.File, d.Billboard.Model.Line = "", 0, "", 0, "", 0
		}
	}
	equal(t, lines(got.Messages), "")
	equal(t, got.Definitions, want.Definitions)
	equal(t, got.Settings.PageSize, 512)
}

func TestHandedSettingsOverrideTheGamesAndCanBeOverridden(t *testing.T) {
	in := handing(`{"settings": {"compress": "bc3", "auto": {"distance": 70}}, "definitions": {}}`)
	in.SettingsName, in.Settings = "low.lua", []byte(`return { compress = "bc7" }`)
	s := loadInput(t, in).Settings
	equal(t, []any{s.PageSize, s.Compress, s.Auto.Distance}, []any{512, "bc7", 70.0})
	for settings, want := range map[string]int{`{}`: 512, `[]`: 512, `null`: 512, `{"pageSize": 256}`: 256} {
		equal(t, loadInput(t, handing(`{"settings": `+settings+`, "definitions": {}}`)).Settings.PageSize, want)
	}
}

func TestAWrongHandedDefinitionFailsAlone(t *testing.T) {
	result := loadInput(t, handing(`{"definitions": {"object.a": {"model": 7}, "object.b": {"model": "b.glb"}}}`))
	equal(t, lines(result.Messages), "error handed.json: object.a: model must be a path, not 7")
	equal(t, []bool{result.Definitions[0].Failed, result.Definitions[1].Failed}, []bool{true, false})
}

func TestAWrongFileOfDefinitionsFailsTheRun(t *testing.T) {
	for json, want := range map[string]string{
		"":                                     "handed.json:1: this is not JSON",
		"{\n\"definitions\": {,}}":             "handed.json:2: this is not JSON",
		`[]`:                                   `handed.json: it must hold {"definitions"`,
		`{"definitions": {}, "setting": {}}`:   `"setting" is neither`,
		`{"definitions": {"palm": {}}}`:        `the definition "palm" must be an object, with a name such as`,
		`{"definitions": {"a.b": "a.glb"}}`:    `the definition "a.b" must be an object`,
		`{"definitions": {}, "settings": 512}`: "must be a table of settings, not 512",
	} {
		if _, err := defs.Load(t.Context(), handing(json)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", json, err, want)
		}
	}
}

func FuzzHandedDefinitions(f *testing.F) {
	f.Add(`{"settings": {"light": {"sun": [1, 2, 3]}}, "definitions": {"object.a": {"model": "a.glb", "icon": true, "onBake": [[null]]}}}`)
	f.Fuzz(func(t *testing.T, json string) {
		_, err := defs.Load(t.Context(), handing(json))
		if fault, ok := errors.AsType[*defs.Error](err); err != nil && (!ok || fault.Message.File != "handed.json") {
			t.Errorf("the error does not name the file: %v", err)
		}
	})
}
