package interpreter

import (
	"iter"
	"math"

	lua "github.com/yuin/gopher-lua"
)

// maxListIndex is where a table's integer keys move from its array to its map. gopher-lua fills the
// array up to any key below it, so its default lets t[20000000] = 1 take a gigabyte.
const maxListIndex = 1 << 16

func init() { lua.MaxArrayIndex = maxListIndex }

// slot is a field of a table.
type slot struct {
	table *lua.LTable
	key   lua.LValue
}

// Origin says where a field was last set, and whose code was running.
type Origin struct {
	Place
	Owner int
	// Replaced is set if the same owner had put another table there before.
	Replaced *Place
}

// Origin knows of every field that has a string as its key or a table as its value.
func (s *State) Origin(t *lua.LTable, key lua.LValue) (Origin, bool) {
	origin, ok := s.origins[slot{t, key}]
	return origin, ok
}

// NewTable makes a table with room for a number of list items.
func (s *State) NewTable(items int) *lua.LTable {
	items = min(items, maxListIndex)
	s.Reserve(tableBytes + items*itemBytes)
	// Without a size of their own, both parts of a table would start with room for 32.
	t := s.current.CreateTable(0, 1)
	*itemsOf(t) = make([]lua.LValue, 0, items)
	return t
}

func (s *State) newTable(l *lua.LState) int {
	return Results(l, s.NewTable(l.ToInt(1)))
}

// Set is rawset. Lua must be able to reach the table, the key and the value.
func (s *State) Set(t *lua.LTable, key, value lua.LValue) {
	s.Spend(callSteps)
	old := t.RawGet(key)
	switch k := key.(type) {
	case *lua.LNilType:
		s.Throw("table index is nil")
	case lua.LNumber:
		if math.IsNaN(float64(k)) {
			s.Throw("table index is NaN")
		}
	}
	if old == lua.LNil {
		if value == lua.LNil {
			return
		}
		s.Reserve(growth(t, key))
	}
	s.saveField(slot{t, key}, old)
	s.noteOrigin(slot{t, key}, old, value)
	if number, ok := value.(lua.LNumber); ok {
		// gopher-lua boxes numbers 32 to a block, all of which this one would keep alive.
		t.RawSet(key, number)
	} else {
		t.RawSet(key, value)
	}
}

// growth is the most that a new key can add to the size of a table.
func growth(t *lua.LTable, key lua.LValue) int {
	if index, ok := listIndex(key); ok {
		return originBytes + max(index-len(*itemsOf(t)), 1)*itemBytes
	}
	if len(keysOf(t)) == 0 {
		return originBytes + keyBytes + hashBytes
	}
	return originBytes + keyBytes
}

func listIndex(key lua.LValue) (int, bool) {
	number, ok := key.(lua.LNumber)
	if !ok || number < 1 || number >= maxListIndex || float64(number) != math.Trunc(float64(number)) {
		return 0, false
	}
	return int(number), true
}

func (s *State) noteOrigin(at slot, old, value lua.LValue) {
	isTable, wasTable := value.Type() == lua.LTTable, old.Type() == lua.LTTable
	switch {
	case value == lua.LNil, !isTable && at.key.Type() != lua.LTString:
		if wasTable || at.key.Type() == lua.LTString {
			delete(s.origins, at)
		}
	case isTable && old == value:
	default:
		s.Spend(2 * callSteps)
		origin := Origin{Place: s.Here(), Owner: s.Owner}
		if isTable && wasTable {
			if earlier, ok := s.origins[at]; ok && earlier.Owner == s.Owner {
				origin.Replaced = new(earlier.Place)
			}
		}
		s.origins[at] = origin
	}
}

// maxMetaChain is Lua's own bound on __index and __newindex tables that lead to further ones.
const maxMetaChain = 100

// store is t[key] = value.
func (s *State) store(l *lua.LState) int {
	target, key, value := l.Get(1), l.Get(2), l.Get(3)
	for range maxMetaChain {
		t, isTable := target.(*lua.LTable)
		handler := lua.LNil
		if !isTable || t.Metatable != lua.LNil && t.RawGet(key) == lua.LNil {
			handler = l.GetMetaField(target, "__newindex")
		}
		switch {
		case handler.Type() == lua.LTFunction:
			Call(l, handler, target, key, value)
			return 0
		case handler != lua.LNil:
			s.Spend(callSteps)
			target = handler
		case isTable:
			s.Set(t, key, value)
			return 0
		default:
			panic(s.misuse("index", 0, kindOf(target)))
		}
	}
	s.Throw("loop in settable")
	return 0
}

func (s *State) storeList(l *lua.LState) int {
	const firstItem = 3
	t, stored := l.ToTable(1), l.ToInt(2)
	for i := firstItem; i <= l.GetTop(); i++ {
		s.Set(t, lua.LNumber(stored+i-firstItem+1), l.Get(i))
	}
	return 0
}

// Item is t[index], raw.
func Item(t *lua.LTable, index int) lua.LValue {
	if 0 < index && index < maxListIndex {
		return t.RawGetInt(index)
	}
	return t.RawGetH(lua.LNumber(index))
}

// Length is #t, raw.
func Length(t *lua.LTable) int {
	// Dropping the nils at the end keeps the next call from searching them again.
	items := itemsOf(t)
	for len(*items) > 0 && (*items)[len(*items)-1] == lua.LNil {
		*items = (*items)[:len(*items)-1]
	}
	present := len(*items)
	if present < maxListIndex-1 {
		return present
	}
	absent := maxListIndex
	for absent < math.MaxInt32 && Item(t, absent) != lua.LNil {
		present, absent = absent, 2*absent
	}
	for absent-present > 1 {
		if middle := (present + absent) / 2; Item(t, middle) == lua.LNil {
			absent = middle
		} else {
			present = middle
		}
	}
	return present
}

// next is Lua's, also for an index that Length has since dropped from the array.
func next(t *lua.LTable, key lua.LValue) (lua.LValue, lua.LValue) {
	if index, ok := listIndex(key); ok && index > len(*itemsOf(t)) {
		if key = lua.LNil; len(*itemsOf(t)) > 0 {
			key = lua.LNumber(len(*itemsOf(t)))
		}
	}
	return t.Next(key)
}

// Pairs gives a table's list items, and then its other fields in the order in which they were first set.
func Pairs(t *lua.LTable) iter.Seq2[lua.LValue, lua.LValue] {
	return func(yield func(key, value lua.LValue) bool) {
		for key, value := next(t, lua.LNil); key != lua.LNil && yield(key, value); {
			key, value = next(t, key)
		}
	}
}
