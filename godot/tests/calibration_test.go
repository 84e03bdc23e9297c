//go:build integration

package tests

import (
	"maps"
	"math"
	"path"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// marginPixels are shot around a sprite, so that a part that it left out shows.
const marginPixels = 8

func TestLitSpritesMatchTheEnginesPicturesOfTheirModels(t *testing.T) {
	t.Parallel()
	g := bakeSample(t, "return { billboard = { size = 128 } }", "")
	ids := slices.Sorted(maps.Keys(g.cache.Manifest.Billboards))
	// The run-time loader, which draws without mip levels, reads no scenes. The field test has those.
	ids = slices.DeleteFunc(ids, func(id string) bool { return path.Ext(g.cache.Manifest.Billboards[id].Model) == ".tscn" })
	var film roll
	for _, id := range ids {
		film.take(g.framedAsSprite(id))
	}
	film.develop(t, newProject(t), godottest.ForwardPlus)

	// Overlap and colour leave room for the sampling noise of leaflets that are thinner than a texel.
	// Area and brightness are means, in which noise cancels, so they show any bias.
	bound := difference{overlap: 0.06, area: 0.01, brightness: 0.01, colour: 8}
	var pairs []*picture
	for i, id := range ids {
		sprite := g.sprite(t, id)
		pairs = append(pairs, sprite, film.pictures[i])
		t.Run(id, func(t *testing.T) { compare(sprite, film.pictures[i]).expectWithin(t, bound) })
	}
	if *update {
		writeSheet(t, "calibration.png", 6, pairs)
	}
}

// framedAsSprite shows the model where its sprite's quad says that it is, with 64 samples a pixel.
func (g game) framedAsSprite(id string) shot {
	frame := g.cache.Manifest.Billboards[id].Frames[0]
	s := g.portrait(id).as(asModel)
	texel := s.Camera.Height / float64(s.Height)
	s.Width, s.Height, s.Zoom = frame.Rect[2]+2*marginPixels, frame.Rect[3]+2*marginPixels, 8
	s.Camera.Height = float64(s.Height) * texel
	right, up := (frame.Quad[0]+frame.Quad[2])/2, (frame.Quad[1]+frame.Quad[3])/2
	sinYaw, cosYaw := math.Sincos(frame.Yaw * math.Pi / 180)
	sinPitch, cosPitch := math.Sincos(frame.Pitch * math.Pi / 180)
	s.Camera.Target = [3]float64{right*cosYaw - up*sinYaw*sinPitch, up * cosPitch, -right*sinYaw - up*cosYaw*sinPitch}
	return s
}

func (g game) sprite(t *testing.T, id string) *picture {
	t.Helper()
	frame := g.cache.Manifest.Billboards[id].Frames[0]
	page, err := g.cache.Image(frame.Page, "color", 0)
	must(t, err)
	sprite := newPicture(frame.Rect[2]+2*marginPixels, frame.Rect[3]+2*marginPixels)
	for y := range frame.Rect[3] {
		for x := range frame.Rect[2] {
			texel := page.NRGBAAt(frame.Rect[0]+x, frame.Rect[1]+y)
			alpha := float32(texel.A) / 255
			sprite.pixels[(y+marginPixels)*sprite.width+x+marginPixels] = pixel{
				srgb.Decode(texel.R) * alpha, srgb.Decode(texel.G) * alpha, srgb.Decode(texel.B) * alpha, alpha,
			}
		}
	}
	return sprite
}
