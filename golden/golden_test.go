package golden

import (
	"bytes"
	"flag"
	"image"
	"image/draw"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

var update = flag.Bool("update", false, "write the pictures instead of comparing them")

const autumnMod = "../testdata/mods/autumn"

// bakeSample bakes the sample game with settings and one more file of definitions, both in Lua.
func bakeSample(t *testing.T, settings, definitions string, mods ...string) *cache.Cache {
	t.Helper()
	dir := t.TempDir()
	options := bake.Options{
		Game: "../testdata/game", Mods: append(mods, filepath.Join(dir, "mod")), Strict: true,
		Cache: filepath.Join(dir, "sample.cache"), Settings: filepath.Join(dir, "settings.lua"),
	}
	write(t, options.Settings, []byte("return {"+settings+"}"))
	write(t, filepath.Join(dir, "mod", "defs", "more.lua"), []byte(definitions))
	if result, err := bake.Run(t.Context(), options); err != nil {
		t.Fatal(err, result.Messages)
	}
	c, err := cache.Open(options.Cache)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func write(t *testing.T, path string, data []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
}

// framesOf puts an entry's frames side by side, one row for each map. Only their rectangles are taken,
// so that a change to the packing changes no picture.
func framesOf(t *testing.T, c *cache.Cache, entry cache.Entry, mapNames ...string) *image.NRGBA {
	t.Helper()
	if len(entry.Frames) == 0 {
		t.Fatal("a sprite is missing")
	}
	var width, height int
	for _, frame := range entry.Frames {
		width, height = width+frame.Rect[2], max(height, frame.Rect[3])
	}
	out := image.NewNRGBA(image.Rect(0, 0, width, height*len(mapNames)))
	for row, name := range mapNames {
		page, err := c.Image(entry.Frames[0].Page, name, 0)
		if err != nil {
			t.Fatal(err)
		}
		at := image.Pt(0, row*height)
		for _, frame := range entry.Frames {
			size := image.Pt(frame.Rect[2], frame.Rect[3])
			draw.Draw(out, image.Rectangle{Max: size}.Add(at), page, image.Pt(frame.Rect[0], frame.Rect[1]), draw.Src)
			at.X += size.X
		}
	}
	return out
}

func expectPicture(t *testing.T, path string, got *image.NRGBA) {
	t.Helper()
	var want *image.NRGBA
	file, err := os.ReadFile(path)
	if err == nil {
		want, err = pixels.Decode(file)
	}
	if err == nil && want.Rect == got.Rect && bytes.Equal(want.Pix, got.Pix) {
		return
	}
	if !*update {
		t.Errorf("%s is not what a bake gives (read error: %v); if that is meant, run go test ./golden -update", path, err)
		return
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, got); err != nil {
		t.Fatal(err)
	}
	write(t, path, encoded.Bytes())
}

func TestTheSampleGameLooksAsReviewed(t *testing.T) {
	pictures := map[string]*image.NRGBA{}
	plain := bakeSample(t, "", "")
	for name, entry := range plain.Manifest.Billboards {
		pictures[name+".png"] = framesOf(t, plain, entry, "color")
	}
	for name, entry := range plain.Manifest.Icons {
		pictures[name+".icon.png"] = framesOf(t, plain, entry, "color")
	}
	other := bakeSample(t, "light = { shadows = true }", `
		def.object = { oak = def.object.oak, palm3 = def.object.palm3, hut = def.object.hut }
		def.object.palm3.billboard = { size = 96, views = 4, top = true }
		def.object.hut.billboard = { size = 96, yaw = 30, pitch = 20, shading = "relit" }`, autumnMod)
	billboards := other.Manifest.Billboards
	pictures["mod-and-shadows.png"] = framesOf(t, other, billboards["object.oak"], "color")
	pictures["ring.png"] = framesOf(t, other, billboards["object.palm3"], "color")
	pictures["relit.png"] = framesOf(t, other, billboards["object.hut"], "color", "normal", "material", "depth")

	for name, picture := range pictures {
		expectPicture(t, name, picture)
	}
	committed, err := filepath.Glob("*.png")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range committed {
		if pictures[name] == nil {
			t.Errorf("no test uses %s: delete it", name)
		}
	}
}
