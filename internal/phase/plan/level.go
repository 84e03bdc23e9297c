package plan

import (
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
)

// chooseLevel finds the level of detail that the game shows just before the switch, or close up for an
// icon. ends are the model's RangeEnds. It reports false if a measurement is lacking.
func (p Planner) chooseLevel(r *survey.Request, ends []float64, ask asker) (level float64, ok bool) {
	d := r.Definition
	switch {
	case len(ends) == 0:
		return 0, true
	case r.Icon:
		return levelAt(ends, 0), true
	case d.Billboard.Distance > 0:
		return levelAt(ends, d.Billboard.Distance), true
	}
	// The switch is where a texel is a pixel, which depends on the model's size. Any level tells that.
	level = levelAt(ends, p.sizer.auto.Distance)
	box, ok := ask(state.Question{Edits: r.EditsDigest, Level: level, Kind: state.Box})
	if !ok {
		return level, false
	}
	// A budget has no say, because it is fitted after all measurements are made.
	unshrunk, recipe, bounds := p.sizer, recipeOf(r), [6]float64(box.Values)
	if unshrunk.shrink = 1; unshrunk.whyNone(d, bounds) != "" {
		return level, true
	}
	f := framingOf(recipe, bounds)
	if recipe.Size == 0 {
		recipe.Size, _ = unshrunk.automaticSize(f, d)
	}
	return levelAt(ends, f.longest*d.MaxScale*p.sizer.focalLength/float64(recipe.Size)*(1-2*slack)), true
}

// levelAt gives one distance for all those at which the same meshes show, so that they share a sprite.
func levelAt(ends []float64, metres float64) float64 {
	if i, _ := slices.BinarySearch(ends, metres); i < len(ends) {
		return ends[i]
	}
	return math.MaxFloat64
}
