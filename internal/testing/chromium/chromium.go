// Package chromium drives a headless Chromium, for the preview's tests.
package chromium

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"github.com/chromedp/chromedp"
)

// Start opens a browser with an empty profile, and returns the context of its tab. As root, and only
// then, chromedp turns off the browser's sandbox, which cannot start there. The browser ends after
// lifetime at the latest, as chromedp would wait for a missing element for ever.
func Start(lifetime time.Duration, flags ...string) (tab context.Context, stop func(), err error) {
	path, err := find()
	if err != nil {
		return nil, nil, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	for _, name := range flags {
		options = append(options, chromedp.Flag(name, true))
	}
	ctx, cancel := context.WithTimeout(context.Background(), lifetime)
	allocator, stopAllocator := chromedp.NewExecAllocator(ctx, options...)
	tab, closeTab := chromedp.NewContext(allocator)
	stop = func() {
		closeTab()
		stopAllocator()
		cancel()
	}
	if err := chromedp.Do(tab, chromedp.EmulateViewport(1280, 800)); err != nil {
		stop()
		return nil, nil, fmt.Errorf("cannot start %s: %w", path, err)
	}
	return tab, stop, nil
}

func find() (string, error) {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no Chromium: put it on PATH, or name it in $CHROMIUM")
}

// Until waits for the first frame in which a JavaScript expression is true in the page.
func Until(tab context.Context, expression string) error {
	const patienceMilliseconds = 20_000
	held, err := chromedp.Run(tab, chromedp.Evaluate[bool](fmt.Sprintf(`(async () => {
		for (const end = performance.now() + %d; performance.now() < end; await new Promise(requestAnimationFrame)) {
			if (%s) return true;
		}
		return false;
	})()`, patienceMilliseconds, expression), chromedp.EvalAwaitPromise))
	if err == nil && !held {
		return fmt.Errorf("the page never showed %s", expression)
	}
	return err
}

// MeanColor is a JavaScript expression for the mean red, green and blue of the opaque pixels of the
// canvas that selector finds, from 0 to 255. They are NaN while it is empty.
func MeanColor(selector string) string {
	return fmt.Sprintf(`((canvas) => {
		const bytes = canvas?.getContext("2d", { willReadFrequently: true }).getImageData(0, 0, canvas.width, canvas.height).data ?? [];
		const sums = [0, 0, 0];
		let count = 0;
		for (let at = 0; at < bytes.length; at += 4) {
			if (bytes[at + 3] < 250) continue; // compression leaves opaque pixels a little below 255
			count++;
			for (let channel = 0; channel < 3; channel++) sums[channel] += bytes[at + channel];
		}
		return sums.map((sum) => sum / count);
	})(document.querySelector(%q))`, selector)
}
