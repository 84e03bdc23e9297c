package plan

import (
	"cmp"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/quality"
)

// Estimator returns a function that guesses a request's sprite from the model's length in metres alone.
// The survey holds mods to their limits with it, before anything has been measured.
func Estimator(settings defs.Settings) func(r *survey.Request, metres float64) survey.Estimate {
	sizer := newSizer(settings.Auto, spritepages.Options{PageSize: settings.PageSize, Encoding: "png"}.MaxSize)
	layouts, trials := quality.Layouts(), len(quality.Trial(1).Views)
	return func(r *survey.Request, metres float64) survey.Estimate {
		d, s := r.Definition, survey.Estimate{Recipe: recipeOf(r), Frames: 1}
		switch b := d.Billboard; {
		case r.Icon:
			return s
		case d.Mode == defs.Automatic && metres > 0 && metres*d.MaxScale < settings.Auto.MinSize/2:
			// The half allows for a hook that makes it larger.
			return survey.Estimate{Recipe: state.Recipe{Edits: r.EditsDigest}}
		case b.Chooses() && !b.Given.Views && b.Quality == defs.High:
			s.Frames = layouts[len(layouts)-1].Frames()
		case b.Chooses() && !b.Given.Views:
			s.Frames = layouts[len(layouts)/2].Frames()
		case b.Top:
			s.Frames = b.Count + 1
		default:
			s.Frames = max(b.Count, b.Grid*b.Grid, 1)
		}
		if d.Billboard.Chooses() {
			s.Trials = trials
		}
		size, _ := sizer.automaticSize(framing{frames: s.Frames, longest: metres}, d)
		s.Recipe.Size = cmp.Or(s.Recipe.Size, size)
		if d.Billboard.Distance > 0 {
			s.Recipe.ScreenPixel = recipeScreenPixel(sizer.screenPixel(d), metres/float64(s.Recipe.Size))
		}
		return s
	}
}
