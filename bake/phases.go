package bake

import (
	"context"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/phase/draw"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/phase/update"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/raster"
)

func (r *run) survey(ctx context.Context, roots *sources.Roots) (*survey.Surveyor, survey.Facts, error) {
	surveyor := survey.New(survey.Input{
		Roots: roots, Cache: r.options.Cache, Base: r.options.Base, Settings: r.options.Settings, Force: r.options.Force,
		Definitions: r.options.Definitions, Revision: r.revision, Cores: r.cores, Read: glb.Load, Estimator: plan.Estimator, Fault: r.options.fault,
		Renew: r.options.renewal(roots.Project()),
	})
	facts, err := surveyor.Run(ctx)
	r.log = r.log.Join(facts.Log)
	return surveyor, facts, err
}

// profiler measures a loaded model as its edits leave it.
type profiler func(ctx context.Context, name string, loaded survey.Loaded, edited *glb.Model) (quality.Profile, error)

// guessProfile stands in for the drawing in a check. A model that has to be measured is stale whatever
// its profile is.
func guessProfile(_ context.Context, _ string, _ survey.Loaded, model *glb.Model) (quality.Profile, error) {
	bounds, err := raster.Bounds(model)
	return quality.Typical(plan.LongestSide(bounds)), err
}

// plan plans each model from what is known of it. A budget needs all of them measured first.
func (r *run) plan(ctx context.Context, surveyor *survey.Surveyor, facts survey.Facts, profile profiler) (plan.Planner, []plan.Plan, error) {
	planner, plans := plan.New(facts, r.settings(facts), r.pages(facts)), make([]plan.Plan, len(facts.Models))
	r.cores.Each(len(plans), func(i int) { plans[i] = planner.Plan(facts.Models[i]) })
	if facts.Settings.VideoMemory == 0 {
		return planner, plans, nil
	}
	isIncomplete := func(p plan.Plan) bool { return len(p.Missing) > 0 }
	err := completePlans(ctx, surveyor, planner, profile, plans, isIncomplete, func(i int, loaded survey.Loaded) error {
		surveyor.Hold(plans[i].Model.Name, loaded)
		return nil
	})
	if err != nil {
		return planner, nil, err
	}
	planner, warnings := planner.Within(facts.Settings.VideoMemory, modelsOf(plans))
	r.log.Stored = append(r.log.Stored, warnings...)
	r.cores.Each(len(plans), func(i int) { plans[i] = planner.Plan(plans[i].Model) })
	return planner, plans, nil
}

// completePlans loads the model of each wanted plan, and measures and plans it until nothing is missing.
// It replaces the plan, and calls then while the model is in memory.
func completePlans(ctx context.Context, surveyor *survey.Surveyor, planner plan.Planner, profile profiler, plans []plan.Plan,
	wanted func(plan.Plan) bool, then func(i int, loaded survey.Loaded) error,
) error {
	return surveyor.Each(ctx, modelsOf(plans), func(i int) bool { return wanted(plans[i]) }, func(i int) error {
		model, loaded := surveyor.Load(plans[i].Model)
		for plans[i] = planner.Plan(model); len(plans[i].Missing) > 0; plans[i] = planner.Plan(model) {
			model = survey.Measure(model, loaded, plans[i].Missing, func(edited *glb.Model) (quality.Profile, error) {
				return profile(ctx, model.Name, loaded, edited)
			})
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		return then(i, loaded)
	})
}

func modelsOf(plans []plan.Plan) []survey.Model {
	models := make([]survey.Model, len(plans))
	for i := range plans {
		models[i] = plans[i].Model
	}
	return models
}

func (r *run) compare(surveyor *survey.Surveyor, facts survey.Facts, plans []plan.Plan, outcomes []draw.Outcome) *update.Next {
	var advice diag.Log
	r.snapshots, advice.Temporary = surveyor.WantedSnapshots(modelsOf(plans))
	return update.Compare(update.Input{
		Facts: facts, Advice: surveyor.Advise(modelsOf(plans)), Settings: r.settings(facts), Pages: r.pages(facts),
		Plans: plans, Outcomes: outcomes, Log: r.log.Join(advice),
	})
}

// conclude gives the part of the result that a bake and a check share. It holds the pages to a budget
// that is not 0.
func (r *run) conclude(next *update.Next, budget int64) (*Result, error) {
	if err := next.RefuseToLose(); err != nil {
		return nil, err
	}
	if r.log = next.Log; budget > 0 {
		r.log = r.log.Join(diag.Log{Temporary: plan.Overrun(budget, next.Layout().Pages)})
	}
	if r.options.Strict && r.log.Has(diag.Warning, diag.Error) {
		return nil, ErrStrict
	}
	result := emptyResult()
	result.Stale, result.Changed, result.Failed, result.Incomplete = next.Stale, len(next.Stale) > 0, next.Failed, r.log.Has(diag.Error)
	result.Snapshots = append(result.Snapshots, r.snapshots...)
	return result, nil
}

func (r *run) settings(facts survey.Facts) state.Settings {
	s := facts.Settings
	return state.Settings{Revision: r.revision, Renderer: r.options.Renderer, Light: s.Light, Compress: s.Compress, PageSize: s.PageSize}
}

func (r *run) pages(facts survey.Facts) spritepages.Options {
	options := spritepages.Options{PageSize: facts.Settings.PageSize, Encoding: facts.Settings.Compress, Parallel: r.cores.Each}
	if options.Encoding == "none" {
		options.Encoding = "png"
	}
	return options
}
