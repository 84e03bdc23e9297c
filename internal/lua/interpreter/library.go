package interpreter

import (
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// library is a set of functions by name.
type library map[string]lua.LGFunction

// fill sets a table's fields in alphabetical order, which pairs then follows.
func (lib library) fill(t *lua.LTable) *lua.LTable {
	for _, name := range slices.Sorted(maps.Keys(lib)) {
		t.RawSetString(name, function(lib[name]))
	}
	return t
}

// borrow adds those of gopher-lua's own functions that are right, bounded and the same everywhere.
func (lib library) borrow(open lua.LGFunction, names ...string) library {
	donor := newLState()
	donor.Push(function(open))
	donor.Call(0, 1)
	for _, name := range names {
		lib[name] = donor.GetField(donor.Get(-1), name).(*lua.LFunction).GFunction
	}
	return lib
}

func constant(value lua.LValue) lua.LGFunction {
	return func(l *lua.LState) int { return Results(l, value) }
}

func (s *State) openLibraries(l *lua.LState) {
	s.baseLibrary().fill(s.Globals)
	s.Globals.RawSetString("_G", s.Globals)
	s.Globals.RawSetString("_VERSION", lua.LString("Lua 5.2"))
	open := func(name string, lib library) *lua.LTable {
		t := lib.fill(l.NewTable())
		s.Globals.RawSetString(name, t)
		return t
	}
	open("bit32", bitLibrary())
	open("coroutine", s.coroutineLibrary())
	// Scripts hand debug.traceback to xpcall, and os.time() to math.randomseed.
	open("debug", library{"traceback": func(l *lua.LState) int { return Results(l, l.Get(1)) }})
	open("os", library{"clock": constant(lua.LNumber(0)), "time": constant(lua.LNumber(0))})
	open("table", s.tableLibrary())
	open("utf8", s.utf8Library()).RawSetString("charpattern", lua.LString("[\x00-\x7F\xC2-\xF4][\x80-\xBF]*"))

	mathTable := open("math", s.mathLibrary())
	mathTable.RawSetString("huge", lua.LNumber(math.Inf(1)))
	mathTable.RawSetString("maxinteger", lua.LNumber(math.MaxInt64))
	mathTable.RawSetString("mininteger", lua.LNumber(math.MinInt64))
	mathTable.RawSetString("pi", lua.LNumber(math.Pi))

	stringMetatable := s.coercions().fill(l.NewTable())
	stringMetatable.RawSetString("__index", open("string", s.stringLibrary()))
	l.SetMetatable(lua.LString(""), stringMetatable)
	s.Keep(stringMetatable)
}
