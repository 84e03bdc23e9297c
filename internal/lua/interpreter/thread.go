package interpreter

import (
	"iter"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxCallDepth bounds the calls within one pcall or coroutine, and maxNesting how those nest.
	maxCallDepth = 5000
	maxNesting   = 200
	// maxStackValues bounds the locals and arguments of all those calls together.
	maxStackValues = 250_000

	threadBytes = 24 << 10
	// frameBytes allows for the Go stack of a call that a metamethod or a library function made.
	frameBytes = 1 << 10
	valueBytes = 16
)

// thread runs one protected call. When gopher-lua raises an error, it detaches the closures of every
// function on the stack from their locals, so the callers that go on must be on another stack.
type thread struct {
	*lua.LState
	caller  *thread
	nesting int
	// weight is the most memory that the thread was seen to take.
	weight int
	// coroutine is the one that the thread belongs to, if any.
	coroutine *coroutine
	closers   []closer
}

func newLState() *lua.LState {
	l := lua.NewState(lua.Options{
		SkipOpenLibs:        true,
		CallStackSize:       maxCallDepth,
		MinimizeStackMemory: true,
		RegistrySize:        256,
		RegistryGrowStep:    8192,
		RegistryMaxSize:     maxStackValues,
	})
	l.Panic = func(l *lua.LState) { panic(raised(l.Get(-1).String())) }
	return l
}

// pushThread makes an empty thread the current one.
func (s *State) pushThread() *thread {
	var t *thread
	if last := len(s.idle) - 1; last >= 0 {
		t, s.idle = s.idle[last], s.idle[:last]
	} else {
		t = &thread{LState: newLState()}
		t.G, t.Env = s.shared, s.Globals
	}
	t.SetContext(s.meter)
	if t.caller = s.current; t.caller != nil {
		t.nesting, t.coroutine = t.caller.nesting+1, t.caller.coroutine
	}
	s.current = t
	return t
}

// weigh counts what a thread's stacks have grown by, before another thread runs.
func (s *State) weigh(t *thread) {
	weight := threadBytes + cap(registersOf(t.LState))*valueBytes
	if f := innermostFrame(t.LState); f.exists() {
		weight += f.depth() * frameBytes
	}
	if weight > t.weight {
		s.Reserve(weight - t.weight)
		t.weight = weight
	}
}

// try calls a function on a thread of its own, and gives its results or its error. A limit is not
// caught, except by the outermost call.
func (s *State) try(callee lua.LValue, values []lua.LValue) (results []lua.LValue, failure *thrown) {
	t := s.pushThread()
	defer func() {
		fault := recover()
		if _, dropped := fault.(abandoned); dropped {
			panic(fault)
		}
		if fault != nil && s.meter.halt == nil {
			failure = s.caught(t, fault)
		}
		s.current = t.caller
		s.retire(t, fault == nil)
		if s.meter.halt != nil && s.current != nil {
			panic(s.meter.halt)
		}
	}()
	defer s.closeAfterError(t)
	t.Push(callee)
	Results(t.LState, values...)
	if t.nesting > maxNesting {
		t.RaiseError("stack overflow")
	}
	if t.caller != nil {
		s.Spend(2*callSteps + len(values))
		s.weigh(t.caller)
	}
	t.Call(len(values), lua.MultRet)
	return arguments(t.LState, 1), nil
}

func (s *State) retire(t *thread, clean bool) {
	const maxIdle = 8
	t.caller, t.nesting, t.coroutine = nil, 0, nil
	if !clean {
		detachClosures(t)
		s.meter.left -= threadBytes / (2 * bytesPerStep)
		return
	}
	t.SetTop(0)
	if len(s.idle) < maxIdle {
		s.idle = append(s.idle, t)
	}
}

// detachClosures keeps closures from holding on to a dead thread's stack. Only an error does that.
func detachClosures(t *thread) {
	t.Panic = func(*lua.LState) {}
	t.Error(lua.LString(""), 0)
}

// frames gives the running Lua functions from the innermost outwards, as far as is of any use.
func (s *State) frames() iter.Seq[frame] {
	const maxFrames = 64
	return func(yield func(frame) bool) {
		count := 0
		for t := s.current; t != nil; t = t.caller {
			for f := innermostFrame(t.LState); f.exists(); f = f.caller() {
				if count++; count > maxFrames || f.proto() != nil && !yield(f) {
					return
				}
			}
		}
	}
}

// Here is the line that is running. Inside another owner's function, it is the line that called that.
func (s *State) Here() Place {
	var foreign Place
	for f := range s.frames() {
		place := f.place()
		owner, isFile := s.owners[place.File]
		if isFile && owner == s.Owner {
			return place
		}
		if isFile && foreign.File == "" {
			foreign = place
		}
	}
	return foreign
}

// Caller gives the name and the owner of the file whose code is running.
func (s *State) Caller() (file string, owner int) {
	for f := range s.frames() {
		if owner, isFile := s.owners[f.proto().SourceName]; isFile {
			return f.proto().SourceName, owner
		}
	}
	return "", s.Owner
}
