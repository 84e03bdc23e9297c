package defs

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	settingsFile  = "bakeatlas.lua"
	defaultFolder = "defs"
	// game is the index of the game among the roots, and so its number as an owner in the interpreter.
	game = 0

	// loadSteps is for all files of the game, or of one mod: about two seconds. 20,000 definitions take a tenth.
	loadSteps = 200_000_000
	loadTime  = 8 * time.Second
)

// loader is one attempt to run the game and a list of mods in one Lua state.
type loader struct {
	state *interpreter.State
	// roots are the game, and then the mods.
	roots []root
	// modsByName has the mods' indexes, by their folded names.
	modsByName map[string][]int
	leftOut    faults
	// held is about how many bytes each mod's loading has left in use, and all that its functions allocate later.
	held []int
	// loading is the root whose turn it is. reached says that a root's files were named before its turn,
	// so that undoing the turn is not enough.
	loading       int
	reached       []bool
	modsHaveFiles bool
	// holders remembers which mods have a file that require has looked for.
	holders map[string]*holders
	// compared counts the names that advice has looked through.
	compared int

	modules  map[string]*module
	packages *lua.LTable
	// lastFile is the last file that was started, for a limit that is reached while it compiles.
	lastFile string
	// handedFrom is the origin of definitions that no Lua has set.
	handedFrom interpreter.Origin
	config     config
	messages   []diag.Message
	// placed are the definitions of the models that stand in levels.
	placed []Definition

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
	roots := []root{{FS: in.Game}}
	for _, mod := range in.Mods {
		roots = append(roots, root(mod))
	}
	leftOut := faults{}
	for {
		ld := newLoader(roots, maps.Clone(leftOut))
		culprits, err := ld.load(ctx, in)
		if err == nil && len(culprits) == 0 {
			return ld.finish(ctx)
		}
		if ld.state.Close(); err != nil {
			return nil, err
		}
		// A mod that failed after a culprit gets another try, since the culprit may have been the cause.
		first := slices.Min(slices.Collect(maps.Keys(culprits)))
		for owner, fault := range ld.leftOut {
			if owner < first {
				leftOut[owner] = fault
			}
		}
		maps.Copy(leftOut, culprits)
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

func newLoader(roots []root, leftOut faults) *loader {
	ld := &loader{
		state: interpreter.New(), roots: roots, config: defaultConfig(),
		modsByName: map[string][]int{}, leftOut: leftOut, held: make([]int, len(roots)), reached: make([]bool, len(roots)),
		modules: map[string]*module{}, holders: map[string]*holders{}, checked: map[*lua.LTable]bool{}, hooks: map[string]value{},
		overruns: map[*lua.FunctionProto]int{}, spent: make([]int64, len(roots)),
	}
	for owner := game + 1; owner < len(roots); owner++ {
		name := gamefs.Fold(roots[owner].Name)
		ld.modsByName[name] = append(ld.modsByName[name], owner)
	}
	return ld
}

// load runs every file, unless there are mods that it must start again without.
func (ld *loader) load(ctx context.Context, in Input) (culprits faults, err error) {
	if err := ld.run(ctx, game, ld.openGlobals); err != nil {
		return nil, err
	}
	if in.DefinitionsName != "" {
		if err := ld.loadHanded(ctx, in); err != nil {
			return nil, err
		}
		return nil, ld.loadPlaced(ctx, in)
	}
	if err := ld.loadGameSettings(ctx); err != nil {
		return nil, err
	}
	if err := ld.loadOverrides(ctx, in); err != nil {
		return nil, err
	}
	files, err := ld.definitionFiles(game)
	if err != nil {
		return nil, err
	}
	if err := ld.loadFiles(ctx, game, files); err != nil {
		return nil, err
	}
	count := len(ld.entries())
	if count > maxDefinitions {
		return nil, ld.modFault(game, "%s", tooManyDefinitions())
	}
	if err := ld.loadPlaced(ctx, in); err != nil {
		return nil, err
	}
	if culprits, err = ld.loadMods(ctx); err != nil || len(culprits) > 0 || len(files)+count > 0 || in.PlacedName != "" {
		return culprits, err
	}
	text := "no definition file: looked for Lua in " + quoteAll(ld.config.defs) +
		"; `defs` in " + settingsFile + " can name other places. Without Lua, put your models below a BillboardForest node, and click Bake Billboards"
	if !ld.modsHaveFiles {
		return nil, ld.modFault(game, "%s", text)
	}
	ld.warn(interpreter.Place{}, "", "the game has "+text)
	return nil, nil
}

func (ld *loader) loadFiles(ctx context.Context, owner int, files []string) error {
	return ld.run(ctx, owner, func(l *lua.LState) {
		for _, file := range files {
			ld.runOnce(l, owner, file)
		}
	})
}

// run runs an owner's code at load time. Its error is the context's or an *Error.
func (ld *loader) run(ctx context.Context, owner int, body func(*lua.LState)) error {
	ld.state.Owner = owner
	err := ld.state.Run(ctx, interpreter.Budget{Steps: loadSteps, Time: loadTime}, body)
	if fault, ok := errors.AsType[*interpreter.Error](err); ok {
		message := diag.Message{Level: diag.Error, File: cmp.Or(fault.File, ld.lastFile), Line: fault.Line, Text: fault.Text + ld.advice(fault)}
		return &Error{Message: message, Temporary: fault.Temporary, memory: fault.Memory}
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

func (ld *loader) finish(ctx context.Context) (*Result, error) {
	result := &Result{Definitions: ld.definitions(ctx), FailedMods: map[string]bool{}}
	ld.reportLeftOut(result)
	if err := ctx.Err(); err != nil {
		ld.state.Close()
		return nil, err
	}
	result.Settings = ld.config.Settings
	result.Settings.Billboard = result.Settings.Billboard.canonical()
	result.Messages = slices.Concat(result.Messages, ld.state.Warnings, ld.messages)
	diag.Sort(result.Messages)
	result.Messages = slices.Compact(result.Messages)
	if len(ld.hooks) == 0 && !ld.state.Exhausted() {
		ld.state.Close()
		return result, nil
	}
	result.loader = ld
	runtime.AddCleanup(result, (*interpreter.State).Close, ld.state)
	return result, nil
}

func (ld *loader) warn(at interpreter.Place, id, text string) {
	ld.messages = append(ld.messages, message(diag.Warning, at, id, text))
}

func message(level string, at interpreter.Place, id, text string) diag.Message {
	return diag.Message{Level: level, File: at.File, Line: at.Line, ID: id, Text: text}
}
