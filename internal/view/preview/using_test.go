//go:build integration

package preview

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/bakeatlas/bakeatlas/cache"
)

// islandWith defines two palms and a rock, whose models the arguments name.
func islandWith(palm2, rock string) string {
	return fmt.Sprintf(`def.object.palm1 = { model = "grey.glb" }
		def.object.palm2 = { model = %q }
		def.object.rock1 = { model = %q }`, palm2, rock)
}

func island(t *testing.T, palm2, rock string) baked { return bakeGame(t, "", islandWith(palm2, rock)) }

func TestABakeLeavesTheUsersSelectionAndFocusAndAReloadKeepsThem(t *testing.T) {
	live, game := NewLive("test"), island(t, "grey.glb", "grey.glb")
	game.showOn(live)
	page := openURL(t, serve(t, live))
	bakes := 0
	save := func(definitions string) {
		bakes++
		game.save(t, definitions).showOn(live, cache.Message{Level: "error", ID: "object.rock9", Text: fmt.Sprint("bake ", bakes)})
		page.expectText("#message-list", fmt.Sprint("bake ", bakes))
	}

	t.Log("until the user chooses, the panel follows what was saved, even a change that leaves the picture's size alone")
	save(islandWith("grey.glb", "red.glb"))
	page.expectText("#name", "object.rock1")
	save(islandWith("grey.glb", "red.glb") + "; def.object.palm1.billboard = { brightness = 2 }")
	page.expectText("#name", "object.palm1")
	save(islandWith("grey.glb", "red.glb") + "; def.object.palm1.billboard = { brightness = 2 }; def.object.palm2.billboard = { sway = 0.3 }")
	page.expectText("#name", "object.palm2")

	t.Log("after a choice it only offers that")
	page.search("palm")
	page.click(card("object.palm2"))
	save(islandWith("grey.glb", "red.glb") + "; def.object.palm2.billboard = { sway = 0.3 }")
	page.expectText("#name", "object.palm2")
	page.expectFocus(card("object.palm2"))
	page.click("#saved")
	page.expectText("#name", "object.palm1")
	save(islandWith("red.glb", "grey.glb"))
	page.expectFocus("#large")
	page.expect("!facts.innerText.includes('.import')")

	page.click(card("object.palm2"))
	page.do(chromedp.Reload())
	page.expectText("#name", "object.palm2")
	page.expect("search.value === 'palm'")
	page.expectCount(".card", 2)

	t.Log("a pasted link differs only after the #, so the browser does not load the page again")
	valueOf[string](page, `location.hash = "search=rock&selected=billboard+object.rock1&order=worst"`)
	page.expectText("#name", "object.rock1")
	page.expectCount(".card", 1)
	page.expectCount("[value=worst]:checked", 1)
	valueOf[string](page, `location.hash = "selected=billboard+object.gone"`)
	page.expectText("#reason", "nothing of this name")
}

func TestASearchFindsTheCardsOfItsWarningsAndNoWarningIsHiddenOrInTheWay(t *testing.T) {
	live, game := NewLive("test"), island(t, "grey.glb", "grey.glb")
	var messages []cache.Message
	for i := range 30 {
		messages = append(messages, cache.Message{Level: "warning", ID: "object.palm1", Text: fmt.Sprint("odd ", i)})
	}
	messages = append(messages, cache.Message{Level: "warning", ID: "object.rock1", Text: "it is plain white"})
	game.showOn(live, messages...)
	page := openURL(t, serve(t, live))
	page.expectText("#message-count", "31 warnings")
	page.expect("messages.offsetHeight < innerHeight / 10")

	page.search("white")
	page.expectCount(".card", 1)
	page.expectCount(card("object.rock1"), 1)
	page.expectText("#message-list li", "plain white")

	game.showOn(live, append(messages, cache.Message{Level: "warning", ID: "object.palm2", Text: `unknown field "sise"`})...)
	page.expectText("#message-list li", "sise")
	page.expectCount("#message-list li", 32)
	live.Fail(errors.New("no end"), nil)
	page.expectCount("#message-list li", 0)
	game.showOn(live, append(messages, cache.Message{Level: "warning", ID: "object.palm2", Text: `unknown field "sise"`})...)
	page.expectText("#message-list li", "sise")
	page.expect("messages.offsetHeight < innerHeight / 10")
	page.click("#message-count")
	page.expect("messages.offsetHeight > innerHeight / 4")
}

func TestThePanelComesBackWithTheServer(t *testing.T) {
	live := NewLive("test")
	island(t, "red.glb", "grey.glb").showOn(live)
	var isDown atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDown.Load() {
			panic(http.ErrAbortHandler)
		}
		live.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	page := openURL(t, server.URL)
	page.expectCount("[aria-busy=true]", 0)
	isDown.Store(true)
	server.CloseClientConnections()
	page.expectText("#connection", "has stopped")
	page.click(card("object.palm2"))
	page.expectText("#model-caption", "has stopped")
	isDown.Store(false)
	page.expectColor("#model", 255, 0, 0)
	page.expect("!detail.innerText.includes('stopped')")
}

func TestWorstFirstSortsByExpectedErrorAndShowsTheWorst(t *testing.T) {
	b := bakeModels(t, porch(), `def.object.a = { model = "porch.glb", billboard = { quality = "high" } }
		def.object.b = { model = "porch.glb" }
		def.object.c = { model = "porch.glb", billboard = { views = 8 } }`)
	page := openFile(t, b, "test")
	page.choose("worst")
	page.expect(`[...document.querySelectorAll(".card")].map(({ title }) => title).join() === "object.b,object.c,object.a"`)
	page.expectText("#name", "object.b")
	percent := fmt.Sprintf("%.0f%%", 100*b.Manifest.Billboards["object.b"].ExpectedError)
	page.expectText(card("object.b"), percent+" off")
	page.expect(`/%s of the silhouette\s+If it shows, try\s+quality = "medium"/.test(facts.innerText) && !view.innerText.includes("Yaw 0°")`, percent)

	t.Log("the size, which is chosen from the box, does not contradict the switch")
	page.expect(`/Switch at\s+[\d.]+ m\s+Size.*its box on the screen from 60 m/s.test(facts.innerText) && !facts.innerText.includes("one pixel")`)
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
	page.choose("pages")
	page.expect("document.querySelector('#pages canvas').checkVisibility({ visibilityProperty: true })")
}

func TestASwipeOnACardScrolls(t *testing.T) {
	page := openFile(t, bakeGame(t, "", `for i = 1, 12 do def.object["n" .. i] = { model = "red.glb", billboard = { views = 2 } } end`), "test")
	page.do(chromedp.EmulateViewport(375, 700, chromedp.EmulateTouch))
	page.click("#shut")
	at := valueOf[[2]float64](page, "((r) => [r.x + r.width / 2, r.bottom - 10])(document.querySelector('.card .turnable').getBoundingClientRect())")
	for step := range 10 {
		touch := input.DispatchTouchEventParams{Type: input.DispatchTouchEventTypeTouchMove, TouchPoints: []*input.TouchPoint{{X: at[0], Y: at[1] - float64(12*step)}}}
		if step == 0 {
			touch.Type = input.DispatchTouchEventTypeTouchStart
		}
		if _, err := chromedp.Call(page.ctx, input.DispatchTouchEvent, touch); err != nil {
			t.Fatal(err)
		}
	}
	page.expect("scroller.scrollTop > 50")
}

func TestTheKeyboardReachesEverything(t *testing.T) {
	page := openFile(t, bakeGame(t, "pageSize = 256", `for i = 10, 69 do
		def.object["n" .. i] = { model = "grey.glb", billboard = { size = 60 + i } }
	end`), "test")
	page.search("n")
	page.press(kb.Enter)
	page.expectFocus(card("object.n10"))
	page.expectText("#name", "object.n10")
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
	game := island(t, "grey.glb", "grey.glb")
	game.showOn(live)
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
	game.save(t, islandWith("red.glb", "grey.glb")).showOn(live)
	page.expectColor("#large", 255, 0, 0)
	closers[0]()
	game.save(t, islandWith("red.glb", "cube.glb")).showOn(live)
	page.expectText("#name", "object.rock1")
}
