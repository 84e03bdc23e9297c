package quality_test

import (
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
	"github.com/bakeatlas/bakeatlas/raster"
)

// measure takes the profile of boxes within a cube of one metre.
func measure(t *testing.T, boxes ...[2][3]float32) quality.Profile {
	t.Helper()
	var shapes []gltftest.Shape
	for _, box := range boxes {
		shapes = append(shapes, gltftest.Box(box[0], box[1], gltftest.Material{}))
	}
	model, err := glb.Load(fstest.MapFS{"m.glb": {Data: gltftest.GLB(gltftest.Part("m", shapes...))}}, "m.glb", glb.Options{})
	if err != nil {
		t.Fatal(err)
	}
	trial, err := impostor.Render(t.Context(), model, impostor.Options{Options: quality.Trial(1)})
	if err != nil {
		t.Fatal(err)
	}
	return quality.Measure(trial.Frames)
}

func posts(across int, thick float32) (boxes [][2][3]float32) {
	for i := range across * across {
		x, z := float32(i%across)/float32(across), float32(i/across)/float32(across)
		boxes = append(boxes, [2][3]float32{{x, 0, z}, {x + thick, 1, z + thick}})
	}
	return boxes
}

func TestAProfileTellsSolidFromThinAndOpenFromCrowded(t *testing.T) {
	cube, wires, columns := measure(t, posts(1, 1)...), measure(t, posts(2, 0.005)...), measure(t, posts(5, 0.08)...)
	// A convex body hides nothing of itself. Its outline of about 120 texels, a quarter wrong, surrounds about 1,000.
	if cube.Hidden > 0.02 || cube.Edge+cube.Fine > 0.04 {
		t.Errorf("a cube has %+v", cube)
	}
	// A wire covers a quarter of a texel, so an alpha test at a half loses all of it, at either size.
	if wires.Fine < 0.9 {
		t.Errorf("wires have %+v", wires)
	}
	if columns.Hidden < 0.1 {
		t.Errorf("a hall of columns has %+v", columns)
	}
}

func TestAProfileComesBackFromItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if p := rapid.Make[quality.Profile]().Draw(t, "profile"); quality.ProfileOf(p.Values()) != p {
			t.Fatalf("read back %+v", quality.ProfileOf(p.Values()))
		}
	})
}

func TestMoreViewsOrPixelsNeverRaiseTheExpectedError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		share := rapid.Float64Range(0, 1)
		p := quality.Profile{Edge: share.Draw(t, "edge"), Fine: share.Draw(t, "fine"), Hidden: share.Draw(t, "hidden")}
		size, onScreen, before := rapid.IntRange(1, 512).Draw(t, "size"), rapid.Float64Range(1, 5000).Draw(t, "on screen"), 1.0
		for _, layout := range quality.Layouts() {
			now := p.Error(quality.SpacingOf(layout.Views(0)), size, onScreen)
			if now < 0 || now > before || p.Error(quality.SpacingOf(layout.Views(0)), size+1, onScreen) > now {
				t.Fatalf("%v leaves %v after %v", layout, now, before)
			}
			before = now
		}
	})
}

func TestSpacingIsTheMeanAngleAlongAndAcrossTheLowestRow(t *testing.T) {
	for want, views := range map[float64][]raster.View{
		(30 + 60) / 2.0: raster.Ring(12, raster.View{}, true),
		(45 + 30) / 2.0: quality.Layout{{Count: 8, Pitch: 5}, {Count: 4, Pitch: 35}}.Views(0),
		// A grid of 3 has eight views on the horizon, and one above.
		(45 + 60) / 2.0: raster.Hemisphere(3),
	} {
		if got := quality.SpacingOf(views); math.Abs(got.Degrees-want) > 1e-9 || got.Frames != len(views) {
			t.Errorf("got %+v, want %v degrees", got, want)
		}
	}
}

func TestEveryLayoutRisesToStraightAboveFromAnyPitch(t *testing.T) {
	for _, layout := range quality.Layouts() {
		for _, pitch := range []float64{-90, 0, 30, 90} {
			views := layout.From(pitch).Views(0)
			rises := slices.IsSortedFunc(views, func(a, b raster.View) int { return int(math.Round(a.Pitch - b.Pitch)) })
			if !rises || math.Abs(views[0].Pitch-min(pitch, 60)) > 1e-9 || views[len(views)-1].Pitch != 90 {
				t.Errorf("from %v, %v has the views %v", pitch, layout, views)
			}
		}
	}
}
