//go:build integration

package tests

import (
	"fmt"
	"math"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// bakeViews has the billboards that have to hold from near to far.
func bakeViews(t *testing.T) game {
	grey := gltftest.Material{Color: gltftest.RGB(0.5, 0.5, 0.5)}
	plate := gltftest.GLB(gltftest.Part("plate",
		gltftest.Box([3]float32{-2, 0, -2}, [3]float32{2, 0.01, 2}, grey),
		gltftest.Box([3]float32{-0.2, 0, -0.2}, [3]float32{0.2, 1, 0.2}, grey)))
	return bakeSample(t, "return {}", `
		for _, name in ipairs({ "oak", "hut", "palm1" }) do
		  def.rows[name] = { model = def.object[name].model, billboard = { quality = "medium" } }
		  def.fine[name] = { model = def.object[name].model, billboard = { size = 128 } }
		  def.coarse[name] = { model = def.object[name].model, billboard = { size = 16 } }
		end
		def.ring.plate = { model = "res://models/test0.glb", billboard = { size = 64, views = 12, top = true } }
		def.hemisphere.plate = { model = "res://models/test0.glb", billboard = { size = 64, views = "hemisphere" } }
		for id in pairs(def.object) do def.object[id].billboard = false end`, plate)
}

// sized returns the shot with this many pixels a side.
func (s shot) sized(pixels int) shot {
	s.Width, s.Height = pixels, pixels
	return s
}

func (s *scene) rows() {
	for _, id := range []string{"rows.hut", "rows.oak"} {
		for _, view := range [][2]float64{{205, 0}, {40, 25}, {160, 65}, {300, 90}} {
			s.expectLikeModel(fmt.Sprintf("%s covers its model from %v", id, view),
				s.portrait(id).sized(160).from(view[0], view[1]), difference{0.12, 0.06, 0.1, 12})
		}
	}

	// With parallel rays the near corner would be a fifth too small.
	near := s.portrait("rows.hut").sized(160).from(35, 12)
	near.Camera.Perspective, near.Camera.Distance = true, 1.5*near.Camera.Height
	s.expectLikeModel("a building keeps its perspective", near, difference{0.06, 0.03, 0.1, 12})

	for _, id := range []string{"ring.plate", "hemisphere.plate"} {
		low := s.portrait(id).sized(160).from(20, 8)
		ours, model := s.take(low), s.take(low.as(asModel))
		// The floor is nine tenths of the picture.
		s.expect(id+" keeps its floor at a low angle", func(t *testing.T) { expectNear(t, compare(ours.blurred(), model.blurred()).overlap, 0, 0.2) })
	}
}

func (s *scene) cards() {
	afar := func(id string) shot { return s.portrait(id).sized(48).from(200, 20) }
	s.expectLikeModel("rows.oak's card covers its model", afar("rows.oak"), difference{0.15, 0.1, 0.15, 10})
	s.expectLikeModel("rows.hut's card covers its model", afar("rows.hut"), difference{0.15, 0.1, 0.1, 10})
	for _, id := range []string{"rows.hut", "rows.oak"} {
		own, cheap := s.take(afar(id)), s.take(afar(id).as(asFar))
		s.expect(id+" looks the same with the far material", func(t *testing.T) {
			compare(cheap, own).expectWithin(t, difference{0.01, 0.01, 0.01, 1})
		})
	}

	// The floor is white and the hut is not.
	standing := s.portrait("rows.hut").sized(48).from(0, 45)
	standing.Ground = true
	own, cheap := s.take(standing), s.take(standing.as(asFar))
	s.expect("the far material's card is not cut by the ground", func(t *testing.T) {
		isHut := func(p pixel) bool { return p.straight(2) < 0.5 }
		expectNear(t, cheap.where(isHut).area()/own.where(isHut).area(), 1, 0.05)
	})
}

// handover shrinks a picture from where the impostor is alone to where the card is.
func (s *scene) handover() {
	for _, id := range []string{"rows.hut", "rows.oak"} {
		var ours, cards, models []*picture
		for pixels := 112; pixels >= 48; pixels -= 4 {
			view := s.portrait(id).sized(pixels).from(200, 12)
			ours, cards, models = append(ours, s.take(view)), append(cards, s.take(view.as(asFar))), append(models, s.take(view.as(asModel)))
		}
		s.expect(id+" keeps its area and its light while its card takes over", func(t *testing.T) {
			for i := range ours {
				compare(ours[i].blurred(), models[i].blurred()).expectWithin(t, difference{0.15, 0.06, 0.15, 10})
			}
			expectAbove(t, compare(ours[0], cards[0]).overlap, 0.05)
			expectNear(t, compare(ours[len(ours)-1], cards[len(ours)-1]).overlap, 0, 0)
		})
	}
}

// farWood is 100 oaks and palms that stand apart, each about 4 pixels high. Its second picture is
// taken a quarter of a pixel further on.
func (s *scene) farWood(kind string, msaa bool) (before, after *picture) {
	const pixels, metresAPixel, apart = 72, 2.2, 14.3
	wood := s.portrait("fine.oak").sized(pixels)
	wood.Objects, wood.MSAA = nil, msaa
	wood.Camera.Target, wood.Camera.Height = [3]float64{4.5 * apart, 4.8 * apart, 0}, pixels*metresAPixel
	for i := range 100 {
		tree := s.object(kind + []string{".oak", ".palm1"}[i%2])
		tree.Position = [3]float64{float64(i%10)*apart + 0.23*float64(i/10), float64(i/10)*apart + 0.23*float64(i%10), 0}
		wood.Objects = append(wood.Objects, tree)
	}
	before = s.take(wood)
	wood.Camera.Target[0] += metresAPixel / 4
	return before, s.take(wood)
}

// sparkle is the root mean square of a pixel's change in light, for each covered pixel.
func sparkle(before, after *picture) float64 {
	sum := 0.0
	for i, a := range before.pixels {
		b := after.pixels[i]
		change := a.luminance()*float64(a[3]) - b.luminance()*float64(b[3])
		sum += change * change
	}
	return math.Sqrt(sum/before.area()) / before.mean(pixel.luminance)
}

// Sprites of 16 pixels have all the levels that a far wood needs, so they show what levels can do.
func (s *scene) calm() {
	coarse, coarseLater := s.farWood("coarse", false)
	for _, kind := range []string{"fine", "rows"} {
		for _, msaa := range []bool{false, true} {
			before, after := s.farWood(kind, msaa)
			s.expect(fmt.Sprintf("a far wood of %s sprites is as calm as its levels could make it, MSAA=%v", kind, msaa), func(t *testing.T) {
				t.Logf("%.3f against %.3f", sparkle(before, after), sparkle(coarse, coarseLater))
				expectAbove(t, 1.1*sparkle(coarse, coarseLater), sparkle(before, after))
				expectNear(t, before.area()/coarse.area(), 1, 0.15)
			})
		}
	}
}
