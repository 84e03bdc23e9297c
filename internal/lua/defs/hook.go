package defs

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	// callSteps is for one call of a hook or an __index function: about a quarter of a second.
	callSteps = 25_000_000
	callTime  = 4 * time.Second
	// maxOverruns keeps a function that a thousand definitions share from using up its limit for each.
	maxOverruns = 3
	// ownerSteps is for all such calls of the game, or of one mod: 20,000 steps for each of 20,000 hooks.
	ownerSteps = 400_000_000
	// editSteps and missSteps count towards that what is done after a hook has returned.
	editSteps, missSteps = 200, 400
	// What a call takes beyond slowCall counts by the clock, if that makes it dearer.
	slowCall, slowStep = 500 * time.Millisecond, 40 * time.Nanosecond
)

// RunHook runs the onBake of the named definition on a model's stage. Hooks share
// globals, so call it in the order of Definitions: once for each definition, or twice where the
// billboard and the icon have different models. A message of level diag.Error fails the definition.
// The error is the context's.
func (r *Result) RunHook(ctx context.Context, name string, stage *Stage) ([]modeledit.Edit, []diag.Message, error) {
	defer runtime.KeepAlive(r)
	ld := r.loader
	if ld == nil || ld.hooks[name].LValue == nil {
		return nil, nil, nil
	}
	hook := ld.hooks[name]
	scene := newScene(ld, stage)
	// One hook's random numbers must not depend on which others there are.
	ld.state.Seed(name)
	known := len(ld.state.Warnings)
	err := ld.callBack(ctx, hook, func(l *lua.LState) { interpreter.Call(l, hook.LValue, scene.open(l)) })
	edits, misses := scene.close()
	ld.spent[hook.Owner] += int64(len(edits)*editSteps + len(misses)*missSteps)

	messages := slices.Clone(ld.state.Warnings[known:])
	fault, failed := errors.AsType[*interpreter.Error](err)
	if err != nil && !failed {
		return nil, nil, err
	}
	if failed {
		at, text := fault.Place, "onBake: "+fault.Text
		if at.File == "" {
			at = hook.Place
		}
		// An object that was not found explains only an error about the nil that stood for it.
		aboutNil := strings.Contains(fault.Text, "nil") || strings.Contains(fault.Text, "assertion failed")
		if len(misses) > 0 && aboutNil && !fault.Limit {
			text += "; " + misses[len(misses)-1].text
		}
		if strings.HasPrefix(fault.Missing, "global") {
			text += ld.advice(fault)
		}
		return nil, append(messages, message(diag.Error, at, name, text)), nil
	}
	// A hook may well ask for a part that only some of its models have.
	for _, miss := range misses {
		if miss.misspelt {
			messages = append(messages, message(diag.Warning, miss.place, name, "onBake: "+miss.text))
		}
	}
	return edits, messages, nil
}

// callBack runs body, which calls one of Lua's functions after the loading is done.
func (ld *loader) callBack(ctx context.Context, callee value, body func(*lua.LState)) error {
	code := callee.LValue.(*lua.LFunction).Proto
	if ld.overruns[code] >= maxOverruns {
		text := fmt.Sprintf("not run, because the same function ran into a limit %d times", maxOverruns)
		return &interpreter.Error{Place: callee.Place, Text: text, Limit: true}
	}
	if ld.spent[callee.Owner] > ownerSteps {
		text := fmt.Sprintf("not run, because the functions before it used up their common time limit of %d steps", ownerSteps)
		return &interpreter.Error{Place: callee.Place, Text: text, Limit: true}
	}
	ld.state.Owner = callee.Owner
	start := time.Now()
	before, _ := ld.state.Memory()
	err := ld.state.Run(ctx, interpreter.Budget{Steps: callSteps, Time: callTime}, body)
	after, _ := ld.state.Memory()
	ld.held[callee.Owner] += after - before
	ld.spent[callee.Owner] += max(ld.state.Spent(), int64((time.Since(start)-slowCall)/slowStep))
	if fault, ok := errors.AsType[*interpreter.Error](err); ok && fault.Limit {
		ld.overruns[code]++
	}
	return err
}
