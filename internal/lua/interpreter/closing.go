package interpreter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// closer is the value of a <close> variable that is in scope, with the variable's call depth and register.
type closer struct {
	value           lua.LValue
	depth, register int
}

func (s *State) markToClose(l *lua.LState) int {
	s.Spend(callSteps)
	if value := l.Get(2); lua.LVAsBool(value) {
		if l.GetMetaField(value, "__close") == lua.LNil {
			s.Throw("variable '%s' got a non-closable value", l.Get(3))
		}
		s.current.closers = append(s.current.closers, closer{value, innermostFrame(l).depth(), l.ToInt(1)})
	}
	return 0
}

func (s *State) closeFrom(l *lua.LState) int {
	s.Spend(callSteps)
	for t := s.current; len(t.closers) > 0; {
		last := t.closers[len(t.closers)-1]
		if last.depth != innermostFrame(l).depth() || last.register < l.ToInt(1) {
			break
		}
		t.closers = t.closers[:len(t.closers)-1]
		Call(l, l.GetMetaField(last.value, "__close"), last.value, lua.LNil)
	}
	return l.GetTop() - 1
}

// closeAfterError is deferred. It hands the error that ends a thread to the variables that were left open.
func (s *State) closeAfterError(t *thread) {
	if len(t.closers) == 0 || s.meter.halt != nil {
		return
	}
	fault := recover()
	if _, dropped := fault.(abandoned); dropped {
		panic(fault)
	}
	failure := s.caught(t, fault)
	for _, open := range slices.Backward(t.closers) {
		if _, later := s.try(t.GetMetaField(open.value, "__close"), []lua.LValue{open.value, failure.value}); later != nil {
			failure = later
		}
	}
	panic(failure)
}
