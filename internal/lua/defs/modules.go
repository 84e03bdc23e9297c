package defs

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
)

// module is a file that has been started.
type module struct {
	// result is nil until the file has run to its end.
	result lua.LValue
	owner  int
	// required says that Lua has asked for the result. That of a definition file is otherwise dropped.
	required bool
}

func (ld *loader) openModules(l *lua.LState) {
	globals, loaded := ld.state.Globals, l.NewTable()
	for name, library := range interpreter.Pairs(globals) {
		if library.Type() == lua.LTTable && name != lua.LString("def") {
			loaded.RawSet(name, library)
		}
	}
	ld.packages = l.NewTable()
	ld.state.Keep(ld.packages)
	ld.packages.RawSetString("loaded", loaded)
	ld.packages.RawSetString("path", lua.LString("?.lua;?/init.lua"))
	ld.packages.RawSetString("preload", l.NewTable())
	globals.RawSetString("package", ld.packages)
	globals.RawSetString("require", l.NewFunction(ld.require))
	globals.RawSetString("dofile", l.NewFunction(ld.doFile))
}

// runOnce runs a file unless it has run, and gives its first result.
func (ld *loader) runOnce(l *lua.LState, owner int, file string, arguments ...lua.LValue) lua.LValue {
	name := ld.roots[owner].display(file)
	if m, started := ld.modules[name]; started {
		if m.result == nil {
			ld.state.Throw("%s is required in a loop, while it is still loading", name)
		}
		return m.result
	}
	m := &module{owner: owner}
	ld.remember(name, m)
	defer func() {
		if m.result == nil {
			delete(ld.modules, name)
		}
	}()
	m.result = ld.runFile(l, owner, file, arguments...)
	ld.state.Keep(m.result)
	return m.result
}

func (ld *loader) remember(name string, m *module) {
	ld.modules[name] = m
	ld.state.OnUndo(func() { delete(ld.modules, name) })
}

func (ld *loader) runFile(l *lua.LState, owner int, file string, arguments ...lua.LValue) lua.LValue {
	const readSteps = 2000
	ld.state.Spend(readSteps)
	source, err := ld.roots[owner].read(file)
	if err != nil {
		ld.throw(ld.roots[owner].unreadable(file, err))
	}
	return ld.runSource(l, owner, ld.roots[owner].display(file), source, arguments...)
}

func (ld *loader) runSource(l *lua.LState, owner int, name string, source []byte, arguments ...lua.LValue) lua.LValue {
	// A file's own paths are relative to its own root, whoever asked for it. After an error, the
	// owner that goes on is the one that catches it.
	defer func(caller int) { ld.state.Owner = caller }(ld.state.Owner)
	ld.state.Owner, ld.lastFile = owner, name
	return interpreter.Call(l, ld.state.Compile(name, owner, source), arguments...)
}

// throw raises a file's fault in Lua.
func (ld *loader) throw(fault *Error) {
	ld.state.Fail(interpreter.Place{File: fault.Message.File}, fault.Message.Text, fault.Temporary)
}

func (ld *loader) require(l *lua.LState) int {
	name := interpreter.CheckString(l, 1)
	registered := func(table string) lua.LValue { return l.GetField(ld.packages.RawGetString(table), name) }
	if module := registered("loaded"); lua.LVAsBool(module) {
		return interpreter.Results(l, module)
	}
	var module lua.LValue
	if open := registered("preload"); open != lua.LNil {
		if module = interpreter.Call(l, open, l.Get(1)); module == lua.LNil {
			module = lua.LTrue
		}
		l.Push(module)
		ld.state.Set(ld.packageTable("loaded"), l.Get(1), module)
		return 1
	}
	// Files are remembered by their path, not in package.loaded: two mods can each have a "util".
	at := ld.findFile(name, ld.moduleFiles(name))
	module = ld.runOnce(l, at.owner, at.path, l.Get(1))
	if ld.modules[ld.roots[at.owner].display(at.path)].required = true; module == lua.LNil {
		module = registered("loaded")
	}
	if module == lua.LNil {
		module = lua.LTrue
	}
	return interpreter.Results(l, module)
}

func (ld *loader) packageTable(name string) *lua.LTable {
	t, ok := ld.packages.RawGetString(name).(*lua.LTable)
	if !ok {
		ld.state.Throw("package.%s must be a table", name)
	}
	return t
}

func (ld *loader) doFile(l *lua.LState) int {
	name := interpreter.CheckString(l, 1)
	at := ld.findFile(name, []string{name})
	result := ld.runFile(l, at.owner, at.path)
	display := ld.roots[at.owner].display(at.path)
	if ld.modules[display] == nil {
		ld.remember(display, &module{result: result})
		ld.state.Keep(result)
	}
	ld.modules[display].required = true
	return interpreter.Results(l, result)
}

// moduleFiles gives the paths that a name may stand for.
func (ld *loader) moduleFiles(name string) []string {
	const maxTemplates = 32
	if len(name) > maxPathBytes {
		return []string{name}
	}
	var files []string
	if isLua(name) {
		files = append(files, name)
	}
	if !strings.ContainsAny(name, `/\`) {
		name = strings.ReplaceAll(name, ".", "/")
	}
	templates, _ := interpreter.Text(ld.packages.RawGetString("path"))
	for template := range strings.SplitSeq(templates[:min(len(templates), maxTemplates*maxPathBytes)], ";") {
		if before, after, ok := strings.Cut(template, "?"); ok && len(files) < maxTemplates {
			files = append(files, before+name+after)
		}
	}
	return files
}

// statSteps is the price of looking for a file.
const statSteps = 500

// holders are the mods before next that may have a file.
type holders struct {
	next   int
	owners []int
}

// earlierHolders gives the mods before owner that may have one of the files, the last first. Each mod
// is asked once for a name, however many later ones require it.
func (ld *loader) earlierHolders(owner int, files []string) (places []location) {
	var owners []int
	for _, file := range files {
		// A path with a scheme means one file, wherever it is looked for.
		at, err := ld.locate(game, file)
		if err != nil || at.scheme != "" || owner <= game+1 {
			continue
		}
		if ld.holders[at.path] == nil {
			ld.state.Reserve(len(at.path))
			ld.state.Keep(lua.LString(at.path))
			ld.state.OnUndo(func() { delete(ld.holders, at.path) })
			ld.holders[at.path] = &holders{next: game + 1}
		}
		h := ld.holders[at.path]
		for ; h.next < owner; h.next++ {
			ld.state.Spend(statSteps)
			if _, err := fs.Stat(ld.roots[h.next].FS, at.path); !errors.Is(err, fs.ErrNotExist) {
				h.owners = append(h.owners, h.next)
			}
		}
		owners = append(owners, h.owners...)
	}
	slices.Sort(owners)
	for _, earlier := range slices.Backward(slices.Compact(owners)) {
		if earlier < owner && ld.leftOut[earlier] == nil {
			places = append(places, location{owner: earlier})
		}
	}
	return places
}

// findFile looks in the caller's root, beside the caller, in the game, and then in earlier mods.
func (ld *loader) findFile(name string, files []string) location {
	caller, owner := ld.state.Caller()
	places := []location{{owner: owner}, {owner: owner, path: path.Dir(strings.TrimPrefix(caller, ld.roots[owner].display(""))) + "/"}, {owner: game}}
	var refusal error
	var tried []string
	const ownPlaces = 3
	for i := 0; i < len(places); i++ {
		place := places[i]
		for _, file := range files {
			ld.state.Spend(statSteps)
			at, err := ld.locate(place.owner, place.path+file)
			if err != nil {
				refusal = cmp.Or(refusal, err)
				continue
			}
			r := ld.roots[at.owner]
			found, info, err := r.find(at.path)
			if err == nil && !info.IsDir() {
				return location{owner: at.owner, path: found}
			}
			if err != nil && !errors.Is(err, fs.ErrNotExist) {
				ld.throw(r.unreadable(at.path, err))
			}
			if place.path == "" && !slices.Contains(tried, r.display(at.path)) {
				tried = append(tried, r.display(at.path))
			}
		}
		if i == ownPlaces-1 {
			places = append(places, ld.earlierHolders(owner, files)...)
		}
	}
	if len(tried) == 0 && refusal != nil {
		ld.state.Throw("module %.200q %v", name, refusal)
	}
	ld.state.Throw("module %.200[1]q not found: looked for %[2]s; if it is the game's, give it a stand-in in %[3]s: package.loaded[%.200[1]q] = {}",
		name, quoteAll(tried), settingsFile)
	return location{}
}
