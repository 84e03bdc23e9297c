package plan

import (
	"cmp"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// asker gives a measurement, and reports false unless it is known and is no failure.
type asker func(state.Question) (state.Measurement, bool)

// decide fills in a picture whose request has not failed.
func (p Planner) decide(picture *Picture, m survey.Model, ask asker) {
	undecided := *picture
	if level, measured := p.chooseLevel(picture.Request, m.Record.RangeEnds, ask); measured {
		p.decideAt(level, picture, m, ask)
	}
	// Other settings can move the switch to a level of detail that the base does not have.
	if inBase := p.inBase(picture.Request); inBase != nil && picture.Failure.Why == failure.NotShipped && len(m.Record.RangeEnds) > 0 {
		*picture = undecided
		p.decideAt(inBase.Billboard.Recipe.Level, picture, m, ask)
	}
}

// inBase gives the base's record of a billboard's definition. It is nil if there is none, and for an icon.
func (p Planner) inBase(r *survey.Request) *state.Definition {
	if r.Icon {
		return nil
	}
	return p.base.Definition[r.Definition.Name]
}

func (p Planner) decideAt(level float64, picture *Picture, m survey.Model, ask asker) {
	d, asked := picture.Request.Definition, recipeOf(picture.Request)
	asked.Level = level
	var measured bool
	if picture.Box, measured = ask(state.Question{Edits: asked.Edits, Level: level, Kind: state.Box}); !measured {
		return
	}
	use := func(recipe state.Recipe) {
		picture.Recipe, picture.Key = recipe, recipe.Key(p.settings, m.Record)
		picture.Stored = p.stored(picture.Key)
	}
	recipe, decided := p.complete(asked, picture, ask)
	if decided {
		use(recipe)
	} else if picture.Failure.Why != failure.NotShipped {
		return
	}
	if inBase := p.inBase(picture.Request); inBase != nil && picture.Stored == nil && !m.Loadable() {
		// A player's settings, or a mod's share of videoMemory, can change what is chosen for every model. One
		// that is not shipped cannot be drawn again, so it keeps the billboard that the game came with.
		use(withChoicesOf(inBase.Billboard.Recipe, asked, d.Billboard))
		picture.Decision, picture.ExpectedError = "the base's size: the model is not shipped", inBase.ExpectedError
		picture.Failure, picture.Quality = failure.Failure{}, inBase.Quality
	}
	if picture.Stored == nil && !m.Loadable() {
		picture.Key, picture.Failure = "", m.Lacks()
	}
	picture.Scale = d.MaxScale
	if picture.Distance = d.Billboard.Distance; picture.Distance == 0 {
		picture.DistanceInTexels = d.MaxScale * p.sizer.focalLength
	}
}

// complete fills in the recipe that a request asks for, and notes the reasons and the cost in its
// picture. It reports false if there is to be no picture, or a measurement is lacking.
func (p Planner) complete(recipe state.Recipe, picture *Picture, ask asker) (_ state.Recipe, decided bool) {
	d, box := picture.Request.Definition, [6]float64(picture.Box.Values)
	if recipe.Icon {
		return recipe, true
	}
	if picture.Decision = p.sizer.whyNone(d, box); picture.Decision != "" {
		return recipe, false
	}
	var why string
	var longest float64
	forProfile := state.Question{Edits: recipe.Edits, Level: recipe.Level, Kind: state.Profile}
	if d.Billboard.Chooses() {
		answer, measured := ask(forProfile)
		if !measured {
			return recipe, false
		}
		profile := quality.ProfileOf(answer.Values)
		recipe, picture.chosenBytes = p.choose(d.Billboard, recipe, profile, profile.Longest/p.sizer.screenPixel(d))
		longest, why, picture.Quality = profile.Longest, p.reason(d.Billboard), d.Billboard.Quality
	} else if recipe.Size == 0 || d.Billboard.Distance > 0 {
		f := framingOf(recipe, box)
		if longest = f.longest; recipe.Size == 0 {
			recipe.Size, why = p.sizer.automaticSize(f, d)
		}
	}
	picture.Decision = describeSize(d, box, recipe.Size, why)
	if d.Billboard.Distance > 0 {
		recipe.ScreenPixel = recipeScreenPixel(p.sizer.screenPixel(d), longest/float64(recipe.Size))
	}
	if recipe.Views != "" {
		if answer, measured := ask(forProfile); measured {
			// Unless a distance is given, the switch is where a texel is a pixel.
			profile, onScreen := quality.ProfileOf(answer.Values), float64(recipe.Size)
			if d.Billboard.Distance > 0 {
				onScreen = profile.Longest / p.sizer.screenPixel(d)
			}
			picture.ExpectedError = quality.Rounded(profile.Error(quality.SpacingOf(Views(recipe)), recipe.Size, onScreen))
		}
		picture.Failure = failure.Failure{} // Views that were chosen by hand can be drawn without a profile.
	}
	return recipe, true
}

// withChoicesOf returns a definition's recipe with all that the baker may choose taken from another.
func withChoicesOf(other, recipe state.Recipe, b defs.Billboard) state.Recipe {
	recipe.Size, recipe.ScreenPixel = cmp.Or(recipe.Size, other.Size), other.ScreenPixel
	if b.Quality == "" {
		return recipe
	}
	recipe.Compact, recipe.Compress = other.Compact, other.Compress
	if !b.Given.Shading {
		recipe.Relit = other.Relit
	}
	if !b.Given.Views {
		recipe.Views, recipe.Rows, recipe.Count, recipe.Top, recipe.Grid = other.Views, other.Rows, other.Count, other.Top, other.Grid
	}
	return recipe
}

// recipeOf has no Size if that is automatic.
func recipeOf(r *survey.Request) state.Recipe {
	if icon := r.Definition.Icon; r.Icon {
		return state.Recipe{Icon: true, Size: icon.Size, Brightness: icon.Brightness, Rotation: icon.Rotation, Edits: r.EditsDigest}
	}
	b := r.Definition.Billboard
	recipe := state.Recipe{
		Size: b.Size, Yaw: b.Yaw, AutoYaw: b.AutoYaw, Pitch: b.Pitch, Brightness: b.Brightness,
		Count: b.Count, Top: b.Top, Grid: b.Grid, Relit: b.Relit, Edits: r.EditsDigest,
		AnyYaw: b.Views == defs.Single && !b.YawGiven && !b.AutoYaw,
	}
	if b.Views != defs.Single {
		recipe.Views = b.Views
	}
	return recipe
}
