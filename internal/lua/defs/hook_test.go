package defs_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

func tower() modeledit.Tree {
	one := [3]float64{1, 1, 1}
	return modeledit.Tree{Nodes: []modeledit.Node{
		{Name: "tower", Parent: -1, Scale: one},
		{Name: "platform", Parent: 0, Position: [3]float64{1, 2, 3}, Scale: one},
		{Name: "rail", Parent: 1, Scale: one},
		{Name: "Flag.001", Parent: 0, Hidden: true, Scale: one},
	}, Materials: []modeledit.Material{
		{Name: "stone", Color: [4]float64{0.5, 0.5, 0.5, 1}, Texture: "embedded:bricks", Roughness: 1},
		{Name: "cloth", Color: [4]float64{1, 1, 1, 0.75}, Texture: "res://cloth.png", Cut: modeledit.Cut{Masked: true, Cutoff: 0.5}},
	}}
}

// runHook gives the edits as JSON, and the messages.
func runHook(t *testing.T, result *defs.Result, name string) (edits, messages string) {
	t.Helper()
	tree := tower()
	list, said, err := result.RunHook(t.Context(), name, defs.NewStage(tree))
	if err != nil {
		t.Fatal(err)
	}
	equal(t, tree, tower())
	text, err := json.Marshal(list)
	if err != nil {
		t.Fatal(err)
	}
	return string(text), lines(said)
}

func runBody(t *testing.T, body string) (edits, messages string) {
	t.Helper()
	return runHook(t, loadQuietly(t, script(`def.object.a = { model = "m.glb", onBake = function(stage) `+body+` end }`)), "object.a")
}

func TestAHooksEditsAreItsOutcome(t *testing.T) {
	for body, want := range map[string]string{
		`stage:get_object("platform").transform.position.y = 5`:                                                 `[{"node":1,"position":[1,5,3]}]`,
		`local p = stage:get_object("platform").transform.position; p.y = 9; p.y = 2`:                           `null`,
		`stage:get_object("rail").visible = false; stage:get_object("platform"):remove()`:                       `[{"node":1,"remove":true}]`,
		`stage:get_object("Flag_001").visible = true`:                                                           `[{"node":3,"hidden":false}]`,
		`local t = stage:get_object("rail").transform; t.rotation = { 0, "90", -0 }; t.scale.x = 2`:             `[{"node":2,"rotation":[0,90,0],"scale":[2,1,1]}]`,
		`stage:objects()[1].transform.position = stage:get_object("platform").transform.position`:               `[{"node":0,"position":[1,2,3]}]`,
		`for _, o in ipairs(stage:get_object("tower").children) do o:remove() end`:                              `[{"node":1,"remove":true},{"node":3,"remove":true}]`,
		`for o in stage:objects() do if o.name:find("^[pr]") then o:remove() end end`:                           `[{"node":1,"remove":true}]`,
		`assert(stage:objects()[2] == stage:get_object("platform") and not stage:get_object("chimney"))`:        `null`,
		`stage:get_object("platform"):remove(); assert(#stage:objects() == 2 and not stage:get_object("rail"))`: `[{"node":1,"remove":true}]`,
	} {
		edits, messages := runBody(t, body)
		equal(t, []string{edits, messages}, []string{want, ""})
	}
}

func TestWhatWasRemovedCannotBeUsed(t *testing.T) {
	const start = `local platform = stage:get_object("platform")
		local transform, position, rail = platform.transform, platform.transform.position, platform.children[1].transform.scale
		platform:remove()
		`
	const removed = ` cannot be used any more: "platform" was removed on line 3 (defs/a.lua:3)`
	for use, want := range map[string]string{
		`position.x = 42.8`:       `the position of "platform"` + removed,
		`return position.x`:       `the position of "platform"` + removed,
		`return transform.scale`:  `the transform of "platform"` + removed,
		`return platform.name`:    `the object "platform"` + removed,
		`platform:remove()`:       `the object "platform"` + removed,
		`platform.visible = true`: `the object "platform"` + removed,
		`stage:get_object("tower").transform.position = position`: `the position of "platform"` + removed,
		`rail.z = 1`: `the scale of "rail" cannot be used any more: "platform", which it was part of, was removed on line 3 (defs/a.lua:3)`,
	} {
		edits, messages := runBody(t, start+use)
		equal(t, []string{edits, messages}, []string{"null", "error defs/a.lua:4: object.a: onBake: " + want})
		edits, messages = runBody(t, start+"assert(not pcall(function() "+use+" end))")
		equal(t, []string{edits, messages}, []string{`[{"node":1,"remove":true}]`, ""})
	}
}

func TestNothingOutlivesItsHook(t *testing.T) {
	for _, use := range []string{`old:objects()`, `position.x = 1`, `return list[1].name`, `remove(stage:objects()[1])`, `for o in list do o:remove() end`} {
		result := loadQuietly(t, script(`
			def.object.a = { model = "m.glb", onBake = function(stage)
				old, list = stage, stage:objects()
				position, remove = list[1].transform.position, list[1].remove
			end }
			def.object.b = { model = "m.glb", onBake = function(stage) `+use+` end }`))
		runHook(t, result, "object.a")
		_, messages := runHook(t, result, "object.b")
		contains(t, messages, "error defs/a.lua:6: object.b: onBake: ", "the onBake that got it has returned")
	}
}

func TestMistakesInAHookSayWhatWasMeant(t *testing.T) {
	for body, want := range map[string]string{
		`stage:get_object("platfrom"):remove()`:            `error defs/a.lua:1: object.a: onBake: attempt to index a nil value; the model has no object "platfrom" (did you mean "platform"?)`,
		`stage:get_object("chimney"):remove()`:             `(it has "tower", "platform", "rail", "Flag.001")`,
		`stage:get_object("Platform")`:                     `warning defs/a.lua:1: object.a: onBake: the model has no object "Platform" (did you mean "platform"?)`,
		`stage.get_object("rail")`:                         "call it with a colon: stage:get_object(name)",
		`stage:get_object("rail").visble = false`:          `the object "rail" has no field "visble" (did you mean "visible"?)`,
		`stage:get_object("rail").name = "x"`:              `the field "name" of the object "rail" cannot be set`,
		`stage:get_object("rail").transform.scale.x = 1/0`: "scale.x must be a finite number",
		`stage:get_object("rail").transform.scale = { 1 }`: "scale.y must be a finite number",
		`entity.hide()`: "give it a stand-in in bakeatlas.lua",
	} {
		_, messages := runBody(t, body)
		contains(t, messages, want)
	}
}

func TestAnObjectThatWasNotFoundIsBlamedOnlyForItsNil(t *testing.T) {
	const probe = `local chimney = stage:get_object("chimney") `
	_, messages := runBody(t, probe+`stage:get_object("rail").name = "x"`)
	equal(t, messages, `error defs/a.lua:1: object.a: onBake: the field "name" of the object "rail" cannot be set`)
	_, messages = runBody(t, probe+`entity.hide()`)
	contains(t, messages, "give it a stand-in")
	_, messages = runBody(t, probe+`assert(chimney)`)
	contains(t, messages, `the model has no object "chimney"`)
}

func TestAnEndlessHookCostsOnlyTheDefinitionsThatHaveIt(t *testing.T) {
	result := loadQuietly(t, script(`
		for i = 1, 4 do def.object[i] = { model = "m.glb", onBake = function() while true do pcall(string.rep, "x", 1e6) end end } end
		def.object.good = { model = "m.glb", onBake = function(stage) stage:get_object("rail"):remove() end }`))
	for _, name := range []string{"object.1", "object.2", "object.3"} {
		_, messages := runHook(t, result, name)
		contains(t, messages, "error defs/a.lua:2: "+name+": onBake: Lua ran into its time limit")
	}
	_, messages := runHook(t, result, "object.4")
	contains(t, messages, "not run, because the same function ran into a limit 3 times")
	edits, _ := runHook(t, result, "object.good")
	equal(t, edits, `[{"node":2,"remove":true}]`)
}

func TestManySlowHooksOfOneModShareALimit(t *testing.T) {
	const hook = `{ model = "m.glb", onBake = function() for _ = 1, 20 do assert(long <= long) end end }`
	result := loadQuietly(t, script(`long = ("x"):rep(16e6); def.object.game = `+hook), script(`for i = 1, 40 do def.object[i] = `+hook+` end`))
	var messages string
	for _, d := range result.Definitions[:40] {
		_, messages = runHook(t, result, d.Name)
	}
	contains(t, messages, "common time limit")
	_, messages = runHook(t, result, "object.game")
	equal(t, messages, "")
}

func TestAHooksRandomNumbersDoNotDependOnOtherHooks(t *testing.T) {
	game := script(`for i = 1, 2 do
		def.object[i] = { model = "m.glb", onBake = function(stage) stage:objects()[1].transform.rotation.y = math.random() end }
	end`)
	alone, _ := runHook(t, loadQuietly(t, game), "object.2")
	result := loadQuietly(t, game)
	first, _ := runHook(t, result, "object.1")
	second, _ := runHook(t, result, "object.2")
	equal(t, []bool{second == alone, second == first}, []bool{true, false})
}

func TestAHookThatRoundsAnIntegerWarns(t *testing.T) {
	if _, messages := runBody(t, `return 1 << 53 | 1`); !strings.Contains(messages, "defs/a.lua:1: an integer past 2^53 is rounded") {
		t.Errorf("got %q", messages)
	}
}
