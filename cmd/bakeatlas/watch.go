package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/view/loopback"
	"github.com/bakeatlas/bakeatlas/internal/view/preview"
	"github.com/bakeatlas/bakeatlas/internal/watch"
)

// A new failure is held back for benefitOfDoubt, in case its file is only half written, and for up to
// longestDoubt while files keep changing.
const benefitOfDoubt, longestDoubt = 400 * time.Millisecond, 2 * time.Second

type servingEvent struct {
	Event string `json:"event"`
	URL   string `json:"url"`
}

type watchingEvent struct {
	Event string `json:"event"`
}

// round is the outcome of one bake under --watch.
type round struct {
	options bake.Options
	result  *bake.Result
	err     error
	// messages end with that of err, if there is one.
	messages []cache.Message
	took     time.Duration
}

// watch bakes at every change, until Ctrl-C, which is its ordinary end.
func (c *bakeCommand) watch(ctx context.Context, options bake.Options, out *output) error {
	options.Cache = cmp.Or(c.Cache, filepath.Join(c.Game, bake.CacheName))
	watcher, err := watch.New(c.watched(options.Mods), options.Cache)
	if err != nil {
		return err
	}
	defer watcher.Close()
	show := func(round) {}
	if c.Serve {
		live := preview.NewLive(c.title(options.Mods))
		server, err := loopback.Start(c.Port, live)
		if err != nil {
			return err
		}
		defer server.Close()
		out.result(servingEvent{Event: "serving", URL: server.URL}, "the preview is at "+server.URL)
		if c.Open && server.OpenBrowser() != nil {
			out.message(cache.Message{Level: diag.Info, Text: "no browser could be started; open that address in one"})
		}
		show = func(r round) { r.showOn(live) }
	}
	if err := c.rebake(ctx, options, watcher, out, show); ctx.Err() == nil {
		return err
	}
	out.endProgress()
	return nil
}

// watched lists all that a bake with these mods reads.
func (c *bakeCommand) watched(mods []string) []string {
	paths := slices.Concat([]string{c.Game, c.Settings, c.Definitions, c.Base}, c.Res, c.ModList, mods)
	return slices.DeleteFunc(paths, func(path string) bool {
		_, isPipe := c.piped[path]
		return path == "" || isPipe || sources.IsImported(path)
	})
}

// followMods reads the lists of mods again, and has the watcher follow what they name.
func (c *bakeCommand) followMods(watcher *watch.Watcher) ([]string, error) {
	for {
		mods, err := c.mods()
		if err != nil {
			return nil, err
		}
		// A list that is saved while the watches move sends no event, so it is read once more.
		if moved, err := watcher.Follow(c.watched(mods)); err != nil || !moved {
			return mods, err
		}
	}
}

// title names what is being worked on: the last mod, or else the game.
func (c *bakeCommand) title(mods []string) string {
	folder := c.Game
	if len(mods) > 0 {
		folder = mods[len(mods)-1]
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return filepath.Base(folder)
}

func (c *bakeCommand) rebake(ctx context.Context, options bake.Options, watcher *watch.Watcher, out *output, show func(round)) error {
	var shown round
	wrote := false
	for change, woken := watch.Input, time.Now(); ; {
		next := c.bakeRound(ctx, options, watcher, out)
		if next.err == nil {
			options.Force = false
			watcher.Wrote()
			wrote = wrote || next.result.Changed
		}
		if shown.result != nil && next.failsUnlike(shown) && time.Since(woken) < longestDoubt {
			later, err := watcher.Wait(ctx, benefitOfDoubt)
			if err != nil {
				return err
			}
			if later != watch.None {
				change = later
				continue
			}
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
		// Silence matters: our own output may be going to a file in the game's folder.
		if change == watch.Input || wrote || !slices.Equal(next.messages, shown.messages) {
			show(next)
			next.report(out)
		}
		shown, wrote = next, false
		var err error
		if change, err = watcher.Wait(ctx, 0); err != nil {
			return err
		}
		woken = time.Now()
	}
}

func (c *bakeCommand) bakeRound(ctx context.Context, options bake.Options, watcher *watch.Watcher, out *output) round {
	r := round{options: options, result: &bake.Result{Cache: options.Cache}}
	options.Message = func(m cache.Message) {
		if m.Level == diag.Info {
			out.message(m)
		} else {
			r.messages = append(r.messages, m)
		}
	}
	start := time.Now()
	if options.Mods, r.err = c.followMods(watcher); r.err == nil {
		r.options.Mods = options.Mods
		r.result, r.err = bake.Run(ctx, options)
	}
	if r.err != nil {
		r.messages = append(r.messages, failureMessage(r.err))
	}
	r.took = time.Since(start)
	return r
}

func (r round) failsUnlike(earlier round) bool {
	return slices.ContainsFunc(r.messages, func(m cache.Message) bool {
		return m.Level == diag.Error && !slices.Contains(earlier.messages, m)
	})
}

func (r round) showOn(live *preview.Live) {
	if r.err != nil {
		// The cache of an earlier run is what the game would still show.
		if live.IsEmpty() {
			if opened, err := cache.Open(r.result.Cache); err == nil {
				live.Show(opened, r.options, nil, nil)
			}
		}
		live.Fail(r.err, r.messages[:len(r.messages)-1])
	} else if opened, err := cache.Open(r.result.Cache); err != nil {
		live.Fail(err, r.messages)
	} else {
		live.Show(opened, r.options, r.result.Updated, r.messages)
	}
}

func (r round) report(out *output) {
	for _, m := range r.messages {
		out.message(m)
	}
	if r.err == nil {
		reportBake(out, r.result, r.took)
	}
	out.result(watchingEvent{Event: "watching"}, "watching for changes; Ctrl-C ends it")
}
