// Package draw is the third phase of a bake: a job and its loaded model go in, and an outcome comes out,
// which is a sprite ready for a page, or the reason why there is none. It also makes the measurements that a plan asks for.
package draw

import (
	"cmp"
	"context"
	"errors"
	"image"
	"math"
	"slices"
	"sync"

	"golang.org/x/sync/semaphore"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/raster"
)

// drawingBytes bounds the textures and sprites of the models that are drawn at once. A larger one is
// drawn alone, and all cores help with it.
const drawingBytes = 256 << 20

// Options are the same for all jobs of a run.
type Options struct {
	Light raster.Light
	// Reference draws with fauxgl.
	Reference bool
	// GuessProfiles spares a check the trial pictures. A model that has to be measured is stale whatever its profile is.
	GuessProfiles bool
	Pages         spritepages.Options
	// Scratch holds the outcomes' pixels.
	Scratch *spritepages.Scratch
	Cores   *cores.Pool
	// Fault, if set, lets a test watch or fail each drawing.
	Fault func(operation string) error
}

// Outcome is what a job gave. Pixels is nil if it failed.
type Outcome struct {
	state.Outcome
	Pixels *spritepages.Sprite
}

// decoder gives an image's mip levels, as raster.Options.Levels does.
type decoder = func(*glb.Image) ([]*image.NRGBA, error)

// Drawer draws the jobs of one run. Several goroutines may use it at once.
type Drawer struct {
	options Options
	room    *semaphore.Weighted
	// taken has the key of each job that was started.
	taken sync.Map
}

// New returns a Drawer that has drawn nothing yet.
func New(options Options) *Drawer {
	return &Drawer{options: options, room: semaphore.NewWeighted(drawingBytes)}
}

// Draw does the jobs of the named model. Each key is drawn once, so a job whose key was met before, for
// any model, has no outcome. What the model is to blame for is in an outcome, and an error fails the run.
func (d *Drawer) Draw(ctx context.Context, name string, model survey.Loaded, jobs []plan.Job) ([]Outcome, error) {
	jobs = slices.DeleteFunc(slices.Clone(jobs), func(job plan.Job) bool {
		_, taken := d.taken.LoadOrStore(job.Key, true)
		return taken
	})
	if len(jobs) == 0 {
		return nil, nil
	}
	release, err := d.reserve(ctx, model, jobs)
	if err != nil {
		return nil, err
	}
	defer release()
	levels := d.holding(model.Levels)
	outcomes, errs := make([]Outcome, len(jobs)), make([]error, len(jobs))
	d.options.Cores.Each(len(jobs), func(i int) {
		outcomes[i], errs[i] = d.draw(ctx, name, model, jobs[i], levels)
	})
	return outcomes, cmp.Or(ctx.Err(), cmp.Or(errs...))
}

// reserve waits until there is memory to draw the jobs.
func (d *Drawer) reserve(ctx context.Context, model survey.Loaded, jobs []plan.Job) (release func(), err error) {
	needed := min(bytesToDraw(model, jobs), drawingBytes)
	return func() { d.room.Release(needed) }, d.options.Cores.Reserve(ctx, d.room, needed)
}

// holding returns a decoder that keeps all that it has decoded. The run's own drops textures when its memory
// is full, and would then decode one twice between two sprites of a model.
func (d *Drawer) holding(decode decoder) decoder {
	type texture struct {
		levels []*image.NRGBA
		err    error
	}
	decoded := cores.NewMemo[*glb.Image, texture](d.options.Cores, math.MaxInt)
	return func(img *glb.Image) ([]*image.NRGBA, error) {
		t := decoded.Get(img, func() (t texture, _ int) {
			t.levels, t.err = decode(img)
			return t, 0
		})
		return t.levels, t.err
	}
}

// bytesToDraw estimates the memory for a model's textures and the largest of its sprites.
func bytesToDraw(model survey.Loaded, jobs []plan.Job) int64 {
	// Each map is held as drawn, cropped, and with its gutter and mip levels.
	const copies, bytesPerPixel = 3, 4
	var largest int64
	for _, job := range jobs {
		if len(modeledit.Files(job.Edits)) > 0 {
			return drawingBytes // The hook's textures have not been read, so they may have any size.
		}
		frames := len(plan.Views(job.Recipe))
		maps := len(spritemap.For(frames, job.Recipe.Relit, spritemap.All).Maps())
		largest = max(largest, copies*int64(job.Recipe.Size)*int64(job.Recipe.Size)*int64(frames*maps))
	}
	// An imported texture's mip levels add a third.
	return (model.TexturePixels*4/3 + largest) * bytesPerPixel
}

func (d *Drawer) draw(ctx context.Context, name string, model survey.Loaded, job plan.Job, levels decoder) (Outcome, error) {
	outcome := Outcome{Outcome: state.Outcome{Key: job.Key}}
	edited, unusable := model.Edited(job.Edits, job.Recipe.Level)
	if unusable.Failed() {
		outcome.Failure = unusable
		return outcome, nil
	}
	if len(modeledit.Files(job.Edits)) > 0 {
		// What only this job draws must not stay in memory for the model's other jobs.
		levels = d.holding(model.Levels)
	}
	var mutex sync.Mutex
	decode := func(img *glb.Image) ([]*image.NRGBA, error) {
		decoded, err := levels(img)
		if err != nil {
			u := state.Undecoded{Name: img.Name, Cause: err.Error()}
			if i := model.Files.Index(img.Path); i > 0 {
				u.Source, u.Name = i, ""
			}
			mutex.Lock()
			defer mutex.Unlock()
			outcome.Undecoded = append(outcome.Undecoded, u)
		}
		return decoded, err
	}
	var cutErr error
	err := cores.Guard(func() error {
		pixels, err := d.render(ctx, name, edited, job.Recipe, decode)
		if err != nil {
			return err
		}
		slices.SortFunc(outcome.Undecoded, func(a, b state.Undecoded) int {
			return cmp.Or(cmp.Compare(a.Source, b.Source), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Cause, b.Cause))
		})
		outcome.Undecoded = slices.Compact(outcome.Undecoded)
		outcome.Pixels, cutErr = plan.Pages(d.options.Pages, job.Recipe).Cut(outcome.PixelsKey(), pixels, job.Recipe.Icon, d.options.Scratch)
		return nil
	})
	failed := failure.New(failure.Sprite, failure.Invalid, err)
	if refusal := cmp.Or(err, cutErr); errors.Is(refusal, spritepages.ErrTooLarge) {
		failed, cutErr = failure.New(failure.Sprite, failure.TooLarge, refusal), nil
	}
	if failed.Failed() {
		outcome = Outcome{Outcome: state.Outcome{Key: job.Key, Failure: failed}}
	}
	return outcome, cutErr
}

func (d *Drawer) render(ctx context.Context, name string, model *glb.Model, r state.Recipe, decode decoder) (*impostor.Sprite, error) {
	options := raster.Options{
		Size: r.Size, Views: plan.Views(r), Light: d.options.Light, Brightness: r.Brightness, Relit: r.Relit,
		Rotation: r.Rotation, Square: r.Icon, Reference: d.options.Reference, Levels: decode, ScreenPixel: r.ScreenPixel,
		Admit: plan.Pages(d.options.Pages, r).Admit,
	}
	return d.rasterize(ctx, "draw "+name, model, impostor.Options{Options: options, Sides: !r.Icon, AnyYaw: r.AnyYaw, AutoYaw: r.AutoYaw})
}

func (d *Drawer) rasterize(ctx context.Context, operation string, model *glb.Model, options impostor.Options) (*impostor.Sprite, error) {
	if d.options.Fault != nil {
		if err := d.options.Fault(operation); err != nil {
			return nil, err
		}
	}
	if d.options.Cores.Count() > 1 {
		options.Parallel = d.options.Cores.Each
	}
	return impostor.Render(ctx, model, options)
}
