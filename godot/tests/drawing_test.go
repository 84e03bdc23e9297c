//go:build integration

package tests

import (
	"fmt"
	"math"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/known"
)

// kinds adds billboards of every kind to the sample game, as "<kind>.<model>".
const kinds = `
local kinds = {
  single = { size = 128 },
  pitched = { size = 128, yaw = 40, pitch = 30 },
  ring = { size = 64, views = 12, yaw = 10, top = true },
  hemisphere = { size = 64, views = "hemisphere", grid = 12 },
  sphere = { size = 64, views = "sphere", grid = 12 },
  relit = { size = 128, shading = "relit" },
  both = { size = 64, views = "hemisphere", grid = 12, shading = "relit" },
}
for kind, billboard in pairs(kinds) do
  for _, name in ipairs({ "palm1", "oak", "hut" }) do
    def[kind][name] = { model = def.object[name].model, billboard = billboard }
  end
end
def.coarse.hut = { model = def.object.hut.model, billboard = { size = 32 } }
def.both.rock = { model = def.object.rock1.model, billboard = { views = "hemisphere", shading = "relit" } }`

// scene is one start of the engine: checks ask it for pictures, and are judged when it has run.
type scene struct {
	game
	roll
	renderer godottest.Renderer
	checks   []check
}

type check struct {
	name  string
	judge func(*testing.T)
}

func (s *scene) expect(name string, judge func(*testing.T)) {
	s.checks = append(s.checks, check{name, judge})
}

// expectLikeModel compares a shot with the same shot of the model.
func (s *scene) expectLikeModel(name string, billboard shot, bound difference) {
	ours, model := s.take(billboard), s.take(billboard.as(asModel))
	s.expect(name, func(t *testing.T) { compare(ours.blurred(), model.blurred()).expectWithin(t, bound) })
}

// Nearly all of the engine's time goes into compiling shaders, so one start takes all of a renderer's pictures.
func TestTheAddonDraws(t *testing.T) {
	t.Parallel()
	if *update {
		t.Run("choosing.png", illustrateQualities)
	}
	g, views := bakeSample(t, "return {}", kinds), bakeViews(t)
	var compressed []game
	for _, encoding := range []string{"bc3", "bc7"} {
		compressed = append(compressed, bakeSample(t, fmt.Sprintf("return { compress = %q }", encoding), `
			def.single.oak = { model = def.object.oak.model, billboard = { size = 128 } }
			def.relit.oak = { model = def.object.oak.model, billboard = { size = 128, shading = "relit" } }
			for id in pairs(def.object) do def.object[id].billboard = false end`))
	}
	for _, renderer := range []godottest.Renderer{godottest.ForwardPlus, godottest.Compatibility} {
		t.Run(string(renderer), func(t *testing.T) {
			t.Parallel()
			s := &scene{game: g, renderer: renderer}
			s.oneView()
			s.vertexColours()
			s.placement()
			s.surroundings()
			s.severalViews()
			s.relit()
			s.shadows()
			s.switching()
			s.batching()
			for _, other := range compressed {
				s.blocks(other)
			}
			s.compactMaps(frozen(t, "format2", "bc3"), frozen(t, "format2", "png"))
			s.game = views
			s.rows()
			s.cards()
			s.handover()
			s.calm()
			if renderer == godottest.ForwardPlus {
				s.previewPages(t, g, views)
			}
			s.develop(t, newProject(t), renderer)
			for _, c := range s.checks {
				t.Run(c.name, c.judge)
			}
		})
	}
}

func (s *scene) oneView() {
	for _, id := range []string{"single.oak", "single.hut", "pitched.hut"} {
		s.expectLikeModel(id+" covers its model", s.portrait(id), difference{0.05, 0.02, 0.015, 5})
	}
	// A palm's leaflets are thinner than a pixel, so the model itself is speckled.
	s.expectLikeModel("single.palm1 covers its model", s.portrait("single.palm1"), difference{0.12, 0.03, 0.015, 6})
	for _, id := range []string{"single.palm1", "single.oak"} {
		far := s.portrait(id)
		far.Width, far.Height = far.Width/4, far.Height/4
		ours, model := s.take(far), s.take(s.portrait(id).as(asModel))
		s.expect(id+" keeps its area four times as far", func(t *testing.T) {
			share := ours.area() / float64(len(ours.pixels)) / (model.area() / float64(len(model.pixels)))
			expectNear(t, share, 1, 0.1)
		})
	}
	// The palm leans, and its picture is never mirrored. So from behind it has its model's size, and not its outline.
	behind := s.portrait("single.palm1").from(180, 0)
	ours, model := s.take(behind), s.take(behind.as(asModel))
	s.expect("single.palm1 is as large and as bright as its model from behind", func(t *testing.T) {
		expectNear(t, compare(ours, model).area, 0, 0.05)
		expectNear(t, compare(ours, model).brightness, 0, 0.1)
	})
}

// vertexColours shows the hut as the editor imported it. Compatibility's other models have their colours corrected
// by shoot.gd, so that this error does not hide others.
func (s *scene) vertexColours() {
	imported := s.portrait("single.hut")
	imported.Objects[0].Model = "res://models/hut.glb"
	ours, model := s.take(imported), s.take(imported.as(asModel))
	s.expect("is as bright as a model with vertex colours", func(t *testing.T) {
		brightness := ours.mean(pixel.luminance)/model.mean(pixel.luminance) - 1
		if s.renderer == godottest.ForwardPlus {
			expectNear(t, brightness, 0, 0.015)
			return
		}
		known.Error{
			Name: "in Compatibility a billboard is brighter than a model with vertex colours", Size: 0.17,
			Cause: "That renderer reads glTF's linear vertex colours as sRGB, and the baker follows Forward+",
		}.Expect(t, brightness)
	})
}

func (s *scene) placement() {
	tilted := s.portrait("single.oak")
	tilted.Objects[0].Rotation, tilted.Objects[0].Scale = [3]float64{0, 0, 15}, [3]float64{0.7, 1.1, 0.9}
	s.expectLikeModel("keeps its tilt and scale", tilted, difference{0.1, 0.04, 0.15, 12})

	// The camera looks past the tree, whose origin is off the screen, and sees it from the side.
	edge := s.portrait("single.oak").from(90, 0)
	edge.Camera.Target[2] = edge.Camera.Height * 0.6
	for _, form := range []string{asBillboard, asChunk} {
		edge.ChunkMode = billboardsOnly
		seen := s.take(edge.as(form))
		s.expect("a "+form+" is not culled while its edge is on screen", func(t *testing.T) { expectAbove(t, seen.area(), 100) })
	}

	// With a wide lens a tree off to the side is seen from another direction than the camera's axis.
	aside := s.portrait("hemisphere.hut").from(0, 0)
	aside.Objects[0].Position[0] = 4 * aside.Camera.Height
	aside.Camera.Perspective, aside.Camera.Distance = true, 6*aside.Camera.Height
	aside.Camera.Height *= 10
	aside.Width, aside.Height = 8*aside.Width, 8*aside.Height
	s.expectLikeModel("goes by the camera's position in perspective", aside, difference{0.1, 0.05, 0.08, 8})
}

func (s *scene) surroundings() {
	plain := s.portrait("single.hut")
	tinted, foggy, exposed, sunk := plain, plain, plain, plain.from(0, 10).as(asBillboard)
	tinted.Tint, foggy.Fog, exposed.Exposure = [3]float64{1, 0.5, 1}, 1/plain.Camera.Distance, 0.5
	green := func(p pixel) float64 { return p.straight(1) }
	before := s.take(plain)
	for _, c := range []struct {
		name   string
		after  *picture
		factor float64
	}{{"tint", s.take(tinted), 0.5}, {"fog", s.take(foggy), 1 / math.E}, {"exposure", s.take(exposed), 0.5}} {
		s.expect("takes "+c.name, func(t *testing.T) { expectNear(t, c.after.mean(green)/before.mean(green), c.factor, 0.05) })
	}

	// The oak is drawn after the nearer hut, in the same draw call, so only depth keeps it behind.
	behind := sunk.Objects[0]
	behind.ID, behind.Position[2] = "single.oak", -3
	sunk.ChunkMode = billboardsOnly
	alone := s.take(sunk.as(asChunk))
	sunk.Objects = append(sunk.Objects, behind)
	together := s.take(sunk.as(asChunk))
	s.expect("writes depth", func(t *testing.T) {
		expectAbove(t, together.area(), alone.area())
		expectNear(t, compare(together, alone).colour, 0, 0.1)
	})
}

func (s *scene) severalViews() {
	for _, c := range []struct {
		kind       string
		yaw, pitch float64
	}{
		{"ring", 205, 0}, {"ring", 355, 0}, {"ring", 70, 85},
		{"hemisphere", 71, 22}, {"hemisphere", 203, 58}, {"hemisphere", 30, 90}, {"sphere", 128, 9}, {"sphere", 305, -40},
	} {
		for _, model := range []string{"palm1", "hut"} {
			id := c.kind + "." + model
			name := fmt.Sprintf("%s covers its model from %v, %v", id, c.yaw, c.pitch)
			s.expectLikeModel(name, s.portrait(id).from(c.yaw, c.pitch), difference{0.2, 0.1, 0.08, 8})
		}
	}
	turned := s.portrait("hemisphere.palm1").from(0, 0)
	turned.Objects[0].Rotation[1], turned.Light.Yaw = 140, turned.Light.Yaw+140
	ours, same := s.take(turned), s.take(s.portrait("hemisphere.palm1").from(-140, 0))
	s.expect("picks frames in the instance's own space", func(t *testing.T) {
		compare(ours, same).expectWithin(t, difference{0.02, 0.02, 0.02, 1})
	})

	// At one sample a pixel, a wall's edge that crosses a column of pixels would count as a snap.
	fine := s.portrait("ring.hut")
	fine.Zoom = 2
	// Frames are at 10 and 40 degrees: the nearest changes at 25, and the pair at 40.
	for _, yaw := range []float64{25, 40} {
		before, after := s.take(fine.from(yaw-0.2, 0)), s.take(fine.from(yaw+0.2, 0))
		s.expect(fmt.Sprintf("a ring does not snap at %v degrees", yaw), func(t *testing.T) {
			compare(before, after).expectWithin(t, difference{0.02, 0.01, 0.01, 1.5})
		})
	}
}

func (s *scene) relit() {
	for _, sun := range [][2]float64{{300, 15}, {100, 70}, {190, 35}} {
		for id, bound := range map[string]difference{
			"relit.oak": {0.06, 0.03, 0.08, 6}, "relit.hut": {0.06, 0.03, 0.08, 6}, "both.hut": {0.2, 0.06, 0.12, 8},
		} {
			lit := s.portrait(id)
			if id == "both.hut" {
				lit = lit.from(251, 14)
			}
			lit.Light.Yaw, lit.Light.Pitch, lit.Light.Sun = sun[0], sun[1], [3]float64{1, 0.7, 0.4}
			s.expectLikeModel(fmt.Sprintf("%s takes a sun at %v", id, sun), lit, bound)
		}
	}

	// The floor is white and the hut is not. A flat card would be cut along a straight line.
	sunk := s.portrait("both.hut").from(35, 35)
	sunk.Ground, sunk.Objects[0].Position[1] = true, -1
	ours, model := s.take(sunk), s.take(sunk.as(asModel))
	s.expect("meets the ground at its true depth", func(t *testing.T) {
		isHut := func(p pixel) bool { return p.straight(2) < 0.5 }
		expectNear(t, compare(ours.where(isHut).blurred(), model.where(isHut).blurred()).overlap, 0, 0.1)
	})
}

func (s *scene) shadows() {
	// With no sky a shadow is black. The object is behind the camera, which sees only the floor.
	shadowOf := func(id, form string, sunPitch float64, pixels int) *picture {
		floor := s.portrait(id).from(0, 90).as(form)
		floor.Ground, floor.Light.Shadows, floor.Light.Sky = true, true, [3]float64{}
		floor.Light.Yaw, floor.Light.Pitch = 70, sunPitch
		floor.Objects[0].Position[1] = 0.1
		floor.Camera.Target, floor.Camera.Distance, floor.Camera.Depth = [3]float64{}, 0.15, 30
		floor.Camera.Target[1] = -0.02
		floor.Camera.Height *= 2
		return s.take(floor.sized(pixels))
	}
	isDark := func(p pixel) bool { return p.luminance() < 0.1 }
	// The picture's size decides which tier casts.
	const ofCard, ofImpostor = 96, 320
	expectShadow := func(id string, sunPitch float64, pixels int, judge func(t *testing.T, overlap float64)) {
		ours, model := shadowOf(id, asBillboard, sunPitch, pixels), shadowOf(id, asModel, sunPitch, pixels)
		s.expect(fmt.Sprintf("%s casts its model's shadow under a sun at %v, in %d pixels", id, sunPitch, pixels), func(t *testing.T) {
			judge(t, compare(ours.where(isDark).blurred(), model.where(isDark).blurred()).overlap)
		})
	}
	for _, pixels := range []int{ofCard, ofImpostor} {
		expectShadow("both.oak", 40, pixels, func(t *testing.T, overlap float64) { expectNear(t, overlap, 0, 0.15) })
	}
	expectShadow("both.hut", 60, ofImpostor, func(t *testing.T, overlap float64) { expectNear(t, overlap, 0, 0.05) })
	turned := known.Error{
		Name: "the shadow of a hut's card misses its corners", Size: 0.054,
		Cause: "It is the shadow of the frame that is nearest to the sun's direction",
	}
	expectShadow("both.hut", 60, ofCard, func(t *testing.T, overlap float64) { turned.Expect(t, overlap) })
	for sunPitch, size := range map[float64]float64{40: 0.28, 88: 0.39} {
		wrong := known.Error{
			Name: fmt.Sprintf("one view's shadow has the wrong outline under a sun at %v", sunPitch), Size: size,
			Cause: "It is the shadow of the one picture, turned towards the sun",
		}
		expectShadow("single.oak", sunPitch, ofCard, func(t *testing.T, overlap float64) { wrong.Expect(t, overlap) })
	}

	for _, id := range []string{"relit.hut", "both.hut", "both.oak"} {
		shaded := s.portrait(id)
		shaded.Light.Shadows = true
		ours, model := s.take(shaded), s.take(shaded.as(asModel))
		s.expect(id+" shades itself as its model does", func(t *testing.T) {
			d, bound := compare(ours.blurred(), model.blurred()), difference{0.06, 0.03, 0.12, 15}
			if s.renderer == godottest.Compatibility {
				// Its own caster must not darken it.
				expectAbove(t, ours.mean(pixel.luminance), 0.95*model.mean(pixel.luminance))
			}
			if s.renderer == godottest.Compatibility && id == "relit.hut" {
				known.Error{
					Name: "in Compatibility a relit hut's colour misses its own shadows, in sRGB steps", Size: 20,
					Cause: "That renderer cannot look a shadow up at a pixel's true depth",
				}.Expect(t, d.colour)
				bound.colour = math.Inf(1)
			}
			d.expectWithin(t, bound)
		})
	}
	backlit := s.portrait("both.oak")
	backlit.Light.Shadows, backlit.Light.Yaw, backlit.Light.Pitch = true, 140, 30
	ours, model := s.take(backlit), s.take(backlit.as(asModel))
	s.expect("both.oak is as dark as its model against the sun", func(t *testing.T) {
		expectNear(t, ours.mean(pixel.luminance)/model.mean(pixel.luminance), 1, 0.12)
	})
}

func (s *scene) blocks(compressed game) {
	for _, id := range []string{"single.oak", "relit.oak"} {
		for _, shrink := range []int{1, 4} {
			plain := s.portrait(id)
			plain.Width, plain.Height = plain.Width/shrink, plain.Height/shrink
			blocks := plain
			blocks.Cache = compressed.path
			ours, want := s.take(blocks), s.take(plain)
			name := fmt.Sprintf("%s in %s at 1/%d size looks uncompressed", id, compressed.cache.Manifest.Pages[0].Encoding, shrink)
			s.expect(name, func(t *testing.T) {
				compare(ours.blurred(), want.blurred()).expectWithin(t, difference{0.04, 0.03, 0.03, 3})
			})
		}
	}
}

func expectNear(t *testing.T, got, want, tolerance float64) {
	t.Helper()
	if math.Abs(got-want) <= tolerance {
		t.Logf("%.3f", got)
	} else {
		t.Errorf("got %.3f, want %.3f within %v", got, want, tolerance)
	}
}

func expectAbove(t *testing.T, got, least float64) {
	t.Helper()
	if got > least {
		t.Logf("%.3f", got)
	} else {
		t.Errorf("got %.3f, want more than %.3f", got, least)
	}
}
