package main

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/preview"
	"github.com/bakeatlas/bakeatlas/internal/serve"
	"github.com/bakeatlas/bakeatlas/internal/watch"
)

// benefitOfDoubt is how long a new failure is held back, in case its file is only half written.
const benefitOfDoubt = 400 * time.Millisecond

type servingEvent struct {
	Event string `json:"event"`
	URL   string `json:"url"`
}

type watchingEvent struct {
	Event string `json:"event"`
}

// round is the outcome of one bake under --watch.
type round struct {
	result *bake.Result
	err    error
	// messages end with that of err, if there is one.
	messages []cache.Message
	took     time.Duration
}

// watch bakes at every change, until Ctrl-C, which is its ordinary end.
func (c *bakeCommand) watch(ctx context.Context, options bake.Options, out *output) error {
	inputs := slices.DeleteFunc(append([]string{c.Game, c.Settings, c.Res, c.Base}, c.Mod...), func(path string) bool { return path == "" })
	watcher, err := watch.New(inputs, cmp.Or(c.Cache, filepath.Join(c.Game, bake.CacheName)))
	if err != nil {
		return err
	}
	defer watcher.Close()
	show := func(round) {}
	if c.Serve {
		live := preview.NewLive(c.title())
		server, err := serve.Start(c.Port, live)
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
	if err := rebake(ctx, options, watcher, out, show); ctx.Err() == nil {
		return err
	}
	out.endProgress()
	return nil
}

// title names what is being worked on: the last mod, or else the game.
func (c *bakeCommand) title() string {
	folder := c.Game
	if len(c.Mod) > 0 {
		folder = c.Mod[len(c.Mod)-1]
	}
	if absolute, err := filepath.Abs(folder); err == nil {
		folder = absolute
	}
	return filepath.Base(folder)
}

func rebake(ctx context.Context, options bake.Options, watcher *watch.Watcher, out *output, show func(round)) error {
	var shown round
	wrote := false
	for change := watch.Input; ; {
		next := bakeRound(ctx, options, out)
		if next.err == nil {
			options.Force = false
			wrote = wrote || next.result.Changed
		}
		if shown.result != nil && next.failsUnlike(shown) {
			later, err := watcher.Wait(ctx, benefitOfDoubt)
			if err != nil {
				return err
			}
			if later == watch.Input {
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
	}
}

func bakeRound(ctx context.Context, options bake.Options, out *output) round {
	var r round
	options.Message = func(m cache.Message) {
		if m.Level == diag.Info {
			out.message(m)
		} else {
			r.messages = append(r.messages, m)
		}
	}
	start := time.Now()
	if r.result, r.err = bake.Run(ctx, options); r.err != nil {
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
		live.Fail(r.err, r.messages[:len(r.messages)-1])
	} else if opened, err := cache.Open(r.result.Cache); err != nil {
		live.Fail(err, r.messages)
	} else {
		live.Show(opened, r.messages)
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
