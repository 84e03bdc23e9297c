package draw_test

import (
	"errors"
	"image"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/input/textures"
	"github.com/bakeatlas/bakeatlas/internal/phase/draw"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

var pages = spritepages.Options{PageSize: 64, Encoding: "png"}

func drawer(fault func(string) error) *draw.Drawer {
	return draw.New(draw.Options{Pages: pages, Scratch: spritetest.Memory(), Cores: cores.New(1), Fault: fault})
}

func load(t *testing.T, shapes ...gltftest.Shape) survey.Loaded {
	t.Helper()
	model, err := glb.Load(fstest.MapFS{"m.glb": {Data: gltftest.GLB(gltftest.Part("part", shapes...))}}, "m.glb", glb.Options{})
	spritetest.Check(t, err)
	return survey.Loaded{Model: model, Files: &sources.Recorder{}, Levels: textures.NewDecoder(cores.New(1)).Levels}
}

func job(key string, size int) plan.Job {
	return plan.Job{Key: key, Recipe: state.Recipe{Size: size, Brightness: 1}}
}

func TestEachKeyIsDrawnOnceAndAJobFailsAlone(t *testing.T) {
	d, card := drawer(nil), load(t, gltftest.Quad(0, 0, 1, 2, gltftest.Material{}))
	outcomes, err := d.Draw(t.Context(), "m", card, []plan.Job{job("small", 20), job("small", 20), job("huge", 100)})
	if err != nil || len(outcomes) != 2 {
		t.Fatalf("%d outcomes, and %v", len(outcomes), err)
	}
	rect := pages.Place([]*spritepages.Sprite{outcomes[0].Pixels}).Entry(outcomes[0].Pixels).Frames[0].Rect
	if size := image.Pt(rect[2], rect[3]); size != image.Pt(10, 20) {
		t.Errorf("a card of 1 by 2 has %v pixels", size)
	}
	if huge := outcomes[1]; huge.Pixels != nil || huge.Failure.Why != failure.TooLarge {
		t.Errorf("a sprite larger than the page gives %+v", huge)
	}
	if again, _ := d.Draw(t.Context(), "copy", card, []plan.Job{job("small", 20)}); len(again) != 0 {
		t.Error("a key was drawn again for another model")
	}
}

func TestABrokenTextureIsNotedInEverySpriteThatNeedsItAndDecodedOnce(t *testing.T) {
	card, tries := load(t, gltftest.Quad(0, 0, 1, 2, gltftest.Material{Texture: gltftest.PNG(1, image.NewNRGBA(image.Rect(0, 0, 1, 1)).NRGBAAt(0, 0))})), 0
	card.Levels = func(*glb.Image) ([]*image.NRGBA, error) {
		tries++
		return nil, errors.New("cut short")
	}
	outcomes, err := drawer(nil).Draw(t.Context(), "m", card, []plan.Job{job("a", 20), job("b", 30)})
	spritetest.Check(t, err)
	if tries != 1 || slices.ContainsFunc(outcomes, func(o draw.Outcome) bool {
		return o.Pixels == nil || len(o.Undecoded) != 1 || o.Undecoded[0].Cause != "cut short"
	}) {
		t.Errorf("%d tries gave %+v", tries, outcomes)
	}
}

func TestAPanicFailsOnlyItsSprite(t *testing.T) {
	d := drawer(func(string) error { panic("out of range") })
	outcomes, err := d.Draw(t.Context(), "m", load(t, gltftest.Quad(0, 0, 1, 2, gltftest.Material{})), []plan.Job{job("a", 20)})
	if err != nil || outcomes[0].Failure.Why != failure.Invalid {
		t.Errorf("got %+v and %v", outcomes, err)
	}
}

func TestACardThatFacesAnyWayHasAProfile(t *testing.T) {
	for yaw := 0.0; yaw < 360; yaw += 7.5 {
		card := gltftest.Quad(-1, 0, 1, 2, gltftest.Material{})
		sin, cos := math.Sincos(yaw * math.Pi / 180)
		for i, p := range card.Positions {
			card.Positions[i] = [3]float32{p[0] * float32(cos), p[1], -p[0] * float32(sin)}
		}
		measured := drawer(nil).Measure(t.Context(), survey.Model{}, load(t, card), []state.Question{{Kind: state.Profile}})
		if failure := measured.Record.Measurements[0].Failure; failure.Failed() {
			t.Errorf("at %v degrees: %v", yaw, failure)
		}
	}
}

func TestAProfileTellsWhichMapsAModelNeeds(t *testing.T) {
	block := func(x float32, material gltftest.Material) gltftest.Shape {
		return gltftest.Box([3]float32{x, 0, 0}, [3]float32{x + 1, 1, 1}, material)
	}
	plain := block(0, gltftest.Material{})
	for want, shapes := range map[[3]bool][]gltftest.Shape{
		{false, false, false}: {plain},
		{true, false, false}:  {plain, block(1, gltftest.Material{Emission: [3]float64{1, 0, 0}})},
		{true, true, false}:   {block(0, gltftest.Material{Unlit: true})},
		{false, false, true}:  {plain, block(1, gltftest.Material{Metallic: 1})},
	} {
		model := load(t, shapes...)
		measured := drawer(nil).Measure(t.Context(), survey.Model{}, model, []state.Question{{Kind: state.Profile}})
		p := quality.ProfileOf(measured.Record.Measurements[0].Values)
		// No view is shorter than the box's longest side, or longer than its diagonal.
		side := float64(len(shapes))
		if got := [3]bool{p.Maps.Has(spritemap.Emission), p.Unlit, p.Maps.Has(spritemap.Material)}; got != want || p.Longest < side || p.Longest > 1.05*math.Sqrt(side*side+2) {
			t.Errorf("got %+v, want %v for glows, unlit and varied", p, want)
		}
	}
}
