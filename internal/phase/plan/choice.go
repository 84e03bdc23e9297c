package plan

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// goal is what a quality asks for.
type goal struct {
	// tolerance is the expected error that is good enough.
	tolerance float64
	// price is the error that one more byte for each pixel of the screen has to remove. It keeps a model
	// that no billboard brings within the tolerance from taking the largest one for a gain that nobody sees.
	price float64
	// sharpness is the fewest texels for each pixel of the screen. The expected error is of the silhouette, and does not
	// see that a wall's windows are blurred.
	sharpness float64
	// detail is the profile's Detail at which a model gets a texel for each pixel. With less it gets fewer, in proportion.
	detail float64
	// frames is the fewest views. The expected error is for a player on the ground, and with fewer than 25
	// a roof can smear when it is seen from a hill.
	frames int
}

var goals = map[string]goal{
	defs.Medium: {tolerance: 0.035, price: 0.001, sharpness: 0.53, detail: 0.058},
	defs.High:   {tolerance: 0.018, price: 0.00005, sharpness: 0.8, detail: 0.03, frames: 25},
}

// mostSharpness is enough for any model. Sizes are rounded up from it, to about a texel for each pixel.
const mostSharpness = 0.9

// budgetSharpness is what a budget may lower the sharpness to, before all sizes shrink.
const budgetSharpness = 0.3

// choose fills in what the definition leaves open, and gives the video memory that this takes. onScreen is the model's
// length at the switch, in pixels.
func (p Planner) choose(b defs.Billboard, asked state.Recipe, profile quality.Profile, onScreen float64) (best state.Recipe, bytes int64) {
	wanted := goals[b.Quality]
	if p.memoryPrice > 0 {
		wanted.sharpness, wanted.frames = budgetSharpness, 0
	}
	price := wanted.price/float64(onScreen*onScreen) + p.memoryPrice
	asked.Compact = true
	if !b.Given.Shading {
		asked.Relit = !profile.Unlit
	}
	if !p.compressGiven {
		asked.Compress = string(atlas.BC3)
	}
	pages, sharpEnough := Pages(p.pages, asked), min(onScreen*wanted.sharpness, greatestAutoSize)
	cost := func(r state.Recipe, frames int) int64 { return pages.VideoMemory(shapeByProfile(r, frames, profile)) }
	frames, lowest := 0, math.Inf(1)
	for i, recipe := range withEachLayout(b, asked) {
		views := quality.SpacingOf(Views(recipe))
		fits, sizes := pages.MaxSize(views.Frames), []int{asked.Size}
		if i > 0 && float64(fits) < cmp.Or(float64(asked.Size), sharpEnough) {
			break
		}
		if best.Rows.Frames() < wanted.frames {
			lowest = math.Inf(1)
		}
		if asked.Size == 0 {
			sizes = p.candidateSizes(sharpEnough, mostSharpness*onScreen, fits)
		}
		for _, recipe.Size = range sizes {
			expected := profile.Error(views, recipe.Size, onScreen)
			if score := max(expected, wanted.tolerance) + float64(price*float64(cost(recipe, views.Frames))); score < lowest || frames == 0 {
				best, frames, lowest = recipe, views.Frames, score
			}
			if expected <= wanted.tolerance {
				break // A larger size would only cost more.
			}
		}
	}
	// Texels for the colours come last. If they counted before, they would be paid for with views that the outline needs.
	if detailed := onScreen * min(profile.Detail/wanted.detail, mostSharpness); asked.Size == 0 && p.memoryPrice == 0 {
		best.Size = max(best.Size, p.candidateSizes(detailed, detailed, pages.MaxSize(frames))[0])
	}
	return best, cost(best, frames)
}

// withEachLayout lists the recipe with each candidate's views, the fewest first.
func withEachLayout(b defs.Billboard, asked state.Recipe) (recipes []state.Recipe) {
	if b.Given.Views {
		return []state.Recipe{asked}
	}
	layouts := quality.Layouts()
	recipes = make([]state.Recipe, 0, len(layouts))
	for _, rows := range layouts {
		if asked.Views, asked.Rows = defs.Rows, rows; b.Given.Pitch {
			asked.Rows = rows.From(b.Pitch)
		}
		recipes = append(recipes, asked)
	}
	return recipes
}

// candidateSizes lists the sizes from the first that reaches least to the first that reaches most. Each
// fills its cell of blocks, and none is larger than fits, unless that is 0.
func (p Planner) candidateSizes(least, most float64, fits int) (sizes []int) {
	for _, steps := range [...]int{2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32} {
		size := steps*atlas.BC3.Align() - 2*atlas.Gutter
		if float64(size) >= least || steps == 32 {
			sizes = append(sizes, min(max(int(float64(size)*p.sizer.shrink), leastAutoSize), cmp.Or(fits, size)))
		}
		if float64(size) >= most {
			break
		}
	}
	return slices.Compact(sizes)
}

func shapeByProfile(r state.Recipe, frames int, profile quality.Profile) spritepages.Shape {
	maps := spritemap.For(frames, r.Relit, profile.Maps)
	if !profile.Maps.Has(spritemap.Material) {
		maps &^= spritemap.Material
	}
	return spritepages.Shape{
		Width: int(math.Ceil(float64(r.Size) * profile.Width)), Height: int(math.Ceil(float64(r.Size) * profile.Height)),
		Frames: frames, Maps: maps,
	}
}

// reason words a choice.
func (p Planner) reason(b defs.Billboard) string {
	why := fmt.Sprintf("the cheapest that quality %q allows at %.4g m", b.Quality, b.Distance)
	if b.Size > 0 || b.Given.Views {
		why += " around the given size or views"
	}
	if p.memoryPrice > 0 {
		return why + " within videoMemory"
	}
	return why
}
