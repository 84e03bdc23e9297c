package bake

import (
	"archive/zip"
	"bytes"
	"image/color"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// exported lists what the export plugin puts in a project's pack. The cache is this version's.
func exported(t *testing.T, project map[string]string, shipModels bool) map[string]string {
	baked := newGame(t, project)
	baked.bake()
	files := maps.Clone(project)
	maps.DeleteFunc(files, func(name, _ string) bool { return !shipModels && !strings.HasSuffix(name, ".lua") })
	files[CacheName] = string(baked.bytes())
	return files
}

func zipped(t *testing.T, files map[string]string) string {
	var pack bytes.Buffer
	writer, location := zip.NewWriter(&pack), filepath.Join(t.TempDir(), "pack.zip")
	for name, content := range files {
		must(must(writer.Create(name)).Write([]byte(content)))
	}
	if err := writer.Close(); err != nil || os.WriteFile(location, pack.Bytes(), 0o600) != nil {
		t.Fatal("the pack cannot be written")
	}
	return location
}

// installed is an exported game, with the options that the addon gives it.
func installed(t *testing.T, pack map[string]string) *game {
	g := newGame(t, nil)
	g.options.Res, g.options.Base = zipped(t, pack), "res://"+CacheName
	return g
}

func (g *game) loadPack(t *testing.T, files map[string]string) {
	g.options.Patches = append(g.options.Patches, zipped(t, files))
}

func with(files map[string]string, name, content string) map[string]string {
	files = maps.Clone(files)
	files[name] = content
	return files
}

func TestAPackThatChangesAModelWithoutItsSourceGivesItsPicture(t *testing.T) {
	project := with(islandFiles(), "models/bark.png", swatch(blue))
	project["defs/post.lua"] = `def.object.post = { model = "res://models/rock.glb", billboard = { size = 16 },
		onBake = function(stage) local m = stage:materials()[1]; m.color = 1; m.texture = "res://models/bark.png" end }`
	for _, test := range []struct{ file, content, changed string }{
		{"models/palm.glb", card(1, 3, paint(yellow)), "object.palm"},
		{"models/leaf.png", swatch(yellow), "object.palm"},
		{"models/bark.png", swatch(yellow), "object.post"},
	} {
		t.Run(test.file, func(t *testing.T) {
			g, changed := installed(t, exported(t, project, true)), with(project, test.file, test.content)
			g.bake()
			before := g.bytes()
			g.loadPack(t, exported(t, changed, false))
			result := g.bake()
			g.wantNames("baked", result.Baked)
			g.wantNames("updated", result.Updated, test.changed)
			g.wantColour(test.changed, yellow)
			g.wantNoWarning(g.settled())

			// The game's source is still not drawn, whatever is asked for.
			g.options.Patches[0] = zipped(t, exportedByAnotherVersion(t, changed))
			g.setCache(before)
			g.bake()
			g.wantColour(test.changed, yellow)
			g.settled()

			// A source that comes after the pack's cache is the newest word.
			g.loadPack(t, map[string]string{test.file: project[test.file]})
			g.bake()
			g.wantColour(test.changed, map[string]color.NRGBA{"object.palm": green, "object.post": blue}[test.changed])
			g.options.Patches = nil
			g.bake()
			g.wantSameAsClean()
		})
	}
}

func TestAPackFromBeforeAnUpdateOfTheGameDecidesOnlyTheModelsThatItHolds(t *testing.T) {
	// imported adds what Godot loads in the place of each model.
	imported := func(pack map[string]string, names ...string) map[string]string {
		for _, name := range names {
			pack["models/"+name+".import"] = "[remap]\npath=\"res://.godot/imported/" + name + ".scn\"\n"
			pack[".godot/imported/"+name+".scn"] = "RSRC"
		}
		return pack
	}
	updated := with(islandFiles(), "models/rock.glb", card(2, 1, paint(blue)))
	dlc := with(islandFiles(), "models/palm.glb", card(1, 3, paint(yellow)))
	for _, shipModels := range []bool{false, true} {
		for _, pack := range []map[string]string{exported(t, dlc, false), exportedByAnotherVersion(t, dlc)} {
			g := installed(t, imported(exported(t, updated, shipModels), "palm.glb", "rock.glb"))
			g.loadPack(t, imported(pack, "palm.glb"))
			g.wantNames("baked", g.bake().Baked)
			g.wantColour("object.palm", yellow)
			g.wantColour("object.rock", blue)
			g.wantNames("failed", g.settled().Failed)
		}
	}
}

func TestAShippedSnapshotGivesWayOnlyToAPackThatHoldsAPartOfItsScene(t *testing.T) {
	project := sceneGame(t)
	read := func(name string) string { return string(must(os.ReadFile(project.path(name)))) }
	project.bake()
	pack := map[string]string{
		"defs/a.lua": read("defs/a.lua"), treeSnapshot: read(treeSnapshot), CacheName: string(project.bytes()),
		"tree.tscn.remap": "[remap]\npath=\"res://.godot/exported/tree.scn\"\n", ".godot/exported/tree.scn": "RSRC",
	}
	project.takeTree(yellow)
	project.bake()
	for file, want := range map[string]color.NRGBA{".godot/exported/tree.scn": yellow, "wind.gdshader": yellow, "other.gdshader": green} {
		g := installed(t, pack)
		g.loadPack(t, map[string]string{file: "changed", CacheName: string(project.bytes())})
		g.wantNames("baked with "+file, g.bake().Baked)
		g.wantColour("object.tree", want)
	}
}

func TestAPatchsCacheOutranksTheBaseBesideTheGame(t *testing.T) {
	g := newGame(t, nil)
	g.export(t, projectFiles(), false)
	g.loadPack(t, exported(t, with(projectFiles(), "models/leaf.png", swatch(yellow)), false))
	g.wantNames("updated against that base", g.bake().Updated, "object.palm")
	g.wantColour("object.palm", yellow)
	g.wantNoWarning(g.settled())
}

func TestPacksThatDoNotKnowEachOtherKeepAllTheirPictures(t *testing.T) {
	adding := func(name string, model string) map[string]string {
		files := with(islandFiles(), "models/"+name+".glb", model)
		files["defs/"+name+".lua"] = `def.object.` + name + ` = { model = "res://models/` + name + `.glb" }`
		return exported(t, files, false)
	}
	g := installed(t, adding("updated", card(2, 4, paint(red))))
	g.loadPack(t, adding("winter", card(2, 4, paint(blue))))
	g.loadPack(t, adding("desert", card(2, 4, paint(yellow))))
	// The game had opened the last pack's cache.
	g.wantNames("updated", g.bake().Updated, "object.updated", "object.winter")
	g.wantColour("object.updated", red)
	g.wantColour("object.winter", blue)
	g.wantColour("object.desert", yellow)
	g.wantNoWarning(g.settled())
}

func TestAPacksOwnCacheServesWithoutABase(t *testing.T) {
	pack := exported(t, islandFiles(), false)
	g := installed(t, pack)
	g.options.Base = ""
	g.wantNames("updated for a game that had no cache", g.bake().Updated, "object.palm", "object.rock")
	if g.wantNoWarning(g.settled()); string(g.bytes()) != pack[CacheName] {
		t.Error("the cache is not the pack's")
	}
}

func TestAModCannotCostAModelThatIsNotShippedItsPicture(t *testing.T) {
	for _, lua := range []string{
		`def.object.rock.billboard = { size = 40 }`,
		`def.object.rock.billboard = { views = 8 }`,
		`def.object.rock.icon = true`,
		`def.object.rock.onBake = function(stage) stage:materials()[1].color = 0.5 end`,
	} {
		t.Run(lua, func(t *testing.T) {
			g := installed(t, exported(t, islandFiles(), false))
			g.addMod(t, "more", map[string]string{"defs/a.lua": lua})
			g.bake()
			result := g.settled()
			g.wantColour("object.rock", red)
			g.wantNames("failed", result.Failed, "object.rock")
			g.wantNames("kept", result.Kept, "object.palm")
			g.wantMessage(result, "error", "rock.glb", "bakeatlas/ship_source_models")
			g.options.Mods = nil
			g.wantNames("failed without the mod", g.bake().Failed)
			g.wantSameAsClean()
		})
	}
}

func TestAnotherLightCannotCostModelsThatAreNotShippedTheirPictures(t *testing.T) {
	g := installed(t, exported(t, with(islandFiles(), "bakeatlas.lua", "return { light = { yaw = 70 } }"), false))
	g.addMod(t, "more", map[string]string{"m.glb": card(2, 2, paint(blue)), "defs/a.lua": `def.object.more = { model = "m.glb" }`})
	g.write("dusk.lua", "return { light = { yaw = 200 } }")
	g.options.Settings = g.path("dusk.lua")
	result := g.bake()
	g.wantNames("kept", result.Kept, "object.palm", "object.rock")
	g.wantNames("baked", result.Baked, "object.more")
	g.wantMessage(g.settled(), "error", "light", "bakeatlas/ship_source_models")
	if light := g.cache().Manifest.Light; light.Yaw != 70 {
		t.Errorf("the pictures were drawn with a yaw of 70, and the manifest says %v", light)
	}
}
