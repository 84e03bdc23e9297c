package interpreter

import (
	"fmt"
	"maps"
	"reflect"
	"runtime"
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxMemoryBytes keeps the process under 1 GiB, though Go's collector lets the heap double.
	maxMemoryBytes = 320 << 20
	maxStringBytes = 16 << 20
	// These are allocated between two censuses: far from the limit, and at it.
	usualCreditBytes = 128 << 20
	minCreditBytes   = 32 << 20
)

// What gopher-lua's values take, in bytes, with the usual spare room of Go's maps and slices.
const (
	tableBytes    = 96
	hashBytes     = 560 // a table's first key that is not a list index
	keyBytes      = 130
	itemBytes     = 28
	originBytes   = 150
	stringBytes   = 24
	functionBytes = 80
	upvalueBytes  = 64
	userDataBytes = 160
	// instructionBytes includes its line number and its share of the descriptions.
	instructionBytes = 16
	protoBytes       = 256
)

// memory bounds what Lua holds. Every allocation uses up credit. When none is left, a census adds up
// what can still be reached, and gives new credit or ends the run.
type memory struct {
	credit int
	// allocated adds up all allocations. atMost is what the last census found, and those since.
	allocated, atMost int
	// held is the size of the buffers of library functions that have not returned, and of Warnings.
	held int
	// refused says that the last census found too much.
	refused bool
	// exhausted is set when what was refused is still there after the code has stopped.
	exhausted *Error
}

// Reserve is called before bytes are allocated for Lua, and while Lua can reach every value in use.
func (s *State) Reserve(bytes int) {
	s.Spend(bytes / (4 * bytesPerStep))
	s.memory.allocated += bytes
	s.memory.atMost += bytes
	if s.memory.credit -= bytes; s.memory.credit < 0 {
		s.recount(bytes, maxMemoryBytes)
	}
}

// Memory gives the bytes that were ever allocated, and the most that Lua can be holding.
func (s *State) Memory() (allocated, held int) { return s.memory.allocated, s.memory.atMost }

// Exhausted says that Lua holds so much that no more code can run.
func (s *State) Exhausted() bool { return s.memory.exhausted != nil }

// LeaveRoom counts what Lua holds, and runs into the limit if that leaves too little for more code to
// run. Call it in a Run.
func (s *State) LeaveRoom() { s.recount(0, maxMemoryBytes-minCreditBytes) }

// recount takes a census before bytes are allocated.
func (s *State) recount(bytes, limit int) {
	// What only the journal refers to would be neither counted nor freed.
	s.journal = nil
	live, visited := s.census()
	s.memory.atMost = live + bytes
	if s.memory.refused = live+bytes > limit; s.memory.refused {
		s.meter.stop(fmt.Sprintf("Lua ran into its memory limit of %d MiB", maxMemoryBytes>>20), false)
	}
	s.memory.credit = max(min(maxMemoryBytes-live-bytes, usualCreditBytes), minCreditBytes)
	s.Spend(visited * callSteps)
}

// recoverMemory follows a Run that a limit ended.
func (s *State) recoverMemory(halt *Error) {
	if !s.memory.refused {
		return
	}
	live, _ := s.census()
	s.memory.refused, s.memory.credit = false, min(maxMemoryBytes-live, usualCreditBytes)
	if s.memory.credit < minCreditBytes {
		s.memory.exhausted = halt
	}
	runtime.GC()
}

func (s *State) checkStringSize(bytes int) {
	if bytes > maxStringBytes {
		s.meter.stop(fmt.Sprintf("a string would be longer than the limit of %d MiB", maxStringBytes>>20), false)
	}
}

func (s *State) reserveString(bytes int) {
	s.checkStringSize(bytes)
	s.Spend(callSteps + bytes/bytesPerStep)
	s.Reserve(stringBytes + bytes)
}

// newString copies text, so that a part of a string does not keep the whole alive unseen.
func (s *State) newString(text string) lua.LString {
	s.reserveString(len(text))
	return lua.LString(strings.Clone(text))
}

// buffer collects a string while more Lua may run. Its maker defers release.
type buffer struct {
	state *State
	text  []byte
}

func (b *buffer) write(text string) {
	b.state.checkStringSize(len(b.text) + len(text))
	b.state.Spend(1)
	b.state.Reserve(len(text))
	b.state.memory.held += len(text)
	b.text = append(b.text, text...)
}

func (b *buffer) value() lua.LString {
	b.state.reserveString(len(b.text))
	return lua.LString(b.text)
}

func (b *buffer) release() { b.state.memory.held -= len(b.text) }

// walk is a census under way.
type walk struct {
	bytes, visited int
	// seen holds addresses, which hash faster than values do, and which Go's collector need not follow.
	seen   map[uintptr]struct{}
	protos map[*lua.FunctionProto]struct{}
	// texts has the longest length that was seen of each long string's bytes.
	texts   map[*byte]int
	pending []lua.LValue
}

// census adds up what Lua can reach, and lets go of our own notes on what it cannot.
func (s *State) census() (bytes, visited int) {
	w := walk{seen: map[uintptr]struct{}{}, protos: map[*lua.FunctionProto]struct{}{}, texts: map[*byte]int{}}
	w.add(s.Globals)
	w.add(s.kept...)
	for t := s.current; t != nil; t = t.caller {
		w.thread(t)
	}
	for len(w.pending) > 0 {
		last := len(w.pending) - 1
		value := w.pending[last]
		w.pending = w.pending[:last]
		w.open(value)
	}
	lost := func(value lua.LValue) bool { _, ok := w.seen[addressOf(value)]; return !ok }
	maps.DeleteFunc(s.origins, func(at slot, _ Origin) bool { return lost(at.table) })
	maps.DeleteFunc(s.serials, func(value lua.LValue, _ int) bool { return lost(value) })
	for co := range s.coroutines {
		if lost(co) && co.status == suspended {
			s.abandon(co)
		}
	}
	notes := len(s.origins) + len(s.serials) + len(s.owners)
	return w.bytes + notes*originBytes + s.memory.held, w.visited + notes
}

func (w *walk) add(values ...lua.LValue) {
	w.visited += len(values)
	for _, value := range values {
		switch v := value.(type) {
		case nil, *lua.LNilType, lua.LBool, lua.LNumber:
		case lua.LString:
			w.text(string(v))
		default:
			known := len(w.seen)
			if w.seen[addressOf(value)] = struct{}{}; len(w.seen) > known {
				w.pending = append(w.pending, value)
			}
		}
	}
}

func addressOf(value lua.LValue) uintptr { return reflect.ValueOf(value).Pointer() }

func (w *walk) text(text string) {
	const worthSharing = 64
	if len(text) < worthSharing {
		w.bytes += len(text)
		return
	}
	start := unsafe.StringData(text)
	if known := w.texts[start]; len(text) > known {
		w.bytes += len(text) - known
		w.texts[start] = len(text)
	}
}

func (w *walk) open(value lua.LValue) {
	switch v := value.(type) {
	case *lua.LTable:
		items, keys := *itemsOf(v), keysOf(v)
		w.bytes += tableBytes + cap(items)*itemBytes + len(keys)*keyBytes
		if len(keys) > 0 {
			w.bytes += hashBytes
		}
		w.add(v.Metatable)
		w.add(items...)
		for _, key := range keys {
			w.add(key, v.RawGetH(key))
		}
	case *lua.LFunction:
		w.bytes += functionBytes + len(v.Upvalues)*upvalueBytes
		for _, upvalue := range v.Upvalues {
			w.add(upvalue.Value())
		}
		if !v.IsG {
			w.proto(v.Proto)
		}
	case *lua.LUserData:
		w.bytes += userDataBytes
		w.add(v.Metatable)
	case *coroutine:
		w.bytes += userDataBytes
		w.add(v.body)
		for t := v.paused; t != nil; t = t.caller {
			w.thread(t)
		}
	}
}

func (w *walk) proto(p *lua.FunctionProto) {
	if _, ok := w.protos[p]; ok {
		return
	}
	w.protos[p] = struct{}{}
	w.bytes += protoBytes + cap(p.Code)*instructionBytes + len(p.Constants)*(itemBytes+stringBytes)
	w.add(p.Constants...)
	for _, operand := range p.DbgCalls {
		w.bytes += len(operand.Name)
	}
	for _, inner := range p.FunctionPrototypes {
		w.proto(inner)
	}
}

func (w *walk) thread(t *thread) {
	w.bytes += t.weight
	w.add(registersOf(t.LState)...)
}
