//go:build integration

package tests

import (
	"path/filepath"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// illustrateQualities takes the picture of docs/guides/quality.md: in each row a model, and then each quality's billboard.
func illustrateQualities(t *testing.T) {
	s := &scene{renderer: godottest.ForwardPlus, game: bakeSample(t, "return {}", `
		for _, name in ipairs({ "palm1", "oak", "hut" }) do
			local model = def.object[name].model
			def.single[name] = { model = model, billboard = { size = 128 } }
			def.medium[name] = { model = model, billboard = { quality = "medium" } }
			def.high[name] = { model = model, billboard = { quality = "high" } }
		end`)}
	columns := []string{"single", "single", "medium", "high"}
	var pictures []*picture
	for _, row := range []struct {
		model      string
		yaw, pitch float64
		sunset     bool
	}{{"oak", 0, 0, false}, {"palm1", 160, 5, false}, {"hut", 50, 40, false}, {"hut", 0, 0, true}} {
		for column, kind := range columns {
			view := s.portrait("single."+row.model).from(row.yaw, row.pitch)
			view.Objects[0].ID, view.Zoom = kind+"."+row.model, 2
			if column == 0 {
				view = view.as(asModel)
			}
			if row.sunset {
				view.Light = cache.Light{Yaw: 290, Pitch: 10, Sun: [3]float64{1.2, 0.5, 0.2}, Sky: [3]float64{0.08, 0.1, 0.2}}
			}
			pictures = append(pictures, s.take(view))
		}
	}
	s.develop(t, newProject(t), s.renderer)
	writeSheet(t, "choosing.png", len(columns), pictures)
}

func TestBillboardsOnlySettingsGiveSpritesThatAreSharpFromCloseBy(t *testing.T) {
	t.Parallel()
	result, err := bake.Run(t.Context(), bake.Options{
		Game:     filepath.Join(checkout.Root(), "testdata", "game"),
		Settings: filepath.Join(checkout.Root(), "godot", "addons", "bakeatlas", "billboards_only.lua"),
		Cache:    filepath.Join(t.TempDir(), "low.cache"),
		Strict:   true,
	})
	must(t, err)
	baked, err := cache.Open(result.Cache)
	must(t, err)
	expectAbove(t, float64(len(baked.Manifest.Billboards)), 0)
	for id, entry := range baked.Manifest.Billboards {
		const largestAutomatic, nearMetres = 512, 5.1
		if side := max(entry.Frames[0].Rect[2], entry.Frames[0].Rect[3]); side < largestAutomatic && entry.Distance > nearMetres {
			t.Errorf("%s has %d pixels, and is sharp only from %.1f m", id, side, entry.Distance)
		}
	}
}
