package bake

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"image/color"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

const (
	treeScene    = "res://tree.tscn"
	treeSnapshot = "billboards.snapshots/tree.tscn.glb"
)

// sceneGame has a scene whose snapshot is a green card.
func sceneGame(t *testing.T) *game {
	g := newGame(t, map[string]string{
		"defs/a.lua":      `def.object.tree = { model = "res://tree.tscn" }`,
		"tree.tscn":       "[gd_scene]\n",
		"wind.gdshader":   "shader_type spatial;\n",
		"leaf.png":        swatch(green),
		"leaf.png.import": "[remap]\npath=\"here\"\n[params]\nmipmaps/generate=true\n",
	})
	g.takeTree(green)
	return g
}

func (g *game) takeTree(c color.NRGBA) {
	g.take(snapshot.Record{}, card(3, 4, paint(c)), "tree.tscn", "wind.gdshader", "leaf.png", "leaf.png.import", "later.tres")
}

// take stands in for the addon: it saves a model as the snapshot of the first of the files.
func (g *game) take(record snapshot.Record, model string, files ...string) {
	record.Revision, record.Scene = record.Revision+snapshot.Revision, "res://"+files[0]
	for _, name := range files {
		source := snapshot.Source{Path: "res://" + name, Sum: "missing"}
		if strings.HasSuffix(name, ".import") {
			source.Section = "params"
		}
		if data, err := os.ReadFile(g.path(name)); err == nil {
			source.Sum = snapshot.Checksum(data, source.Section)
		}
		record.Sources = append(record.Sources, source)
	}
	end := 20 + binary.LittleEndian.Uint32([]byte(model[12:]))
	var document map[string]any
	g.ok(json.Unmarshal([]byte(model[20:end]), &document))
	document["asset"] = map[string]any{"version": "2.0", "extras": map[string]any{"snapshot": record}}
	text := must(json.Marshal(document))
	text = append(text, bytes.Repeat([]byte(" "), -len(text)&3)...)
	header := must(binary.Append([]byte("glTF"), binary.LittleEndian, []uint32{2, uint32(20 + len(text) + len(model[end:])), uint32(len(text))}))
	g.write("billboards.snapshots/"+files[0]+".glb", string(header)+"JSON"+string(text)+model[end:])
}

func TestASceneIsDrawnFromItsSnapshotAndKeepsItsName(t *testing.T) {
	g := sceneGame(t)
	g.write("defs/b.lua", `def.object.other = { model = "res://TREE.tscn" }`)
	result := g.bake()
	g.wantColour("object.tree", green)
	for _, name := range []string{"object.tree", "object.other"} {
		if got := g.cache().Manifest.Billboards[name].Model; got != treeScene {
			t.Errorf("the model of %s is %q", name, got)
		}
	}
	g.wantNames("Snapshots", result.Snapshots)
	g.settled()
}

func TestAStaleSnapshotFailsWithItsCauseUntilItIsRenewed(t *testing.T) {
	for cause, edit := range map[string]func(*game){
		"res://tree.tscn changed":       func(g *game) { g.write("tree.tscn", "[gd_scene]\n[node]\n") },
		"res://wind.gdshader changed":   func(g *game) { g.write("wind.gdshader", "shader_type spatiaL;\n") },
		"res://leaf.png changed":        func(g *game) { g.write("leaf.png", swatch(red)) },
		"res://leaf.png is missing":     func(g *game) { g.remove("leaf.png") },
		"res://leaf.png.import changed": func(g *game) { g.write("leaf.png.import", "[params]\nmipmaps/generate=false\n") },
		"res://later.tres appeared":     func(g *game) { g.write("later.tres", "[gd_resource]") },
		"has no snapshot":               func(g *game) { g.remove(treeSnapshot) },
		"is damaged":                    func(g *game) { g.write(treeSnapshot, "glTF") },
		"another version of the addon":  func(g *game) { g.take(snapshot.Record{Revision: 1}, card(3, 4, paint(red)), "tree.tscn") },
		"is of res://leaf.png": func(g *game) {
			g.take(snapshot.Record{}, card(3, 4, paint(red)), "leaf.png")
			g.ok(os.Rename(g.path("billboards.snapshots/leaf.png.glb"), g.path(treeSnapshot)))
		},
	} {
		t.Run(cause, func(t *testing.T) {
			g := sceneGame(t)
			g.bake()
			edit(g)
			checked := g.check()
			g.wantNames("Snapshots", checked.Snapshots, treeScene)
			if got := checked.Stale["object.tree"]; got != treeScene+" needs a new snapshot" {
				t.Errorf("check says %q", got)
			}
			result := g.bake()
			g.wantNames("Failed", result.Failed, "object.tree")
			g.wantMessage(result, "error", treeScene, cause, "godot --path ", " -s addons/bakeatlas/bake.gd")
			if bytes.Contains(must(json.Marshal(g.cache().Manifest)), []byte("bake.gd")) {
				t.Error("the cache holds a path of this machine")
			}
			g.takeTree(blue)
			g.wantNames("Baked", g.bake().Baked, "object.tree")
			g.wantColour("object.tree", blue)
		})
	}
}

func TestASourceThatCannotBeReadIsNotCalledChanged(t *testing.T) {
	g := sceneGame(t)
	g.interfere = func(operation string) error {
		if operation == "source res://leaf.png" {
			return os.ErrPermission
		}
		return nil
	}
	g.wantMessage(g.bake(), "error", "res://leaf.png cannot be read: permission denied")
}

func TestACheckoutDoesNotMakeASnapshotStale(t *testing.T) {
	g := sceneGame(t)
	g.bake()
	g.write("tree.tscn", "\xef\xbb\xbf[gd_scene]\r\n")
	g.write("leaf.png.import", "[remap]\npath=\"there\"\n\n[params]\n\nmipmaps/generate=true\n")
	g.settled()
	g.remove("leaf.png.import")
	g.settled()
}

func TestTheSnapshotOfADeletedSceneIsNotDrawn(t *testing.T) {
	g := sceneGame(t)
	g.bake()
	g.remove("tree.tscn")
	result := g.bake()
	g.wantMessage(result, "error", `"res://tree.tscn" not found`)
	g.wantNames("Snapshots", result.Snapshots)
}

func TestASnapshotPassesOnItsWarningsAndItsError(t *testing.T) {
	g := sceneGame(t)
	g.take(snapshot.Record{Warnings: []string{"no light()"}}, card(3, 4, paint(green)), "tree.tscn")
	g.bake()
	g.wantMessage(g.settled(), "warning", "res://tree.tscn: no light()")
	g.take(snapshot.Record{Error: "it shows no meshes"}, card(3, 4, paint(green)), "tree.tscn")
	g.bake()
	result := g.settled()
	g.wantMessage(result, "error", "res://tree.tscn: it shows no meshes")
	g.wantNames("Snapshots", result.Snapshots, treeScene)
	if len(result.Messages) != 1 {
		t.Errorf("got %v", result.Messages)
	}
}

func TestAGitLFSPointerIsNamedAndAsksForNoSnapshot(t *testing.T) {
	for _, name := range []string{"leaf.png", "tree.tscn", treeSnapshot} {
		g := sceneGame(t)
		fetched := string(must(os.ReadFile(g.path(name))))
		g.write(name, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 70\n")
		result := g.bake()
		g.wantMessage(result, "error", "res://"+name+" is only a Git LFS pointer", "git lfs pull")
		g.wantNames("Snapshots", result.Snapshots)
		g.write(name, fetched)
		g.wantNames("Baked", g.bake().Baked, "object.tree")
	}
}

func TestTheImportersSuffixesMeanNothingInASnapshot(t *testing.T) {
	g := sceneGame(t)
	g.take(snapshot.Record{}, string(gltftest.GLB(gltftest.Part("crown-noimp", gltftest.Quad(-2, 0, 2, 4, paint(red))))), "tree.tscn")
	g.bake()
	g.wantColour("object.tree", red)
}

func TestAGLBWithExternalMaterialsAsksForASnapshot(t *testing.T) {
	g := newGame(t, map[string]string{
		"defs/a.lua":      `def.object.tree = { model = "res://tree.glb" }`,
		"tree.glb":        card(3, 4, paint(red)),
		"tree.glb.import": "[params]\n" + `_subresources={"materials": {"Bark": {"use_external/enabled": true}}}`,
	})
	g.bake()
	g.wantColour("object.tree", red)
	result := g.settled()
	g.wantNames("Snapshots", result.Snapshots, "res://tree.glb")
	g.wantMessage(result, "warning", "needs a snapshot", "bake.gd")

	g.take(snapshot.Record{}, card(3, 4, paint(green)), "tree.glb", "tree.glb.import")
	g.bake()
	g.wantColour("object.tree", green)
	if result := g.settled(); len(result.Messages)+len(result.Snapshots) > 0 {
		t.Errorf("got %v and %v", result.Messages, result.Snapshots)
	}
	g.remove("billboards.snapshots/tree.glb.glb")
	g.bake()
	g.wantColour("object.tree", red)
}

func TestAFormatThatAPluginImportsAsksForASnapshot(t *testing.T) {
	g := newGame(t, map[string]string{
		"defs/a.lua": `def.object.tree = { model = "res://tree.vox" }`, "tree.vox": "VOX \x96\x00", "tree.vox.import": "[params]\n",
	})
	g.wantNames("Snapshots", g.check().Snapshots, "res://tree.vox")
}

func TestAnExportedGameNeedsOnlyTheBaseOrTheSnapshot(t *testing.T) {
	project := sceneGame(t)
	project.bake()
	g := newGame(t, map[string]string{
		"defs/a.lua": `def.object.tree = { model = "res://tree.tscn" }`, "project.binary": "ECFG", "wind.gdshader": "as exported",
	})
	g.options.Base = project.options.Cache
	g.wantNames("Kept", g.bake().Kept, "object.tree")

	g.addMod(t, "large", map[string]string{"defs/a.lua": `def.object.tree.billboard = { size = 40 }`})
	g.wantMessage(g.bake(), "error", "ship_source_models")
	g.write(treeSnapshot, string(must(os.ReadFile(project.path(treeSnapshot)))))
	g.wantNames("Baked", g.bake().Baked, "object.tree")
	g.wantColour("object.tree", green)
}

func TestASceneOutsideTheProjectIsToldWhatToDo(t *testing.T) {
	g := newGame(t, map[string]string{"defs/a.lua": `def.object.plain = { model = "tree.tscn" }`, "tree.tscn": "[gd_scene]\n"})
	g.addMod(t, "palms", map[string]string{"defs/a.lua": `def.object.palm = { model = "palm.tscn" }`, "palm.tscn": "[gd_scene]\n"})
	result := g.bake()
	g.wantMessage(result, "error", "mod://palms/palm.tscn", "mods have no snapshots", "export it as a GLB")
	g.wantMessage(result, "error", `"res://tree.tscn"`)
	g.wantNames("Snapshots", result.Snapshots)
}

func TestTheCommandToRunHasTheRunsModsAndIsQuoted(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the expected quotes are a POSIX shell's")
	}
	project := t.TempDir()
	options := Options{Game: project, Mods: []string{"/mods/Ann's $(trees)"}, Settings: "/low.lua"}
	want := `run: godot --path ` + project + ` -s addons/bakeatlas/bake.gd -- --mod '/mods/Ann'\''s $(trees)' --settings /low.lua`
	if got := options.renewal(project); got != "copy the addon to addons/bakeatlas, and "+want {
		t.Errorf("got %s", got)
	}
	(&game{t: t, options: options}).write(filepath.FromSlash(bakeScript), "")
	if got := options.renewal(project); got != "click Bake Billboards in the editor, or "+want {
		t.Errorf("got %s", got)
	}
}

func TestTheCommandThatRenewsSnapshotsIsGivenTheHandedDefinitions(t *testing.T) {
	g := sceneGame(t)
	g.remove(treeSnapshot)
	g.write("handed.json", `{"definitions": {"object.tree": {"model": "res://tree.tscn"}}}`)
	g.options.Definitions = g.path("handed.json")
	for range 2 {
		if message := g.wantMessage(g.bake(), "error", " -- --definitions ", "handed.json"); strings.Contains(message.Text, "Bake Billboards") {
			t.Errorf("the editor's button does not know these definitions: %s", message.Text)
		}
		g.write(bakeScript, "")
	}
}

func TestAnotherLetterCaseChangesNothingForAScene(t *testing.T) {
	for from, to := range map[string]string{
		"tree.tscn": "Tree.tscn", treeSnapshot: "billboards.snapshots/TREE.tscn.GLB", "billboards.snapshots": "Billboards.Snapshots",
	} {
		t.Run(to, func(t *testing.T) {
			g := sceneGame(t)
			g.bake()
			g.ok(os.Rename(g.path(from), g.path(to)))
			g.wantNames("Failed", g.bake().Failed)
			g.wantColour("object.tree", green)
			g.settled()
			g.wantSameAsClean()
		})
	}
}

func TestGodotIsAskedForASceneAsTheDiskSpellsIt(t *testing.T) {
	g := sceneGame(t)
	g.ok(os.Rename(g.path("tree.tscn"), g.path("Tree.tscn")))
	g.write("leaf.png", swatch(red))
	g.wantNames("Snapshots", g.check().Snapshots, "res://Tree.tscn")
}

func TestAModelThatLeadsToAnothersSnapshotFailsAlone(t *testing.T) {
	g := sceneGame(t)
	g.write("defs/b.lua", `def.object.odd = { model = "res://billboards.snapshots/`+treeSnapshot+`.glb" }`)
	g.wantNames("Failed", g.bake().Failed, "object.odd")
	g.wantColour("object.tree", green)
}
