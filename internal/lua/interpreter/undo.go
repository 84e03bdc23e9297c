package interpreter

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// maxChanges bounds a journal to about 32 MiB. Code that changes more has itself taken about as long as
// it takes to start again.
const maxChanges = 1 << 18

// journal is how to take back what has happened since a checkpoint. Whatever changes a value that Lua
// can reach must write to it, or end it.
type journal struct {
	steps []func()
	// room is in changes. One that copies many values takes more than one.
	room int
}

// Checkpoint starts a journal for Undo. Call it in a Run.
func (s *State) Checkpoint() {
	// A census ends the journal, so one that is nearly due is taken first.
	if s.memory.credit < minCreditBytes/2 {
		s.recount(0, maxMemoryBytes)
	}
	s.journal = &journal{room: maxChanges}
	s.checkpoints++
	random, memory, missing, rounded := *s.random, s.memory, s.missing, s.rounded
	kept, warnings := len(s.kept), len(s.Warnings)
	s.OnUndo(func() {
		*s.random, s.memory, s.missing, s.rounded = random, memory, missing, rounded
		s.kept, s.Warnings = slices.Delete(s.kept, kept, len(s.kept)), s.Warnings[:warnings]
	})
}

// Commit ends the journal, and keeps what has happened.
func (s *State) Commit() { s.journal = nil }

// Undo returns to the checkpoint, so that no Lua can tell that anything ran since. It reports false if
// that is not possible: the code has resumed an older coroutine, or changed or allocated very much.
func (s *State) Undo() bool {
	j := s.journal
	if s.journal = nil; j == nil {
		return false
	}
	for _, step := range slices.Backward(j.steps) {
		step()
	}
	return true
}

// OnUndo has Undo call step, after those that are added later.
func (s *State) OnUndo(step func()) {
	if j := s.journal; j != nil {
		j.steps = append(j.steps, step)
		if j.room--; j.room < 0 {
			s.journal = nil
		}
	}
}

// saveField comes before a field is set.
func (s *State) saveField(at slot, old lua.LValue) {
	if s.journal == nil {
		return
	}
	origin, hadOrigin := s.origins[at]
	items, keys := *itemsOf(at.table), len(keysOf(at.table))
	s.OnUndo(func() {
		at.table.RawSet(at.key, old)
		*itemsOf(at.table) = items
		// A key that stayed would keep its place in the order of pairs.
		dropKeys(at.table, keys)
		if delete(s.origins, at); hadOrigin {
			s.origins[at] = origin
		}
	})
}

// saveItems comes before a part of a table's array is overwritten.
func (s *State) saveItems(items []lua.LValue) {
	const itemsPerChange = 8
	if s.journal != nil {
		saved := slices.Clone(items)
		s.journal.room -= len(items) / itemsPerChange
		s.OnUndo(func() { copy(items, saved) })
	}
}

// save comes before a variable is set.
func save[T any](s *State, variable *T) {
	if s.journal != nil {
		old := *variable
		s.OnUndo(func() { *variable = old })
	}
}

// saveUpvalue is called by a function before it sets the upvalue of that index.
func (s *State) saveUpvalue(l *lua.LState) int {
	if s.journal != nil {
		upvalue := innermostFrame(l).caller().function().Upvalues[l.ToInt(1)]
		old := upvalue.Value()
		s.OnUndo(func() { upvalue.SetValue(old) })
	}
	return 0
}
