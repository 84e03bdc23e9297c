//go:build integration

package shipping

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"image"
	"image/png"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

func TestShippedGame(t *testing.T) {
	t.Parallel()
	project := newGame(t)
	addAwkwardModels(t, project)
	addTower(t, project)
	billboards := slices.Sorted(slices.Values(append(sampleBillboards(), "object.sign", "object.tower")))
	everything := append([]string{"item.axe"}, billboards...)
	oak, pine := []string{"object.oak"}, []string{"object.pine"}
	autumn := request{"mods": []string{autumnMod()}}
	largerHut := request{"mods": []string{newMod(t, "def.object.hut.billboard = { size = 40 }")}}
	lean := export(t, project, "lean")
	user := t.TempDir()

	t.Run("no mods bakes nothing", func(t *testing.T) {
		r := play(t, lean, user, request{})
		r.want(t, "UP_TO_DATE", nil, nil)
		if !slices.Equal(r.Before, billboards) || !slices.Equal(r.After, billboards) || len(r.Progress) > 0 {
			t.Errorf("got %+v", r)
		}
	})
	t.Run("a cache that is cut short is loaded again", func(t *testing.T) {
		user := t.TempDir()
		file := play(t, lean, user, request{}).Cache
		write(t, file, read(t, file)[:len(read(t, file))/2])
		r := play(t, lean, user, request{})
		if r.want(t, "UP_TO_DATE", nil, everything); len(r.Before) > 0 || !slices.Equal(r.After, billboards) {
			t.Errorf("got %+v", r)
		}
	})
	t.Run("a pack that is not beside the engine finds its baker and its base", func(t *testing.T) {
		pack := filepath.Join(lean, "game.pck")
		for _, where := range []request{{"pack": pack}, {"pack": pack, "game_folder": lean}} {
			r := playWith(t, []string{install(t, t.TempDir()), "--main-pack", pack}, t.TempDir(), where)
			if r.want(t, "UP_TO_DATE", nil, nil); !slices.Equal(r.After, billboards) || len(r.Messages) > 0 || !r.MeshesFollow {
				t.Errorf("got %+v", r)
			}
		}
	})
	t.Run("a mod that swaps one model bakes one", func(t *testing.T) {
		play(t, lean, user, autumn).want(t, "UP_TO_DATE", oak, oak)
	})
	t.Run("a model that is in neither place names the option", func(t *testing.T) {
		r := play(t, lean, t.TempDir(), largerHut)
		if r.Status != "PARTLY_FAILED" || !strings.Contains(strings.Join(r.Messages, "\n"), "bakeatlas/ship_source_models") {
			t.Errorf("got %+v", r)
		}
	})
	t.Run("models, and Lua that is excluded or ignored, stay out of the pack", func(t *testing.T) {
		pack := read(t, filepath.Join(lean, "game.pck"))
		if strings.Contains(pack, read(t, filepath.Join(project.Dir, "models/hut.glb"))) || strings.Contains(pack, "notes.lua") ||
			strings.Contains(pack, "draft.lua") {
			t.Error("they are in it")
		}
	})
	t.Run("a game update keeps the mod's sprite", func(t *testing.T) {
		write(t, filepath.Join(project.Dir, "models/pine.glb"), read(t, filepath.Join(project.Dir, "models/palm1.glb")))
		play(t, export(t, project, "lean"), user, autumn).want(t, "UP_TO_DATE", nil, pine)
	})
	t.Run("a patch pack brings its Lua and its base, beside many mods", func(t *testing.T) {
		lua := filepath.Join(project.Dir, "defs/more.lua")
		before := read(t, lua)
		write(t, lua, before+"\ndef.object.sign = nil")
		defer write(t, lua, before)
		patch := filepath.Join(t.TempDir(), "patch.pck")
		runExport(t, project, "--export-patch", "lean", patch, "--patches", filepath.Join(lean, "game.pck"))
		if strings.Contains(read(t, patch), before) {
			t.Error("the patch holds the whole script, not a delta")
		}
		mods := []string{autumnMod()}
		for range 40 {
			mods = append(mods, newMod(t, ""))
		}
		r := play(t, lean, t.TempDir(), request{"patches": []string{patch}, "mods": mods})
		if r.want(t, "UP_TO_DATE", oak, oak); slices.Contains(r.After, "object.sign") || len(r.Messages) > 0 {
			t.Errorf("got %+v", r)
		}
		opened, err := cache.Open(r.Cache)
		must(t, err)
		if billboards := opened.Manifest.Billboards; billboards["object.pine"].Bounds != billboards["object.palm1"].Bounds {
			t.Error("the pine is not the patch's")
		}
	})

	must(t, os.Remove(filepath.Join(project.Dir, "billboards.cache")))
	full := export(t, project, "sources")
	t.Run("shipped sources match the base, and a mod can use them", func(t *testing.T) {
		r := play(t, full, t.TempDir(), largerHut)
		r.want(t, "UP_TO_DATE", []string{"object.hut"}, []string{"object.hut"})
		if !r.HasScene {
			t.Error("a shipped source hides its imported scene")
		}
	})
	t.Run("settings inside the pack apply", func(t *testing.T) {
		play(t, full, t.TempDir(), request{"settings": "res://dusk.lua"}).want(t, "UP_TO_DATE", everything, everything)
	})
	t.Run("the pack has all that a clean bake needs", func(t *testing.T) {
		clean := filepath.Join(t.TempDir(), "clean.cache")
		bare := filepath.Join(t.TempDir(), "bare.pck")
		// No name finds a file that is renamed in the pack's directory.
		write(t, bare, strings.ReplaceAll(read(t, filepath.Join(full, "game.pck")), "billboards.cache", "billboards.other"))
		result, err := bake.Run(t.Context(), bake.Options{Game: t.TempDir(), Res: bare, Cache: clean})
		must(t, err)
		if !slices.Equal(result.Baked, everything) || read(t, clean) != read(t, filepath.Join(full, "billboards.base.cache")) {
			t.Errorf("the pack gives another cache than the project, with %v baked", result.Baked)
		}
	})
	t.Run("a patch that changes a model without its source gives its picture", func(t *testing.T) {
		model := filepath.Join(project.Dir, "models/oak.glb")
		defer write(t, model, read(t, model))
		write(t, model, read(t, filepath.Join(project.Dir, "models/hut.glb")))
		patch, user := filepath.Join(t.TempDir(), "patch.pck"), t.TempDir()
		runExport(t, project, "--export-patch", "lean", patch, "--patches", filepath.Join(full, "game.pck"))
		play(t, full, user, request{})
		r := play(t, full, user, request{"patches": []string{patch}})
		r.want(t, "UP_TO_DATE", nil, oak)
		opened, err := cache.Open(r.Cache)
		must(t, err)
		if billboards := opened.Manifest.Billboards; billboards["object.oak"].Bounds != billboards["object.hut"].Bounds {
			t.Error("the oak is not the patch's")
		}
	})
	t.Run("another platform gets its own baker and scripts", func(t *testing.T) {
		write(t, filepath.Join(project.Dir, "addons/bakeatlas/bin/windows-arm64/bakeatlas.exe"), "for Windows on Arm")
		folder := export(t, project, "windows")
		scripts, _ := filepath.Glob(filepath.Join(folder, "*.bat"))
		if read(t, filepath.Join(folder, "bakeatlas.exe")) != "for Windows on Arm" || len(scripts) == 0 {
			t.Errorf("got %v", slices.Sorted(maps.Keys(snapshot(t, folder))))
		}
	})
}

// addAwkwardModels adds what a pack loses most easily: a buffer and a texture in files of their own, a
// scale in the import settings, and a model that is too small to be in the cache.
func addAwkwardModels(t *testing.T, project godottest.Project) {
	t.Helper()
	const gltf = `{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [{"mesh": 0}],
		"meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
		"materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
		"textures": [{"source": 0}], "images": [{"uri": "%[1]s%%20paint.png"}],
		"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]},
			{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC2"}],
		"bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "%[1]s.bin", "byteLength": 36}]}`
	var corners, paint bytes.Buffer
	must(t, binary.Write(&corners, binary.LittleEndian, []float32{0, 0, 0, 1, 0, 0, 0, 1, 0}))
	must(t, png.Encode(&paint, image.NewGray(image.Rect(0, 0, 4, 4))))
	files := map[string]string{
		"models/sign.gltf.import": "[remap]\n\nimporter=\"scene\"\n\n[params]\n\nnodes/root_scale=3.0\n",
		"defs/more.lua":           `for _, id in ipairs{"sign", "pebble"} do def.object[id] = { model = "res://models/" .. id .. ".gltf" } end`,
		"dusk.lua":                "return { light = { sun = 0.1 } }",
		"private/notes.lua":       "",
		"defs/.gdignore":          "",
		"drafts/.gdignore":        "",
		"drafts/old/draft.lua":    "",
	}
	for _, name := range []string{"sign", "pebble"} {
		files["models/"+name+".gltf"] = fmt.Sprintf(gltf, name)
		files["models/"+name+".bin"] = corners.String()
		files["models/"+name+" paint.png"] = paint.String()
	}
	for name, content := range files {
		write(t, filepath.Join(project.Dir, name), content)
	}
}

// export returns the folder in which Godot has put game.pck.
func export(t *testing.T, project godottest.Project, preset string) string {
	t.Helper()
	folder := t.TempDir()
	runExport(t, project, "--export-pack", preset, filepath.Join(folder, "game.pck"))
	return folder
}

func runExport(t *testing.T, project godottest.Project, args ...string) {
	t.Helper()
	output := project.Run(t, godottest.Headless, append([]string{"--quiet"}, args...)...)
	if strings.Contains(output, "ERROR") || strings.Contains(output, "WARNING") {
		t.Fatal(output)
	}
}

// play runs an exported game for one bake, with its folder read-only. That does not stop root, so the
// folder must also come out as it was.
func play(t *testing.T, folder, userFolder string, r request) report {
	t.Helper()
	program := install(t, folder)
	before := snapshot(t, folder)
	must(t, os.Chmod(folder, 0o555))
	defer func() { must(t, os.Chmod(folder, 0o755)) }()

	result := playWith(t, []string{program}, userFolder, r)
	if after := snapshot(t, folder); !maps.Equal(before, after) {
		t.Errorf("the game's folder changed from %v to %v", before, after)
	}
	return result
}

func playWith(t *testing.T, engine []string, userFolder string, r request) report {
	t.Helper()
	command := exec.CommandContext(t.Context(), "timeout", slices.Concat([]string{"300"}, engine, []string{"--headless"}, encode(t, []request{r}))...)
	command.Dir = userFolder
	command.Env = append(os.Environ(), "XDG_DATA_HOME="+userFolder, "BAKEATLAS=")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return decode(t, string(output), 1)[0]
}

// install stands in for an export template: it copies the engine beside the pack, where the engine and
// the addon each find that by themselves. It returns the program to run.
func install(t *testing.T, folder string) string {
	t.Helper()
	engine, err := exec.LookPath(cmp.Or(os.Getenv("GODOT"), "godot"))
	must(t, err)
	game := filepath.Join(folder, "game.x86_64")
	program, content := game, read(t, engine)
	if before, after, isWrapper := strings.Cut(content, "\nexec "); isWrapper && strings.HasPrefix(content, "#!") {
		// A wrapper starts the engine through a loader, which the engine takes for its own executable.
		loader, arguments, _ := strings.Cut(after, " ")
		must(t, os.WriteFile(game, []byte(read(t, strings.Trim(loader, `"`))), 0o755))
		program, content = filepath.Join(t.TempDir(), "play"), fmt.Sprintf("%s\nexec %q %s", before, game, arguments)
	}
	must(t, os.WriteFile(program, []byte(content), 0o755))
	return program
}

func snapshot(t *testing.T, folder string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		must(t, err)
		// A folder's time also shows a file that came and went.
		files[name] = info.ModTime().String()
		if !entry.IsDir() {
			files[name] += fmt.Sprintf(" %v %x", info.Mode(), sha256.Sum256([]byte(read(t, filepath.Join(folder, name)))))
		}
		return nil
	}))
	return files
}
