//go:build integration

package preview

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bakeatlas/bakeatlas/cache"
)

// island has two palms and a rock, whose models the arguments name.
func island(t *testing.T, palm2, rock string) baked {
	return bakeGame(t, "", fmt.Sprintf(`def.object.palm1 = { model = "grey.glb" }
		def.object.palm2 = { model = %q }
		def.object.rock1 = { model = %q }`, palm2, rock))
}

func TestABakeLeavesTheUsersSelectionAndFocusAndAReloadKeepsThem(t *testing.T) {
	live := NewLive("test")
	island(t, "grey.glb", "grey.glb").showOn(live)
	page := openURL(t, serve(t, live))
	bakes := 0
	bake := func(palm2, rock string) {
		bakes++
		island(t, palm2, rock).showOn(live, []cache.Message{
			{Level: "error", ID: "object.rock9", Text: fmt.Sprint("bake ", bakes)}, {Level: "warning", ID: "object.rock1", Text: "odd"},
		}...)
		page.expectText("#message-list", fmt.Sprint("bake ", bakes))
	}

	t.Log("until the user chooses, the panel follows what was saved, if the search shows it")
	bake("grey.glb", "red.glb")
	page.expectText("#name", "object.rock1")
	page.search("palm")
	bake("red.glb", "red.glb")
	bake("red.glb", "grey.glb")
	page.expectText("#name", "object.palm2")

	t.Log("the search hides a warning, and no error")
	page.expectCount("#message-list li", 1)
	page.expectText("#message-count", "1 failure · 1 warning · 1 hidden by the search")

	page.click(card("object.palm1"))
	bake("grey.glb", "red.glb")
	page.expectText("#name", "object.palm1")
	page.expectFocus(card("object.palm1"))
	page.click("#large")
	bake("red.glb", "grey.glb")
	page.expectFocus("#large")
	page.expect("!facts.innerText.includes('.import')")

	page.click(card("object.palm2"))
	page.do(chromedp.Reload())
	page.expectText("#name", "object.palm2")
	page.expect("search.value === 'palm'")
	page.expectCount(".card", 2)
}

func TestAModelThatBecomesTooSmallLeavesItsReasonInSight(t *testing.T) {
	live := NewLive("test")
	island(t, "grey.glb", "grey.glb").showOn(live)
	page := openURL(t, serve(t, live))
	page.search("palm")
	page.click(card("object.palm2"))
	small := island(t, "small.glb", "small.glb")
	small.showOn(live)
	reason := small.Manifest.Decisions["object.palm2"]
	page.expectText("#detail", "No billboard: "+reason)
	page.expectText("#message-list", "object.rock1: no billboard: "+reason)

	island(t, "red.glb", "grey.glb").showOn(live)
	page.expectColor("#large", 255, 0, 0)
	page.expect("messages.hidden")
}

func TestANarrowPageGivesThePanelItsWholeWidthAndClosesIt(t *testing.T) {
	page := openFile(t, island(t, "red.glb", "grey.glb"), "test")
	for _, width := range []int64{375, 500} {
		page.do(chromedp.EmulateViewport(width, 700))
		page.click("#shut")
		page.click(card("object.palm2"))
		page.expectColor("#large", 255, 0, 0)
		page.expect("document.querySelector('dd').offsetWidth > 200 && document.documentElement.scrollWidth <= innerWidth")
		page.press(kb.Escape)
		page.expect("detail.hidden")
		page.expectFocus(card("object.palm2"))
		page.press(kb.Enter)
		page.expectFocus("#detail")
	}
}

func TestTheKeyboardReachesEverything(t *testing.T) {
	page := openFile(t, bakeGame(t, "pageSize = 256", `for i = 10, 69 do
		def.object["n" .. i] = { model = "grey.glb", billboard = { size = 60 + i } }
	end`), "test")
	page.search("n")
	page.press(kb.Enter)
	page.expectFocus(card("object.n10"))
	page.press(kb.ArrowRight, kb.ArrowRight, kb.ArrowLeft, kb.Enter)
	page.expectText("#name", "object.n11")
	page.press(kb.End)
	page.expectFocus(card("object.n69"))
	page.press(kb.Home, kb.Tab)
	page.expectFocus("#detail *")

	page.search("12")
	page.press(kb.Enter)
	page.expectText("#name", "object.n12")
	page.choose("pages")
	page.expect(`((number) => {
		const { top, bottom } = document.querySelectorAll("#pages canvas")[number].getBoundingClientRect();
		return number > 2 && top < innerHeight && bottom > pages.offsetTop;
	})(facts.innerText.match(/on page (\d+)/)[1])`)
	page.click("#cutoff")
	for range 6 {
		if !valueOf[bool](page, "document.activeElement === pages") {
			page.press(kb.Tab)
		}
	}
	page.expectFocus("#pages")
	page.press(kb.Home)
	page.expect("pages.scrollTop === 0")
}

func TestThePivotsTextIsThatOfTheFrameInThePicture(t *testing.T) {
	page := openFile(t, bakeGame(t, "", `def.object.a = { model = "red.glb", billboard = { views = 2, size = 150 } }`), "test")
	page.expectText("#facts", "0.5 m from the left")
	page.drag("#large", -150, 0)
	page.expectText("#facts", "1.5 m from the left")
}

func TestLongIdsGetCaptionsThatDifferAndFit(t *testing.T) {
	page := openFile(t, bakeGame(t, "", `for _, kind in ipairs { "oak", "elm" } do for i = 1, 2 do
		def.object["northern_highlands_expansion_" .. kind .. "_with_moss_and_broken_branches_" .. i .. "_final_export"] = { model = "grey.glb" }
		def.object["NorthernHighlandsExpansionTreeWithMossAndBrokenBranches" .. kind .. i] = { model = "grey.glb" }
	end end`), "test")
	page.expect(`((captions) => new Set(captions.map((b) => b.innerText)).size === 8 &&
		captions.every((b) => b.scrollHeight <= b.clientHeight && b.scrollWidth <= b.clientWidth))([...document.querySelectorAll(".card b")])`)
}

func TestEightTabsAllFollowABakeAlsoAfterTheFirstIsClosed(t *testing.T) {
	live := NewLive("test")
	island(t, "grey.glb", "grey.glb").showOn(live)
	address := serve(t, live)
	browser := openURL(t, "about:blank")
	var page tab
	var closers []func()
	for range 8 {
		ctx, closeTab := chromedp.NewContext(browser.ctx)
		t.Cleanup(closeTab)
		closers, page = append(closers, closeTab), tab{t, ctx}
		page.do(chromedp.Navigate(address))
		page.expectText("#connection", "Live")
	}
	island(t, "red.glb", "grey.glb").showOn(live)
	page.expectColor("#large", 255, 0, 0)
	closers[0]()
	island(t, "red.glb", "cube.glb").showOn(live)
	page.expectText("#name", "object.rock1")
}
