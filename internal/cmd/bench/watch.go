package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/bakeatlas/bakeatlas/internal/testing/chromium"
	"github.com/bakeatlas/bakeatlas/internal/testing/sample"
)

// saveToBrowser saves the sample game's oak with red leaves and with green ones in turn, and waits for
// that colour in the open page.
func (b *bench) saveToBrowser() error {
	const what, goalSeconds = "sample game: from saving a model to the browser", 1
	// Long enough for the watcher to be done with the cache that it has just written.
	const pauseBetweenSaves = 500 * time.Millisecond
	tab, stopBrowser, err := chromium.Start(time.Duration(1+b.runs) * time.Minute)
	if errors.Is(err, chromium.ErrMissing) {
		b.row(what, "", "not run without Chromium", "", "")
		return nil
	} else if err != nil {
		return err
	}
	defer stopBrowser()
	if err := sample.Write(b.work); err != nil {
		return err
	}
	g := b.emptyGame("game")
	oak := filepath.Join(g.folder, "models", "oak.glb")
	var oaks [2][]byte
	for i, name := range []string{filepath.Join(b.work, "mods", "autumn", "models", "oak.glb"), oak} {
		if oaks[i], err = os.ReadFile(name); err != nil {
			return err
		}
	}
	url, stopServer, err := b.serve(g)
	if err != nil {
		return err
	}
	defer stopServer()
	if err := chromedp.Do(tab, chromedp.Navigate(url), chromedp.Click(chromedp.CSS(`.card[title="object.oak"]`))); err != nil {
		return err
	}
	var times []time.Duration
	for run := range b.runs {
		time.Sleep(pauseBetweenSaves)
		start := time.Now()
		if err := writeFile(oak, oaks[run%2]); err != nil {
			return err
		}
		if err := chromium.Until(tab, fmt.Sprintf("(([red, green]) => red %c green)(%s)", "><"[run%2], chromium.MeanColor("#large"))); err != nil {
			return err
		}
		times = append(times, time.Since(start))
	}
	b.row(what, seconds(median(times)), "", "", verdict(median(times).Seconds(), goalSeconds, " s"))
	return nil
}

// serve starts --watch --serve, and returns once the first bake is done.
func (b *bench) serve(g *game) (url string, stop func(), err error) {
	args := b.bake(g, "--watch", "--serve", "--json").command
	server := exec.Command(args[0], args[1:]...)
	output, err := server.StdoutPipe()
	if err != nil {
		return "", nil, err
	}
	if err := server.Start(); err != nil {
		return "", nil, err
	}
	stop = func() {
		_ = server.Process.Kill()
		_ = server.Wait()
	}
	// Each event overwrites the name, and only one has a URL.
	var event struct{ Event, URL string }
	for events := json.NewDecoder(output); event.Event != "result"; {
		if err := events.Decode(&event); err != nil || event.Event == "watching" {
			stop()
			return "", nil, errors.Join(errors.New("--watch did not bake the sample game"), err)
		}
	}
	go func() { _, _ = io.Copy(io.Discard, output) }()
	return event.URL, stop, nil
}
