package interpreter

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

func (s *State) closure(l *lua.LState) int {
	s.Reserve(functionBytes + l.ToInt(1)*upvalueBytes)
	return 0
}

func (s *State) loopBound(l *lua.LState) int {
	bound, ok := Number(l.Get(1))
	if !ok {
		panic(s.misuse("count a 'for' loop with", 0, kindOf(l.Get(1))))
	}
	return Results(l, lua.LNumber(bound))
}

// metamethod gives the handler of an event that either operand has, or nil.
func metamethod(l *lua.LState, event string, a, b lua.LValue) lua.LValue {
	for _, operand := range [...]lua.LValue{a, b} {
		// The handlers of strings are ours, and only stand in for Lua's coercion.
		if operand.Type() != lua.LTString {
			if handler := l.GetMetaField(operand, event); handler != lua.LNil {
				return handler
			}
		}
	}
	return lua.LNil
}

func (s *State) arithmetic(l *lua.LState, event string, operation func(a, b float64) float64) int {
	s.Spend(callSteps)
	a, b := l.Get(1), l.Get(2)
	x, aIsNumber := Number(a)
	y, bIsNumber := Number(b)
	if aIsNumber && bIsNumber {
		return Results(l, lua.LNumber(operation(x, y)))
	}
	if handler := metamethod(l, event, a, b); handler != lua.LNil {
		return Results(l, Call(l, handler, a, b))
	}
	if aIsNumber {
		panic(s.misuse("perform arithmetic on", 1, kindOf(b)))
	}
	panic(s.misuse("perform arithmetic on", 0, kindOf(a)))
}

// coercions are the metamethods of strings. Without them gopher-lua reads "010" + 0 as 8.
func (s *State) coercions() library {
	coercions := library{"__unm": func(l *lua.LState) int {
		l.Push(l.Get(1))
		return s.arithmetic(l, "__unm", func(a, _ float64) float64 { return -a })
	}}
	for event, operation := range map[string]func(a, b float64) float64{
		"__add": func(a, b float64) float64 { return a + b },
		"__sub": func(a, b float64) float64 { return a - b },
		"__mul": func(a, b float64) float64 { return a * b },
		"__div": func(a, b float64) float64 { return a / b },
	} {
		coercions[event] = func(l *lua.LState) int { return s.arithmetic(l, event, operation) }
	}
	return coercions
}

func (s *State) modulo(l *lua.LState) int {
	return s.arithmetic(l, "__mod", func(a, b float64) float64 { return a - float64(math.Floor(a/b)*b) })
}

func (s *State) power(l *lua.LState) int {
	s.Spend(seriesSteps)
	return s.arithmetic(l, "__pow", func(a, b float64) float64 {
		if b == math.Trunc(b) || b == 0.5 {
			return portable.Pow(a, b)
		}
		return whole(portable.Pow(a, b))
	})
}

func (s *State) length(l *lua.LState) int {
	s.Spend(callSteps)
	value := l.Get(1)
	if text, ok := value.(lua.LString); ok {
		return Results(l, lua.LNumber(len(text)))
	}
	if handler := l.GetMetaField(value, "__len"); handler != lua.LNil {
		return Results(l, Call(l, handler, value, value))
	}
	t, ok := value.(*lua.LTable)
	if !ok {
		panic(s.misuse("get length of", 0, kindOf(value)))
	}
	return Results(l, lua.LNumber(Length(t)))
}

func (s *State) less(l *lua.LState) int {
	return Results(l, lua.LBool(s.compare(l, l.Get(1), l.Get(2), false)))
}

func (s *State) lessOrEqual(l *lua.LState) int {
	return Results(l, lua.LBool(s.compare(l, l.Get(1), l.Get(2), true)))
}

func (s *State) compare(l *lua.LState, a, b lua.LValue, orEqual bool) bool {
	s.Spend(callSteps / 2)
	switch x := a.(type) {
	case lua.LNumber:
		if y, ok := b.(lua.LNumber); ok {
			return x < y || orEqual && x == y
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			s.Spend(min(len(x), len(y)) / bytesPerStep)
			return x < y || orEqual && x == y
		}
	}
	if orEqual {
		if handler := metamethod(l, "__le", a, b); handler != lua.LNil {
			return lua.LVAsBool(Call(l, handler, a, b))
		}
		if handler := metamethod(l, "__lt", b, a); handler != lua.LNil {
			return !lua.LVAsBool(Call(l, handler, b, a))
		}
	} else if handler := metamethod(l, "__lt", a, b); handler != lua.LNil {
		return lua.LVAsBool(Call(l, handler, a, b))
	}
	if a.Type() == b.Type() {
		s.Throw("attempt to compare two %s values", a.Type())
	}
	s.Throw("attempt to compare %s with %s", a.Type(), b.Type())
	return false
}

// concat is a chain of "..". It works from the right, and joins each run of strings and numbers at once.
func (s *State) concat(l *lua.LState) int {
	for last := l.GetTop(); last > 1; last = l.GetTop() {
		first := last + 1
		for first > 1 && lua.LVCanConvToString(l.Get(first-1)) {
			first--
		}
		if first < last {
			l.Replace(first, s.join(l, first, last))
			l.SetTop(first)
			continue
		}
		a, b := l.Get(last-1), l.Get(last)
		handler := metamethod(l, "__concat", a, b)
		switch {
		case handler != lua.LNil:
			l.Replace(last-1, Call(l, handler, a, b))
			l.SetTop(last - 1)
		case lua.LVCanConvToString(a):
			panic(s.misuse("concatenate", last-1, kindOf(b)))
		default:
			panic(s.misuse("concatenate", last-2, kindOf(a)))
		}
	}
	return 1
}

func (s *State) join(l *lua.LState, first, last int) lua.LString {
	var room [8]string
	parts, size := room[:0], 0
	for i := first; i <= last; i++ {
		text, _ := Text(l.Get(i))
		parts, size = append(parts, text), size+len(text)
	}
	s.Spend(len(parts) * callSteps)
	s.checkStringSize(size)
	const longBytes = 1024
	if len(parts[0]) < longBytes {
		s.reserveString(size)
		return lua.LString(strings.Join(parts, ""))
	}
	// text = text .. more would copy all of text at each turn of a loop, were there no room left after it.
	if parts[0] == s.joined.String() && size <= s.joined.Cap() {
		s.reserveString(size - len(parts[0]))
		parts = parts[1:]
	} else {
		s.reserveString(size)
		s.joined = &strings.Builder{}
		s.joined.Grow(size + size/8)
	}
	for _, part := range parts {
		s.joined.WriteString(part)
	}
	return lua.LString(s.joined.String())
}
