package interpreter

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// exactLimit is where floats stop telling neighbouring integers apart.
const exactLimit = 1 << 53

// operators gives the helpers of the arithmetic operators that the virtual machine lacks or gets wrong.
func (s *State) operators() map[string]*lua.LFunction {
	return map[string]*lua.LFunction{
		"%":    function(s.modulo),
		"^":    function(s.power),
		"//":   function(s.floorDivide),
		"&":    s.bitwise("__band", func(a, b int64) int64 { return a & b }),
		"|":    s.bitwise("__bor", func(a, b int64) int64 { return a | b }),
		"~":    s.bitwise("__bxor", func(a, b int64) int64 { return a ^ b }),
		"<<":   s.bitwise("__shl", shift),
		">>":   s.bitwise("__shr", func(a, b int64) int64 { return shift(a, -b) }),
		"bnot": s.bitwise("__bnot", func(a, _ int64) int64 { return ^a }),
	}
}

func shift(value, left int64) int64 {
	if left < 0 {
		return int64(uint64(value) >> uint64(-left))
	}
	return value << left
}

func (s *State) floorDivide(l *lua.LState) int {
	return s.arithmetic(l, "__idiv", func(a, b float64) float64 {
		if math.Abs(a) >= exactLimit && !math.IsInf(a, 0) {
			s.warnOfRounding()
		}
		return math.Floor(a/b) + 0 // An integer has no -0.
	})
}

func (s *State) bitwise(event string, operation func(a, b int64) int64) *lua.LFunction {
	return function(func(l *lua.LState) int {
		s.Spend(callSteps)
		a, b := l.Get(1), l.Get(l.GetTop())
		x, aIsNumber := a.(lua.LNumber)
		y, bIsNumber := b.(lua.LNumber)
		if aIsNumber && bIsNumber {
			result := operation(s.integer(float64(x)), s.integer(float64(y)))
			if rounded := float64(result); rounded == 1<<63 || int64(rounded) != result {
				s.warnOfRounding()
			}
			return number(l, float64(result))
		}
		if handler := metamethod(l, event, a, b); handler != lua.LNil {
			return Results(l, Call(l, handler, a, b))
		}
		if aIsNumber {
			panic(s.misuse("perform bitwise operation on", 1, kindOf(b)))
		}
		panic(s.misuse("perform bitwise operation on", 0, kindOf(a)))
	})
}

// integer gives a number's 64 bits. One that is too large wraps around, as it would have in Lua 5.4.
func (s *State) integer(x float64) int64 {
	if x != math.Trunc(x) || math.IsInf(x, 0) {
		s.Throw("number has no integer representation")
	}
	if math.Abs(x) < exactLimit {
		return int64(x)
	}
	s.warnOfRounding()
	// These two are what the masks 0x7FFFFFFFFFFFFFFF and 0xFFFFFFFFFFFFFFFF are rounded to.
	switch x {
	case 1 << 63:
		return math.MaxInt64
	case 1 << 64:
		return -1
	}
	s.Spend(seriesSteps)
	return int64(uint64(math.Mod(math.Abs(x), 1<<64))) * int64(math.Copysign(1, x))
}

// warnOfRounding warns once for each line, of the first few.
func (s *State) warnOfRounding() {
	const maxWarnings = 20
	s.Spend(4 * callSteps)
	at := s.Here()
	warning := diag.Message{Level: diag.Warning, File: at.File, Line: at.Line,
		Text: "an integer past 2^53 is rounded here, where all numbers are floats: the game's Lua may get another value"}
	if len(s.rounded) < maxWarnings && !slices.Contains(s.rounded, at) {
		s.rounded, s.Warnings = append(s.rounded, at), append(s.Warnings, warning)
	}
}
