package bake

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

const atMedium = `return { billboard = { quality = "medium" } }`

var matte = gltftest.Material{Color: gltftest.RGB(0.5, 0.4, 0.3)}

// scaffold is thin posts and beams, which hide each other and blur away at a small size.
func scaffold(metres float32) string {
	var bars []gltftest.Shape
	for i := range 25 {
		x, z, thick := metres*(float32(i%5)/4-0.5), metres*(float32(i/5)/4-0.5), metres/90
		bars = append(bars, gltftest.Box([3]float32{x, 0, z}, [3]float32{x + thick, metres, z + thick}, matte))
	}
	return string(gltftest.GLB(gltftest.Part("scaffold", bars...)))
}

// roundPost looks the same from every side.
func roundPost() string {
	var staves []gltftest.Node
	for i := range 12 {
		sin, cos := math.Sincos(float64(i) * math.Pi / 48)
		stave := gltftest.Part(fmt.Sprint(i), gltftest.Box([3]float32{-0.5, 0, -0.5}, [3]float32{0.5, 8, 0.5}, matte))
		stave.Rotation = [4]float64{0, sin, 0, cos}
		staves = append(staves, stave)
	}
	return string(gltftest.GLB(staves...))
}

func qualityGame(t *testing.T, settings string) *game {
	return newGame(t, map[string]string{
		"bakeatlas.lua": settings, "block.glb": block(4, 5, 4, matte), "scaffold.glb": scaffold(4),
		"defs/a.lua": `def.object.block = { model = "res://block.glb" } def.object.scaffold = { model = "res://scaffold.glb" }`,
	})
}

func texels(entry cache.Entry) (sum int) {
	for _, frame := range entry.Frames {
		sum += frame.Rect[2] * frame.Rect[3]
	}
	return sum
}

func TestAQualitySpendsMoreOnAHardModelAndMoreWhenItIsHigh(t *testing.T) {
	g := qualityGame(t, atMedium)
	g.bake()
	medium := g.cache().Manifest
	g.write("bakeatlas.lua", `return { billboard = { quality = "high" } }`)
	if reason := g.check().Stale["object.block"]; reason != "billboard.quality changed" {
		t.Errorf("the block is stale because %s", reason)
	}
	if g.bake(); g.count("measure") != 0 {
		t.Errorf("another quality measures again: %v", g.operations)
	}
	high := g.cache().Manifest
	if easy, hard := medium.Billboards["object.block"], medium.Billboards["object.scaffold"]; texels(easy) >= texels(hard) || easy.ExpectedError >= hard.ExpectedError {
		t.Errorf("a block has %d texels and an error of %v, and a scaffold %d and %v", texels(easy), easy.ExpectedError, texels(hard), hard.ExpectedError)
	}
	for name, better := range high.Billboards {
		entry := medium.Billboards[name]
		if texels(better) <= texels(entry) || better.ExpectedError >= entry.ExpectedError || better.Quality != "high" {
			t.Errorf("%s has %d texels at medium and %d at %s", name, texels(entry), texels(better), better.Quality)
		}
		if top := entry.Frames[len(entry.Frames)-1]; top.Pitch != 90 || entry.Shading != "relit" || medium.Pages[top.Page].Encoding != "bc3" {
			t.Errorf("%s is %s, on a %s page, and seen from %v degrees at most", name, entry.Shading, medium.Pages[top.Page].Encoding, top.Pitch)
		}
	}
}

func TestFineColoursGetATexelForEachPixelWhereAPlainWallGetsHalf(t *testing.T) {
	// Each wall has 8 dark beams, about 4 pixels wide at the switch.
	row := slices.Repeat([]color.NRGBA{{40, 30, 20, 255}, {230, 220, 190, 255}, {230, 220, 190, 255}, {230, 220, 190, 255}}, 8)
	timbered := gltftest.Material{Texture: gltftest.PNG(len(row), row...), Nearest: true}
	g := newGame(t, map[string]string{
		"bakeatlas.lua": atMedium, "plain.glb": block(4, 7, 4, matte), "timbered.glb": block(4, 7, 4, timbered),
		"defs/a.lua": `def.object.plain = { model = "res://plain.glb" } def.object.timbered = { model = "res://timbered.glb" }`,
	})
	g.bake()
	const screenPixel = 40 / 703.7
	for id, want := range map[string][2]float64{"object.plain": {0.5, 0.7}, "object.timbered": {0.9, 1.1}} {
		frame := g.cache().Manifest.Billboards[id].Frames[0]
		if got := screenPixel * float64(frame.Rect[3]) / (frame.Quad[3] - frame.Quad[1]); got < want[0] || got > want[1] {
			t.Errorf("%s has %.2f texels for a pixel, want between %v", id, got, want)
		}
	}
}

func TestOnlyAChangedModelIsMeasuredAndACheckMeasuresNothing(t *testing.T) {
	g := qualityGame(t, atMedium)
	if g.check(); g.count("measure")+g.count("draw") != 0 {
		t.Errorf("a check did %v", g.operations)
	}
	g.bake()
	if g.settled(); g.count("measure") != 0 {
		t.Errorf("an unchanged run did %v", g.operations)
	}
	g.write("block.glb", block(3, 5, 4, matte))
	stale := g.check().Stale
	if len(stale) != 1 || stale["object.block"] != "res://block.glb changed" || g.count("measure")+g.count("draw") != 0 {
		t.Errorf("a check found %v by doing %v", stale, g.operations)
	}
	g.wantNames("baked", g.bake().Baked, "object.block")
	const trials = 2 // one of its shape, and one of its colours
	if g.count("measure") != trials || g.count("draw") != 1 {
		t.Errorf("one changed model took %v", g.operations)
	}
	g.wantSameAsClean()
}

func TestAChoiceDependsOnItsOwnModelAlone(t *testing.T) {
	both, alone := qualityGame(t, atMedium), qualityGame(t, atMedium)
	alone.write("defs/a.lua", `def.object.scaffold = { model = "res://scaffold.glb" }`)
	alone.options.Jobs = 1
	both.bake()
	alone.bake()
	a, b := both.cache(), alone.cache()
	if !slices.Equal(placeless(a, a.Manifest.Billboards["object.scaffold"]), placeless(b, b.Manifest.Billboards["object.scaffold"])) {
		t.Error("the scaffold's billboard changes with the company that it has")
	}
}

func TestAFieldOrSettingThatIsGivenWinsOverTheQuality(t *testing.T) {
	g := qualityGame(t, `return { compress = "none", billboard = { quality = "medium" } }`)
	g.write("defs/a.lua", `for id, fields in pairs {
		size = { size = 30 }, ring = { views = 5 }, one = { views = 1 }, lit = { shading = "lit" }, pitch = { pitch = 20, yaw = 33 }, low = { quality = "low" },
	} do def.object[id] = { model = "res://block.glb", billboard = fields } end`)
	g.bake()
	manifest := g.cache().Manifest
	of := func(id string) cache.Entry { return manifest.Billboards["object."+id] }
	for what, holds := range map[string]bool{
		"size":     longerSide(of("size")) <= 30 && of("size").Views == "rows",
		"views":    of("ring").Views == "ring" && len(of("ring").Frames) == 5 && of("ring").Shading == "relit",
		"one view": len(of("one").Frames) == 1 && of("one").Shading == "relit",
		"shading":  of("lit").Shading == "lit" && of("lit").Views == "rows",
		"angles":   math.Abs(of("pitch").Frames[0].Pitch-20) < 1e-9 && of("pitch").Frames[0].Yaw == 33,
		"quality":  len(of("low").Frames) == 1 && of("low").Shading == "lit" && of("low").Quality == "",
		"compress": !slices.ContainsFunc(manifest.Pages, func(p cache.Page) bool { return p.Encoding != "png" }),
	} {
		if !holds {
			t.Errorf("the given %s was not kept", what)
		}
	}
}

func TestAnUnlitModelGetsNoMapsForLighting(t *testing.T) {
	g := qualityGame(t, atMedium)
	g.write("block.glb", block(4, 5, 4, paint(red)))
	g.bake()
	if entry := g.cache().Manifest.Billboards["object.block"]; entry.Shading != "lit" {
		t.Errorf("it is %s", entry.Shading)
	}
}

func TestTheSwitchIsAtTheGivenDistanceAndAnAutomaticSizeIsForThere(t *testing.T) {
	g := qualityGame(t, `return { auto = { distance = 50 } }`)
	g.write("card.glb", card(2, 5, matte))
	g.write("defs/a.lua", `for id, fields in pairs {
		plain = {}, sized = { size = 256 }, far = { distance = 100 }, both = { size = 256, distance = 30 },
		low = { quality = "low", size = 256 }, medium = { quality = "medium" }, near = { quality = "medium", distance = 35 },
	} do def.object[id] = { model = "res://card.glb", billboard = fields } end`)
	g.bake()
	entries, focalLength := g.cache().Manifest.Billboards, 540/math.Tan(37.5*math.Pi/180)
	for id, want := range map[string]float64{"sized": 5 * focalLength / 256, "far": 100, "both": 30, "low": 50, "medium": 50, "near": 35} {
		if got := entries["object."+id].Distance; math.Abs(got/want-1) > 0.01 {
			t.Errorf("%s switches at %v m, want %v", id, got, want)
		}
	}
	if got, want := longerSide(entries["object.far"]), int(math.Ceil(5*focalLength/100)); got != want {
		t.Errorf("5 m at 100 m has %d pixels, want %d", got, want)
	}
	g.write("defs/b.lua", `def.object.both.billboard.distance = 30.01`)
	if result := g.bake(); !slices.Equal(result.Updated, []string{"object.both"}) || len(result.Baked) != 0 {
		t.Errorf("another centimetre bakes %v and updates %v", result.Baked, result.Updated)
	}
}

func TestOnlyAQualityAboveLowWritesFormat2(t *testing.T) {
	for fields, want := range map[string]int{`distance = 30`: 1, `quality = "low"`: 1, `quality = "medium"`: 2} {
		g := qualityGame(t, "return { billboard = { "+fields+" } }")
		if g.bake(); g.cache().Manifest.Format != want {
			t.Errorf("%s gives format %d", fields, g.cache().Manifest.Format)
		}
	}
}

func TestAChosenBillboardFitsASmallPage(t *testing.T) {
	for _, side := range []int{64, 256} {
		g := qualityGame(t, fmt.Sprintf(`return { pageSize = %d, billboard = { quality = "high", distance = 2 } }`, side))
		g.wantNames("baked", g.bake().Baked, "object.block", "object.scaffold")
	}
}

func TestTheBudgetLowersQualityBeforeItShrinksAnythingAndStaysSteady(t *testing.T) {
	g := newGame(t, map[string]string{"bakeatlas.lua": `return { billboard = { quality = "high" } }`})
	definitions := "def.object.plain = { model = 'res://0.glb', billboard = { quality = 'low' } }\n"
	for i := range 6 {
		g.write(fmt.Sprint(i, ".glb"), []string{block(3, 4+float32(i)/10, 3, matte), scaffold(3 + float32(i)/10)}[i%2])
		definitions += fmt.Sprintf("def.object.m%d = { model = 'res://%[1]d.glb' }\n", i)
	}
	g.write("defs/a.lua", definitions)
	g.bake()
	full := g.cache().Manifest
	budget := spritepages.PageMemory(full.Pages...) * 2 / 3
	g.write("bakeatlas.lua", fmt.Sprintf(`return { videoMemory = "%d KiB", billboard = { quality = "high" } }`, budget>>10))
	result := g.bake()
	g.wantMessage(result, "warning", "quality is lowered")
	if taken := spritepages.PageMemory(g.cache().Manifest.Pages...); taken > budget || slices.Contains(result.Baked, "object.plain") {
		t.Errorf("the pages take %d bytes of %d, after baking %v", taken, budget, result.Baked)
	}
	g.settled()
	g.write("small.glb", card(2, 2, matte))
	g.write("defs/b.lua", "def.object.small = { model = 'res://small.glb', billboard = { quality = 'low' } }")
	g.wantNames("baked", g.bake().Baked, "object.small")
	g.wantSameAsClean()

	g.write("bakeatlas.lua", `return { videoMemory = "300 KiB", billboard = { quality = "high" } }`)
	g.wantMessage(g.bake(), "warning", "shrunk to")
}

func TestAModelThatIsNotShippedKeepsItsBillboardWhateverQualityIsAsked(t *testing.T) {
	for _, qualities := range [][2]string{{"low", "medium"}, {"medium", "high"}, {"medium", "low"}} {
		g, project := newGame(t, nil), projectFiles()
		project["bakeatlas.lua"] = fmt.Sprintf("return { billboard = { quality = %q } }", qualities[0])
		g.export(t, project, false)
		g.options.Settings = filepath.Join(t.TempDir(), "player.lua")
		g.ok(os.WriteFile(g.options.Settings, fmt.Appendf(nil, "return { billboard = { quality = %q } }", qualities[1]), 0o600))
		g.wantNames("kept", g.bake().Kept, "object.palm", "object.rock")
		if got := must(cache.Open(g.options.Cache)).Manifest.Billboards["object.rock"].Quality; cmp.Or(got, "low") != qualities[0] {
			t.Errorf("a billboard that was baked at %s is said to have the quality %q", qualities[0], got)
		}
		g.settled()
	}
}

func TestAModIsToldThatItCannotChangeTheQualityOfAModelThatIsNotShipped(t *testing.T) {
	g := newGame(t, nil)
	g.export(t, projectFiles(), false)
	g.addMod(t, "finer", map[string]string{"defs/a.lua": `def.object.rock.billboard = { quality = "medium" }`})
	result := g.bake()
	g.wantNames("kept", result.Kept, "object.palm", "object.rock")
	g.wantMessage(result, "warning", "its quality cannot be changed")
	g.settled()
}

func TestABakeAtLowCountsTheModelsWithALargeErrorAndNamesTheWorst(t *testing.T) {
	g := newGame(t, map[string]string{
		"scaffold.glb": scaffold(4), "post.glb": roundPost(), "crate.glb": block(3, 3, 3, matte),
		"defs/a.lua": `for id, name in pairs { a = "crate", b = "post", c = "scaffold", d = "scaffold" } do
			def.object[id] = { model = "res://" .. name .. ".glb" }
		end`,
	})
	// A picture of the scaffold shows 5 posts, and most other sides show 25.
	if got := g.bake(); got.WouldGain != 1 || got.Worst != "object.c" || got.WorstError != g.cache().Manifest.Billboards["object.c"].ExpectedError {
		t.Errorf("%d models would gain, and the worst is %s with %v; want the scaffold alone", got.WouldGain, got.Worst, got.WorstError)
	}
	g.write("bakeatlas.lua", atMedium)
	if got := g.bake().WouldGain; got != 0 {
		t.Errorf("%d models would gain at medium", got)
	}
}

func TestEveryKindOfBillboardHasAnExpectedErrorAndOneViewNeedsNoTrial(t *testing.T) {
	g := newGame(t, map[string]string{
		"scaffold.glb": scaffold(4), "defs/a.lua": `def.object.one = { model = "res://scaffold.glb", billboard = { size = 48 } }`,
	})
	if g.bake(); g.count("measure") != 0 {
		t.Errorf("one view is measured by a trial: %v", g.operations)
	}
	g.write("defs/b.lua", `for id, billboard in pairs {
		ring = { size = 48, views = 8, distance = 60 }, coarse = { size = 16, views = 8, distance = 60 },
		chosenRing = { size = 48, views = 8, distance = 60, quality = "medium" },
		chosenOne = { size = 48, views = 1, quality = "medium" }, dome = { size = 48, views = "hemisphere", grid = 5, distance = 60 },
	} do def.object[id] = { model = "res://scaffold.glb", billboard = billboard } end`)
	g.bake()
	entries := g.cache().Manifest.Billboards
	of := func(name string) float64 { return entries["object."+name].ExpectedError }
	// The dome has 16 views around the horizon.
	if !(0 < of("dome") && of("dome") < of("ring") && of("ring") < min(of("coarse"), of("one"))) {
		t.Errorf("a dome has %v, a ring %v, a coarse one %v, and one view %v", of("dome"), of("ring"), of("coarse"), of("one"))
	}
	if of("chosenRing") != of("ring") || math.Abs(of("chosenOne")-of("one")) > 0.01 {
		t.Errorf("beside a quality, a ring has %v in place of %v, and one view %v in place of %v", of("chosenRing"), of("ring"), of("chosenOne"), of("one"))
	}
	g.settled()
}

func TestViewsFromBelowAreDrawnThoughTheTrialSeesNothing(t *testing.T) {
	ceiling := gltftest.Part("ceiling", gltftest.Quad(-2, -2, 2, 2, matte))
	ceiling.Rotation = [4]float64{math.Sqrt2 / 2, 0, 0, math.Sqrt2 / 2}
	g := newGame(t, map[string]string{
		"ceiling.glb": string(gltftest.GLB(ceiling)),
		"defs/a.lua":  `def.object.ceiling = { model = "res://ceiling.glb", billboard = { size = 16, views = "sphere", grid = 3 } }`,
	})
	if got := g.bake(); len(got.Failed) > 0 || g.cache().Manifest.Billboards["object.ceiling"].ExpectedError <= 0 {
		t.Errorf("%v failed: %v", got.Failed, got.Messages)
	}
	g.settled()
}

func TestAScaleOfNextToNothingLeavesACacheThatCanBeReadAgain(t *testing.T) {
	g := qualityGame(t, "return {}")
	g.write("defs/a.lua", `for id, fields in pairs { far = { distance = 1000 }, medium = { quality = "medium" } } do
		def.object[id] = { model = "res://block.glb", billboard = fields, spawn = { scaleRange = 1e-320 } }
	end`)
	g.wantNames("baked", g.bake().Baked, "object.far", "object.medium")
	g.settled()
}
