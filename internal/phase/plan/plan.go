// Package plan is the second phase of a bake: a model's facts go in, and out come the size of each of its
// pictures, the stored sprites that serve them, and jobs for the rest. It reads no file and changes
// nothing. Where it lacks a measurement it says so, and is asked again once that has been made.
package plan

import (
	"cmp"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// Planner plans the models of one run.
type Planner struct {
	settings  state.Settings
	pages     spritepages.Options
	sizer     sizer
	old, base *previous.Cache
	// compressGiven keeps a quality from choosing the compression.
	compressGiven bool
	// memoryPrice is the error that the budget accepts for each byte that it saves. It is the Lagrange multiplier of
	// rate-distortion optimisation: one price for all models puts the bytes where they remove the most error.
	memoryPrice float64
}

// New plans for these settings and pages, with what the caches in facts hold.
func New(facts survey.Facts, settings state.Settings, pages spritepages.Options) Planner {
	return Planner{
		settings: settings, pages: pages, sizer: newSizer(facts.Settings.Auto, pages.MaxSize),
		old: facts.Old, base: facts.Base, compressGiven: facts.Settings.CompressGiven,
	}
}

// Plan is what is to become of one model's requests.
type Plan struct {
	// Model has only the measurements that the plan used, so that no history shows in the cache.
	Model survey.Model
	// Pictures has one for each request.
	Pictures []Picture
	// Missing are the measurements without which the plan is not complete.
	Missing []state.Question
	// Jobs are the sprites that no cache has. Several may have one key.
	Jobs []Job
}

// Picture is a request with all that was decided about it.
type Picture struct {
	Request *survey.Request
	state.Picture
	// Box is the model's, as the request's edits leave it.
	Box state.Measurement
	// Decision gives the reason for a size that was not the author's choice, or for no billboard.
	Decision string
	// These are as in state.Definition.
	DistanceInTexels, Distance, Scale, ExpectedError float64
	// Quality is the one that chose the picture. That is the base's if the model is not shipped.
	Quality string
	// chosenBytes is the video memory that a quality expects its choice to take.
	chosenBytes int64
	// Stored is set if the sprite needs no drawing.
	Stored  *Stored
	Failure failure.Failure
}

// Stored is a sprite, or its remembered failure, in the old cache or the base.
type Stored struct {
	state.Outcome
	// Pixels is nil if it failed.
	Pixels *spritepages.Sprite
	From   *previous.Cache
}

// Job is a sprite to draw.
type Job struct {
	Key    string
	Recipe state.Recipe
	Edits  []modeledit.Edit
}

// NeedsModel says that there is something to measure or to draw.
func (p Plan) NeedsModel() bool { return len(p.Missing)+len(p.Jobs) > 0 }

// Plan decides what to do for one model.
func (p Planner) Plan(m survey.Model) Plan {
	plan := Plan{Model: m, Pictures: make([]Picture, len(m.Requests))}
	var used []state.Measurement
	missing := map[state.Question]bool{}
	for i := range m.Requests {
		r := &m.Requests[i]
		picture := Picture{Request: r, Picture: state.Picture{Model: m.Name, UID: r.UID(), Textures: r.Textures}, Failure: cmp.Or(m.Record.Failure, r.Failure)}
		m := m.For(r)
		ask := func(q state.Question) (state.Measurement, bool) {
			answer, known := m.Record.Measurement(q)
			if known {
				used, picture.Failure = append(used, answer), answer.Failure
			} else if !m.Loadable() {
				picture.Failure = m.Lacks()
			} else if !missing[q] {
				plan.Missing, missing[q] = append(plan.Missing, q), true
			}
			return answer, known && !answer.Failure.Failed()
		}
		if !picture.Failure.Failed() && !r.Cancelled {
			p.decide(&picture, m, ask)
		}
		if picture.Key != "" && picture.Stored == nil {
			plan.Jobs = append(plan.Jobs, Job{picture.Key, picture.Recipe, r.Edits})
		}
		plan.Pictures[i] = picture
	}
	plan.Model.Record.Measurements = state.Model{}.With(used...).Measurements
	return plan
}

// stored prefers the old cache to the base, because its pages can then stay as they are.
func (p Planner) stored(key string) *Stored {
	for _, from := range []*previous.Cache{p.old, p.base} {
		if from.Problem == previous.OtherVersion {
			continue
		}
		outcome := from.Outcome[key]
		outcome.Key = key
		if outcome.Failure.Failed() {
			if outcome.Failure.Why != failure.TooLarge || from.Settings.PageSize == p.settings.PageSize {
				return &Stored{Outcome: outcome, From: from}
			}
		} else if pixels := from.Sprites.Sprite(outcome.PixelsKey()); pixels != nil {
			if err := p.pages.Fit(pixels); err != nil {
				return &Stored{Outcome: state.Outcome{Key: key, Failure: failure.New(failure.Sprite, failure.TooLarge, err)}, From: from}
			}
			return &Stored{outcome, pixels, from}
		}
	}
	return nil
}
