package interpreter

import (
	lua "github.com/yuin/gopher-lua"
)

func (s *State) tableLibrary() library {
	return library{
		"concat": s.concatItems,
		"getn":   rawLength,
		"insert": s.insert,
		"maxn":   s.maxIndex,
		"move":   s.move,
		"pack":   s.pack,
		"remove": s.remove,
		"sort":   s.sort,
		"unpack": s.unpack,
	}
}

// checkList gives the first argument and its length, which __len may decide.
func (s *State) checkList(l *lua.LState) (*lua.LTable, int) {
	t := l.CheckTable(1)
	if t.Metatable == lua.LNil {
		return t, Length(t)
	}
	l.Push(Call(l, s.runtime.Length, t))
	defer l.Pop(1)
	return t, checkInt(l, l.GetTop())
}

func (s *State) setItem(t *lua.LTable, index int, value lua.LValue) {
	s.Set(t, lua.LNumber(index), value)
}

func (s *State) concatItems(l *lua.LState) int {
	t, length := s.checkList(l)
	separator, last := optionalString(l, 2, ""), optionalInt(l, 4, length)
	joined := buffer{state: s}
	defer joined.release()
	for i := optionalInt(l, 3, 1); i <= last; i++ {
		s.Spend(callSteps)
		text, ok := Text(Item(t, i))
		if !ok {
			s.Throw("invalid value (%s) at index %d in table for 'concat'", Item(t, i).Type(), i)
		}
		joined.write(text)
		if i < last {
			joined.write(separator)
		}
	}
	return Results(l, joined.value())
}

func (s *State) insert(l *lua.LState) int {
	t, length := s.checkList(l)
	position := length + 1
	switch l.GetTop() {
	case 2:
	case 3:
		if position = checkInt(l, 2); position < 1 || position > length+1 {
			l.ArgError(2, "position out of bounds")
		}
	default:
		s.Throw("wrong number of arguments to 'insert'")
	}
	if items := itemsOf(t); position <= length && length == len(*items) && length+1 < maxListIndex {
		s.setItem(t, length+1, lua.LFalse)
		s.shift((*items)[position:], (*items)[position-1:])
	} else {
		s.moveItems(t, position, length, position+1, t)
	}
	s.setItem(t, position, l.Get(-1))
	return 0
}

func (s *State) remove(l *lua.LState) int {
	t, length := s.checkList(l)
	position := optionalInt(l, 2, length)
	if position != length && (position < 1 || position > length+1) {
		l.ArgError(2, "position out of bounds")
	}
	l.Push(Item(t, position))
	if items := *itemsOf(t); position < length && length == len(items) {
		s.shift(items[position-1:], items[position:])
	} else {
		s.moveItems(t, position+1, length, position, t)
	}
	s.setItem(t, max(position, length), lua.LNil)
	return 1
}

// shift is moveItems within a table's array, which is fast enough for a queue.
func (s *State) shift(to, from []lua.LValue) {
	s.saveItems(to)
	s.Spend(copy(to, from) / 4)
}

func (s *State) moveItems(from *lua.LTable, first, last, destination int, to *lua.LTable) {
	for i := range last - first + 1 {
		if destination > first && from == to {
			i = last - first - i
		}
		s.setItem(to, destination+i, Item(from, first+i))
	}
}

func (s *State) move(l *lua.LState) int {
	from := l.CheckTable(1)
	to := l.OptTable(5, from)
	s.moveItems(from, checkInt(l, 2), checkInt(l, 3), checkInt(l, 4), to)
	return Results(l, to)
}

func (s *State) maxIndex(l *lua.LState) int {
	var greatest lua.LNumber
	for key := range Pairs(l.CheckTable(1)) {
		s.Spend(callSteps)
		if number, ok := key.(lua.LNumber); ok {
			greatest = max(greatest, number)
		}
	}
	return Results(l, greatest)
}

func (s *State) pack(l *lua.LState) int {
	count := l.GetTop()
	t := s.NewTable(count)
	l.Push(t)
	for i := 1; i <= count; i++ {
		s.setItem(t, i, l.Get(i))
	}
	s.Set(t, lua.LString("n"), lua.LNumber(count))
	return 1
}

func (s *State) unpack(l *lua.LState) int {
	t, length := s.checkList(l)
	first, last := optionalInt(l, 2, 1), optionalInt(l, 3, length)
	count := max(last-first+1, 0)
	if count > maxStackValues {
		s.Throw("too many results to unpack")
	}
	s.Spend(count)
	for i := range count {
		l.Push(Item(t, first+i))
	}
	return count
}

// sorter is a quicksort that picks its pivots as Lua 5.2's does, so that equal items end in the order
// that the game sees.
type sorter struct {
	state  *State
	list   *lua.LTable
	before func(a, b lua.LValue) bool
}

func (s *State) sort(l *lua.LState) int {
	t, length := s.checkList(l)
	q := sorter{s, t, func(a, b lua.LValue) bool { return s.compare(l, a, b, false) }}
	if l.Get(2) != lua.LNil {
		order := l.CheckFunction(2)
		q.before = func(a, b lua.LValue) bool { return lua.LVAsBool(Call(l, order, a, b)) }
	}
	q.sort(1, length)
	return 0
}

func (q sorter) swap(i, j int) {
	a, b := Item(q.list, i), Item(q.list, j)
	q.state.setItem(q.list, i, b)
	q.state.setItem(q.list, j, a)
}

// order puts two items in order, and says whether they were not.
func (q sorter) order(i, j int) bool {
	wrong := q.before(Item(q.list, j), Item(q.list, i))
	if wrong {
		q.swap(i, j)
	}
	return wrong
}

func (q sorter) sort(low, high int) {
	for low < high {
		q.order(low, high)
		if high-low == 1 {
			return
		}
		middle := (low + high) / 2
		if !q.order(low, middle) {
			q.order(middle, high)
		}
		if high-low == 2 {
			return
		}
		q.swap(middle, high-1)
		pivot := q.partition(low, high)
		// Recursion on the smaller side alone keeps the depth logarithmic.
		if pivot-low < high-pivot {
			q.sort(low, pivot-1)
			low = pivot + 1
		} else {
			q.sort(pivot+1, high)
			high = pivot - 1
		}
	}
}

// partition moves the pivot from high-1 to its place, which it gives.
func (q sorter) partition(low, high int) int {
	pivot := Item(q.list, high-1)
	left, right := low, high-1
	for {
		for left++; q.before(Item(q.list, left), pivot); left++ {
			q.check(left < high)
		}
		for right--; q.before(pivot, Item(q.list, right)); right-- {
			q.check(right > low)
		}
		if right < left {
			q.swap(high-1, left)
			return left
		}
		q.swap(left, right)
	}
}

func (q sorter) check(consistent bool) {
	if !consistent {
		q.state.Throw("invalid order function for sorting")
	}
}
