package interpreter

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// search gives the first match from an offset on. Its end is noMatch if there is none.
func (m *matcher) search(from int, pattern string, anchored bool) capture {
	for ; from <= len(m.text); from++ {
		if end := m.matchAt(from, pattern); end != noMatch || anchored {
			return capture{from, end}
		}
	}
	return capture{end: noMatch}
}

// captured gives a capture's value. Without any, the first is the whole match.
func (m *matcher) captured(index int, whole capture) lua.LValue {
	c := whole
	if index < len(m.captures) {
		c = m.captures[index]
	} else if index > 0 {
		m.state.Throw("invalid capture index")
	}
	switch c.end {
	case openCapture:
		m.state.Throw("unfinished capture")
	case positionCapture:
		return lua.LNumber(c.start + 1)
	}
	return m.state.newString(m.text[c.start:c.end])
}

// pushCaptures pushes every capture, and at least a given number of them.
func (m *matcher) pushCaptures(l *lua.LState, whole capture, least int) int {
	count := max(len(m.captures), least)
	for i := range count {
		l.Push(m.captured(i, whole))
	}
	return count
}

// find is string.find if the place is wanted, and otherwise string.match.
func (s *State) find(l *lua.LState, wantPlace bool) int {
	text, pattern := CheckString(l, 1), CheckString(l, 2)
	from := max(position(optionalInt(l, 3, 1), text), 1) - 1
	if from > len(text) {
		return Results(l, lua.LNil)
	}
	s.Spend(callSteps + len(pattern)/4)
	m := matcher{state: s, text: text}
	var found capture
	if wantPlace && (lua.LVAsBool(l.Get(4)) || !strings.ContainsAny(pattern, "^$*+?.([%-")) {
		found = s.findPlain(text, pattern, from)
	} else {
		pattern, anchored := strings.CutPrefix(pattern, "^")
		found = m.search(from, pattern, anchored)
	}
	switch {
	case found.end == noMatch:
		return Results(l, lua.LNil)
	case wantPlace:
		return Results(l, lua.LNumber(found.start+1), lua.LNumber(found.end)) + m.pushCaptures(l, found, 0)
	}
	return m.pushCaptures(l, found, 1)
}

// findPlain pays for each comparison, as strings.Index can be made to compare at every offset.
func (s *State) findPlain(text, wanted string, from int) capture {
	for ; from+len(wanted) <= len(text); from++ {
		s.Spend(1)
		if wanted == "" || text[from] == wanted[0] {
			s.Spend(len(wanted) / bytesPerStep)
			if strings.HasPrefix(text[from:], wanted) {
				return capture{from, from + len(wanted)}
			}
		}
	}
	return capture{end: noMatch}
}

func (s *State) gmatch(l *lua.LState) int {
	text, pattern := CheckString(l, 1), CheckString(l, 2)
	s.Reserve(2 * (functionBytes + upvalueBytes))
	from := 0
	// Both strings are also upvalues, so that the census finds them.
	return Results(l, l.NewClosure(func(l *lua.LState) int {
		m := matcher{state: s, text: text}
		found := m.search(from, pattern, false)
		if found.end == noMatch {
			return 0
		}
		save(s, &from)
		from = max(found.end, found.start+1)
		return m.pushCaptures(l, found, 1)
	}, lua.LString(text), lua.LString(pattern)))
}

func (s *State) gsub(l *lua.LState) int {
	text := CheckString(l, 1)
	pattern, anchored := strings.CutPrefix(CheckString(l, 2), "^")
	if kind := l.Get(3).Type(); kind != lua.LTTable && kind != lua.LTFunction && !lua.LVCanConvToString(l.Get(3)) {
		l.ArgError(3, "string/function/table expected")
	}
	most := optionalInt(l, 4, len(text)+1)
	m, out := matcher{state: s, text: text}, buffer{state: s}
	defer out.release()
	copied, count := 0, 0
	// Lua 5.2 reads a negative number as no limit.
	for from := 0; count != most && (!anchored || count == 0); count++ {
		found := m.search(from, pattern, anchored)
		if found.end == noMatch {
			break
		}
		out.write(text[copied:found.start])
		m.replace(l, found, &out)
		copied, from = found.end, max(found.end, found.start+1)
	}
	out.write(text[copied:])
	return Results(l, out.value(), lua.LNumber(count))
}

// replace writes what gsub's third argument makes of a match.
func (m *matcher) replace(l *lua.LState, found capture, out *buffer) {
	var value lua.LValue
	switch replacement := l.Get(3).(type) {
	case *lua.LTable:
		value = l.GetTable(replacement, m.captured(0, found))
	case *lua.LFunction:
		l.Push(replacement)
		l.Call(m.pushCaptures(l, found, 1), 1)
		value = l.Get(-1)
		l.Pop(1)
	default:
		m.expand(CheckString(l, 3), found, out)
		return
	}
	text, ok := Text(value)
	if lua.LVIsFalse(value) {
		text = m.text[found.start:found.end]
	} else if !ok {
		m.state.Throw("invalid replacement value (a %s)", value.Type())
	}
	out.write(text)
}

func (m *matcher) expand(template string, found capture, out *buffer) {
	for {
		plain, rest, escaped := strings.Cut(template, "%")
		out.write(plain)
		switch {
		case !escaped:
			return
		case strings.HasPrefix(rest, "%"):
			out.write("%")
		case strings.HasPrefix(rest, "0"):
			out.write(m.text[found.start:found.end])
		case rest != "" && inClass(rest[0], 'd'):
			text, _ := Text(m.captured(int(rest[0]-'1'), found))
			out.write(text)
		default:
			m.state.Throw("invalid use of '%%' in replacement string")
		}
		template = rest[1:]
	}
}
