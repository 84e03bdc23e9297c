package bake

import (
	"archive/zip"
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const (
	importSettings = "[remap]\nimporter=\"scene\"\n\n[params]\nnodes/root_scale=2.0\n"
	strippedImport = "[remap]\nimporter=\"scene\"\n"
)

func projectFiles() map[string]string {
	files := islandFiles()
	files["models/palm.glb.import"] = importSettings
	files["models/pebble.glb"] = card(0.1, 0.1, paint(blue))
	files["defs/pebble.lua"] = `def.object.pebble = { model = "res://Models/Pebble.glb", onBake = function(stage) end }`
	return files
}

// export gives the game a base and a pack, as the export plugin makes them of a project.
func (g *game) export(t *testing.T, project map[string]string, shipModels bool) {
	baked := newGame(t, project)
	baked.bake()
	g.options.Base, g.options.Res = baked.options.Cache, filepath.Join(t.TempDir(), "game.zip")
	shipped := maps.Clone(project)
	shipped["models/palm.glb.import.source"] = project["models/palm.glb.import"]
	if !shipModels {
		maps.DeleteFunc(shipped, func(name, _ string) bool { return strings.HasPrefix(name, "models/") })
	}
	shipped["models/palm.glb.import"], shipped["models/rock.glb.import"] = strippedImport, strippedImport
	var pack bytes.Buffer
	writer := zip.NewWriter(&pack)
	for name, content := range shipped {
		must(must(writer.Create(name)).Write([]byte(content)))
	}
	g.ok(writer.Close())
	g.ok(os.WriteFile(g.options.Res, pack.Bytes(), 0o600))
}

func TestAShippedGameBakesOnlyWhatAModChanges(t *testing.T) {
	for _, shipModels := range []bool{false, true} {
		g, project := newGame(t, nil), projectFiles()
		g.export(t, project, shipModels)
		result := g.bake()
		g.wantNames("kept without mods", result.Kept, "object.palm", "object.rock")
		if len(result.Updated) > 0 || result.Incomplete || !bytes.Equal(g.bytes(), must(os.ReadFile(g.options.Base))) {
			t.Errorf("without mods the cache is not a copy of the base: %+v", result)
		}
		g.settled()

		g.addMod(t, "swap", map[string]string{"r.glb": card(2, 1, paint(blue)), "defs/a.lua": `def.object.rock.model = "r.glb"`})
		g.wantNames("baked for the mod", g.bake().Baked, "object.rock")

		project["models/leaf.png"] = swatch(yellow)
		g.export(t, project, shipModels)
		result = g.bake()
		g.wantNames("baked after an update", result.Baked)
		g.wantNames("updated", result.Updated, "object.palm")
		g.wantColour("object.palm", yellow)
		g.wantColour("object.rock", blue)
		g.settled()

		g.options.Mods = nil
		g.wantNames("baked without the mod", g.bake().Baked)
		g.wantColour("object.rock", red)
	}
}

func TestWithoutAnyCacheEverythingIsBakedFromThePack(t *testing.T) {
	g := newGame(t, nil)
	g.export(t, projectFiles(), true)
	base := must(os.ReadFile(g.options.Base))
	g.options.Base = ""
	g.wantNames("baked", g.bake().Baked, "object.palm", "object.rock")
	if !bytes.Equal(g.bytes(), base) {
		t.Error("the pack gives another cache than the project")
	}
}

func TestAModelThatIsInNeitherPlaceNamesTheExportOption(t *testing.T) {
	g := newGame(t, nil)
	g.export(t, projectFiles(), false)
	g.addMod(t, "more", map[string]string{"defs/a.lua": `
		def.object.big = { model = "res://models/palm.glb", billboard = { size = 64 } }
		def.object.twin = { model = "res://models/palm.glb", billboard = { size = 32 } }
		def.object.unknown = { model = "res://models/unknown.glb" }`})
	result := g.bake()
	g.wantNames("failed", result.Failed, "object.big", "object.unknown")
	g.wantMessage(result, "error", "palm.glb", "bakeatlas/ship_source_models")
	g.wantMessage(result, "error", "unknown.glb", "bakeatlas/ship_source_models")
	g.wantColour("object.twin", green)
	g.settled()
}

func TestAnAutomaticSizeThatCannotBeDrawnKeepsTheBases(t *testing.T) {
	g, project := newGame(t, nil), projectFiles()
	project["defs/rock.lua"] = `def.object.rock = { model = "res://models/rock.glb" }`
	g.export(t, project, false)
	g.options.Settings = filepath.Join(t.TempDir(), "low.lua")
	g.ok(os.WriteFile(g.options.Settings, []byte("return { auto = { screenHeight = 720 } }"), 0o600))
	g.wantNames("kept", g.bake().Kept, "object.palm", "object.rock")
	g.settled()
}

func TestABaseIsNeverWrittenAndABadOneIsOnlyAWarning(t *testing.T) {
	g := bakedIsland(t)
	g.options.Base = g.options.Cache
	if _, err := g.run(); err == nil || !strings.Contains(err.Error(), "never written") {
		t.Errorf("the error is %v", err)
	}
	g.options.Base = g.path("absent.cache")
	g.wantMessage(g.settled(), "warning", "absent.cache")
}

func TestACacheOfTheFirstReleaseIsBakedAgainAndSaysWhy(t *testing.T) {
	g := newGame(t, islandFiles())
	g.ok(os.WriteFile(g.options.Cache, must(os.ReadFile(must(filepath.Glob("../testdata/format1/*.cache"))[0])), 0o600))
	g.wantReason("object.palm", "the cache is from another version of bakeatlas")
	g.wantNames("baked", g.bake().Baked, "object.palm", "object.rock")
	g.settled()
}
