package bake

import (
	"bytes"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

const (
	palmLua = `def.object.palm = { model = "res://models/palm.glb", billboard = { size = 32 } }` + "\n"
	rockLua = `def.object.rock = { model = "res://models/rock.glb", billboard = { size = 24 } }` + "\n"
)

func islandFiles() map[string]string {
	return map[string]string{
		"models/palm.glb": card(1, 3, textured("leaf.png")), "models/leaf.png": swatch(green),
		"models/rock.glb": card(2, 1, paint(red)), "defs/palm.lua": palmLua, "defs/rock.lua": rockLua,
	}
}

func bakedIsland(t *testing.T) *game {
	g := newGame(t, islandFiles())
	g.wantNames("baked", g.bake().Baked, "object.palm", "object.rock")
	return g
}

func TestCheckSaysWhichEntriesAreStaleAndWhy(t *testing.T) {
	palm := func(reason string) map[string]string { return map[string]string{"object.palm": reason} }
	both := func(reason string) map[string]string {
		return map[string]string{"object.palm": reason, "object.rock": reason}
	}
	for _, test := range []struct {
		file, content string
		want          map[string]string
	}{
		{"models/palm.glb", card(2, 3, paint(blue)), palm("res://models/palm.glb changed")},
		{"models/leaf.png", swatch(blue), palm("res://models/leaf.png changed")},
		{"models/leaf.png", "", palm("res://models/leaf.png is missing")},
		{"models/palm.glb.import", "[params]\nnodes/root_scale=2.0\n", palm("res://models/palm.glb.import appeared")},
		{"defs/palm.lua", "", palm("it was removed")},
		{"defs/palm.lua", strings.Replace(palmLua, "32", "40, yaw = 10", 1), palm("the billboard's size and billboard.yaw changed")},
		{"defs/palm.lua", strings.Replace(palmLua, "palm.glb", "rock.glb", 1), palm("its model is now res://models/rock.glb")},
		{"defs/z.lua", "def.object.palm.spawn = { scaleRange = {1, 2} }", palm("spawn.scaleRange or the settings in auto changed")},
		{"defs/z.lua", "def.object.palm.icon = {}", palm("its icon is new")},
		{"defs/z.lua", "def.object.palm.billboard = false", palm("its billboard is gone")},
		{"defs/z.lua", "def.object.palm.billboard.size = -1", palm("it fails now")},
		{"defs/z.lua", "def.object.palm.onBake = function() error('no') end", palm("it fails now")},
		{"defs/z.lua", "def.object.palm.billboard = { size = 8, yaw = 1, pitch = 1 }",
			palm("the billboard's size, billboard.yaw and billboard.pitch changed")},
		{"defs/z.lua", "def.object.copy = def.object.palm", map[string]string{"object.copy": "it is not in the cache"}},
		{"bakeatlas.lua", "return { light = { sun = 1 } }", both("light changed")},
		{"bakeatlas.lua", `return { compress = "bc3" }`, both("compress changed")},
		{"bakeatlas.lua", "return { pageSize = 512 }", map[string]string{"cache": "pageSize changed"}},
	} {
		g := bakedIsland(t)
		before := g.bytes()
		if test.content == "" {
			g.remove(test.file)
		} else {
			g.write(test.file, test.content)
		}
		if got := g.check().Stale; !maps.Equal(got, test.want) {
			t.Errorf("%s: stale is %v, want %v", test.file, got, test.want)
		}
		if len(g.operations) != g.count("source") || !bytes.Equal(before, g.bytes()) {
			t.Errorf("%s: the check did %v", test.file, g.operations)
		}
		if got := g.bake().Stale; !maps.Equal(got, test.want) {
			t.Errorf("%s: the bake's reasons are %v, want %v", test.file, got, test.want)
		}
		g.settled()
		g.wantSameAsClean()
	}
}

func TestAStaleReasonNamesWhatWasEdited(t *testing.T) {
	g := newGame(t, map[string]string{
		"big.glb": card(1, 3, paint(red)), "small.glb": card(1, 1, paint(red)), "bakeatlas.lua": "return { billboard = { size = 16 } }",
	})
	for _, step := range []struct{ fields, reason, decision string }{
		{``, "it is not in the cache", "no billboard: it has no model"},
		{`model = "small.glb"`, "the reason why it has no billboard changed", "no billboard: 1 m, less than auto.minSize (2 m)"},
		{`model = "small.glb", billboard = false`, "the reason why it has no billboard changed", "no billboard: billboard = false"},
		{`model = "big.glb", billboard = false, icon = { size = 8 }`, "its icon is new", "no billboard: billboard = false"},
		{`model = "big.glb", billboard = 1`, "it fails now", ""},
		{`model = "big.glb"`, "it no longer fails", "16 pixels: 3 m; the settings give the size"},
		{`model = "big.glb", billboard = true`, "the reason for its size changed", ""},
	} {
		g.write("defs/a.lua", "def.object.a = { "+step.fields+" }")
		reason := g.bake().Stale["object.a"]
		if decision := g.cache().Manifest.Decisions["object.a"]; reason != step.reason || decision != step.decision {
			t.Errorf("{ %s } is stale for %q with the decision %q, want %q and %q", step.fields, reason, decision, step.reason, step.decision)
		}
		g.settled()
	}
}

func TestAnObjectWithoutAPictureIsInNoListAndOtherTypesDoNotCount(t *testing.T) {
	g := bakedIsland(t)
	g.write("defs/z.lua", `def.recipe.soup = { model = "res://models/rock.glb" }`)
	g.settled()
	for _, lua := range []string{"def.object.trigger = {}", ""} {
		g.write("defs/z.lua", lua)
		result := g.bake()
		g.wantNames("stale", slices.Collect(maps.Keys(result.Stale)), "object.trigger")
		g.wantNames("kept", result.Kept, "object.palm", "object.rock")
		g.wantNames("the other lists", slices.Concat(result.Baked, result.Removed, result.Failed, result.Updated))
	}
}

func TestTouchingMovingAndEditsThatWeDoNotUseChangeNothing(t *testing.T) {
	g := bakedIsland(t)
	later := time.Now().Add(time.Hour)
	g.ok(os.Chtimes(g.path("models/palm.glb"), later, later))
	g.write("defs/palm.lua", "-- A palm.\n"+strings.Replace(palmLua, "models/palm.glb\"", `MODELS\\Palm.GLB", health = 3`, 1))
	moved := filepath.Join(t.TempDir(), "moved")
	g.ok(os.Rename(g.options.Game, moved))
	g.options.Game = moved
	g.wantNames("kept", g.settled().Kept, "object.palm", "object.rock")
	if g.count("source") != 3 {
		t.Errorf("three files took %v", g.operations)
	}
}

func TestForceGivesTheBytesOfAFirstBake(t *testing.T) {
	g := bakedIsland(t)
	first := g.bytes()
	g.write("defs/z.lua", "def.object.big = { model = 'res://models/rock.glb', billboard = { size = 90 } }")
	g.bake()
	g.remove("defs/z.lua")
	g.options.Force = true
	result := g.bake()
	g.wantNames("baked", result.Baked, "object.palm", "object.rock")
	g.wantNames("removed", result.Removed, "object.big")
	g.wantNames("updated", result.Updated, "object.big", "object.palm", "object.rock")
	if !bytes.Equal(first, g.bytes()) {
		t.Error("the bytes differ")
	}
}

func TestForceTellsAGameThatAModsSpriteGaveWayToTheBases(t *testing.T) {
	g := bakedIsland(t)
	g.options.Base, g.options.Cache = g.options.Cache, g.options.Cache+".user"
	g.addMod(t, "small", map[string]string{"defs/a.lua": "def.object.palm.billboard.size = 8"})
	g.bake()
	g.options.Mods, g.options.Force = nil, true
	g.wantNames("updated", g.bake().Updated, "object.palm")
}

func TestARunThatFailsDoesNotSayThatTheCacheIsBuilt(t *testing.T) {
	if result, err := newGame(t, nil).run(); err == nil || len(result.Messages) > 0 {
		t.Errorf("a game without Lua gives %v and %v", err, result.Messages)
	}
}

func TestABadModelFailsOnlyItsDefinitionAndIsRemembered(t *testing.T) {
	whole := card(1, 3, paint(red))
	for cause, content := range map[string]string{
		"empty": "", "truncated": whole[:len(whole)/2], "Git LFS": "version https://git-lfs.github.com/spec/v1\noid sha256:00\n",
		"nothing": string(gltftest.GLB(gltftest.Node{Name: "empty"})), `did you mean "pam.glb"`: "absent",
		"visible": card(1, 3, gltftest.Material{Color: [4]float64{1, 1, 1, 0}, Alpha: gltf.AlphaMask}),
	} {
		g := bakedIsland(t)
		g.write("models/palm.glb", content)
		if content == "absent" {
			g.ok(os.Rename(g.path("models/palm.glb"), g.path("models/pam.glb")))
		}
		result := g.bake()
		g.wantNames("failed", result.Failed, "object.palm")
		g.wantNames("kept", result.Kept, "object.rock")
		g.wantNames("updated", result.Updated, "object.palm")
		first := g.wantMessage(result, "error", "res://models/palm.glb", cause)
		if _, has := g.cache().Manifest.Billboards["object.palm"]; has || !result.Incomplete ||
			first.File != "defs/palm.lua" || first.Line != 1 || first.ID != "object.palm" {
			t.Errorf("%s: the result is %+v", cause, result)
		}

		g.write("defs/palm.lua", "\n\n"+palmLua)
		if again := g.wantMessage(g.settled(), "error", first.Text); again.Line != 3 {
			t.Errorf("%s: the failure is repeated for line %d, want 3", cause, again.Line)
		}
		if g.count("source res://models/palm.glb") > 1 {
			t.Errorf("%s: the model was loaded again", cause)
		}
		g.write("models/palm.glb", whole)
		g.wantNames("baked after the repair", g.bake().Baked, "object.palm")
	}
}

func TestATextureThatIsMissingOrBrokenIsARememberedWarning(t *testing.T) {
	g := newGame(t, map[string]string{
		"a/m.glb": card(2, 2, textured("t.png")), "a/t.png": swatch(red)[:40],
		"b/m.glb": card(2, 2, textured("t.png")), "b/t.png": swatch(red)[:40],
		"c/m.glb":    card(2, 2, textured("t.png")),
		"defs/a.lua": `for _, id in ipairs{"a", "b", "c"} do def.object[id] = { model = "res://" .. id .. "/m.glb" } end`,
	})
	first := g.bake()
	for _, id := range []string{"a", "b", "c"} {
		if message := g.wantMessage(first, "warning", id+"/t.png", "without it"); message.ID != "object."+id {
			t.Errorf("%s is told of another's texture: %v", message.ID, message.Text)
		}
	}
	if got := g.cache().Manifest.Billboards["object.c"].Sources["res://c/t.png"]; got != "missing" || first.Incomplete {
		t.Errorf("the absent texture is listed as %q", got)
	}
	if again := g.settled(); !slices.Equal(again.Messages, first.Messages[1:]) || !slices.Equal(again.Messages, g.cache().Manifest.Messages) {
		t.Errorf("the messages were %v, and are now %v", first.Messages, again.Messages)
	}
	g.write("c/T.PNG", swatch(blue))
	g.wantNames("baked", g.bake().Baked, "object.c")
	g.wantColour("object.c", blue)
	g.settled()
}

func TestAFailedIconTakesTheBillboardWithItAndStaysSettled(t *testing.T) {
	g := bakedIsland(t)
	g.write("defs/z.lua", "def.object.rock.icon = { rotation = {0, 180, 0} }")
	g.wantNames("failed", g.bake().Failed, "object.rock")
	if _, has := g.cache().Manifest.Billboards["object.rock"]; has {
		t.Error("a failed definition has a billboard")
	}
	g.settled()
}

func TestATemporaryFaultIsNotRemembered(t *testing.T) {
	for _, file := range []string{"res://models/palm.glb", "res://models/leaf.png"} {
		g := bakedIsland(t)
		g.interfere = func(operation string) error {
			if operation == "source "+file {
				return errors.New("locked by another program")
			}
			return nil
		}
		result := g.bake()
		g.wantNames("failed", result.Failed, "object.palm")
		g.wantMessage(result, "error", file, "locked")
		g.settled()
		if stored := g.cache().Manifest.Messages; len(stored) > 0 {
			t.Errorf("the cache holds %v", stored)
		}
		g.interfere = nil
		g.wantNames("baked", g.bake().Baked, "object.palm")
	}
}

func TestAFaultInTheGamesLuaLeavesTheCacheAndOneInAModCostsTheMod(t *testing.T) {
	g := bakedIsland(t)
	g.addMod(t, "bad", map[string]string{"defs/a.lua": "def.object.rock = nil\nerror('broken')"})
	result := g.bake()
	g.wantNames("kept", result.Kept, "object.palm", "object.rock")
	if message := g.wantMessage(result, "error", "broken"); !result.Incomplete || message.File != "mod://bad/defs/a.lua" {
		t.Errorf("the result is %+v", result)
	}
	g.settled()

	before := g.bytes()
	g.write("defs/rock.lua", "\ndef.object.rock = {")
	if _, err := g.run(); err == nil || !strings.Contains(err.Error(), "defs/rock.lua:2") || !bytes.Equal(before, g.bytes()) {
		t.Errorf("the error is %v", err)
	}
}

func TestAFolderWithoutDefinitionsIsNamed(t *testing.T) {
	g := newGame(t, nil)
	if _, err := g.run(); err == nil || !strings.Contains(err.Error(), g.options.Game) || !strings.Contains(err.Error(), "defs") {
		t.Errorf("the error is %v", err)
	}
}

func TestStrictWritesNothingAfterAWarning(t *testing.T) {
	g := bakedIsland(t)
	before := g.bytes()
	g.options.Strict = true
	g.remove("models/leaf.png")
	result, err := g.run()
	g.wantMessage(result, "warning", "leaf.png")
	if !errors.Is(err, ErrStrict) || !bytes.Equal(before, g.bytes()) {
		t.Errorf("the error is %v", err)
	}
}

func TestAHookEditsOnlyItsDefinitionAndCountsByWhatItDoes(t *testing.T) {
	front := gltftest.Part("front", gltftest.Quad(-2, 0, 2, 4, paint(red)))
	front.Translation = [3]float64{0, 0, 1}
	g := newGame(t, map[string]string{
		"m.glb":      string(gltftest.GLB(front, gltftest.Part("back", gltftest.Quad(-1, 0, 1, 2, paint(blue))))),
		"defs/a.lua": `unwanted = "front"`,
		"defs/b.lua": `
			def.object.plain = { model = "res://m.glb" }
			def.object.edited = { model = "res://m.glb", onBake = function(stage) stage:get_object(unwanted):remove() end }`,
	})
	g.bake()
	g.wantColour("object.plain", red)
	g.wantColour("object.edited", blue)
	if got := g.cache().Manifest.Billboards["object.edited"].Bounds; got != [6]float64{-1, 0, 0, 1, 2, 0} {
		t.Errorf("the edited box is %v", got)
	}

	g.write("defs/a.lua", `unwanted = "fr" .. "ont"`)
	if g.settled(); g.count("source") != 1 {
		t.Errorf("the hook needed its model: %v", g.operations)
	}
	g.write("defs/a.lua", `unwanted = "back"`)
	if result := g.bake(); !strings.HasPrefix(result.Stale["object.edited"], "onBake") || len(result.Stale) != 1 {
		t.Errorf("stale is %v", result.Stale)
	}
	g.wantColour("object.edited", red)
	g.write("defs/a.lua", `unwanted = "neither"`)
	g.wantNames("failed", g.bake().Failed, "object.edited")
	g.settled()
}

func TestMessagesPointAtLikelyMistakes(t *testing.T) {
	g := bakedIsland(t)
	g.write("models/rock.glb", card(250, 100, paint(red)))
	mod := g.addMod(t, "reskin", map[string]string{
		"models/palm.glb": card(1, 3, paint(blue)), "models/fern.glb": card(2, 2, paint(blue)),
		"defs/a.lua": `def.object.fern = { model = "res://models/fern.glb" }`,
	})
	result := g.bake()
	g.wantMessage(result, "warning", "rock.glb", "250 m", "a hundred times")
	g.wantMessage(result, "error", "res://models/fern.glb", `has to write "models/fern.glb"`)
	if message := g.wantMessage(result, "warning", "does not replace res://models/palm.glb"); message.File != "mod://reskin/models/palm.glb" {
		t.Errorf("the warning is about %s", message.File)
	}

	g.write("models/rock.glb", card(2.5, 1, paint(red)))
	mod.write("defs/a.lua", `def.object.fern = { model = "models/palm.glb" }`)
	if result := g.bake(); len(result.Messages) > 0 {
		t.Errorf("after the repairs the messages are %v", result.Messages)
	}
}

func TestModsWithOneFolderNameKeepTheirOwnFiles(t *testing.T) {
	g := bakedIsland(t)
	g.addMod(t, "content", map[string]string{"m.glb": card(2, 2, paint(blue)), "defs/a.lua": `def.object.a = { model = "m.glb" }`})
	g.addMod(t, "content", map[string]string{"m.glb": card(2, 2, paint(yellow)), "defs/a.lua": `def.object.b = { model = "m.glb" }`})
	g.bake()
	g.wantColour("object.a", blue)
	g.wantColour("object.b", yellow)
	g.settled()
}

func TestACacheOfAnotherRevisionIsDrawnAgain(t *testing.T) {
	g := newGame(t, islandFiles())
	older := newRun(g.options)
	older.revision = "0"
	must(older.execute(t.Context(), (*run).bake))
	if got := g.check().Stale["object.rock"]; got != "the renderer's revision changed" {
		t.Errorf("the reason is %q", got)
	}
	g.options.Base = g.options.Cache + ".base"
	g.ok(os.WriteFile(g.options.Base, g.bytes(), 0o600))
	result := g.bake()
	g.wantNames("baked", result.Baked, "object.palm", "object.rock")
	g.wantMessage(result, "warning", "the base", "another version")
}
