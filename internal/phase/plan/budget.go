package plan

import (
	"fmt"
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// The budget's steps are coarse, so that one new definition seldom changes the rest.
const (
	// shrinkStep is the factor from one set of automatic sizes to the next, which takes 29% less memory.
	shrinkStep = 0.8408964152537145 // The fourth root of a half.
	// The price of memory doubles between these. The least accepts an error of 0.001 to save a MiB, and at the
	// greatest every model has its cheapest candidate.
	leastMemoryPrice, greatestMemoryPrice = 0.001 / (1 << 20), 16.0 / (1 << 20)
)

// Within returns a Planner whose pages are expected to fit the budget, with a warning if that costs
// anything. First the qualities choose cheaper billboards, where that adds the least error for each byte.
// Then all automatic sizes shrink evenly. The models must lack no measurement.
func (p Planner) Within(budget int64, models []survey.Model) (Planner, []diag.Message) {
	wanted := p.estimateMemory(models)
	needed, trial := wanted, p
	chooses := slices.ContainsFunc(models, func(m survey.Model) bool {
		return slices.ContainsFunc(m.Requests, func(r survey.Request) bool { return r.Definition.Billboard.Chooses() })
	})
	for needed > budget && trial.sizer.shrink*greatestAutoSize > leastAutoSize {
		if chooses && trial.memoryPrice < greatestMemoryPrice {
			trial.memoryPrice = max(2*trial.memoryPrice, leastMemoryPrice)
		} else {
			trial.sizer.shrink *= shrinkStep
		}
		if less := trial.estimateMemory(models); less < needed {
			needed, p = less, trial
		}
	}
	var text string
	switch {
	case p.sizer.shrink < 1:
		text = fmt.Sprintf("automatic sizes are shrunk to %.0f%% for a videoMemory of %s; at full size", 100*p.sizer.shrink, mebibytes(budget))
	case p.memoryPrice > 0:
		text = fmt.Sprintf("quality is lowered where it shows least, for a videoMemory of %s; at full quality", mebibytes(budget))
	default:
		return p, nil
	}
	return p, []diag.Message{{Level: diag.Warning, Text: text + " the pages would take about " + mebibytes(wanted)}}
}

func (p Planner) estimateMemory(models []survey.Model) (total int64) {
	counted := map[string]bool{}
	for _, m := range models {
		// The estimate is of what a clean bake would draw, whatever is shipped.
		m.Unshipped, m.Requests = "", slices.Clone(m.Requests)
		for i := range m.Requests {
			m.Requests[i].Unshipped = ""
		}
		for _, picture := range p.Plan(m).Pictures {
			if picture.Key != "" && !counted[picture.Key] {
				counted[picture.Key] = true
				if total += picture.chosenBytes; picture.chosenBytes == 0 {
					total += p.pages.VideoMemory(shapeOf(picture.Recipe, [6]float64(picture.Box.Values)))
				}
			}
		}
	}
	return total
}

func shapeOf(r state.Recipe, bounds [6]float64) spritepages.Shape {
	f := framingOf(r, bounds)
	// A box does not tell whether a model glows, so room is left for that.
	shape := spritepages.Shape{Width: r.Size, Height: r.Size, Frames: f.frames, Maps: spritemap.For(f.frames, r.Relit, spritemap.Emission)}
	if !r.Icon && f.longest > 0 {
		shape.Width = int(math.Ceil(float64(r.Size) * f.width / f.longest))
		shape.Height = int(math.Ceil(float64(r.Size) * f.height / f.longest))
	}
	return shape
}

// Overrun warns of pages that take more than the budget. That depends on the holes that edits have left,
// so the cache does not keep the warning.
func Overrun(budget int64, pages []cache.Page) []diag.Message {
	taken := spritepages.PageMemory(pages...)
	if budget == 0 || taken <= budget {
		return nil
	}
	return []diag.Message{{Level: diag.Warning, Text: fmt.Sprintf(
		"the pages take %s, more than the videoMemory of %s: only automatic sizes shrink, and not below %d pixels",
		mebibytes(taken), mebibytes(budget), leastAutoSize)}}
}

func mebibytes(bytes int64) string { return fmt.Sprintf("%.4g MiB", float64(bytes)/(1<<20)) }
