//go:build integration

package tests

import (
	"fmt"
	"math"
	"strings"
	"testing"
)

// marked tints billboards black, so that a picture says which of the two was drawn.
func marked(s shot) shot {
	s.Tint = [3]float64{}
	s.Width, s.Height = 48, 48
	return s
}

func billboardShare(p *picture) float64 {
	return p.where(func(px pixel) bool { return px.luminance() == 0 }).area() / p.where(func(pixel) bool { return true }).area()
}

// walk takes a shot from each distance. The camera is orthographic, so the size stays the same.
func (s *scene) walk(from shot, distances []float64) []*picture {
	var pictures []*picture
	for _, distance := range distances {
		from.Camera.Distance = distance
		pictures = append(pictures, s.take(from))
	}
	return pictures
}

func (s *scene) switching() {
	const id, fadeMetres = "object.hut", 20
	at := s.cache.Manifest.Billboards[id].Distance
	hut := marked(s.portrait(id))
	whole := s.take(hut.as(asModel))
	expectWalk := func(name string, pictures []*picture) {
		s.expect(name+" goes from model to billboard, and never has neither", func(t *testing.T) {
			for _, p := range pictures {
				expectNear(t, p.area()/whole.area(), 1, 0.1)
			}
			expectNear(t, billboardShare(pictures[0]), 0, 0)
			expectNear(t, billboardShare(pictures[len(pictures)-1]), 1, 0)
		})
	}

	// A chunk switches when its nearest object could be at the distance, a little later than a node.
	steps := []float64{at - 0.5, at - 0.01, at, at + 0.01}
	for metres := 0.25; metres < 4; metres += 0.25 {
		steps = append(steps, at+metres)
	}
	expectWalk("a node", s.walk(hut.as(asSwitch), steps[:6]))
	expectWalk("a chunk", s.walk(hut.as(asChunk), steps))

	fading := hut.as(asChunk)
	fading.Fade = fadeMetres
	steps = nil
	for metres := -8.0; metres <= fadeMetres+8; metres += 3 {
		steps = append(steps, math.Ceil(at)+metres)
	}
	faded := s.walk(fading, steps)
	expectWalk("a cross-fade", faded)
	s.expect("a cross-fade is half done half way", func(t *testing.T) { expectNear(t, billboardShare(faded[len(faded)/2]), 0.5, 0.25) })
	afterwards := s.take(hut.as(asModel))
	s.expect("a cross-fade leaves the game's materials alone", func(t *testing.T) {
		compare(afterwards, whole).expectWithin(t, difference{})
	})

	for _, c := range []struct {
		name            string
		id              string
		mode            int
		distance, share float64
	}{
		{"models only", id, modelsOnly, 10 * at, 0},
		{"billboards only", id, billboardsOnly, at / 4, 1},
		{"a definition without a sprite keeps its model", "object.absent", billboardsOnly, 10 * at, 0},
	} {
		chunk := hut.as(asChunk)
		chunk.Objects[0].ID, chunk.ChunkMode, chunk.Camera.Distance = c.id, c.mode, c.distance
		seen := s.take(chunk)
		s.expect(c.name, func(t *testing.T) { expectNear(t, billboardShare(seen), c.share, 0) })
	}
}

// batching puts kinds whose distances differ more than twofold in one chunk.
func (s *scene) batching() {
	row := marked(s.portrait("single.oak"))
	row.Objects = nil
	row.Camera.Height *= 3
	row.Width, row.Height = 144, 144
	pages := map[int]bool{}
	ids := []string{"object.oak", "coarse.hut", "object.rock1"}
	for i, id := range ids {
		next := s.object(id)
		next.Position[0] = float64(i-1) * row.Camera.Height / 3
		row.Objects = append(row.Objects, next)
		pages[s.cache.Manifest.Billboards[id].Frames[0].Page] = true
	}
	whole := s.take(row.as(asModel))
	var distances []float64
	for distance := 30.0; distance < 400; distance *= 1.5 {
		distances = append(distances, distance)
	}
	pictures := s.walk(row.as(asChunk), distances)
	s.expect(fmt.Sprint("a chunk of ", strings.Join(ids, ", "), " ends as one draw call a page"), func(t *testing.T) {
		partly := 0
		for _, p := range pictures {
			expectNear(t, p.area()/whole.area(), 1, 0.06)
			if share := billboardShare(p); share > 0.1 && share < 1 {
				partly++
			}
		}
		expectAbove(t, float64(partly), 0)
		last := pictures[len(pictures)-1]
		expectNear(t, billboardShare(last), 1, 0)
		expectNear(t, float64(last.drawCalls), float64(len(pages)), 0)
	})
}
