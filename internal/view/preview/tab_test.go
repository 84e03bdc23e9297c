//go:build integration

package preview

import (
	"context"
	"fmt"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/bakeatlas/bakeatlas/internal/testing/chromium"
)

// tab is a page in Chromium. Anything that it writes to its console, such as an exception or a breach of
// its policy, fails the test.
type tab struct {
	t   *testing.T
	ctx context.Context
}

// harmless matches the driver's remark that the page waits for its pixels, and a connection that a test has cut.
var harmless = regexp.MustCompile(`GPU stall due to ReadPixels|net::ERR_(INCOMPLETE_CHUNKED_ENCODING|EMPTY_RESPONSE|CONNECTION_RESET)`)

func openURL(t *testing.T, address string, flags ...string) tab {
	t.Helper()
	ctx, stop, err := chromium.Start(3*time.Minute, flags...)
	if err != nil {
		t.Fatal(err)
	}
	var listening sync.WaitGroup
	messages := chromedp.Console(ctx)
	listening.Go(func() {
		for message, err := range messages {
			if err != nil {
				return
			}
			if !harmless.MatchString(fmt.Sprint(message)) {
				t.Errorf("the console says: %s", message)
			}
		}
	})
	t.Cleanup(func() {
		stop()
		listening.Wait()
	})
	page := tab{t, ctx}
	page.do(chromedp.Navigate(address))
	return page
}

// serve starts a live preview, and returns its address.
func serve(t *testing.T, live *Live) string {
	server := httptest.NewServer(live)
	t.Cleanup(server.Close)
	return server.URL
}

func openFile(t *testing.T, c baked, title string, flags ...string) tab {
	t.Helper()
	path := filepath.Join(folderOf(t, map[string][]byte{"preview.html": htmlOf(t, c, title)}), "preview.html")
	return openURL(t, (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String(), flags...)
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	if err := chromedp.Do(p.ctx, steps...); err != nil {
		p.t.Fatal(err)
	}
}

func valueOf[T any](p tab, expression string) T {
	p.t.Helper()
	value, err := chromedp.Run(p.ctx, chromedp.Evaluate[T](expression))
	if err != nil {
		p.t.Fatal(err)
	}
	return value
}

// expect waits until a JavaScript expression is true.
func (p tab) expect(format string, args ...any) {
	p.t.Helper()
	if err := chromium.Until(p.ctx, fmt.Sprintf(format, args...)); err != nil {
		p.t.Fatalf("%v\n%s", err, valueOf[string](p, "document.body.innerText"))
	}
}

func (p tab) expectText(selector, text string) {
	p.t.Helper()
	p.expect("document.querySelector(%q)?.innerText.includes(%q)", selector, text)
}

func (p tab) expectCount(selector string, count int) {
	p.t.Helper()
	p.expect("document.querySelectorAll(%q).length === %d", selector, count)
}

// expectColor allows for a few pixels of guides and edges among the sprite's.
func (p tab) expectColor(selector string, red, green, blue float64) {
	p.t.Helper()
	const tolerance = 8
	mean := chromium.MeanColor(selector)
	if chromium.Until(p.ctx, fmt.Sprintf("%s.every((level, i) => Math.abs(level - [%g, %g, %g][i]) < %d)", mean, red, green, blue, tolerance)) != nil {
		p.t.Fatalf("%s has the colour %s, want %.0f,%.0f,%.0f", selector, valueOf[string](p, mean+".map(Math.round).join()"), red, green, blue)
	}
}

// set changes a control as a user would.
func (p tab) set(selector string, value any) {
	p.t.Helper()
	valueOf[bool](p, fmt.Sprintf(`((control) => {
		control.value = %q;
		return control.dispatchEvent(new Event("input", { bubbles: true }));
	})(document.querySelector(%q))`, fmt.Sprint(value), selector))
}

func (p tab) choose(option string) {
	p.t.Helper()
	p.click(fmt.Sprintf("[value=%s] + span", option))
}

func (p tab) click(selector string) {
	p.t.Helper()
	p.do(chromedp.Click(chromedp.CSS(selector)))
}

func (p tab) search(text string) {
	p.t.Helper()
	p.do(chromedp.SendKeys(chromedp.CSS("#search"), text))
}

func (p tab) press(keys ...string) {
	p.t.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(key))
	}
}

func (p tab) expectFocus(selector string) {
	p.t.Helper()
	p.expect("document.activeElement.matches(%q)", selector)
}

// drag starts at the middle of an element.
func (p tab) drag(selector string, right, down float64) {
	p.t.Helper()
	at := valueOf[[2]float64](p, fmt.Sprintf("((r) => [r.x + r.width / 2, r.y + r.height / 2])(document.querySelector(%q).getBoundingClientRect())", selector))
	p.do(chromedp.DragAndDropXY(at[0], at[1], at[0]+right, at[1]+down))
}

func card(id string) string { return fmt.Sprintf(".card[title=%q]", id) }
