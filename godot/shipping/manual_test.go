//go:build integration

package shipping

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// manualStage runs each script in a scene that has what the manual's samples name.
const manualStage = `extends SceneTree

func _initialize() -> void:
	await process_frame
	for path: String in OS.get_cmdline_user_args():
		var scene: Node3D = Node3D.new()
		scene.set_script(load(path))
		for child: Node in [Camera3D.new(), DirectionalLight3D.new()]:
			child.name = "Sun" if child is Light3D else "Player"
			scene.add_child(child)
		root.add_child(scene)
		await scene.call("follow")
		await RenderingServer.frame_post_draw
		print(path, " ran, and drew ", Performance.get_monitor(Performance.RENDER_TOTAL_OBJECTS_IN_FRAME) > 0)
		scene.queue_free()
		await process_frame
	quit()
`

// followGuide makes a page's samples, in their order, the rest of the first script's _ready.
const followGuide = `
    var player: Node3D = $Player
%s
    forest.work_msec = 100
    while not forest.is_settled():
        await get_tree().process_frame
`

// The start page's files make a game, and the guides go on from its script.
func TestTheManualsScriptsAndShadersRun(t *testing.T) {
	t.Parallel()
	project := newGame(t)
	write(t, filepath.Join(project.Dir, "project.godot"), "config_version=5\n[application]\nconfig/name=\"Manual\"\n")
	must(t, os.RemoveAll(filepath.Join(project.Dir, "defs")))
	samples := map[string][]string{}
	for _, page := range []string{"start/godot", "guides/scripting", "guides/light-and-wind", "guides/shipping"} {
		text := read(t, filepath.Join(checkout.Root(), "docs", page+".md"))
		for _, block := range regexp.MustCompile("(?ms)^( *)```(gdscript|lua|glsl)\n(.*?)^ *```").FindAllStringSubmatch(text, -1) {
			code := regexp.MustCompile("(?m)^"+block[1]).ReplaceAllString(block[3], "")
			if block[2] == "gdscript" {
				samples[page] = append(samples[page], code)
			} else {
				write(t, filepath.Join(project.Dir, strings.Fields(code)[1]), code) // Its first line is a comment with its name.
			}
		}
	}
	indent := func(blocks ...string) string {
		return regexp.MustCompile("(?m)^").ReplaceAllString(strings.Join(blocks, ""), "    ")
	}
	first := strings.Replace(samples["start/godot"][0], "_ready", "follow", 1)
	const useShader = "var material := ShaderMaterial.new()\nmaterial.shader = load(\"res://swaying.gdshader\")\nBillboardWorld.follow(material)\n"
	startUp, patches := samples["guides/shipping"][0], samples["guides/shipping"][1:]
	before, after, _ := strings.Cut(strings.Replace(startUp, "_ready", "follow", 1), "    baker.start")
	scripts := map[string]string{
		"scripting.gd": first + fmt.Sprintf(followGuide, indent(samples["guides/scripting"]...)),
		"weather.gd":   first + fmt.Sprintf(followGuide, indent(append(samples["guides/light-and-wind"], useShader)...)),
		"start_up.gd":  before + indent(patches...) + "\n    baker.start" + after + "    print(\"changed: \", result.changed)\n",
	}
	var arguments []string
	for name, code := range scripts {
		write(t, filepath.Join(project.Dir, name), code)
		arguments = append(arguments, name)
	}
	write(t, filepath.Join(project.Dir, "stage.gd"), manualStage)
	write(t, filepath.Join(project.DataDir(), "godot/app_userdata/Manual/mods/autumn/defs/mod.lua"),
		`def.object.autumn = { model = "res://models/rock1.glb" }`)

	project.Script(t, godottest.Headless, "addons/bakeatlas/bake.gd", "--strict")
	output := project.Script(t, godottest.Compatibility, "stage.gd", arguments...)
	for _, want := range []string{
		"scripting.gd ran, and drew true", "weather.gd ran, and drew true", "start_up.gd ran", "a trunk belongs at", `changed: ["object.autumn"`,
	} {
		if !strings.Contains(output, want) || strings.Contains(output, "ERROR") {
			t.Fatalf("want %q and no error, got:\n%s", want, output)
		}
	}
}
