package interpreter

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

// The states of a coroutine, as coroutine.status names them.
const (
	suspended = "suspended"
	running   = "running"
	normal    = "normal"
	dead      = "dead"
)

// coroutine runs on a goroutine, because gopher-lua's own cannot yield across a pcall, a
// metamethod or an iterator.
type coroutine struct {
	body   *lua.LFunction
	status string
	// paused is the innermost thread of a suspended coroutine. Its outermost then has no caller.
	paused *thread
	// transfer has the values of the resume, yield or return that is under way.
	transfer []lua.LValue
	failure  *thrown
	// madeAfter counts the checkpoints before it. Its progress after a later one cannot be undone.
	madeAfter int

	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
}

func (*coroutine) String() string       { return "thread" }
func (*coroutine) Type() lua.LValueType { return lua.LTThread }

// abandoned is the panic that unwinds a coroutine which nothing can resume any more.
type abandoned struct{}

func (s *State) coroutineLibrary() library {
	main := &coroutine{status: running}
	return library{
		"create": func(l *lua.LState) int { return Results(l, s.newCoroutine(l)) },
		"resume": func(l *lua.LState) int {
			values, failure := s.resume(checkCoroutine(l), arguments(l, 2))
			return outcome(l, values, failure)
		},
		"running": func(l *lua.LState) int {
			if co := s.current.coroutine; co != nil {
				return Results(l, co, lua.LFalse)
			}
			return Results(l, main, lua.LTrue)
		},
		"status": func(l *lua.LState) int { return Results(l, lua.LString(checkCoroutine(l).status)) },
		"wrap":   s.wrap,
		"yield":  s.yield,
	}
}

func checkCoroutine(l *lua.LState) *coroutine {
	co, ok := l.Get(1).(*coroutine)
	if !ok {
		l.ArgError(1, "coroutine expected")
	}
	return co
}

func (s *State) newCoroutine(l *lua.LState) *coroutine {
	s.Reserve(userDataBytes + functionBytes + upvalueBytes)
	return &coroutine{body: l.CheckFunction(1), status: suspended, madeAfter: s.checkpoints}
}

func (s *State) wrap(l *lua.LState) int {
	co := s.newCoroutine(l)
	// The coroutine is also an upvalue, so that the census finds it.
	return Results(l, l.NewClosure(func(l *lua.LState) int {
		values, failure := s.resume(co, arguments(l, 1))
		if failure != nil {
			panic(failure)
		}
		return Results(l, values...)
	}, co))
}

func (s *State) resume(co *coroutine, values []lua.LValue) ([]lua.LValue, *thrown) {
	switch co.status {
	case dead:
		return nil, &thrown{value: lua.LString("cannot resume dead coroutine")}
	case running, normal:
		return nil, &thrown{value: lua.LString("cannot resume non-suspended coroutine")}
	}
	if co.madeAfter != s.checkpoints {
		s.journal = nil
	}
	const switchSteps = 40
	s.Spend(switchSteps + len(values))
	s.weigh(s.current)
	if outer := s.current.coroutine; outer != nil {
		outer.status = normal
		defer func() { outer.status = running }()
	}
	if co.next == nil {
		s.start(co)
	}
	co.status, co.transfer = running, values
	co.next()
	values, co.transfer = co.transfer, nil
	failure := co.failure
	co.failure = nil
	return values, failure
}

func (s *State) start(co *coroutine) {
	s.coroutines[co] = struct{}{}
	s.OnUndo(func() { s.abandon(co) })
	co.next, co.stop = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			co.status = dead
			delete(s.coroutines, co)
			if fault := recover(); fault != nil && fault != (abandoned{}) {
				panic(fault)
			}
		}()
		co.yield = yield
		co.transfer, co.failure = s.try(function(func(l *lua.LState) int {
			s.current.coroutine = co
			l.Insert(co.body, 1)
			l.Call(l.GetTop()-1, lua.MultRet)
			return l.GetTop()
		}), co.transfer)
	})
}

func (s *State) yield(l *lua.LState) int {
	inner := s.current
	co := inner.coroutine
	if co == nil {
		s.Throw("attempt to yield from outside a coroutine")
	}
	s.weigh(inner)
	outermost := inner
	for outermost.caller.coroutine == co {
		outermost = outermost.caller
	}
	s.current, outermost.caller = outermost.caller, nil
	co.status, co.paused, co.transfer = suspended, inner, arguments(l, 1)
	if !co.yield(struct{}{}) {
		panic(abandoned{})
	}
	outermost.caller, s.current, co.paused = s.current, inner, nil
	for t := inner; t != outermost.caller; t = t.caller {
		t.SetContext(s.meter)
	}
	return Results(l, co.transfer...)
}

// abandon ends a suspended coroutine's goroutine.
func (s *State) abandon(co *coroutine) {
	for t := co.paused; t != nil; t = t.caller {
		detachClosures(t)
	}
	co.paused = nil
	co.stop()
}
