//go:build integration

package tests

import (
	"bytes"
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/testing/chromium"
	"github.com/bakeatlas/bakeatlas/internal/view/preview"
)

// previewPages holds the billboards of the preview's page against the addon's, pixel for pixel. The page runs the
// addon's shaders, so this checks the table and the uniforms that it gives them, and its stand-in for the engine.
func (s *scene) previewPages(t *testing.T, kinds, views game) {
	tab, stop, err := chromium.Start(5 * time.Minute)
	must(t, err)
	defer stop()
	// On a dense screen, the page enlarges each pixel without smoothing it.
	must(t, chromedp.Do(tab, chromedp.EmulateViewport(800, 600, chromedp.EmulateScale(2))))
	for _, c := range []struct {
		game game
		ids  []string
	}{
		{kinds, []string{"single.oak", "pitched.hut", "relit.hut", "ring.palm1", "sphere.hut", "both.hut", "both.rock"}},
		{views, []string{"rows.oak"}},
		{frozen(t, "format1", "png"), []string{"object.glowing", "object.automatic"}},
	} {
		var page bytes.Buffer
		must(t, preview.Write(&page, c.game.cache, ""))
		path := filepath.Join(t.TempDir(), "preview.html")
		must(t, os.WriteFile(path, page.Bytes(), 0o644))
		for _, id := range c.ids {
			must(t, chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate("file://"+path+"#"+url.Values{"selected": {"billboard " + id}, "search": {id}}.Encode())))
			for _, shadows := range []bool{false, true} {
				entry := c.game.cache.Manifest.Billboards[id]
				shot := c.game.portrait(id)
				// Every object needs a model's file, though only the billboard is shown.
				shot.Objects[0].Model = kinds.object("both.rock").Model
				shot.Light.Yaw, shot.Light.Pitch, shot.Light.Shadows = 100, 30, shadows
				shown, err := chromedp.Run(tab, chromedp.Evaluate[pagePicture](fmt.Sprintf(showOnPage, shadows, shot.Camera.Height/float64(shot.Height)), chromedp.EvalAwaitPromise))
				must(t, err)
				box := entry.Bounds
				shot.Camera = camera{
					Yaw: shown.Yaw, Pitch: shown.Pitch, Target: [3]float64{(box[0] + box[3]) / 2, (box[1] + box[4]) / 2, (box[2] + box[5]) / 2},
					Distance: entry.Distance / cmp.Or(entry.Scale, 1), Height: float64(shown.Side) * shot.Camera.Height / float64(shot.Height),
					Depth: shot.Camera.Depth, Perspective: true,
				}
				shot.Width, shot.Height = shown.Side, shown.Side
				ours, engines := shown.picture(), s.take(shot)
				s.expect(fmt.Sprintf("the preview draws %s as the addon does, with shadows %v", id, shadows), func(t *testing.T) {
					compare(ours, engines).expectWithin(t, difference{overlap: 0.015, area: 0.01, brightness: 0.01, colour: 2.5})
				})
			}
		}
	}
}

// showOnPage turns the selected billboard and moves the sun, and gives a pagePicture whose pixels have a side in metres.
const showOnPage = `(async (shadows, pixel) => {
	const set = (id, key, value) => {
		document.getElementById(id)[key] = value;
		document.getElementById(id).dispatchEvent(new Event("input", { bubbles: true }));
	};
	for (const key of ["ArrowLeft", "ArrowLeft", "ArrowDown"]) large.dispatchEvent(new KeyboardEvent("keydown", { key }));
	set("pivot", "checked", false), set("cutoff", "checked", true), set("shadows", "checked", shadows);
	set("sun-yaw", "value", 100), set("sun-pitch", "value", 30);
	do await new Promise(requestAnimationFrame); while (large.ariaBusy !== "false");

	const zoom = (large.width * pixel) / large.dataset.metres, side = 2 * Math.floor(large.width / zoom / 2), bytes = [];
	const { data } = large.getContext("2d").getImageData(0, 0, large.width, large.width);
	const place = (at) => Math.floor(large.width / 2 + (at + 0.5 - side / 2) * zoom);
	for (let y = 0; y < side; y++) for (let x = 0; x < side; x++) bytes.push([...data.subarray(4 * (place(y) * large.width + place(x))).subarray(0, 4)]);
	const [yaw, pitch] = view.textContent.match(/-?\d+/g).map(Number);
	return { yaw, pitch, side, bytes };
})(%v, %g)`

type pagePicture struct {
	Yaw   float64  `json:"yaw"`
	Pitch float64  `json:"pitch"`
	Side  int      `json:"side"`
	Bytes [][4]int `json:"bytes"`
}

func (p pagePicture) picture() *picture {
	result := newPicture(p.Side, p.Side)
	for i, b := range p.Bytes {
		result.pixels[i][3] = float32(b[3]) / 255
		for channel := range 3 {
			result.pixels[i][channel] = float32(srgb.ToLinear(float64(b[channel])/255)) * result.pixels[i][3]
		}
	}
	return result
}
