// Package survey is the first phase of a bake: the game's files and the old caches go in, and facts
// come out. It alone reads sources and runs Lua.
//
// Run gives what is known without drawing: the definitions, what their hooks do, and what the caches
// remember of each model. A Loader then reads the models that have to be measured or drawn.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey/caches"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// Input says where to look. Settings and Definitions are as in bake.Options.
type Input struct {
	Files                 *sources.Files
	Caches                caches.Options
	Settings, Definitions string
	// LeftOut are the mods that are not to be run.
	LeftOut Refusals
	// Renew tells the user how to have snapshots taken.
	Renew string
	Cores *cores.Pool
}

// hasBase says that the game is installed, and need not have its sources.
func (in Input) hasBase() bool { return in.Caches.Base != "" }

// Refusals say, by a mod's name, why it has to be left out.
type Refusals map[string]diag.Message

// Facts are what Run found.
type Facts struct {
	caches.Set
	Settings defs.Settings
	// Definitions and Models are sorted by name.
	Definitions []defs.Definition
	Models      []Model
	// Refused are the mods whose hooks take too much memory. If there are any, the other facts are not complete.
	Refused Refusals
	Log     diag.Log
}

// Run surveys the game. Also after an error, the facts hold messages, and caches for the caller to close.
func Run(ctx context.Context, in Input, loader *Loader) (facts Facts, err error) {
	// The Lua runs while other cores hash the files that the caches list, which is nearly all the work
	// of a run with nothing to do.
	hashing, stopHashing := context.WithCancel(ctx)
	defer stopHashing()
	var lua *defs.Result
	var luaErr error
	in.Cores.Each(2, func(i int) {
		if i == 0 {
			if facts.Set, err = caches.Open(in.Files, in.Caches); err == nil {
				hashSources(hashing, in, facts.Set)
			}
		} else if lua, luaErr = runLua(ctx, in); luaErr != nil {
			stopHashing()
		}
	})
	facts.Log = diag.Log{Temporary: facts.Warnings}.Join(logOf(lua, in.LeftOut))
	if err := cmp.Or(ctx.Err(), luaErr, err); err != nil {
		return facts, err
	}

	facts.Settings, facts.Definitions, facts.Models = lua.Settings, lua.Definitions, gather(in.Files, lua.Definitions, facts.Base)
	known := caches.Lookup{Set: facts.Set, Files: in.Files}
	finder := snapshotFinder{in, known, cores.NewMemo[snapshot.Source, string](in.Cores, math.MaxInt)}
	in.Cores.Each(len(facts.Models), func(i int) {
		if ctx.Err() == nil {
			facts.Models[i] = finder.locate(facts.Models[i])
		}
	})
	if facts.Refused, err = loadTrees(ctx, loader, facts.Models); err != nil || len(facts.Refused) > 0 {
		return facts, err
	}
	said, err := runHooks(ctx, lua, facts.Models, newTextureFinder(in, known))
	if mod, why, found := lua.ModThatExhaustedMemory(); found {
		facts.Refused[mod] = why
	}
	var lightLog diag.Log
	facts.Settings.Light, lightLog = usableLight(facts)
	facts.Log = facts.Log.Join(diag.Log{Stored: said}).Join(unshippedLog(facts)).Join(lightLog)
	return facts, cmp.Or(ctx.Err(), err)
}

func hashSources(ctx context.Context, in Input, known caches.Set) {
	models := slices.Concat(known.Old.Models, known.Base.Models)
	in.Cores.Each(len(models), func(i int) {
		for _, source := range models[i].Sources {
			if ctx.Err() == nil {
				in.Files.Hash(source.Spelling())
			}
		}
	})
}

func runLua(ctx context.Context, in Input) (_ *defs.Result, err error) {
	roots := in.Files.Roots
	input := defs.Input{Game: roots.Game()}
	for name, files := range roots.Mods {
		if _, refused := in.LeftOut[name]; !refused {
			input.Mods = append(input.Mods, defs.Mod{Name: name, FS: files})
		}
	}
	if input.SettingsName, input.Settings, err = roots.ReadOption(in.Settings); err != nil {
		return nil, fmt.Errorf("%s: the settings cannot be read: %w", in.Settings, err)
	}
	if input.DefinitionsName, input.Definitions, err = roots.ReadOption(in.Definitions); err != nil {
		return nil, fmt.Errorf("%s: the definitions cannot be read: %w", in.Definitions, err)
	}
	switch found, list, err := in.Files.Read(sources.PlacedList); {
	case found.Exists():
		input.PlacedName, input.Placed = sources.PlacedList, list
	case found.Sum != sources.Missing || err != nil:
		return nil, fmt.Errorf("%s cannot be read: %w", sources.PlacedList, cmp.Or(err, errors.New(found.Sum)))
	}
	lua, err := defs.Load(ctx, input)
	if fault, ok := errors.AsType[*defs.Error](err); ok && fault.Message.File == "" {
		return nil, fmt.Errorf("%s: %w", roots.GameLocation(), err)
	}
	return lua, err
}

// logOf takes nil for Lua that has failed.
func logOf(lua *defs.Result, leftOut Refusals) (log diag.Log) {
	if lua == nil {
		return log
	}

	for _, message := range lua.Messages {
		log.Add(message, !lua.FailedMods[sources.ModOf(message.File)])
	}
	for mod, why := range leftOut {
		log.Add(defs.LeftOut(mod, why), true)
	}
	return log
}
