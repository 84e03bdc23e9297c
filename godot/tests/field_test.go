//go:build integration

package tests

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/known"
)

// A player's view: 1080 lines through a 75 degree lens, at the switch.
const focalPixels, switchMetres = 703.7, 40

// hours are a morning, a noon and a sunset, none of them the baked light.
var hours = []cache.Light{
	{Yaw: 190, Pitch: 35, Sun: [3]float64{1, 0.9, 0.75}, Shadows: true},
	{Yaw: 100, Pitch: 70, Sun: [3]float64{1, 1, 1}, Shadows: true},
	{Yaw: 285, Pitch: 14, Sun: [3]float64{1, 0.6, 0.3}, Shadows: true},
}

// The sample game, imported by the editor and baked with no light set, against its models in an ordinary scene.
func TestBillboardsFollowTheirModelsInTheField(t *testing.T) {
	t.Parallel()
	project := newProject(t)
	must(t, os.WriteFile(filepath.Join(project.Dir, "bakeatlas.lua"), []byte("return {}"), 0o644))
	must(t, os.WriteFile(filepath.Join(project.Dir, "defs", "zz_test.lua"), []byte(`
		def.object.shed = { model = "res://models/shed.glb" }
		def.dim.oak = { model = def.object.oak.model, spawn = def.object.oak.spawn, billboard = { brightness = 0.5 } }
		def.relit.oak = { model = def.object.oak.model, billboard = { shading = "relit" } }
		def.ring.oak = { model = def.object.oak.model, billboard = { views = 8, size = 64 } }
		def.medium.spruce = { model = def.object.spruce.model, billboard = { quality = "medium" } }
		def.medium.alder = { model = def.object.alder.model, billboard = { quality = "medium" } }`), 0o644))
	result, err := bake.Run(t.Context(), bake.Options{Game: project.Dir, Strict: true})
	if err != nil {
		t.Fatal(err, result.Messages)
	}
	baked, err := cache.Open(result.Cache)
	must(t, err)

	s := &scene{game: game{project.Dir, result.Cache, baked}}
	// The bounds are on the median shot, and on the 95th percentile.
	s.fromAllSides("one view", difference{0.27, 0.04, 0.1, 30}, difference{0.68, 0.2, 0.4, 50},
		"object.oak", "object.pine", "object.palm1", "object.palm2", "object.hut", "object.rock1")
	s.fromAllSides("one view of a scene", difference{0.27, 0.04, 0.1, 30}, difference{0.68, 0.2, 0.4, 50}, "object.aspen")
	s.fromAllSides("one relit view", difference{0.2, 0.04, 0.12, 15}, difference{0.3, 0.1, 0.25, 25}, "relit.oak")
	s.fromAllSides("several lit views", difference{0.12, 0.06, 0.08, 20}, difference{0.15, 0.1, 0.15, 25}, "ring.oak")
	s.fromAllSides("one view of real foliage", difference{0.45, 0.06, 0.12, 25}, difference{0.5, 0.12, 0.3, 30}, "object.spruce", "object.alder")
	s.fromAllSides("blended leaves", difference{0.2, 0.04, 0.15, 12}, difference{0.22, 0.08, 0.25, 15}, "medium.spruce")
	s.fromAllSides("sparse backlit leaves", difference{0.28, 0.05, 0.08, 12}, difference{0.3, 0.1, 0.15, 15}, "medium.alder")
	s.foliage()
	s.wood()
	s.otherLights()
	s.authorsLight()
	s.walkingBy()
	s.develop(t, project, godottest.ForwardPlus)
	for _, c := range s.checks {
		t.Run(c.name, c.judge)
	}
}

// outdoors shows one imported model, or its billboard, as a player sees it at the switch.
func (s *scene) outdoors(id string, light cache.Light) shot {
	entry := s.cache.Manifest.Billboards[id]
	box, planted := entry.Bounds, s.object(id)
	planted.Model = entry.Model
	side := int(1.5*max(box[3]-box[0], box[4]-box[1], box[5]-box[2])*focalPixels/switchMetres)/4*4 + 4
	return shot{
		Cache: s.path, Objects: []object{planted}, Light: light, Outdoors: true,
		Width: side, Height: side, Zoom: 1, Tint: [3]float64{1, 1, 1}, Exposure: 1,
		Camera: camera{
			Target: [3]float64{0, (box[1] + box[4]) / 2, 0}, Perspective: true,
			Distance: switchMetres, Depth: 100, Height: float64(side) * switchMetres / focalPixels,
		},
	}
}

func (s *scene) fromAllSides(name string, median, high difference, ids ...string) {
	var pairs [][2]*picture
	for _, id := range ids {
		for i, pitch := range []float64{2, 14, 5, 0, 24, 9} {
			view := s.outdoors(id, hours[i%len(hours)]).from(float64(60*i+10), pitch)
			view.Objects[0].Rotation[1] = 137.5 * float64(len(pairs))
			pairs = append(pairs, [2]*picture{s.take(view), s.take(view.as(asModel))})
		}
	}
	s.expect(name+" matches from every side at every hour", func(t *testing.T) {
		var errors []difference
		for _, pair := range pairs {
			errors = append(errors, compare(pair[0].blurred(), pair[1].blurred()))
		}
		percentile(errors, 50).expectWithin(t, median)
		percentile(errors, 95).expectWithin(t, high)
	})
}

// percentile takes each of the four errors by itself. An empty picture's is not a number, and spoils it.
func percentile(errors []difference, percent int) difference {
	of := func(part func(difference) float64) float64 {
		var values []float64
		for _, d := range errors {
			values = append(values, part(d))
		}
		slices.Sort(values)
		return values[(len(values)-1)*percent/100] + 0*values[0]
	}
	return difference{
		of(func(d difference) float64 { return d.overlap }), of(func(d difference) float64 { return d.area }),
		of(func(d difference) float64 { return d.brightness }), of(func(d difference) float64 { return d.colour }),
	}
}

// wood has trees that shade each other and the ground.
func (s *scene) wood() {
	view := s.outdoors("object.oak", cache.Light{})
	view.Ground, view.Objects, view.Width, view.Height = true, nil, 320, 160
	view.Camera.Distance, view.Camera.Height = 60, 160*60/focalPixels
	for i := range 30 {
		tree := s.outdoors([]string{"object.oak", "object.pine", "object.palm1"}[i%3], cache.Light{}).Objects[0]
		sin, cos := math.Sincos(2.4 * float64(i))
		radius := 3.3 * math.Sqrt(float64(i)+0.5)
		tree.Position, tree.Rotation[1] = [3]float64{radius * cos, 0, radius * sin}, 97*float64(i)
		view.Objects = append(view.Objects, tree)
	}
	for i, light := range hours {
		view.Light = light
		ours, models := s.take(view.from(110*float64(i), 10)), s.take(view.from(110*float64(i), 10).as(asModel))
		s.expect(fmt.Sprintf("a wood is as bright as its models under a sun at %v", light.Pitch), func(t *testing.T) {
			expectNear(t, compare(ours, models).brightness, 0, 0.08)
		})
	}
}

func (s *scene) otherLights() {
	tooBlue := map[string]float64{
		"object.oak is too blue at night": 0.47, "object.oak is too blue by a torch": 0.47,
		"ring.oak is too blue at night": 0.41, "ring.oak is too blue by a torch": 0.41,
	}
	for _, id := range []string{"object.oak", "object.shed", "relit.oak", "ring.oak"} {
		night := s.outdoors(id, cache.Light{Sky: [3]float64{0.01, 0.02, 0.05}}).from(120, 5)
		night.Outdoors = false
		torch := night
		torch.Torch = [3]float64{20, 2, -4}

		// The rock is far outside the picture, between the tree and the sun.
		shaded := s.outdoors(id, cache.Light{Yaw: 90, Pitch: 30, Sun: [3]float64{1, 1, 1}, Shadows: true}).from(40, 5)
		hill := s.outdoors("object.rock1", cache.Light{}).Objects[0]
		hill.Position, hill.Scale = [3]float64{30, 8, 0}, [3]float64{3, 14, 10}
		hill.Form = asModel
		shaded.Objects = append(shaded.Objects, hill)

		for i, view := range []shot{night, torch, shaded} {
			name := []string{"at night", "by a torch", "in the shadow of a hill"}[i]
			ours, model := s.take(view), s.take(view.as(asModel))
			s.expect(id+" has its model's colour "+name, func(t *testing.T) {
				for channel, colour := range []string{"red", "green", "blue"} {
					value := func(p pixel) float64 { return p.straight(channel) }
					excess, what := ours.mean(value)/model.mean(value)-1, id+" is too "+colour+" "+name
					if size, found := tooBlue[what]; found {
						known.Error{
							Name: what, Size: size,
							Cause: "A leaf's blue is all reflection, and a side stores one share of reflection for its three channels",
						}.Expect(t, excess)
					} else {
						expectNear(t, excess, 0, 0.25)
					}
				}
			})
		}
	}

	// Beyond the sun's shadows a model no longer shades itself. A longer lens keeps its size.
	far := s.outdoors("object.pine", hours[0]).from(60, 5)
	far.Camera.Distance = 150
	farOurs, farModel := s.take(far), s.take(far.as(asModel))
	s.expect("is as bright as its model where shadows end", func(t *testing.T) {
		expectNear(t, compare(farOurs, farModel).brightness, 0, 0.15)
	})
}

func (s *scene) authorsLight() {
	plain, dim := s.take(s.outdoors("object.oak", hours[2]).from(200, 5)), s.take(s.outdoors("dim.oak", hours[2]).from(200, 5))
	s.expect("brightness multiplies", func(t *testing.T) {
		expectNear(t, dim.mean(pixel.luminance)/plain.mean(pixel.luminance), 0.5, 0.03)
	})

	// A game that darkens its nights by a tint must not get them darkened by the scene as well.
	day, night := s.outdoors("object.oak", hours[1]), s.outdoors("object.oak", cache.Light{})
	day.Tint, night.Tint, night.Outdoors = [3]float64{0.5, 0.5, 0.5}, [3]float64{0.5, 0.5, 0.5}, false
	byDay, atNight := s.take(day), s.take(night)
	s.expect("a tint keeps the baked light", func(t *testing.T) {
		compare(atNight, byDay).expectWithin(t, difference{0.001, 0.001, 0.001, 0.1})
	})

	for _, id := range []string{"object.lit", "object.ring"} {
		old := s.outdoors("object.oak", hours[1])
		old.Cache, old.Objects[0].ID = filepath.Join(checkout.Root(), "testdata", "format1", "png.cache"), id
		dark := old
		dark.Light, dark.Outdoors = cache.Light{}, false
		oldByDay, oldAtNight := s.take(old), s.take(dark)
		s.expect("an old cache's "+id+" has fixed light", func(t *testing.T) {
			expectAbove(t, oldAtNight.mean(pixel.luminance), 0.02)
			compare(oldAtNight, oldByDay).expectWithin(t, difference{0.001, 0.001, 0.001, 0.1})
		})
	}
}

// walkingBy passes the sides of the grid, and the view from which the picture's own plane is edge-on.
func (s *scene) walkingBy() {
	for _, yaw := range []float64{0, 45, 81.4, 90, 98.6} {
		view := s.outdoors("object.palm1", hours[0])
		before, after := s.take(view.from(yaw-0.1, 3)), s.take(view.from(yaw+0.1, 3))
		s.expect(fmt.Sprintf("nothing snaps at %v degrees", yaw), func(t *testing.T) {
			compare(before.blurred(), after.blurred()).expectWithin(t, difference{0.06, 0.02, 0.02, 3})
		})
	}
}
