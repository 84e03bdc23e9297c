//go:build integration

package tests

import (
	"path/filepath"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

func TestCompactBillboardsLookLikeTheirTwinsWithWholeMaps(t *testing.T) {
	t.Parallel()
	frozen := func(encoding string) game {
		path := filepath.Join(godottest.Root(), "testdata", "format2", encoding+".cache")
		opened, err := cache.Open(path)
		must(t, err)
		return game{path: path, cache: opened}
	}
	portrait := func(g game, id string) shot {
		// The second frame is at 120 degrees. It shows two walls, which the depth map has to move.
		s := g.portrait(id).from(130, 0)
		// Every object needs a model's file, though only the billboard is shown.
		s.Objects[0].Model, s.Zoom = filepath.Join(godottest.Root(), "testdata", "game", "models", "rock1.glb"), 4
		return s
	}
	plain, compact, project := frozen("png"), frozen("bc3"), newProject(t)
	for _, renderer := range []godottest.Renderer{godottest.ForwardPlus, godottest.Compatibility} {
		var film roll
		pairs := map[string][2]*picture{}
		// The first two share a page that has no material map.
		for _, id := range []string{"object.matte", "object.polished", "object.glowing", "object.mixed"} {
			pairs[id] = [2]*picture{film.take(portrait(compact, id)), film.take(portrait(plain, id+"Twin"))}
		}
		film.develop(t, project, renderer)
		for id, pair := range pairs {
			t.Run(string(renderer)+"/"+id, func(t *testing.T) {
				compare(pair[0], pair[1]).expectWithin(t, difference{overlap: 0.03, area: 0.03, brightness: 0.03, colour: 3})
			})
		}
	}
}
