// Package survey is the first phase of a bake: the game's files and the old caches go in, and facts
// come out. It alone reads sources and runs Lua.
//
// Run gives what is known without drawing: the definitions, what their hooks do, and what the caches
// remember of each model. Load and Measure then add to one model's facts.
package survey

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/input/textures"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// Input says where to look. Cache, Base, Settings, Definitions and Force are as in bake.Options.
type Input struct {
	Roots                 *sources.Roots
	Cache, Base, Settings string
	Definitions           string
	Force                 bool
	// Revision is today's. What another revision found out about a model is not trusted.
	Revision string
	Cores    *cores.Pool
	// Read makes a model of the file at path, whatever its kind. Each file that it reads is a source.
	Read func(files fs.FS, path string, options glb.Options) (*glb.Model, error)
	// Estimator gives a rough idea of the sprite that the plan will make of a request.
	Estimator func(defs.Settings) func(r *Request, metres float64) Estimate
	// Renew tells the user how to have snapshots taken.
	Renew string
	// Fault, if set, lets a test watch or fail the reading of each file.
	Fault func(operation string) error
}

// Facts are what Run found.
type Facts struct {
	Settings defs.Settings
	// Definitions and Models are sorted by name.
	Definitions []defs.Definition
	Models      []Model
	// Old is the cache that will be replaced, and is empty under Force. Shown is the one that a running
	// game may have loaded. Base joins what this version can use of Bases.
	Old, Base, Shown *previous.Cache
	Bases            previous.Bases
	// Unreadable names a cache that may have the only pictures of a model, and says why it cannot be read.
	Unreadable string
	Log        diag.Log
}

// Close closes the caches' files.
func (f Facts) Close() {
	for _, c := range append([]*previous.Cache{f.Old, f.Shown}, f.Bases.Caches...) {
		c.Close()
	}
}

// Surveyor reads the files of one run. Its methods may be called from several goroutines.
type Surveyor struct {
	input    Input
	files    *sources.Files
	textures *textures.Decoder
	// bases is set once Run has opened the caches.
	bases previous.Bases
	// checksums are those of the files that snapshots came from.
	checksums *cores.Memo[snapshot.Source, string]

	mutex sync.Mutex
	// held has the models that were loaded for one fact, and will be needed again.
	held      map[string]Loaded
	heldBytes int64
}

// New returns a Surveyor that has read nothing yet.
func New(input Input) *Surveyor {
	return &Surveyor{
		input: input, files: sources.NewFiles(input.Roots, input.Cores, input.Fault), held: map[string]Loaded{},
		checksums: cores.NewMemo[snapshot.Source, string](input.Cores, math.MaxInt), textures: textures.NewDecoder(input.Cores),
	}
}

// Run surveys the game. Also after an error, the facts hold messages, and caches for the caller to close.
func (s *Surveyor) Run(ctx context.Context) (facts Facts, err error) {
	// The Lua runs while other cores hash the files that the caches list, which is nearly all the work
	// of a run with nothing to do.
	hashing, stopHashing := context.WithCancel(ctx)
	defer stopHashing()
	var lua *defs.Result
	var luaErr error
	s.input.Cores.Each(2, func(i int) {
		if i == 0 {
			if facts, err = s.openCaches(); err == nil {
				s.hashSources(hashing, slices.Concat(facts.Old.Models, facts.Base.Models))
			}
		} else if lua, luaErr = s.runLua(ctx, nil); luaErr != nil {
			stopHashing()
		}
	})
	if err := cmp.Or(ctx.Err(), luaErr, err); err != nil {
		facts.Log = facts.Log.Join(logOf(lua))
		return facts, err
	}
	// A mod that asks for too much is left out as a whole, because it may have changed others' definitions.
	refused, weighed := map[string]diag.Message{}, map[string]state.Model{}
	for {
		models, said, verdict, err := s.examine(ctx, lua, facts)
		if err = cmp.Or(ctx.Err(), err); err != nil || len(verdict.refused) == 0 {
			facts.Settings, facts.Definitions, facts.Models = lua.Settings, lua.Definitions, withWeighed(models, weighed)
			for mod, why := range refused {
				said = append(said, defs.LeftOut(mod, why))
			}
			facts.Log = facts.Log.Join(logOf(lua)).Join(diag.Log{Stored: said}).Join(s.unshippedLog(facts))
			s.keepLight(&facts)
			return facts, err
		}
		maps.Copy(refused, verdict.refused)
		maps.Copy(weighed, verdict.weighed)
		s.held, s.heldBytes = map[string]Loaded{}, 0
		if lua, err = s.runLua(ctx, refused); err != nil {
			return facts, err
		}
	}
}

// examine finds out what is known of the models that the Lua names, and runs the hooks. It stops as soon
// as a mod is refused.
func (s *Surveyor) examine(ctx context.Context, lua *defs.Result, caches Facts) (models []Model, said []diag.Message, v verdict, err error) {
	models = s.gather(lua.Definitions, caches.Base)
	s.input.Cores.Each(len(models), func(i int) {
		if ctx.Err() == nil {
			models[i] = s.locate(models[i], caches.Old, caches.Base)
		}
	})
	v, err = s.judgeMods(ctx, lua.Settings, models, lua.Messages)
	if err == nil && len(v.refused) == 0 && slices.ContainsFunc(models, Model.hasHook) {
		if said, err = s.runHooks(ctx, lua, models, caches.Base); err == nil {
			// Hooks can make many sprites of what seemed one.
			v, err = s.judgeMods(ctx, lua.Settings, models, slices.Concat(lua.Messages, said))
		}
	}
	if mod, why, found := lua.Hoarder(); found && err == nil && len(v.refused) == 0 {
		v.refused = map[string]diag.Message{mod: why}
	}
	return models, said, v, err
}

// logOf takes nil for Lua that has failed.
func logOf(lua *defs.Result) (log diag.Log) {
	if lua == nil {
		return log
	}
	temporary := map[string]bool{}
	for _, mod := range lua.FailedMods {
		temporary[mod.Name] = mod.Temporary
	}
	for _, message := range lua.Messages {
		log.Add(message, !temporary[sources.ModOf(message.File)])
	}
	return log
}

func (s *Surveyor) runLua(ctx context.Context, without map[string]diag.Message) (*defs.Result, error) {
	input, err := s.input.Roots.Lua(s.input.Settings)
	if err == nil && s.input.Definitions != "" {
		input.DefinitionsName, input.Definitions, err = sources.ReadDefinitions(s.input.Definitions)
	}
	if err != nil {
		return nil, err
	}
	input.Mods = slices.DeleteFunc(input.Mods, func(mod defs.Mod) bool { _, refused := without[mod.Name]; return refused })
	lua, err := defs.Load(ctx, input)
	if fault, ok := errors.AsType[*defs.Error](err); ok && fault.Message.File == "" {
		return nil, fmt.Errorf("%s: %w", s.input.Roots.GameLocation(), err)
	}
	return lua, err
}

func (s *Surveyor) hashSources(ctx context.Context, models []state.Model) {
	s.input.Cores.Each(len(models), func(i int) {
		for _, source := range models[i].Sources {
			if ctx.Err() == nil {
				s.files.Hash(source.Spelling())
			}
		}
	})
}
