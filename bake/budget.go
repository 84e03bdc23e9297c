package bake

import (
	"context"
	"fmt"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/store"
)

// budgetStep is the factor from one set of automatic sizes to the next, which takes 29% less memory.
// It is coarse so that one new definition seldom resizes the rest.
const budgetStep = 0.8408964152537145 // The fourth root of a half.

// fitBudget shrinks automatic sizes until the models' boxes say that the pages fit videoMemory.
func (r *run) fitBudget(ctx context.Context) error {
	budget := r.lua.Settings.VideoMemory
	if budget == 0 {
		return nil
	}
	if err := r.survey(ctx, (*model).lacksBox, (*model).measure); err != nil {
		return err
	}
	sizer := &r.sprites.sizer
	wanted := r.estimateMemory(*sizer)
	needed, trial := wanted, *sizer
	for needed > budget && trial.shrink*greatestAutoSize > leastAutoSize {
		trial.shrink *= budgetStep
		if less := r.estimateMemory(trial); less < needed {
			needed, *sizer = less, trial
		}
	}
	if sizer.shrink < 1 {
		r.report.add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf(
			"automatic sizes are shrunk to %.0f%% for a videoMemory of %s; at full size the pages would take about %s",
			100*sizer.shrink, mebibytes(budget), mebibytes(wanted))}, true)
	}
	return nil
}

func (r *run) estimateMemory(sizer sizer) int64 {
	var total int64
	counted := map[string]bool{}
	for _, m := range r.models {
		if !m.usable() {
			continue
		}
		for _, p := range m.live() {
			b, known := m.record.box(p.asked.Edits)
			if !known || b.Error != "" {
				continue
			}
			recipe := p.asked
			if recipe.Size, _ = sizer.decide(p, b.Bounds); recipe.Size == 0 {
				continue
			}
			if key := r.look.key(m, recipe); !counted[key] {
				counted[key] = true
				total += r.sprites.options.VideoMemory(shapeOf(recipe, b.Bounds))
			}
		}
	}
	return total
}

func shapeOf(r recipe, bounds [6]float64) store.Shape {
	f := framingOf(r, bounds)
	// A box does not tell whether a model glows, so room is left for that.
	shape := store.Shape{Width: r.Size, Height: r.Size, Frames: f.frames, Relit: r.Relit, Emission: r.Relit}
	if !r.Icon && f.longest > 0 {
		shape.Width = int(math.Ceil(float64(r.Size) * f.width / f.longest))
		shape.Height = int(math.Ceil(float64(r.Size) * f.height / f.longest))
	}
	return shape
}

// warnIfOverBudget depends on the holes that edits have left, so the cache does not keep its message.
func (r *run) warnIfOverBudget(layout *store.Layout, budget int64) {
	if taken := store.PageMemory(layout.Pages...); taken > budget {
		r.report.add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf(
			"the pages take %s, more than the videoMemory of %s: only automatic sizes shrink, and not below %d pixels",
			mebibytes(taken), mebibytes(budget), leastAutoSize)}, false)
	}
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%.4g MiB", float64(bytes)/(1<<20)) }
