// Package bake brings a game's cache up to date: folders of Lua definitions and glTF models go in,
// and one file of billboards and icons comes out. Only what is stale is drawn again.
package bake

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"golang.org/x/sync/semaphore"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/safefile"
	"github.com/bakeatlas/bakeatlas/internal/store"
	"github.com/bakeatlas/bakeatlas/raster"
)

// ErrStrict ends a run with Options.Strict that met a warning or a failure.
var ErrStrict = errors.New("stopped by --strict, because of the messages above")

// Run brings the cache up to date. Definitions and mods that fail are in the Result. After an error
// the old cache is untouched, and the Result, which is never nil, holds only Cache and Messages. The
// error's text is complete, and is not among the Messages.
func Run(ctx context.Context, options Options) (*Result, error) {
	return newRun(options).execute(ctx, true)
}

// Check finds out whether Run would change the cache, and why. It draws and writes nothing. Its
// errors are like Run's.
func Check(ctx context.Context, options Options) (*Result, error) {
	return newRun(options).execute(ctx, false)
}

// run is one call of Run or Check. Both take the same steps, so that they cannot disagree.
type run struct {
	options  Options
	revision string
	// target is nil in a check.
	target *safefile.Target
	cores  *cores
	report *report
	roots  *roots
	files  *files

	old, base previous
	// ignored is the old cache under Force, which a running game may still be showing.
	ignored previous
	lua     *defs.Result
	look    look

	definitions []*definition
	models      []*model
	waiting     allowance
	sprites     *sprites
	textures    *textures
	// drawing counts down from drawingBytes.
	drawing *semaphore.Weighted
}

func newRun(options Options) *run {
	options.Cache = cmp.Or(options.Cache, filepath.Join(options.Game, CacheName))
	if info, err := os.Stat(options.Base); err == nil && info.IsDir() {
		options.Base = filepath.Join(options.Base, CacheName)
	}
	options.Renderer = cmp.Or(options.Renderer, Native)
	return &run{
		options:  options,
		revision: fmt.Sprintf("%d.%d.%d", revision, raster.Revision, store.Revision),
		cores:    newCores(cmp.Or(max(options.Jobs, 0), runtime.GOMAXPROCS(0))),
		drawing:  semaphore.NewWeighted(drawingBytes),
		report:   &report{onMessage: options.Message, onProgress: options.Progress},
	}
}

func (r *run) execute(ctx context.Context, write bool) (*Result, error) {
	defer r.close()
	var result *Result
	err := guard(func() (err error) {
		result, err = r.steps(ctx, write)
		return err
	})
	if err != nil {
		result = emptyResult()
	}
	result.Cache, result.Messages = r.options.Cache, r.report.finish()
	return result, err
}

func (r *run) steps(ctx context.Context, write bool) (*Result, error) {
	if err := r.open(ctx, write); err != nil {
		return nil, err
	}
	if err := r.readInputs(ctx); err != nil {
		return nil, err
	}
	if r.old.flaw != "" && write && !r.options.Force {
		r.report.note(fmt.Sprintf("%s %s, so it is built", r.options.Cache, r.old.flaw))
	}
	settings := r.lua.Settings
	r.look = look{
		Revision: r.revision, Renderer: r.options.Renderer,
		Light: settings.Light, Compress: settings.Compress, PageSize: settings.PageSize,
	}
	r.sprites = r.newSprites()
	r.textures = newTextures(r.cores)
	r.gatherModels()
	for _, step := range []func(context.Context) error{r.recallModels, r.runHooks, r.fitBudget, r.finishModels} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	r.explainDefinitions()
	r.warnOfMirroredFiles()
	return r.conclude(ctx)
}

func (r *run) open(ctx context.Context, write bool) (err error) {
	if r.options.Renderer != Native && r.options.Renderer != Fauxgl {
		return fmt.Errorf("there is no renderer %q, only %q and %q", r.options.Renderer, Native, Fauxgl)
	}
	if _, name := filepath.Split(r.options.Cache); name == "" {
		return fmt.Errorf("the cache is a file, not a folder: name one, such as %s", r.options.Cache+CacheName)
	}
	if r.options.Base != "" && sameFile(r.options.Base, r.options.Cache) {
		return fmt.Errorf("%s is both the cache and the base, which is never written: name another --cache", r.options.Cache)
	}
	if r.roots, err = openRoots(r.options, r.report); err != nil {
		return err
	}
	r.files = newFiles(r.roots, r.cores, r.options.fault)
	if !write {
		return nil
	}
	// The lock comes before any input is read, so that the last bake to write has seen the newest files.
	r.target, err = safefile.Lock(ctx, r.options.Cache, safefile.Options{
		Waiting: func() { r.report.note("waiting for another bake of " + r.options.Cache) },
		Fault:   r.options.fault,
	})
	return err
}

// readInputs runs the Lua while other cores hash the files that the old caches list, which is nearly
// all the work of a run with nothing to do.
func (r *run) readInputs(ctx context.Context) error {
	hashing, stopHashing := context.WithCancel(ctx)
	defer stopHashing()
	var luaErr, cacheErr error
	r.cores.each(2, func(i int) {
		if i == 0 {
			cacheErr = r.openPrevious(hashing)
		} else if luaErr = r.runLua(ctx); luaErr != nil {
			stopHashing()
		}
	})
	return cmp.Or(ctx.Err(), luaErr, cacheErr)
}

func (r *run) runLua(ctx context.Context) error {
	input, err := r.roots.luaInput(r.options.Settings)
	if err != nil {
		return err
	}
	if r.lua, err = defs.Load(ctx, input); err != nil {
		if fault, ok := errors.AsType[*defs.Error](err); ok && fault.Message.File == "" {
			return fmt.Errorf("%s: %w", r.roots.game.location, err)
		}
		return err
	}
	for _, message := range r.lua.Messages {
		r.report.add(message, !isAboutPassingFault(message, r.lua.FailedMods))
	}
	return nil
}

// conclude compares what the cache should hold with what it holds, and writes it if they differ.
func (r *run) conclude(ctx context.Context) (*Result, error) {
	next := r.nextState()
	encoded := encode(next.walk)
	result := emptyResult()
	result.Stale = r.staleReasons(next, encoded)
	result.Changed = len(result.Stale) > 0
	r.listDefinitions(result, next)

	layout := r.sprites.builder.Layout
	if budget := r.lua.Settings.VideoMemory; budget > 0 && (r.target != nil || !result.Changed) {
		placed := layout()
		layout = func() *store.Layout { return placed }
		r.warnIfOverBudget(placed, budget)
	}
	if r.options.Strict && r.report.has(diag.Warning, diag.Error) {
		return nil, ErrStrict
	}
	if r.target == nil || !result.Changed {
		return result, nil
	}
	return result, r.write(ctx, layout(), encoded)
}

func (r *run) close() {
	r.old.close()
	r.base.close()
	if r.target != nil {
		r.target.Close()
	}
	if r.roots != nil {
		r.roots.close()
	}
}

func emptyResult() *Result {
	return &Result{
		Stale: map[string]string{},
		Baked: []string{}, Kept: []string{}, Removed: []string{}, Updated: []string{}, Failed: []string{},
	}
}

func toCache(messages []diag.Message) []cache.Message {
	diag.Sort(messages)
	converted := []cache.Message{}
	for _, message := range slices.Compact(messages) {
		converted = append(converted, cache.Message(message))
	}
	return converted
}
