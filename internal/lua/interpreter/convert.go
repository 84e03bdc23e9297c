package interpreter

import (
	"fmt"
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/compile"
)

// Number reads a number, or a string that holds one, as Lua does.
func Number(value lua.LValue) (float64, bool) {
	// Reading a longer string would take time that no step accounts for.
	const maxNumberBytes = 500
	switch v := value.(type) {
	case lua.LNumber:
		return float64(v), true
	case lua.LString:
		if len(v) <= maxNumberBytes {
			return compile.Number(string(v))
		}
	}
	return 0, false
}

// Text reads a string, or writes a number, as Lua does.
func Text(value lua.LValue) (string, bool) {
	const digits = 14
	switch v := value.(type) {
	case lua.LString:
		return string(v), true
	case lua.LNumber:
		if text, ok := nonFinite(float64(v)); ok {
			return text, true
		}
		return strconv.FormatFloat(float64(v), 'g', digits, 64), true
	}
	return "", false
}

// nonFinite leaves out the sign of NaN, which differs between processors.
func nonFinite(x float64) (string, bool) {
	switch {
	case math.IsNaN(x):
		return "nan", true
	case math.IsInf(x, 1):
		return "inf", true
	case math.IsInf(x, -1):
		return "-inf", true
	}
	return "", false
}

// toString is Lua's tostring, with serial numbers for addresses.
func (s *State) toString(l *lua.LState, value lua.LValue) lua.LValue {
	if handler := l.GetMetaField(value, "__tostring"); handler != lua.LNil {
		return Call(l, handler, value)
	}
	switch value.(type) {
	case lua.LString:
		return value
	case lua.LNumber:
		text, _ := Text(value)
		return s.newString(text)
	case *lua.LNilType, lua.LBool:
		return lua.LString(value.String())
	}
	if _, ok := s.serials[value]; !ok {
		s.Reserve(originBytes)
		s.OnUndo(func() { delete(s.serials, value); s.lastSerial-- })
		s.lastSerial++
		s.serials[value] = s.lastSerial
	}
	return s.newString(fmt.Sprintf("%s: 0x%08x", value.Type(), s.serials[value]))
}

func typeError(l *lua.LState, n int, expected string) {
	got := l.Get(n).Type().String()
	if n > l.GetTop() {
		got = "no value"
	}
	l.ArgError(n, expected+" expected, got "+got)
}

func checkNumber(l *lua.LState, n int) float64 {
	x, ok := Number(l.Get(n))
	if !ok {
		typeError(l, n, "number")
	}
	return x
}

// checkInt cuts off the fraction. It clamps first, as processors differ on what does not fit.
func checkInt(l *lua.LState, n int) int {
	x := checkNumber(l, n)
	if math.IsNaN(x) {
		return 0
	}
	return int(min(max(x, -math.MaxInt32), math.MaxInt32))
}

func optionalInt(l *lua.LState, n, otherwise int) int {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return checkInt(l, n)
}

// CheckString gives a library function's n'th argument as a string, or throws.
func CheckString(l *lua.LState, n int) string {
	text, ok := Text(l.Get(n))
	if !ok {
		typeError(l, n, "string")
	}
	return text
}

func optionalString(l *lua.LState, n int, otherwise string) string {
	if l.Get(n) == lua.LNil {
		return otherwise
	}
	return CheckString(l, n)
}
