package interpreter

import (
	"unicode"
	"unicode/utf8"

	lua "github.com/yuin/gopher-lua"
)

func (s *State) utf8Library() library {
	return library{
		"char":      func(l *lua.LState) int { return s.encode(l, unicode.MaxRune, utf8.AppendRune) },
		"codepoint": s.codePoints,
		"codes": func(l *lua.LState) int {
			return Results(l, function(s.nextCodePoint), lua.LString(CheckString(l, 1)), lua.LNumber(0))
		},
		"len":    s.countCodePoints,
		"offset": s.codePointOffset,
	}
}

// decode gives the character at a byte offset and its length, which is 0 if there is none.
func (s *State) decode(text string, offset int) (rune, int) {
	s.Spend(1)
	r, size := utf8.DecodeRuneInString(text[offset:])
	if r == utf8.RuneError && size <= 1 {
		return r, 0
	}
	return r, size
}

func (s *State) mustDecode(text string, offset int) (rune, int) {
	r, size := s.decode(text, offset)
	if size == 0 {
		s.Throw("invalid UTF-8 code")
	}
	return r, size
}

func (s *State) codePoints(l *lua.LState) int {
	text, first := CheckString(l, 1), optionalInt(l, 2, 1)
	offset, last, count := position(first, text)-1, position(optionalInt(l, 3, first), text), 0
	if offset < 0 || last > len(text) {
		l.ArgError(2, "out of range")
	}
	for offset < last {
		r, size := s.mustDecode(text, offset)
		offset, count = offset+size, count+number(l, float64(r))
	}
	return count
}

func (s *State) nextCodePoint(l *lua.LState) int {
	text, offset := CheckString(l, 1), max(checkInt(l, 2), 0)
	if offset > 0 && offset <= len(text) {
		_, size := s.mustDecode(text, offset-1)
		offset += size - 1
	}
	if offset >= len(text) {
		return 0
	}
	r, _ := s.mustDecode(text, offset)
	return number(l, float64(offset+1)) + number(l, float64(r))
}

func (s *State) countCodePoints(l *lua.LState) int {
	text := CheckString(l, 1)
	offset, last := position(optionalInt(l, 2, 1), text)-1, position(optionalInt(l, 3, -1), text)
	if offset < 0 || offset > len(text) || last > len(text) {
		l.ArgError(2, "out of range")
	}
	count := 0.0
	for ; offset < last; count++ {
		_, size := s.decode(text, offset)
		if size == 0 {
			return Results(l, lua.LNil, lua.LNumber(offset+1))
		}
		offset += size
	}
	return number(l, count)
}

func (s *State) codePointOffset(l *lua.LState) int {
	text, n := CheckString(l, 1), checkInt(l, 2)
	start, direction := 1, 1
	if n < 0 {
		start = len(text) + 1
	}
	offset := position(optionalInt(l, 3, start), text) - 1
	if offset < 0 || offset > len(text) {
		l.ArgError(3, "position out of range")
	}
	inside := func() bool { return 0 < offset && offset < len(text) && !utf8.RuneStart(text[offset]) }
	moves := n - 1
	if n <= 0 {
		moves, direction = -n, -1
	}
	for moves > 0 || inside() {
		s.Spend(1)
		if offset += direction; offset < 0 || offset > len(text) {
			return Results(l, lua.LNil)
		}
		if !inside() {
			moves--
		}
	}
	return number(l, float64(offset+1))
}
