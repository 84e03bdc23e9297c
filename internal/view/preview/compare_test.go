//go:build integration

package preview

import (
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// difference is a JavaScript expression for how the panel's two pictures differ: the share of their joint
// silhouette that only one covers, and the greatest mean difference of a channel where both do.
const difference = `((a, b) => {
	let joint = 0, both = 0;
	const sums = [0, 0, 0];
	for (let at = 0; at < a.length; at += 4) {
		joint += Math.max(a[at + 3], b[at + 3]) / 255;
		both += Math.min(a[at + 3], b[at + 3]) / 255;
		for (let i = 0; i < 3; i++) sums[i] += (Math.abs(a[at + i] - b[at + i]) * Math.min(a[at + 3], b[at + 3])) / 255;
	}
	return [1 - both / joint, Math.max(...sums) / both];
})(...[large, model].map((canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data))`

// openPair serves a bake, and turns off the guides that both pictures would share.
func openPair(t *testing.T, b baked) tab {
	live := NewLive("test")
	b.showOn(live)
	page := openURL(t, serve(t, live))
	page.click("#pivot")
	return page
}

// pair waits until both pictures show the last move.
func (p tab) pair() (outline, levels float64) {
	p.t.Helper()
	p.expect(`await new Promise(requestAnimationFrame) && document.querySelectorAll("#pair [aria-busy=false]").length === 2`)
	got := valueOf[[2]float64](p, difference)
	return got[0], got[1]
}

func (p tab) moveSun(yaw, pitch float64) {
	p.t.Helper()
	p.set("#sun-yaw", yaw)
	p.set("#sun-pitch", pitch)
}

func bakeModels(t *testing.T, models map[string][]byte, definitions string) baked {
	models["bakeatlas.lua"] = []byte(`return { defs = { "objects.lua" }, auto = { distance = 60 },
		light = { sun = { 0.9, 0.7, 0.5 }, sky = { 0.2, 0.25, 0.35 } } }`)
	models["objects.lua"] = []byte(definitions)
	return bakeOptions(t, bake.Options{Game: folderOf(t, models)})
}

func TestThePageLightsColouredAndMetalSurfacesAsTheBakerDoes(t *testing.T) {
	materials := map[string]gltftest.Material{
		"clay":    {Color: gltftest.RGB(0.7, 0.2, 0.05)},
		"paint":   {Color: gltftest.RGB(0.05, 0.2, 0.6), Smoothness: 0.6},
		"gold":    {Color: gltftest.RGB(0.9, 0.6, 0.2), Smoothness: 0.4, Metallic: 1},
		"iron":    {Color: gltftest.RGB(0.3, 0.4, 0.5), Metallic: 1},
		"lantern": {Color: gltftest.RGB(0.1, 0.5, 0.2), Smoothness: 0.2, Metallic: 0.5, Emission: [3]float64{0.3, 0, 0.1}},
	}
	models, definitions := map[string][]byte{}, ""
	for name, material := range materials {
		models[name+".glb"] = gltftest.GLB(gltftest.Part("box", gltftest.Box([3]float32{-2, 0, -2}, [3]float32{2, 4, 2}, material)))
		definitions += fmt.Sprintf(`def.object.%[1]s = { model = "%[1]s.glb", billboard = { shading = "relit", yaw = 60, pitch = 25 } }`+"\n", name)
	}
	page := openPair(t, bakeModels(t, models, definitions))
	for _, sun := range [][2]float64{{30, 50}, {110, 5}, {-70, 30}} {
		page.moveSun(sun[0], sun[1])
		for name := range materials {
			page.click(card("object." + name))
			if outline, levels := page.pair(); outline > 0.04 || levels > 2.5 {
				t.Errorf("%s under a sun at %v: the outlines differ by %.3f, and the colours by %.1f levels", name, sun, outline, levels)
			}
		}
	}
}

func TestThePageLetsTheSunThroughLeavesAsTheBakerDoes(t *testing.T) {
	doc := gltftest.Document(gltftest.Part("leaf", gltftest.Quad(-2, 0, 2, 4, gltftest.Material{Color: gltftest.RGB(0.3, 0.6, 0.1)})))
	doc.Materials[0].Extensions = gltf.Extensions{"BAKEATLAS_material": json.RawMessage(`{"specular": 0, "backlight": [0.9, 0.7, 0.2]}`)}
	page := openPair(t, bakeModels(t, map[string][]byte{"leaf.glb": gltftest.Encode(doc)},
		`def.object.leaf = { model = "res://leaf.glb", billboard = { shading = "relit" } }`))
	page.click(card("object.leaf"))
	for _, yaw := range []float64{20, 170} {
		page.moveSun(yaw, 20)
		if _, levels := page.pair(); levels > 2.5 {
			t.Errorf("under a sun at %v, the colours differ by %.1f levels", yaw, levels)
		}
	}
}

// A lit picture can only take the mean colour that its sides give, so package cache has the right numbers here.
func TestBakedLightFollowsTheSunAndOneViewItsModelsShape(t *testing.T) {
	models := map[string][]byte{"hedge.glb": gltftest.GLB(gltftest.Part("hedge",
		gltftest.Box([3]float32{-1, 0, -1}, [3]float32{5, 2, 1}, gltftest.Material{Color: gltftest.RGB(0.2, 0.4, 0.1)})))}
	b := bakeModels(t, models, `def.object.one = { model = "hedge.glb", billboard = { yaw = 0 } }
		def.object.ring = { model = "hedge.glb", billboard = { views = 4 } }`)
	page := openPair(t, b)
	for _, name := range []string{"object.one", "object.ring"} {
		page.click(card(name))
		entry := b.Manifest.Billboards[name]
		for turns := 1; turns <= 2; turns++ {
			yaw, frame, light := 90*float64(turns), entry.Frames[turns%len(entry.Frames)], b.Manifest.Light
			light.Yaw, light.Pitch = yaw-130, 25
			page.drag("#large", -90, 0)
			page.moveSun(light.Yaw, light.Pitch)
			if outline, _ := page.pair(); outline > 0.05 {
				t.Errorf("%s from %g: the outlines differ by %.3f", name, yaw, outline)
			}
			picture, err := b.Image(frame.Page, "color", 0)
			if err != nil {
				t.Fatal(err)
			}
			stored := picture.Pix[picture.PixOffset(frame.Rect[0]+frame.Rect[2]/2, frame.Rect[1]+frame.Rect[3]/2):]
			want := entry.ReadSides().Gain(frame, b.Manifest.Light, yaw, 0, light)
			for i := range want {
				want[i] = 255 * formula.SRGB(want[i]*srgb.ToLinear(float64(stored[i])/255))
			}
			page.expectColor("#large", want[0], want[1], want[2])
		}
	}
}

// porch is a house whose roof reaches out to one side, and which has no symmetry.
func porch() map[string][]byte {
	return map[string][]byte{"porch.glb": gltftest.GLB(gltftest.Part("porch",
		gltftest.Box([3]float32{-1, 0, -1}, [3]float32{2, 3, 1}, gltftest.Material{Color: gltftest.RGB(0.7, 0.6, 0.4)}),
		gltftest.Box([3]float32{-1, 3, -1}, [3]float32{2, 3.6, 3}, gltftest.Material{Color: gltftest.RGB(0.6, 0.1, 0.1)})))}
}

func TestBillboardsOfSeveralViewsFollowTheirModelBetweenTheViews(t *testing.T) {
	page := openPair(t, bakeModels(t, porch(), `
		for name, billboard in pairs { ring = { views = 12, top = true }, dome = { views = "hemisphere", grid = 8 },
				ball = { views = "sphere", grid = 11 }, rows = { quality = "high" } } do
			billboard.shading = "relit"
			def.object[name] = { model = "porch.glb", billboard = billboard }
		end`))
	page.moveSun(70, 40)
	for _, name := range []string{"ring", "dome", "ball", "rows"} {
		page.click(card("object." + name))
		page.drag("#large", -47, 13)
		page.expectText("#view", "Yaw 47°, pitch 13°")
		if outline, levels := page.pair(); outline > 0.07 || levels > 10 {
			t.Errorf("%s: the outlines differ by %.3f, and the colours by %.1f levels", name, outline, levels)
		}
	}
	page.expect(`/Expected error\s+[\d.]+%% of the silhouette[^]*Quality\s+high[^]*Video memory\s+[\d.]+ KiB/.test(facts.innerText)`)

	t.Log("the roof shades the wall in both")
	open := valueOf[string](page, "model.toDataURL()")
	page.click("#shadows")
	if _, levels := page.pair(); levels > 12 || valueOf[string](page, "model.toDataURL()") == open {
		t.Errorf("with shadows the colours differ by %.1f levels, or the model has none", levels)
	}

	t.Log("F puts the model where the billboard was, except in the search")
	place := valueOf[float64](page, "large.getBoundingClientRect().x")
	page.press("f")
	page.expect("model.getBoundingClientRect().x === %g", place)
	page.search("f")
	page.expect("search.value === 'f' && model.getBoundingClientRect().x === %g", place)
	page.press(kb.Backspace, "d", "o", "m", "e", kb.Enter, "f")
	page.expect("search.value === 'dome' && large.getBoundingClientRect().x === %g", place)
}

// countPixels is a JavaScript expression for how many of a canvas's pixels meet a condition on r, g, b and a.
func countPixels(canvas, condition string) string {
	return fmt.Sprintf(`%[1]s.getContext("2d").getImageData(0, 0, %[1]s.width, %[1]s.height).data
		.filter((_, at, all) => at %% 4 === 0 && ((r, g, b, a) => %s)(...all.subarray(at, at + 4))).length`, canvas, condition)
}

func TestALargeModelKeepsItsPixelsSoThatItsBillboardsBlurShows(t *testing.T) {
	// At 4 m, a metre is 176 pixels of the default screen. The wall is then 352 wide, and each of its 128 stripes 2.75.
	var stripes []gltftest.Shape
	for i := range 128 {
		color := gltftest.Material{Color: gltftest.RGB(float64(i%2), float64(1-i%2), 0), Unlit: true}
		stripes = append(stripes, gltftest.Quad(float32(i)/64-1, 0, float32(i+1)/64-1, 2, color))
	}
	page := openPair(t, bakeModels(t, map[string][]byte{"wall.glb": gltftest.GLB(gltftest.Part("wall", stripes...))},
		`def.object.wall = { model = "wall.glb", billboard = { size = 32, distance = 4 } }`))
	page.pair()
	page.expect("model.width === model.offsetWidth && Math.abs(Math.sqrt(%s) - 352) < 4", countPixels("model", "a > 127"))
	page.expect("%s > 352 * 352 / 4 && %s === 0", countPixels("model", "r > 240 && g < 60"), countPixels("large", "r > 240 && g < 60"))

	t.Log("both scroll together, or shrink to fit")
	page.expect("large.parentElement.scrollTop > 0")
	valueOf[float64](page, "large.parentElement.scrollTop = 7")
	page.expect("model.parentElement.scrollTop === 7")
	page.click("#whole")
	page.expect("model.offsetWidth <= model.parentElement.offsetWidth")
}

func TestARockDoesNotShadeItsOwnSunnySideAndTheAlphaTestHardensItsEdge(t *testing.T) {
	rock, err := os.ReadFile("../../../testdata/game/models/rock1.glb")
	if err != nil {
		t.Fatal(err)
	}
	page := openPair(t, bakeModels(t, map[string][]byte{"rock.glb": rock},
		`def.object.rock = { model = "rock.glb", billboard = { views = "hemisphere", size = 64, shading = "relit" } }`))
	page.drag("#large", -15, 15)
	const bytes = `large.getContext("2d").getImageData(0, 0, large.width, large.height).data`
	for _, sun := range [][2]float64{{75, 30}, {100, 15}, {-60, 40}} {
		page.moveSun(sun[0], sun[1])
		page.pair()
		valueOf[int](page, "(window.unshaded = "+bytes+").length")
		page.click("#shadows")
		page.pair()
		// The rock is convex, so only what is turned from the sun can be in its shadow.
		if darker := valueOf[float64](page, bytes+".filter((level, at) => at % 4 === 1 && window.unshaded[at] - level > 10).length / "+countPixels("large", "a > 0")); darker > 0.002 {
			t.Errorf("under a sun at %v, shadows darken %.3f of the rock", sun, darker)
		}
		page.click("#shadows")
	}

	soft := countPixels("large", "a > 0 && a < 255")
	page.expect("%s > 0", soft)
	page.click("#cutoff")
	page.expect("%s === 0 && %s > 0", soft, countPixels("large", "a === 255"))
}
