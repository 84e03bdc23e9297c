// Package bake brings a game's cache up to date: folders of Lua definitions and glTF models go in,
// and one file of billboards and icons comes out. Only what is stale is drawn again.
package bake

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/safefile"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/phase/draw"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
)

// ErrStrict ends a run with Options.Strict that met a warning or a failure.
var ErrStrict = errors.New("stopped by --strict, because of the messages above")

// Run brings the cache up to date. Definitions and mods that fail are in the Result. After an error
// the old cache is untouched, and the Result, which is never nil, holds only Cache and Messages. The
// error's text is complete, and is not among the Messages.
func Run(ctx context.Context, options Options) (*Result, error) {
	return newRun(options).execute(ctx, (*run).bake)
}

// Check finds out whether Run would change the cache, and why. It draws and writes nothing. Its
// errors are like Run's.
func Check(ctx context.Context, options Options) (*Result, error) {
	return newRun(options).execute(ctx, (*run).check)
}

// bake is the four phases: survey, plan, draw, update.
func (r *run) bake(ctx context.Context, roots *sources.Roots) (*Result, error) {
	// The lock comes before any input is read, so that the last bake to write has seen the newest files.
	target, err := safefile.Lock(ctx, r.options.Cache, safefile.Options{
		Waiting: func() { r.note("waiting for another bake of " + r.options.Cache) },
		Fault:   r.options.fault,
	})
	if err != nil {
		return nil, err
	}
	defer target.Close()
	scratch := func() *spritepages.Scratch {
		return spritepages.NewScratch(spritepages.ScratchBytes, func() (spritepages.Spool, error) { return target.Create() })
	}

	facts, err := r.survey(ctx, roots)
	if err != nil {
		return nil, err
	}
	// Deferring facts.Close would keep the loader's textures in memory while the manifest is written.
	opened := facts.Set
	defer opened.Close()
	if facts.Old.Problem != "" && !r.options.Force {
		r.note(fmt.Sprintf("%s %s, so it is built", r.options.Cache, facts.Old.Problem))
	}
	drawer := draw.New(draw.Options{
		Light: facts.Settings.Light, Reference: r.options.Renderer == Fauxgl,
		Pages: r.pages(facts.Facts), Scratch: scratch(), Cores: r.cores, Fault: r.options.fault,
	})
	plans, err := r.plan(ctx, &facts, drawer)
	if err != nil {
		return nil, err
	}
	// Each model is drawn as soon as its own plan is complete, so that it is loaded only once.
	outcomes, finished := make([][]draw.Outcome, len(plans)), r.startProgress(plans)
	err = completePlans(ctx, facts, drawer, plans, plan.Plan.NeedsModel, func(i int, loaded survey.Loaded) (err error) {
		if outcomes[i], err = drawer.Draw(ctx, plans[i].Model.Name, loaded, plans[i].Jobs); err == nil {
			finished()
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	next := r.compare(facts, plans, slices.Concat(outcomes...))
	result, err := r.conclude(next, facts.Settings.VideoMemory)
	if err != nil {
		return nil, err
	}
	changes := next.Changes()
	result.Baked, result.Kept, result.Removed, result.Updated = changes.Baked, changes.Kept, changes.Removed, changes.Updated
	if !result.Changed {
		return result, nil
	}
	if len(result.Baked) > 0 {
		result.WouldGain, result.Worst, result.WorstError = next.WouldGain()
	}
	file, err := target.Create()
	if err != nil {
		return nil, err
	}
	if err := next.Write(ctx, file, scratch()); err != nil {
		return nil, err
	}
	// Windows does not replace a file that is open.
	opened.Close()
	return result, target.Replace(ctx, file)
}

// check is a bake without the drawing and the writing, so that the two cannot disagree.
func (r *run) check(ctx context.Context, roots *sources.Roots) (*Result, error) {
	facts, err := r.survey(ctx, roots)
	if err != nil {
		return nil, err
	}
	defer facts.Close()
	drawer := draw.New(draw.Options{GuessProfiles: true, Cores: r.cores})
	plans, err := r.plan(ctx, &facts, drawer)
	if err != nil {
		return nil, err
	}
	if err := completePlans(ctx, facts, drawer, plans, plan.Plan.NeedsModel, func(int, survey.Loaded) error { return nil }); err != nil {
		return nil, err
	}
	next := r.compare(facts, plans, nil)
	if len(next.Stale) > 0 {
		// The pages cannot be measured before their sprites are drawn.
		return r.conclude(next, 0)
	}
	return r.conclude(next, facts.Settings.VideoMemory)
}
