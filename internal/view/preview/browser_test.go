//go:build integration

package preview

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/chromedp/chromedp"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/chromium"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

var screenshot = flag.String("screenshot", "", "save a picture of the sample game's preview in this `file`")

func TestThePageShowsSizesLevelsGroundsPagesAndMessages(t *testing.T) {
	c := bakeGame(t, "", `def.object.a = { model = "red.glb", billboard = { size = 50 }, icon = {} }
		def.object.b = { model = "grey.glb" }
		def.object.lost = { model = "gone.glb" }`)
	page := openFile(t, c, "test")
	page.expectText("#summary", "2 billboards · 1 icon · 2 pages")
	page.expectText("#summary", "KiB of video memory")
	page.expectText("#message-list", "objects.lua:3: object.lost: ")
	page.expectText("#detail", "2 × 3 × 0 m")
	page.expectColor("#large", 255, 0, 0)
	page.expectText("#levels", fmt.Sprintf("2: %d × 13 px", (c.Manifest.Billboards["object.a"].Frames[0].Rect[2]+3)/4))

	// The view is centred on the model, whose pivot is half a metre to the left of that and one and a half below.
	const stored = `document.querySelector(".card canvas")`
	const isPivot = `((canvas, metre = canvas.width / canvas.dataset.metres) =>
		canvas.getContext("2d").getImageData(canvas.width / 2 - metre / 2, canvas.height / 2 + 1.5 * metre - 2, 1, 1).data[2] > 50)(` + stored + ")"
	page.expect(isPivot)
	page.click("#pivot")
	page.expect("!" + isPivot)

	for _, control := range []struct {
		canvas string
		use    func()
	}{{"large", func() { page.set("#level", 2) }}, {stored, func() { page.click("#cutoff") }}} {
		page.expectCount("[aria-busy=true]:not(#model)", 0)
		before := valueOf[string](page, control.canvas+".toDataURL()")
		control.use()
		page.expect("%s.toDataURL() !== %q", control.canvas, before)
	}
	for ground, want := range map[string]string{"dark": "rgb(26, 31, 38)", "checked": "conic-gradient", "light": "rgb(223, 234, 243)"} {
		page.choose(ground)
		page.expect("getComputedStyle(large).background.includes(%q)", want)
	}

	page.search("GREY")
	page.expectCount(".card", 1)

	page.choose("pages")
	page.expectCount("#pages figure", 2)
	frame := c.Manifest.Billboards["object.b"].Frames[0]
	at := valueOf[[2]float64](page, fmt.Sprintf(`((canvas) => {
		canvas.scrollIntoView();
		const r = canvas.getBoundingClientRect();
		return [r.x + r.width * %g, r.y + r.height * %g];
	})(document.querySelectorAll("#pages canvas")[%d])`, (frame.UV[0]+frame.UV[2])/2, (frame.UV[1]+frame.UV[3])/2, frame.Page))
	page.do(chromedp.MouseClickXY(at[0], at[1]))
	page.expectText("#detail h2", "object.b")
}

func TestDraggingTurnsACompressedSpriteAndTheSunLightsEachKind(t *testing.T) {
	c := bakeGame(t, `compress = "bc7", billboard = { size = 32 }`, `
		def.object.ring = { model = "cube.glb", billboard = { views = 4, top = true } }
		def.object.dome = { model = "cube.glb", billboard = { views = "hemisphere", grid = 5, shading = "relit" } }
		def.object.lit = { model = "grey.glb" }
		def.object.relit = { model = "grey.glb", billboard = { shading = "relit" } }`)
	page := openFile(t, c, "test")
	page.click("#pivot")
	for _, id := range []string{"object.ring", "object.dome"} {
		page.click(card(id))
		page.expectColor("#large", 255, 0, 0)
		page.drag("#large", -90, 0)
		page.expectColor("#large", 0, 255, 0)
		page.drag(card(id)+" canvas", 0, 90)
		page.expectColor("#large", 0, 0, 255)
	}

	page.click(card("object.relit"))
	lit := card("object.lit") + " canvas"
	page.expect("!isNaN(%s[0])", chromium.MeanColor(lit))
	baked := valueOf[[3]float64](page, chromium.MeanColor(lit))
	page.expectColor("#large", baked[0], baked[1], baked[2])
	for _, sun := range []struct{ yaw, pitch float64 }{{0, 0}, {180, 0}, {0, 60}} {
		page.set("#sun-yaw", sun.yaw)
		page.set("#sun-pitch", sun.pitch)
		facing := max(0, math.Cos(sun.yaw*math.Pi/180)*math.Cos(sun.pitch*math.Pi/180))
		level := 255 * formula.SRGB(0.5*(0.8*facing+0.3))
		page.expectColor("#large", level, level, level)
		page.expectColor(card("object.relit")+" canvas", level, level, level)
	}
	page.moveSun(180, 0)
	page.expect("%s[0] < %g - 40", chromium.MeanColor(lit), baked[0])
	page.expect(`/Sun\s+180°\s+Height\s+0°/.test(sun.innerText)`)
	page.click("#sun-reset")
	page.expect(`/Sun\s+%g°\s+Height\s+%g°/.test(sun.innerText)`, c.Manifest.Light.Yaw, c.Manifest.Light.Pitch)
	page.expectColor(lit, baked[0], baked[1], baked[2])
}

func TestAPictureOfAnySizeIsSolidWhenItIsTheFirstOnThePage(t *testing.T) {
	// Its four samples take more than the height of a new canvas, and less than its width.
	page := openFile(t, bakeGame(t, "", `def.object.a = { model = "red.glb", billboard = { size = 100 } }`), "test")
	page.expectColor("#large", 255, 0, 0)
}

func TestWithoutWebGL2ThePageShowsTheStoredPicturesAndSaysWhy(t *testing.T) {
	page := openFile(t, bakeGame(t, "", `def.object.ring = { model = "cube.glb", billboard = { views = 4 } }`), "test", "disable-webgl2")
	page.expectText("#stored-only", "no WebGL 2")
	page.click("#pivot")
	page.expectColor(".card canvas", 255, 0, 0)
	page.drag("#large", -90, 0)
	page.expectColor("#large", 0, 255, 0)
	page.expect("sun.hidden")
}

func TestNamesAndMessagesStayText(t *testing.T) {
	c := bakeGame(t, "", `def.object["`+markup+`"] = { model = "red.glb" }; def.object.lost = { model = "`+markup+`" }`)
	page := openFile(t, c, markup)
	for _, selector := range []string{"h1", ".card", "#detail h2", "#message-list"} {
		page.expectText(selector, "<img id=injected>")
	}
	page.expectCount("#injected", 0)
}

func TestOnlyTheCardsInViewExistAmongTwoThousand(t *testing.T) {
	page := openFile(t, bakeGame(t, "", `for i = 1000, 2999 do
		def.object["n" .. i] = { model = i < 2999 and "grey.glb" or "red.glb", billboard = { size = 16 + i % 50 } }
	end`), "test")
	page.expectText("#summary", "2,000 billboards")
	page.click("#pivot")
	valueOf[float64](page, "scroller.scrollTop = scroller.scrollHeight")
	page.expectColor(card("object.n2999")+" canvas", 255, 0, 0)
	page.expect(`document.querySelectorAll("*").length < 400`)
	page.search("n123")
	page.expectCount(".card", 10)
}

func TestAnOpenPageFollowsEachBakeAndKeepsTheSearch(t *testing.T) {
	live := NewLive("test")
	page := openURL(t, serve(t, live))
	page.expectText("#empty", "Waiting for the first bake")

	const others = `def.object.other = { model = "grey.glb" }; def.object.a = { model = "grey.glb" }; `
	game := bakeGame(t, "", others+`def.object.mine = { model = "grey.glb" }`)
	game.showOn(live)
	page.expectCount(".card", 3)
	page.search("mine")

	live.Fail(errors.New("defs/mine.lua:4: no end"), []cache.Message{{Level: "warning", File: "defs/mine.lua", Line: 2, Text: "odd"}})
	page.expectText("#failure", "defs/mine.lua:4: no end")
	page.expectText("#message-list", "defs/mine.lua:2: odd")
	page.expectCount(".card", 1)

	game.save(t, others+`def.object.mine = { model = "red.glb" }`).showOn(live)
	page.expectText("#detail h2", "object.mine")
	page.expectColor("#large", 255, 0, 0)
	page.expect("failure.hidden && messages.hidden")
	page.expectCount(".card", 1)
}

func TestEverySpriteOfTheSampleGameIsDrawn(t *testing.T) {
	mod := filepath.Join(t.TempDir(), "island")
	if err := os.CopyFS(mod, fstest.MapFS{"defs/trees.lua": {Data: []byte(`def.object.palm3.billboard = { views = 8, shading = "relit" }
def.object.hut.billboard = { views = "hemisphere", grid = 7, size = 128 }
def.object.pine.billboard = { sise = 200 }`)}}); err != nil {
		t.Fatal(err)
	}
	live, b := NewLive("island"), bakeOptions(t, bake.Options{Game: "../../../testdata/game", Mods: []string{mod}})
	b.showOn(live, b.Manifest.Messages...)
	page := openURL(t, serve(t, live))
	page.do(chromedp.EmulateViewport(1280, 1500))
	page.expectCount(".card [aria-busy=false]", 13)
	page.do(chromedp.EmulateViewport(1280, 720))
	page.choose("worst")
	page.drag("#large", -150, 0)
	page.pair()
	page.expectCount("[aria-busy=true]", 0)
	if *screenshot == "" {
		return
	}
	picture, err := chromedp.Run(page.ctx, chromedp.CaptureScreenshot())
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(*screenshot, picture, 0o666); err != nil {
		t.Fatal(err)
	}
}
