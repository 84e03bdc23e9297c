package defs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"runtime"
	"slices"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/sandbox"
)

const (
	settingsFile  = "bakeatlas.lua"
	defaultFolder = "defs"
	// game is the index of the game among the roots, and so its number as an owner in the sandbox.
	game = 0

	// loadSteps is for all files of the game, or of one mod: about two seconds. 20,000 definitions take a tenth.
	loadSteps = 200_000_000
	loadTime  = 8 * time.Second
)

// loader is one attempt to run the game and a list of mods in one Lua state.
type loader struct {
	state *sandbox.State
	// roots are the game, and then the mods.
	roots    []root
	modules  map[string]*module
	packages *lua.LTable
	// lastFile is the last file that was started, for a limit that is reached while it compiles.
	lastFile string
	config   config
	messages []diag.Message

	// checked has the tables whose keys were searched for misspellings.
	checked map[*lua.LTable]bool
	hooks   map[string]value
	// overruns counts how often each of Lua's functions ran into a limit when we called it.
	overruns map[*lua.FunctionProto]int
	// spent has the steps of each root's functions that we called.
	spent []int64
}

// Load runs the Lua. Its error is the context's or an *Error, also if there is no definition file.
func Load(ctx context.Context, in Input) (*Result, error) {
	result := &Result{}
	roots := []root{{FS: in.Game}}
	for _, mod := range in.Mods {
		roots = append(roots, root(mod))
	}
	for {
		ld := newLoader(roots)
		culprit, err := ld.load(ctx, in)
		if err == nil {
			return ld.finish(ctx, result)
		}
		ld.state.Close()
		fault, ok := errors.AsType[*Error](err)
		if !ok || culprit == game {
			return nil, err
		}
		// The only way to take back all that a mod did is to start again without it.
		mod := roots[culprit]
		if !strings.HasPrefix(fault.Message.File, mod.display("")) {
			fault.Message = diag.Message{Level: diag.Error, File: mod.display(""), Text: fault.Error()}
		}
		fault.Message.Text += fmt.Sprintf(" (the mod %q is left out)", mod.Name)
		result.Messages = append(result.Messages, fault.Message)
		result.FailedMods = append(result.FailedMods, FailedMod{Name: mod.Name, Passing: fault.Passing})
		roots = slices.Delete(roots, culprit, culprit+1)
	}
}

// HasLua says whether a game has a bakeatlas.lua, or a Lua file in the default folder. It runs nothing.
func HasLua(game fs.FS) bool {
	if _, err := fs.Stat(game, settingsFile); err == nil {
		return true
	}
	files, _ := root{FS: game}.filesIn(defaultFolder, anyDepth)
	return slices.ContainsFunc(files, isLua)
}

func newLoader(roots []root) *loader {
	return &loader{
		state: sandbox.New(), roots: roots, config: defaultConfig(),
		modules: map[string]*module{}, checked: map[*lua.LTable]bool{}, hooks: map[string]value{},
		overruns: map[*lua.FunctionProto]int{}, spent: make([]int64, len(roots)),
	}
}

// load runs every file. With an error, it gives the root that is to blame.
func (ld *loader) load(ctx context.Context, in Input) (culprit int, err error) {
	if err := ld.run(ctx, game, ld.openGlobals); err != nil {
		return game, err
	}
	if err := ld.loadSettings(ctx, in); err != nil {
		return game, err
	}
	lists := make([][]string, len(ld.roots))
	for owner := range ld.roots {
		if lists[owner], err = ld.definitionFiles(owner); err != nil {
			return owner, err
		}
	}
	if len(lists[game]) == 0 && len(ld.entries()) == 0 {
		text := "no definition file: looked for Lua in " + quoteAll(ld.config.defs) +
			"; `defs` in " + settingsFile + " can name other places"
		if len(slices.Concat(lists...)) == 0 {
			return game, &Error{Message: diag.Message{Level: diag.Error, Text: text}}
		}
		ld.warn(sandbox.Place{}, "", "the game has "+text)
	}
	for owner, files := range lists {
		if err := ld.loadFiles(ctx, owner, files); err != nil {
			return owner, err
		}
	}
	return game, nil
}

func (ld *loader) loadFiles(ctx context.Context, owner int, files []string) error {
	err := ld.run(ctx, owner, func(l *lua.LState) {
		for _, file := range files {
			ld.runOnce(l, owner, file)
		}
	})
	if err == nil && len(ld.entries()) > maxDefinitions {
		text := fmt.Sprintf("there are more definitions than the limit of %d", maxDefinitions)
		return &Error{Message: diag.Message{Level: diag.Error, File: ld.roots[owner].display(""), Text: text}}
	}
	return err
}

// run runs an owner's code at load time. Its error is the context's or an *Error.
func (ld *loader) run(ctx context.Context, owner int, body func(*lua.LState)) error {
	ld.state.Owner = owner
	err := ld.state.Run(ctx, sandbox.Budget{Steps: loadSteps, Time: loadTime}, body)
	if fault, ok := errors.AsType[*sandbox.Error](err); ok {
		message := diag.Message{Level: diag.Error, File: cmp.Or(fault.File, ld.lastFile), Line: fault.Line, Text: fault.Text + ld.advice(fault)}
		return &Error{Message: message, Passing: fault.Passing}
	}
	return err
}

// openGlobals adds what definition files have beyond plain Lua.
func (ld *loader) openGlobals(l *lua.LState) {
	s := ld.state
	def, metatable := l.NewTable(), l.NewTable()
	def.Metatable = metatable
	metatable.RawSetString("__index", l.NewFunction(func(l *lua.LState) int {
		l.Push(s.NewTable(0))
		s.Set(l.CheckTable(1), l.Get(2), l.Get(-1))
		return 1
	}))
	s.Globals.RawSetString("def", def)
	ld.openModules(l)
}

func (ld *loader) finish(ctx context.Context, result *Result) (*Result, error) {
	result.Definitions = ld.definitions(ctx)
	if err := ctx.Err(); err != nil {
		ld.state.Close()
		return nil, err
	}
	result.Settings = ld.config.Settings
	result.Settings.Billboard = result.Settings.Billboard.canonical()
	result.Messages = slices.Concat(result.Messages, ld.state.Warnings, ld.messages)
	diag.Sort(result.Messages)
	result.Messages = slices.Compact(result.Messages)
	if len(ld.hooks) == 0 {
		ld.state.Close()
		return result, nil
	}
	result.loader = ld
	runtime.AddCleanup(result, (*sandbox.State).Close, ld.state)
	return result, nil
}

func (ld *loader) warn(at sandbox.Place, id, text string) {
	ld.messages = append(ld.messages, message(diag.Warning, at, id, text))
}

func message(level string, at sandbox.Place, id, text string) diag.Message {
	return diag.Message{Level: level, File: at.File, Line: at.Line, ID: id, Text: text}
}
