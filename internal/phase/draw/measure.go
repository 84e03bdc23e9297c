package draw

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/internal/sway"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Measure returns the model's facts with the answers to a plan's questions.
func (d *Drawer) Measure(ctx context.Context, m survey.Model, loaded survey.Loaded, questions []state.Question) survey.Model {
	edits := map[string][]modeledit.Edit{}
	for _, r := range m.Requests {
		// The others ask nothing, and their edits may lack a digest or name a file that is not there.
		if !r.Cancelled && r.Unshipped == "" {
			edits[r.EditsDigest] = r.Edits
		}
	}
	answers := make([]state.Measurement, len(questions))
	for i, q := range questions {
		model, unusable := loaded.Edited(edits[q.Edits], q.Level)
		if !unusable.Remembered() {
			m.Record.Failure = unusable
			return m
		}
		answer := state.Measurement{Question: q, Failure: unusable}
		if answers[i] = answer; unusable.Failed() {
			continue
		}
		err := cores.Guard(func() (err error) {
			if answer.Values, err = d.measure(ctx, m.Name, loaded, model, q.Kind); q.Kind == state.Box {
				answer.White, answer.Triangles = isWhite(model, edits[q.Edits]), modeledit.ShownTriangles(model)
				answer.Look = sway.Measure(model)
				answer.Warnings = append(model.Advice(), modeledit.Advice(loaded.Model, edits[q.Edits])...)
			}
			return err
		})
		if err == nil && slices.ContainsFunc(answer.Values, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }) {
			err = survey.ErrNotFinite
		}
		if err != nil {
			answer.Values, answer.Failure = nil, failure.New(failure.Model, failure.Invalid, err)
			if q.Edits != "" {
				answer.Failure.What = failure.EditedModel
			}
		}
		answers[i] = answer
	}
	m.Record = m.Record.With(answers...)
	return m
}

// measure knows every state.Kind. Its values must be the same on every machine, and depend on none of the run's
// settings, so that they hold for as long as the model's sources do.
func (d *Drawer) measure(ctx context.Context, name string, loaded survey.Loaded, model *glb.Model, kind state.Kind) ([]float64, error) {
	bounds, err := raster.VisibleBounds(model, loaded.Levels)
	switch {
	case kind == state.Box || err != nil:
		return bounds[:], err
	case d.options.GuessProfiles:
		return quality.Typical(plan.LongestSide(bounds)).Values(), nil
	}
	// A profile comes from small trial pictures from many sides.
	release, err := d.reserve(ctx, loaded, nil)
	if err != nil {
		return nil, err
	}
	defer release()
	levels := d.holding(loaded.Levels)
	try := func(options raster.Options) (*impostor.Sprite, error) {
		options.Levels = levels
		return d.rasterize(ctx, "measure "+name, model, impostor.Options{Options: options})
	}
	trial, err := try(quality.Trial(plan.LongestSide(bounds)))
	if err != nil {
		return nil, err
	}
	profile := quality.Measure(trial.Frames)
	// A flat model may show nothing in the few views of its colours.
	if colors, err := try(quality.DetailTrial(plan.LongestSide(bounds))); err == nil {
		profile.Detail = quality.Detail(colors.Frames)
	} else if !errors.Is(err, raster.ErrNothingVisible) {
		return nil, err
	}
	if !spritepages.NeedsMaterialMap(trial.Frames) {
		profile.Maps &^= spritemap.Material
	}
	return profile.Values(), nil
}

// isWhite says that an edited model looks as if nobody had given it materials. A hook that changes one
// shows that somebody has thought of them, and a texture that cannot be had has a better warning.
func isWhite(model *glb.Model, edits []modeledit.Edit) bool {
	if slices.ContainsFunc(edits, func(e modeledit.Edit) bool { return e.Material != nil }) ||
		slices.ContainsFunc(model.Warnings, func(w string) bool { return strings.Contains(w, "is drawn without") }) {
		return false
	}
	return !slices.ContainsFunc(glb.Primitives(model.ShownNodes), isPainted)
}

func isPainted(p *glb.Primitive) bool {
	// A new material in Blender is 0.8 in each channel, which looks white too.
	const leastWhite, mostTint = 0.79, 0.005
	hasColor := func(c [4]float32) bool {
		return min(c[0], c[1], c[2]) < leastWhite || max(c[0], c[1], c[2])-min(c[0], c[1], c[2]) > mostTint
	}
	m := p.Material
	return m.BaseColorTexture != nil || m.Emission != [3]float32{} || hasColor(m.BaseColor) || slices.ContainsFunc(p.Colors, hasColor)
}
