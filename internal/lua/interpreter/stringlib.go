package interpreter

import (
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (s *State) stringLibrary() library {
	return library{
		"byte":    s.stringBytes,
		"char":    s.stringOfBytes,
		"find":    func(l *lua.LState) int { return s.find(l, true) },
		"format":  s.format,
		"gmatch":  s.gmatch,
		"gsub":    s.gsub,
		"len":     func(l *lua.LState) int { return number(l, float64(len(CheckString(l, 1)))) },
		"lower":   s.rewrite(func(text []byte) { switchCase(text, 'A', 'Z') }),
		"match":   func(l *lua.LState) int { return s.find(l, false) },
		"rep":     s.repeat,
		"reverse": s.rewrite(slices.Reverse[[]byte]),
		"sub":     s.substring,
		"upper":   s.rewrite(func(text []byte) { switchCase(text, 'a', 'z') }),
	}
}

// position turns an index that counts from the end into one that counts from 1.
func position(index int, text string) int {
	if index < 0 {
		return max(len(text)+index+1, 0)
	}
	return index
}

// slice gives the bytes from first to last, both counted as Lua does.
func slice(text string, first, last int) string {
	first, last = max(position(first, text), 1), min(position(last, text), len(text))
	if first > last {
		return ""
	}
	return text[first-1 : last]
}

func (s *State) substring(l *lua.LState) int {
	return Results(l, s.newString(slice(CheckString(l, 1), checkInt(l, 2), optionalInt(l, 3, -1))))
}

func (s *State) stringBytes(l *lua.LState) int {
	first := optionalInt(l, 2, 1)
	text := slice(CheckString(l, 1), first, optionalInt(l, 3, first))
	s.Spend(len(text))
	for i := range len(text) {
		l.Push(lua.LNumber(text[i]))
	}
	return len(text)
}

func (s *State) stringOfBytes(l *lua.LState) int {
	return s.encode(l, math.MaxUint8, func(text []byte, code rune) []byte { return append(text, byte(code)) })
}

// encode makes a string of arguments that are codes.
func (s *State) encode(l *lua.LState, maxCode int, add func([]byte, rune) []byte) int {
	s.Spend(l.GetTop())
	var text []byte
	for i := 1; i <= l.GetTop(); i++ {
		code := checkInt(l, i)
		if code < 0 || code > maxCode {
			l.ArgError(i, "value out of range")
		}
		text = add(text, rune(code))
	}
	return Results(l, s.newString(string(text)))
}

func (s *State) rewrite(change func(text []byte)) lua.LGFunction {
	return func(l *lua.LState) int {
		text := []byte(CheckString(l, 1))
		s.reserveString(len(text))
		s.Spend(len(text) / 8)
		change(text)
		return Results(l, lua.LString(text))
	}
}

func switchCase(text []byte, first, last byte) {
	for i, c := range text {
		if first <= c && c <= last {
			text[i] ^= 'a' - 'A'
		}
	}
}

func (s *State) repeat(l *lua.LState) int {
	text, count, separator := CheckString(l, 1), checkInt(l, 2), optionalString(l, 3, "")
	if count <= 0 {
		return Results(l, lua.LString(""))
	}
	size := count*len(text) + (count-1)*len(separator)
	s.reserveString(size + len(separator))
	return Results(l, lua.LString(strings.Repeat(text+separator, count)[:size]))
}
