package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

type bakeCommand struct {
	inputFlags
	Force  bool `help:"Ignore the old cache, and bake everything."`
	Strict bool `help:"Fail, and write nothing, at any warning or failure."`
	jsonFlag
	Watch bool   `help:"Stay, and rebake whenever a definition, setting, model or texture changes."`
	Serve bool   `help:"With --watch: show a preview that updates by itself, to this machine only."`
	Port  uint16 `placeholder:"N" help:"With --serve: the port (default: any free one)."`
	Open  bool   `help:"With --serve: open the preview in the browser."`
}

func (*bakeCommand) Help() string {
	return `Examples:

	bakeatlas mygame
	bakeatlas mygame --mod mods/palms --mod mods/winter --cache user/billboards.cache
	bakeatlas mygame --settings low-end.lua --cache low-end.cache
	bakeatlas mygame --res game.pck --base billboards.base.cache --cache user/billboards.cache
	bakeatlas mygame --watch --serve --open`
}

func (c *bakeCommand) Validate() error {
	switch {
	case c.Serve && !c.Watch:
		return errors.New("--serve needs --watch")
	case (c.Port != 0 || c.Open) && !c.Serve:
		return errors.New("--port and --open need --watch --serve")
	}
	return c.inputFlags.Validate()
}

func (c *bakeCommand) Run(ctx context.Context, out *output) error {
	mods, err := c.mods()
	if err != nil {
		return err
	}
	options := c.options(mods, out)
	options.Force, options.Strict = c.Force, c.Strict
	if c.Watch {
		return c.watch(ctx, options, out)
	}
	start := time.Now()
	result, err := bake.Run(ctx, options)
	if err != nil {
		return err
	}
	reportBake(out, result, time.Since(start))
	if result.Incomplete {
		return exitIncomplete
	}
	return nil
}

type bakeResult struct {
	Event   string   `json:"event"`
	Baked   []string `json:"baked"`
	Kept    []string `json:"kept"`
	Removed []string `json:"removed"`
	Failed  []string `json:"failed"`
	Updated []string `json:"updated"`
	Cache   string   `json:"cache"`
}

func reportBake(out *output, r *bake.Result, took time.Duration) {
	state := "wrote " + r.Cache
	if !r.Changed {
		state = r.Cache + " is up to date"
	}
	if r.Incomplete && len(r.Failed) == 0 {
		state += ", without what the errors name"
	}
	out.result(
		bakeResult{Event: "result", Baked: r.Baked, Kept: r.Kept, Removed: r.Removed, Failed: r.Failed, Updated: r.Updated, Cache: r.Cache},
		fmt.Sprintf("%d baked, %d kept, %d removed, %d failed in %.2f s; %s",
			len(r.Baked), len(r.Kept), len(r.Removed), len(r.Failed), took.Seconds(), state))
	if r.WouldGain > 0 && !out.json {
		out.message(cache.Message{Level: diag.Info, Text: fmt.Sprintf(
			`%d of the models would gain much from billboard = { quality = "medium" }; the worst is %s, with an expected error of %.0f%%`,
			r.WouldGain, r.Worst, 100*r.WorstError)})
	}
}

type checkCommand struct {
	inputFlags
	jsonFlag
}

func (*checkCommand) Help() string {
	return `It writes nothing, and exits with 3 if a bake is needed. Example:

	bakeatlas check mygame --mod mods/palms`
}

type checkResult struct {
	Event string            `json:"event"`
	Stale map[string]string `json:"stale"`
	// Snapshots tells the addon which to take.
	Snapshots []string `json:"snapshots,omitempty"`
}

func (c *checkCommand) Run(ctx context.Context, out *output) error {
	mods, err := c.mods()
	if err != nil {
		return err
	}
	result, err := bake.Check(ctx, c.options(mods, out))
	if err != nil {
		return err
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(result.Stale)) {
		lines = append(lines, name+": "+result.Stale[name])
	}
	state, code := "is up to date", exitOK
	switch {
	case result.Changed:
		state, code = "needs a bake", exitStale
	case result.Incomplete:
		state, code = "is up to date, except for what failed", exitIncomplete
	}
	out.result(checkResult{Event: "result", Stale: result.Stale, Snapshots: result.Snapshots}, append(lines, result.Cache+" "+state)...)
	return code
}
