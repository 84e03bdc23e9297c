//go:build integration

package tests

import (
	"path/filepath"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
)

// frozen opens a cache as it was released.
func frozen(t *testing.T, format, encoding string) game {
	t.Helper()
	path := filepath.Join(checkout.Root(), "testdata", format, encoding+".cache")
	opened, err := cache.Open(path)
	must(t, err)
	return game{path: path, cache: opened}
}

func (s *scene) compactMaps(compact, plain game) {
	portrait := func(g game, id string) *picture {
		// The second frame is at 120 degrees. It shows two walls, which the depth map has to move.
		view := g.portrait(id).from(130, 0)
		// Every object needs a model's file, though only the billboard is shown.
		view.Objects[0].Model, view.Zoom = filepath.Join(checkout.Root(), "testdata", "game", "models", "rock1.glb"), 4
		return s.take(view)
	}
	// The first two share a page that has no material map.
	for _, id := range []string{"object.matte", "object.polished", "object.glowing", "object.mixed"} {
		ours, twin := portrait(compact, id), portrait(plain, id+"Twin")
		s.expect("the compact "+id+" looks like its twin with whole maps", func(t *testing.T) {
			compare(ours, twin).expectWithin(t, difference{overlap: 0.03, area: 0.03, brightness: 0.03, colour: 3})
		})
	}
}
