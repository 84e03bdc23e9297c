package interpreter

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/compile"
)

func (s *State) baseLibrary() library {
	return library{
		"assert":         s.assert,
		"collectgarbage": constant(lua.LNumber(0)),
		"error":          s.raise,
		"ipairs":         iteration("__ipairs", function(nextItem), lua.LNumber(0)),
		"load":           s.load,
		"loadstring":     s.load,
		"next":           s.nextField,
		"pairs":          iteration("__pairs", function(s.nextField), lua.LNil),
		"pcall":          s.pcall,
		"print":          func(*lua.LState) int { return 0 },
		"rawlen":         rawLength,
		"rawset":         s.rawSet,
		"select":         selectValues,
		"setmetatable":   s.setMetatable,
		"tonumber":       toNumber,
		"tostring":       func(l *lua.LState) int { return Results(l, s.toString(l, l.CheckAny(1))) },
		"unpack":         s.unpack,
		"xpcall":         s.xpcall,
	}.borrow(lua.OpenBase, "getmetatable", "rawequal", "rawget", "type")
}

func (s *State) assert(l *lua.LState) int {
	if !lua.LVAsBool(l.CheckAny(1)) {
		s.Throw("%s", optionalString(l, 2, "assertion failed!"))
	}
	return l.GetTop()
}

func (s *State) raise(l *lua.LState) int {
	value, level := l.Get(1), optionalInt(l, 2, 1)
	// Called straight from pcall, error has no line of its own to name.
	if text, ok := Text(value); ok && level > 0 && innermostFrame(l).caller().exists() {
		prefix := s.where(level)
		s.reserveString(len(prefix) + len(text))
		value = lua.LString(prefix + text)
	}
	panic(&thrown{value: value})
}

// outcome gives the results of pcall or coroutine.resume.
func outcome(l *lua.LState, values []lua.LValue, failure *thrown) int {
	if failure != nil {
		return Results(l, lua.LFalse, failure.value)
	}
	return Results(l, lua.LTrue) + Results(l, values...)
}

func (s *State) pcall(l *lua.LState) int {
	values, failure := s.try(l.CheckAny(1), arguments(l, 2))
	return outcome(l, values, failure)
}

func (s *State) xpcall(l *lua.LState) int {
	handler := l.CheckAny(2)
	values, failure := s.try(l.Get(1), arguments(l, 3))
	if failure == nil {
		return outcome(l, values, nil)
	}
	if values, failure = s.try(handler, []lua.LValue{failure.value}); failure != nil {
		return outcome(l, nil, failure)
	}
	return Results(l, lua.LFalse, append(values, lua.LNil)[0])
}

// iteration makes pairs or ipairs.
func iteration(event string, step *lua.LFunction, start lua.LValue) lua.LGFunction {
	return func(l *lua.LState) int {
		handler := l.GetMetaField(l.Get(1), event)
		if handler == lua.LNil {
			return Results(l, step, l.CheckTable(1), start)
		}
		Results(l, handler, l.Get(1))
		l.Call(1, 3)
		return 3
	}
}

func (s *State) nextField(l *lua.LState) int {
	s.Spend(callSteps)
	key, value := next(l.CheckTable(1), l.Get(2))
	if key == lua.LNil {
		return Results(l, key)
	}
	return Results(l, key, value)
}

func nextItem(l *lua.LState) int {
	index := checkInt(l, 2) + 1
	item := Item(l.CheckTable(1), index)
	if item == lua.LNil {
		return Results(l, item)
	}
	return Results(l, lua.LNumber(index), item)
}

func rawLength(l *lua.LState) int {
	if text, ok := l.Get(1).(lua.LString); ok {
		return Results(l, lua.LNumber(len(text)))
	}
	return Results(l, lua.LNumber(Length(l.CheckTable(1))))
}

func (s *State) rawSet(l *lua.LState) int {
	s.Set(l.CheckTable(1), l.CheckAny(2), l.CheckAny(3))
	return Results(l, l.Get(1))
}

func selectValues(l *lua.LState) int {
	count := l.GetTop() - 1
	if l.Get(1) == lua.LString("#") {
		return Results(l, lua.LNumber(count))
	}
	first := checkInt(l, 1)
	if first < 0 {
		first += count + 1
	}
	if first < 1 {
		l.ArgError(1, "index out of range")
	}
	return max(count-first+1, 0)
}

func (s *State) setMetatable(l *lua.LState) int {
	t, metatable := l.CheckTable(1), l.CheckAny(2)
	if metatable != lua.LNil && metatable.Type() != lua.LTTable {
		l.ArgError(2, "nil or table expected")
	}
	if l.GetMetaField(t, "__metatable") != lua.LNil {
		s.Throw("cannot change a protected metatable")
	}
	save(s, &t.Metatable)
	t.Metatable = metatable
	return Results(l, t)
}

func toNumber(l *lua.LState) int {
	if l.Get(2) == lua.LNil {
		if x, ok := Number(l.CheckAny(1)); ok {
			return Results(l, lua.LNumber(x))
		}
		return Results(l, lua.LNil)
	}
	const minBase, maxBase = 2, 36
	text, base := strings.TrimSpace(CheckString(l, 1)), checkInt(l, 2)
	if base < minBase || base > maxBase {
		l.ArgError(2, "base out of range")
	}
	if n, err := strconv.ParseInt(text, base, 64); err == nil {
		return Results(l, lua.LNumber(n))
	}
	return Results(l, lua.LNil)
}

func (s *State) load(l *lua.LState) int {
	source := buffer{state: s}
	defer source.release()
	name := "=(load)"
	if reader, ok := l.Get(1).(*lua.LFunction); ok {
		for piece, _ := Text(Call(l, reader)); piece != ""; piece, _ = Text(Call(l, reader)) {
			source.write(piece)
		}
	} else {
		name = CheckString(l, 1)
		source.write(name)
	}
	var environment lua.LValue = s.Globals
	if l.GetTop() >= 4 {
		environment = l.Get(4)
	}
	main, _, fault := s.compile(chunkName(optionalString(l, 2, name)), source.text, environment)
	if fault != nil {
		return Results(l, lua.LNil, fault.value)
	}
	return Results(l, main)
}

// chunkName always has brackets, so that code from a string cannot pass for a file.
func chunkName(name string) string {
	const maxNameBytes = 45
	if end := strings.IndexAny(name, "\r\n"); end >= 0 {
		name = name[:min(end, maxNameBytes)] + "..."
	} else if len(name) > maxNameBytes {
		name = name[:maxNameBytes] + "..."
	}
	return `[string "` + strings.TrimLeft(name, "=@") + `"]`
}

func (s *State) compile(name string, source []byte, environment lua.LValue) (*lua.LFunction, []compile.Error, *thrown) {
	// Most of what an empty chunk costs is the parser's buffers.
	const chunkBytes = 16 << 10
	s.Reserve(chunkBytes)
	chunk, err := compile.Source(name, source, &s.runtime)
	if fault, ok := errors.AsType[*compile.Error](err); ok {
		failure := &thrown{value: lua.LString(fmt.Sprintf("%s:%v", name, fault)), place: Place{name, fault.Line}}
		return nil, chunk.Warnings, failure
	}
	main := &lua.LFunction{Proto: chunk.Main, Upvalues: []*lua.Upvalue{{}}}
	main.Upvalues[0].SetValue(environment)
	return main, chunk.Warnings, nil
}
