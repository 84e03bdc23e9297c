//go:build integration

package tests

import (
	"fmt"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
)

// foliage checks what sets blended and backlit leaves apart, in the scene of the field.
func (s *scene) foliage() {
	for _, c := range []struct{ id, form string }{{"object.alder", asBillboard}, {"medium.alder", asBillboard}, {"medium.alder", asFar}} {
		// With no sky, nearly all that the camera gets has come through a leaf.
		view := s.outdoors(c.id, cache.Light{Yaw: 180, Pitch: 15, Sun: [3]float64{1, 1, 1}, Shadows: true}).from(0, 2)
		view.Outdoors = false
		ours, model := s.take(view.as(c.form)), s.take(view.as(asModel))
		s.expect(fmt.Sprintf("%s as a %s glows against the sun as its model does", c.id, c.form), func(t *testing.T) {
			expectAbove(t, model.mean(pixel.luminance), 0.05)
			expectNear(t, ours.mean(pixel.luminance)/model.mean(pixel.luminance), 1, 0.2)
		})
	}

	for _, id := range []string{"medium.spruce", "medium.alder"} {
		// The tree is behind the camera, which sees only the floor. With no sky its shadow is black.
		floor := s.outdoors(id, cache.Light{Yaw: 70, Pitch: 45, Sun: [3]float64{1, 1, 1}, Shadows: true}).from(0, 90)
		floor.Outdoors, floor.Ground, floor.Objects[0].Position[1] = false, true, 0.1
		floor.Camera = camera{Pitch: 90, Target: [3]float64{0, -0.02, 0}, Distance: 0.15, Depth: 30, Height: 18}
		floor = floor.sized(320)
		ours, model := s.take(floor), s.take(floor.as(asModel))
		s.expect(id+" takes as much light off the ground as its model", func(t *testing.T) {
			taken := func(p *picture) float64 { return p.pixels[0].luminance() - p.mean(pixel.luminance) }
			expectNear(t, taken(ours)/taken(model), 1, 0.2)
		})
	}
}
