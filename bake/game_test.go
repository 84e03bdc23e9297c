package bake

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"image"
	"image/color"
	"image/draw"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

var (
	red    = color.NRGBA{R: 255, A: 255}
	green  = color.NRGBA{G: 255, A: 255}
	blue   = color.NRGBA{B: 255, A: 255}
	yellow = color.NRGBA{R: 255, G: 255, A: 255}
)

// tester is what testing.T and rapid.T have in common.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
	Errorf(format string, args ...any)
}

// paint is an unlit material, whose sprite has exactly its colour. Each channel of c is 0 or 255.
func paint(c color.NRGBA) gltftest.Material {
	return gltftest.Material{Color: gltftest.RGB(float64(c.R/255), float64(c.G/255), float64(c.B/255)), Unlit: true}
}

// card is a model that stands on its origin and faces +Z.
func card(width, height float32, material gltftest.Material) string {
	return string(gltftest.GLB(gltftest.Part("card", gltftest.Quad(-width/2, 0, width/2, height, material))))
}

func block(width, height, depth float32, material gltftest.Material) string {
	box := gltftest.Box([3]float32{-width / 2, 0, -depth / 2}, [3]float32{width / 2, height, depth / 2}, material)
	return string(gltftest.GLB(gltftest.Part("block", box)))
}

func textured(uri string) gltftest.Material { return gltftest.Material{TextureURI: uri, Unlit: true} }

func swatch(c color.NRGBA) string { return string(gltftest.PNG(1, c)) }

// game is a folder to edit and bake. It counts the operations of its last run.
type game struct {
	t       tester
	options Options
	// interfere, if set, may fail an operation, or do something just before it.
	interfere func(operation string) error
	// revision, if set, makes it another version that bakes the game.
	revision string

	mutex      sync.Mutex
	operations []string
}

func newGame(t *testing.T, files map[string]string) *game {
	g := &game{t: t, options: Options{Game: t.TempDir(), Cache: filepath.Join(t.TempDir(), CacheName)}}
	for name, content := range files {
		g.write(name, content)
	}
	return g
}

// addMod makes a mod's folder, and returns it as a game so that it can be edited.
func (g *game) addMod(t *testing.T, name string, files map[string]string) *game {
	mod := &game{t: t, options: Options{Game: filepath.Join(t.TempDir(), name)}}
	for name, content := range files {
		mod.write(name, content)
	}
	g.options.Mods = append(g.options.Mods, mod.options.Game)
	return mod
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (g *game) ok(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatalf("%v", err)
	}
}

func (g *game) path(name string) string {
	return filepath.Join(g.options.Game, filepath.FromSlash(name))
}

func (g *game) write(name, content string) {
	g.t.Helper()
	g.ok(os.MkdirAll(filepath.Dir(g.path(name)), 0o750))
	g.ok(os.WriteFile(g.path(name), []byte(content), 0o600))
}

func (g *game) remove(name string) { g.ok(os.Remove(g.path(name))) }

func (g *game) watched() Options {
	g.operations = nil
	options := g.options
	options.fault = func(operation string) error {
		g.mutex.Lock()
		defer g.mutex.Unlock()
		g.operations = append(g.operations, operation)
		if g.interfere != nil {
			return g.interfere(operation)
		}
		return nil
	}
	return options
}

func (g *game) count(prefix string) (n int) {
	for _, operation := range g.operations {
		if strings.HasPrefix(operation, prefix) {
			n++
		}
	}
	return n
}

func (g *game) execute(phases func(*run, context.Context, *sources.Roots) (*Result, error)) (*Result, error) {
	r := newRun(g.watched())
	r.revision = cmp.Or(g.revision, r.revision)
	return r.execute(context.Background(), phases)
}

func (g *game) run() (*Result, error) { return g.execute((*run).bake) }

func (g *game) bake() *Result {
	g.t.Helper()
	result, err := g.run()
	g.ok(err)
	return result
}

func (g *game) check() *Result {
	g.t.Helper()
	result, err := g.execute((*run).check)
	g.ok(err)
	return result
}

// bytes returns nil if there is no cache.
func (g *game) bytes() []byte {
	data, _ := os.ReadFile(g.options.Cache)
	return data
}

func (g *game) cache() *cache.Cache { return must(cache.Open(g.options.Cache)) }

// settled asserts that neither a check nor a bake finds anything to do, and returns the bake's result.
func (g *game) settled() *Result {
	g.t.Helper()
	if result := g.check(); result.Changed {
		g.t.Fatalf("check finds %v stale after a bake", result.Stale)
	}
	result := g.bake()
	if result.Changed || len(result.Baked)+g.count("draw")+g.count("create") > 0 {
		g.t.Fatalf("a second bake did %v, for %v", g.operations, result.Stale)
	}
	return result
}

// clean bakes the same inputs into a new cache.
func (g *game) clean() *game {
	g.t.Helper()
	other := &game{t: g.t, options: g.options}
	other.options.Cache, other.options.Force = g.options.Cache+".clean", true
	other.bake()
	return other
}

func (g *game) wantNames(list string, got []string, want ...string) {
	g.t.Helper()
	if !slices.Equal(got, want) {
		g.t.Errorf("%s is %v, want %v", list, got, want)
	}
}

// wantMessage returns the message whose text holds all the words.
func (g *game) wantMessage(result *Result, level string, words ...string) cache.Message {
	g.t.Helper()
	for _, message := range result.Messages {
		if message.Level == level && !slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(message.Text, w) }) {
			return message
		}
	}
	g.t.Fatalf("no %s says %q: %v", level, words, result.Messages)
	return cache.Message{}
}

// wantColour asserts the colour in the middle of a billboard.
func (g *game) wantColour(name string, want color.NRGBA) {
	g.t.Helper()
	c := g.cache()
	entry, found := c.Manifest.Billboards[name]
	if !found {
		g.t.Fatalf("%s has no billboard", name)
	}
	pixels := firstPicture(c, entry)
	if got := pixels.NRGBAAt(pixels.Rect.Dx()/2, pixels.Rect.Dy()/2); got != want {
		g.t.Errorf("%s is %v, want %v", name, got, want)
	}
}

// firstPicture is the colour of an entry's first frame.
func firstPicture(c *cache.Cache, entry cache.Entry) *image.NRGBA {
	return crop(must(c.Image(entry.Frames[0].Page, "color", 0)), entry.Frames[0], 0)
}

// mapPixels gives one map of all an entry's frames, at every level.
func mapPixels(c *cache.Cache, entry cache.Entry, mapName string) (pixels []byte) {
	number := entry.Frames[0].Page
	for level := range c.Manifest.Pages[number].Levels {
		page := must(c.Image(number, mapName, level))
		for _, frame := range entry.Frames {
			pixels = append(pixels, crop(page, frame, level).Pix...)
		}
	}
	return pixels
}

func crop(page *image.NRGBA, frame cache.Frame, level int) *image.NRGBA {
	pixels := image.NewNRGBA(image.Rect(0, 0, frame.Rect[2]>>level, frame.Rect[3]>>level))
	draw.Draw(pixels, pixels.Rect, page, image.Pt(frame.Rect[0]>>level, frame.Rect[1]>>level), draw.Src)
	return pixels
}

// wantSameAsClean asserts that only the places on the pages tell the cache from a clean bake's.
func (g *game) wantSameAsClean() {
	g.t.Helper()
	got, want := g.cache(), g.clean().cache()
	for _, entries := range [][2]map[string]cache.Entry{
		{got.Manifest.Billboards, want.Manifest.Billboards}, {got.Manifest.Icons, want.Manifest.Icons},
	} {
		if len(entries[0]) != len(entries[1]) {
			g.t.Fatalf("the cache has %d entries, and a clean one %d", len(entries[0]), len(entries[1]))
		}
		for name, entry := range entries[1] {
			if !bytes.Equal(placeless(got, entries[0][name]), placeless(want, entry)) {
				g.t.Fatalf("%s differs from a clean bake's:\n%+v\n%+v", name, entries[0][name], entry)
			}
		}
	}
	if !maps.Equal(got.Manifest.Decisions, want.Manifest.Decisions) {
		g.t.Fatalf("the decisions are %v, and a clean bake's %v", got.Manifest.Decisions, want.Manifest.Decisions)
	}
}

// placeless gives an entry's fields and its pixels at every level, without its place.
func placeless(c *cache.Cache, entry cache.Entry) []byte {
	pixels := mapPixels(c, entry, "color")
	entry.Frames = slices.Clone(entry.Frames)
	for i, frame := range entry.Frames {
		frame.Page, frame.Rect[0], frame.Rect[1], frame.UV = 0, 0, 0, [4]float64{}
		entry.Frames[i] = frame
	}
	return append(pixels, must(json.Marshal(entry))...)
}
