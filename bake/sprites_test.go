package bake

import (
	"bytes"
	"fmt"
	"image/color"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// pixelsPerMetre is 1080 pixels over the 2 * 40 m * tan(37.5°) that the default camera sees at 40 m.
const pixelsPerMetre = 17.5935

func longerSide(entry cache.Entry) (side int) {
	for _, frame := range entry.Frames {
		side = max(side, frame.Rect[2], frame.Rect[3])
	}
	return side
}

func TestEachCornerOfEachModelLandsWhereItsUVAndQuadSay(t *testing.T) {
	// Each model is 4 m by 2 m, away from its origin, with the colours turned one corner further.
	colours := []color.NRGBA{red, green, blue, yellow}
	corners := [][2]float32{{1, 3}, {3, 3}, {3, 4}, {1, 4}}
	files := map[string]string{"bakeatlas.lua": "return { pageSize = 128 }"}
	for turn := range colours {
		var parts []gltftest.Shape
		for i, at := range corners {
			parts = append(parts, gltftest.Quad(at[0], at[1], at[0]+2, at[1]+1, paint(colours[(i+turn)%4])))
		}
		files[fmt.Sprintf("%d.glb", turn)] = string(gltftest.GLB(gltftest.Part("card", parts...)))
		files["defs/a.lua"] += fmt.Sprintf("def.object.m%d = { model = 'res://%[1]d.glb', billboard = { size = %d } }\n", turn, 48+16*turn)
	}
	for _, renderer := range []string{Native, Fauxgl} {
		g := newGame(t, files)
		g.options.Renderer = renderer
		g.bake()
		c := g.cache()
		if len(c.Manifest.Pages) < 2 {
			t.Fatal("the sprites are meant to need several pages")
		}
		for turn := range colours {
			frame := c.Manifest.Billboards[fmt.Sprintf("object.m%d", turn)].Frames[0]
			for i, want := range [4]float64{1, 3, 5, 5} {
				if texel := 4 / float64(46+16*turn); math.Abs(frame.Quad[i]-want) > texel {
					t.Errorf("%s: model %d has the quad %v", renderer, turn, frame.Quad)
				}
			}
			page := must(c.Image(frame.Page, "color", 0))
			for i, at := range corners {
				across := (float64(at[0]) + 1 - frame.Quad[0]) / (frame.Quad[2] - frame.Quad[0])
				down := (frame.Quad[3] - float64(at[1]) - 0.5) / (frame.Quad[3] - frame.Quad[1])
				u, v := frame.UV[0]+across*(frame.UV[2]-frame.UV[0]), frame.UV[1]+down*(frame.UV[3]-frame.UV[1])
				got := page.NRGBAAt(int(u*float64(page.Rect.Dx())), int(v*float64(page.Rect.Dy())))
				if want := colours[(i+turn)%4]; got != want {
					t.Errorf("%s: model %d is %v at %v, want %v", renderer, turn, got, at, want)
				}
			}
		}
	}
}

func TestCopiesOfAModelShareOneSpriteAndOneDrawing(t *testing.T) {
	g := newGame(t, map[string]string{
		"a.glb": card(1, 2, paint(red)), "copy/b.glb": card(1, 2, paint(red)),
		"defs/a.lua": `
			def.object.a = { model = "res://a.glb", name = "one" }
			def.object.b = { model = "res://copy/b.glb" }
			def.object.c = { model = "res://A.GLB", name = "another" }
			def.object.dim = { model = "res://a.glb", billboard = { brightness = 0.5 } }`,
	})
	g.wantNames("baked", g.bake().Baked, "object.a", "object.b", "object.c", "object.dim")
	if g.count("draw") != 2 || g.count("source") != 2 {
		t.Errorf("two files and two sprites took %v", g.operations)
	}
	billboards := g.cache().Manifest.Billboards
	for name, shares := range map[string]bool{"object.b": true, "object.c": true, "object.dim": false} {
		if (billboards[name].Frames[0] == billboards["object.a"].Frames[0]) != shares {
			t.Errorf("%s shares the sprite: %v", name, !shares)
		}
	}
	if billboards["object.c"].Model != "res://a.glb" || billboards["object.b"].Model != "res://copy/b.glb" {
		t.Errorf("the entries do not name their files as the disk does: %+v", billboards)
	}
}

func TestAutomaticModeDecidesFromTheBoxAndTheScale(t *testing.T) {
	g := newGame(t, map[string]string{
		"tree.glb": card(2, 8, paint(green)), "bush.glb": card(1, 1.5, paint(green)), "tower.glb": card(10, 60, paint(red)),
		"pebble.glb": card(0.1, 0.1, paint(blue)),
		"defs/a.lua": `
			def.object.tree = { model = "res://tree.glb", spawn = { scaleRange = {1, 1.3} } }
			def.object.bush = { model = "res://bush.glb" }
			def.object.bigBush = { model = "res://bush.glb", spawn = { scaleRange = {1, 2} } }
			def.object.tower = { model = "res://tower.glb" }
			def.object.pebble = { model = "res://pebble.glb", billboard = true }
			def.object.never = { model = "res://tree.glb", billboard = false }
			def.item.other = { model = "res://tree.glb" }`,
	})
	g.bake()
	manifest := g.cache().Manifest
	sizes := map[string]int{
		"object.tree": int(math.Ceil(8 * 1.3 * pixelsPerMetre)), "object.bigBush": int(math.Ceil(3 * pixelsPerMetre)),
		"object.tower": 512, "object.pebble": 16,
	}
	if len(manifest.Billboards) != len(sizes) {
		t.Errorf("%d billboards, want %d", len(manifest.Billboards), len(sizes))
	}
	for name, want := range sizes {
		if got := longerSide(manifest.Billboards[name]); got != want || !strings.HasPrefix(manifest.Decisions[name], fmt.Sprint(want)) {
			t.Errorf("%s has %d pixels, want %d: %s", name, got, want, manifest.Decisions[name])
		}
	}
	if got := manifest.Billboards["object.tree"].Distance; math.Abs(got-40) > 0.5 {
		t.Errorf("the tree switches at %v m, want 40", got)
	}
	if got := manifest.Decisions["object.bush"]; !strings.Contains(got, "1.5 m, less than auto.minSize") {
		t.Errorf("the bush's decision is %q", got)
	}

	g.settled()
	g.write("bakeatlas.lua", "return { auto = { minSize = 4 } }")
	g.wantNames("removed", g.bake().Removed, "object.bigBush")
	if g.count("source") != 4 {
		t.Errorf("deciding again read %v, and not each model once for its checksum", g.operations)
	}
}

func TestAnAutomaticSizeShrinksUntilAllFramesFitAPage(t *testing.T) {
	g := newGame(t, map[string]string{
		"bakeatlas.lua": "return { pageSize = 256 }", "rock.glb": block(20, 20, 20, paint(red)),
		"defs/a.lua": `
			def.object.auto = { model = "res://rock.glb", billboard = { views = "hemisphere", grid = 4 } }
			def.object.fixed = { model = "res://rock.glb", billboard = { views = 8, size = 200 } }`,
	})
	result := g.bake()
	g.wantNames("baked", result.Baked, "object.auto")
	g.wantNames("failed", result.Failed, "object.fixed")
	if entry := g.cache().Manifest.Billboards["object.auto"]; len(entry.Frames) != 16 || entry.Views != "hemisphere" || entry.Grid != 4 {
		t.Errorf("the entry is %+v", entry)
	}
	g.settled()
	g.write("bakeatlas.lua", "return { pageSize = 1024 }")
	g.wantNames("failed", g.bake().Failed)
}

func TestAutomaticYawDoesNotShowAFenceEdgeOn(t *testing.T) {
	g := newGame(t, map[string]string{
		"fence.glb":  block(0.1, 1, 6, paint(red)),
		"defs/a.lua": `def.object.fence = { model = "res://fence.glb", billboard = { yaw = "auto" } }`,
	})
	g.bake()
	if frame := g.cache().Manifest.Billboards["object.fence"].Frames[0]; frame.Quad[2]-frame.Quad[0] < 3 {
		t.Errorf("the fence is seen from a yaw of %v, %v m wide", frame.Yaw, frame.Quad[2]-frame.Quad[0])
	}
}

func TestOneLoadServesEveryViewAndTheIcon(t *testing.T) {
	definitions := `
		def.object.a = { model = "res://a.glb", billboard = { size = 32, views = 4, top = true }, icon = { size = %d },
			onBake = function(stage) end }
		def.object.b = { model = "res://a.glb", billboard = { size = 32, shading = "relit" } }`
	g := newGame(t, map[string]string{
		"a.glb": block(1, 2, 1, paint(red)), "bakeatlas.lua": `return { videoMemory = "64 MiB" }`,
		"defs/a.lua": fmt.Sprintf(definitions, 48),
	})
	var progress [][2]int
	g.options.Progress = func(done, total int) { progress = append(progress, [2]int{done, total}) }
	g.bake()
	if g.count("source") != 1 || g.count("draw") != 3 || !slices.Equal(progress, [][2]int{{0, 1}, {1, 1}}) {
		t.Errorf("the bake did %v, and reported %v", g.operations, progress)
	}
	manifest := g.cache().Manifest
	icon, ring, relit := manifest.Icons["object.a"], manifest.Billboards["object.a"], manifest.Billboards["object.b"]
	if frame := icon.Frames[0]; frame.Rect[2] != 48 || frame.Rect[3] != 48 || frame.Page == ring.Frames[0].Page {
		t.Errorf("the icon is %+v", frame)
	}
	if len(ring.Frames) != 5 || ring.Views != "ring" || !ring.Top || ring.Frames[1].Yaw != 90 {
		t.Errorf("the ring is %+v", ring)
	}
	if relit.Shading != "relit" || manifest.Pages[relit.Frames[0].Page].Maps["normal"] == "" {
		t.Errorf("the relit entry is %+v", relit)
	}

	g.write("defs/a.lua", fmt.Sprintf(definitions, 32))
	if result := g.bake(); result.Stale["object.a"] != "the icon's size changed" || g.count("draw") != 1 {
		t.Errorf("a smaller icon did %v, for %v", g.operations, result.Stale)
	}
	g.write("bakeatlas.lua", "return { light = { yaw = 100 } }")
	g.wantNames("kept under another light", g.bake().Kept, "object.b")
}

func TestTheBudgetShrinksAutomaticSizesEvenlyAndInCoarseSteps(t *testing.T) {
	files := map[string]string{"bakeatlas.lua": `return { videoMemory = "1 MiB" }`}
	files["defs/a.lua"] = "def.object.fixed = { model = 'res://0.glb', billboard = { size = 40 } }\n"
	for i := range 12 {
		files[fmt.Sprint(i, ".glb")] = card(float32(10+i), 12, paint(red))
		files["defs/a.lua"] += fmt.Sprintf("def.object.m%d = { model = 'res://%[1]d.glb' }\n", i)
	}
	g := newGame(t, files)
	g.wantMessage(g.bake(), "warning", "shrunk to", "1 MiB")
	manifest := g.cache().Manifest
	if taken := spritepages.PageMemory(manifest.Pages...); taken > 1<<20 || taken < 1<<20/3 {
		t.Errorf("the pages take %d bytes of a budget of 1 MiB", taken)
	}
	narrow, wide := longerSide(manifest.Billboards["object.m2"]), longerSide(manifest.Billboards["object.m8"])
	if math.Abs(float64(wide)-1.5*float64(narrow)) > 2 || longerSide(manifest.Billboards["object.fixed"]) != 40 {
		t.Errorf("12 m got %d pixels and 18 m got %d", narrow, wide)
	}
	g.settled()
	g.write("small.glb", card(2, 2, paint(blue)))
	g.write("defs/b.lua", "def.object.small = { model = 'res://small.glb' }")
	g.wantNames("baked", g.bake().Baked, "object.small")
	g.wantSameAsClean()
}

func TestManyCoresThatWaitForTheSameTexturesAllGoOn(t *testing.T) {
	files := map[string]string{"leaf.png": string(gltftest.PNG(512, slices.Repeat([]color.NRGBA{green}, 512*512)...))}
	for i := range 6 {
		files[fmt.Sprint(i, ".glb")] = card(float32(2+i), 3, textured("leaf.png"))
		files["defs/a.lua"] += fmt.Sprintf("def.object.m%d = { model = 'res://%[1]d.glb', billboard = { size = 96 }, icon = { size = 64 } }\n", i)
	}
	for jobs := 2; jobs <= 8; jobs *= 2 {
		g := newGame(t, files)
		g.options.Jobs = jobs
		g.bake()
		g.wantColour("object.m5", green)
	}
}

func TestCleanBakesAreTheSameBytesWhateverTheJobsAndTheFolder(t *testing.T) {
	files := map[string]string{"leaf.png": swatch(green), "broken.png": swatch(red)[:40]}
	for i := range 12 {
		uri := []string{"../leaf.png", "../broken.png", "../absent.png"}[i%3]
		files[fmt.Sprintf("m%d/m.glb", i)] = block(float32(1+i%6), 3, 1, textured(uri))
		files["defs/a.lua"] += fmt.Sprintf("def.object.m%d = { model = 'res://m%[1]d/m.glb', icon = { size = 16 } }\n", i)
	}
	var first []byte
	for _, jobs := range []int{1, 2, 7} {
		g := newGame(t, files)
		g.options.Jobs = jobs
		g.bake()
		if n := g.count("source res://leaf.png"); n != 1 {
			t.Errorf("the shared texture was read %d times", n)
		}
		if first == nil {
			first = g.bytes()
		} else if !bytes.Equal(first, g.bytes()) {
			t.Errorf("%d jobs give other bytes than one", jobs)
		}
	}
}

func TestABillboardCountsTheTrianglesThatTheGameDrawsAlsoOnceItsModelIsNotShipped(t *testing.T) {
	const quad, box = 2, 12
	post := gltftest.Box([3]float32{-1, 0, -1}, [3]float32{1, 4, 1}, paint(red))
	hidden := gltftest.Part("hidden", post)
	hidden.Hidden = true
	files := levelFiles(`
		def.object.whole = { model = "res://parts.glb", icon = { size = 16 } }
		def.object.edited = { model = "res://parts.glb", onBake = function(stage) stage:get_object("twin"):remove() end }
		def.object.levels = { model = "res://m.glb" }`)
	files["parts.glb"] = string(gltftest.GLB(gltftest.Part("post", post), gltftest.Part("twin", post), hidden,
		gltftest.Part("sign", gltftest.Quad(-2, 0, 2, 4, paint(blue)))))
	g := newGame(t, files)
	wantTriangles := func(when string) {
		g.bake()
		manifest := g.cache().Manifest
		for name, want := range map[string]int{"object.whole": 2*box + quad, "object.edited": box + quad, "object.levels": quad} {
			if got := manifest.Billboards[name].Triangles; got != want || manifest.Icons[name].Triangles != 0 {
				t.Errorf("%s, %s has %d triangles and its icon %d, want %d and 0", when, name, got, manifest.Icons[name].Triangles, want)
			}
		}
	}
	wantTriangles("after a clean bake")
	g.write("defs/b.lua", `def.object.more = { model = "res://m.glb" }`)
	wantTriangles("after a rebake")
	g.remove("parts.glb")
	g.options.Base, g.options.Cache = g.options.Cache, g.path("player.cache")
	wantTriangles("from the base's records")
	g.write("defs/b.lua", `def.object.whole.billboard = { views = 8 }`)
	wantTriangles("with the base's picture in place of another")
}
