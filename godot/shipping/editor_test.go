//go:build integration

package shipping

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

func TestEditor(t *testing.T) {
	t.Parallel()
	project := newGame(t)
	t.Run("clicks bake a new project under the scene's light, and make its scenes", func(t *testing.T) { testButtons(t, project) })
	t.Run("only the light of a settings file changes", func(t *testing.T) { testSettingsFiles(t, project) })
	for _, renderer := range []godottest.Renderer{godottest.ForwardPlus, godottest.Compatibility} {
		t.Run("a sky counts by its mean in "+string(renderer), func(t *testing.T) { testSky(t, project, renderer) })
	}
}

func testButtons(t *testing.T, project godottest.Project) {
	addTower(t, project)
	must(t, os.Remove(filepath.Join(project.Dir, "bakeatlas.lua")))
	output := project.Run(t, godottest.Headless, "--editor", "--", "click")
	if _, ids, _ := strings.Cut(output, "surfaces: 1, ids: "); !strings.Contains(ids, "object.hut,object.oak,") {
		t.Errorf("the editor does not show the oak's scene:\n%s", output)
	}
	baked, err := cache.Open(filepath.Join(project.Dir, "billboards.cache"))
	must(t, err)
	if _, found := baked.Manifest.Billboards["object.tower"]; !found {
		t.Errorf("no snapshot was taken: %v", baked.Manifest.Messages)
	}
	if got := baked.Manifest.Billboards["object.oak"].Quality; got != "medium" {
		t.Errorf("a new project starts at the quality %q", got)
	}
	// The sun is turned by 45 degrees in a parent turned by 90. An sRGB 0.5 is a linear 0.21404.
	want := cache.Light{Yaw: 135, Pitch: 30, Sun: [3]float64{2, 0.4281, 0}, Sky: [3]float64{0.107, 0.5, 0}, Shadows: true}
	if baked.Manifest.Light != want {
		t.Errorf("baked under %+v, want %+v", baked.Manifest.Light, want)
	}
}

func testSettingsFiles(t *testing.T, project godottest.Project) {
	const refused = "return make()\n"
	edits := [][2]string{
		{"", "return {\n  light = { sun = 2 },\n}\n"},
		{"return {}", "return {\n  light = { sun = 2 },}"},
		{"return { light = { sky = {1, 2, 3} }, a = 1 };", "return { light = { sun = 2 }, a = 1 };"},
		{"return { light = pick(1, 2) -- why\n}", "return { light = { sun = 2 } -- why\n}"},
		{"\xef\xbb\xbf-- caf\xe9 é\r\nreturn {\r\n}", "\xef\xbb\xbf-- caf\xe9 é\r\nreturn {\r\n  light = { sun = 2 },\r\n}"},
		{
			"function f() for i = 1, 2 do if i then return { light = 1 } end end end return { a = { light = 1 }, light = 1 }",
			"function f() for i = 1, 2 do if i then return { light = 1 } end end end return { a = { light = 1 }, light = { sun = 2 } }",
		},
		{
			"return { light = 1, a = '\\', light = }', b = [=[ ]] light = { ]=] } --[[\nreturn {} ]] -- it's",
			"return { light = { sun = 2 }, a = '\\', light = }', b = [=[ ]] light = { ]=] } --[[\nreturn {} ]] -- it's",
		},
		{"local s = {}\nreturn s\n", "local s = {}\ns.light = { sun = 2 }\nreturn s\n"},
		{"local s = {}\ns.light = { sun = 1 }\nreturn s\n", "local s = {}\ns.light = { sun = 2 }\nreturn s\n"},
		{"function spawn() end -- stand-in", "function spawn() end -- stand-in\nreturn {\n  light = { sun = 2 },\n}\n"},
		{refused, refused},
	}
	var paths []string
	for _, edit := range edits {
		paths = append(paths, filepath.Join(t.TempDir(), "bakeatlas.lua"))
		if edit[0] != "" {
			write(t, paths[len(paths)-1], edit[0])
		}
	}
	output := project.Script(t, godottest.Headless, "write_light.gd", paths...)
	for i, edit := range edits {
		if got := read(t, paths[i]); got != edit[1] {
			t.Errorf("%q became %q, want %q", edit[0], got, edit[1])
		}
	}
	if strings.Count(output, "add `light = { sun = 2 }` to it by hand") != 1 {
		t.Errorf("want one refusal, got:\n%s", output)
	}
}

func testSky(t *testing.T, project godottest.Project, renderer godottest.Renderer) {
	output := project.Run(t, renderer, "--resolution", "64x64", "--script", "sky_light.gd")
	_, sky, _ := strings.Cut(output, "sky = ")
	var got [3]float64
	if _, err := fmt.Sscanf(sky, "{%f, %f, %f}", &got[0], &got[1], &got[2]); err != nil {
		t.Fatalf("%v in:\n%s", err, output)
	}
	// Half of a sphere is above the horizon, and a quarter above 30 degrees.
	for channel, want := range [3]float64{1, 0.5, 2} {
		if math.Abs(got[channel]-want) > 0.05*want {
			t.Errorf("the sky is %v, want %v in channel %d", got, want, channel)
		}
	}
}
