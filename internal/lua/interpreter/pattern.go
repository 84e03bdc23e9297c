package interpreter

import (
	"strings"
)

const (
	// Both bounds are Lua's own.
	maxCaptures     = 32
	maxPatternDepth = 200

	noMatch = -1
	// A capture's end is one of these while it is open, and if it captures a position.
	openCapture     = -1
	positionCapture = -2
)

// matcher matches a Lua pattern by backtracking, and pays for every step. gopher-lua's cannot be stopped.
type matcher struct {
	state    *State
	text     string
	captures []capture
	depth    int
}

type capture struct{ start, end int }

// matchAt gives the end of a match that starts at an offset, or noMatch.
func (m *matcher) matchAt(at int, pattern string) int {
	m.captures, m.depth = m.captures[:0], 0
	return m.match(at, pattern)
}

func (m *matcher) match(at int, pattern string) int {
	if m.depth++; m.depth > maxPatternDepth {
		m.state.Throw("pattern too complex")
	}
	for at != noMatch && pattern != "" {
		m.state.Spend(2)
		at, pattern = m.item(at, pattern)
	}
	m.depth--
	return at
}

// item matches the pattern's first item, and gives the offset and the pattern to go on with. An item
// that may have to backtrack matches all the rest too.
func (m *matcher) item(at int, pattern string) (int, string) {
	switch {
	case strings.HasPrefix(pattern, "()"):
		return m.open(at, positionCapture, pattern[2:]), ""
	case pattern[0] == '(':
		return m.open(at, openCapture, pattern[1:]), ""
	case pattern[0] == ')':
		return m.close(at, pattern[1:]), ""
	case pattern == "$":
		return endIf(at == len(m.text), at), ""
	case strings.HasPrefix(pattern, "%b"):
		return m.balanced(at, pattern[2:])
	case strings.HasPrefix(pattern, "%f"):
		return m.frontier(at, pattern[2:])
	case len(pattern) > 1 && pattern[0] == '%' && inClass(pattern[1], 'd'):
		return m.again(at, int(pattern[1])-'1'), pattern[2:]
	}
	class, rest := m.splitClass(pattern)
	if rest != "" {
		switch rest[0] {
		case '?':
			return m.longest(at, class, 0, 1, rest[1:]), ""
		case '*':
			return m.longest(at, class, 0, len(m.text), rest[1:]), ""
		case '+':
			return m.longest(at, class, 1, len(m.text), rest[1:]), ""
		case '-':
			return m.shortest(at, class, rest[1:]), ""
		}
	}
	return endIf(m.has(at, class), at+1), rest
}

func endIf(matched bool, end int) int {
	if matched {
		return end
	}
	return noMatch
}

func (m *matcher) longest(at int, class string, least, most int, rest string) int {
	count := 0
	for count < most && m.has(at+count, class) {
		count++
	}
	for ; count >= least; count-- {
		if end := m.match(at+count, rest); end != noMatch {
			return end
		}
	}
	return noMatch
}

func (m *matcher) shortest(at int, class, rest string) int {
	for ; ; at++ {
		if end := m.match(at, rest); end != noMatch || !m.has(at, class) {
			return end
		}
	}
}

func (m *matcher) open(at, kind int, rest string) int {
	if len(m.captures) == maxCaptures {
		m.state.Throw("too many captures")
	}
	m.captures = append(m.captures, capture{at, kind})
	end := m.match(at, rest)
	if end == noMatch {
		m.captures = m.captures[:len(m.captures)-1]
	}
	return end
}

func (m *matcher) close(at int, rest string) int {
	i := len(m.captures) - 1
	for i >= 0 && m.captures[i].end != openCapture {
		i--
	}
	if i < 0 {
		m.state.Throw("invalid pattern capture")
	}
	m.captures[i].end = at
	end := m.match(at, rest)
	if end == noMatch {
		m.captures[i].end = openCapture
	}
	return end
}

// again matches the text of an earlier capture.
func (m *matcher) again(at, index int) int {
	if index < 0 || index >= len(m.captures) || m.captures[index].end == openCapture {
		m.state.Throw("invalid capture index %%%d", index+1)
	}
	c := m.captures[index]
	if c.end == positionCapture {
		return noMatch
	}
	m.state.Spend((c.end - c.start) / bytesPerStep)
	return endIf(strings.HasPrefix(m.text[at:], m.text[c.start:c.end]), at+c.end-c.start)
}

func (m *matcher) balanced(at int, pattern string) (int, string) {
	if len(pattern) < 2 {
		m.state.Throw("malformed pattern (missing arguments to '%%b')")
	}
	opener, closer := pattern[0], pattern[1]
	if at == len(m.text) || m.text[at] != opener {
		return noMatch, ""
	}
	depth := 1
	for at++; at < len(m.text) && depth > 0; at++ {
		m.state.Spend(1)
		switch m.text[at] {
		case closer:
			depth--
		case opener:
			depth++
		}
	}
	return endIf(depth == 0, at), pattern[2:]
}

func (m *matcher) frontier(at int, pattern string) (int, string) {
	if !strings.HasPrefix(pattern, "[") {
		m.state.Throw("missing '[' after '%%f' in pattern")
	}
	set, rest := m.splitClass(pattern)
	var before, after byte
	if at > 0 {
		before = m.text[at-1]
	}
	if at < len(m.text) {
		after = m.text[at]
	}
	return endIf(!inSet(before, set) && inSet(after, set), at), rest
}

// splitClass cuts off what matches one character: a byte, an escape or a set.
func (m *matcher) splitClass(pattern string) (class, rest string) {
	end := 1
	switch pattern[0] {
	case '%':
		if end++; end > len(pattern) {
			m.state.Throw("malformed pattern (ends with '%%')")
		}
	case '[':
		if strings.HasPrefix(pattern, "[^") {
			end++
		}
		// A set's first character is a member, even if it is a ].
		for first := end; end < len(pattern) && (end == first || pattern[end] != ']'); end++ {
			if pattern[end] == '%' {
				end++
			}
		}
		if end++; end > len(pattern) {
			m.state.Throw("malformed pattern (missing ']')")
		}
		m.state.Spend(end / 4)
	}
	return pattern[:end], pattern[end:]
}

func (m *matcher) has(at int, class string) bool {
	if at >= len(m.text) {
		return false
	}
	m.state.Spend(1 + len(class)/4)
	switch c := m.text[at]; class[0] {
	case '.':
		return true
	case '%':
		return inClass(c, class[1])
	case '[':
		return inSet(c, class)
	default:
		return c == class[0]
	}
}

func inSet(c byte, set string) bool {
	members, negated := strings.CutPrefix(set[1:len(set)-1], "^")
	for members != "" {
		found, length := c == members[0], 1
		if len(members) > 1 && members[0] == '%' {
			found, length = inClass(c, members[1]), 2
		} else if len(members) > 2 && members[1] == '-' {
			found, length = members[0] <= c && c <= members[2], 3
		}
		if found {
			return !negated
		}
		members = members[length:]
	}
	return negated
}

// inClass says whether c matches %class, in the C locale.
func inClass(c, class byte) bool {
	const lowerCaseBit = 'a' - 'A'
	letter, digit := 'a' <= c|lowerCaseBit && c|lowerCaseBit <= 'z', '0' <= c && c <= '9'
	graphic := '!' <= c && c <= '~'
	var in bool
	switch class | lowerCaseBit {
	case 'a':
		in = letter
	case 'c':
		in = c < ' ' || c == '\x7f'
	case 'd':
		in = digit
	case 'g':
		in = graphic
	case 'l':
		in = letter && c >= 'a'
	case 'p':
		in = graphic && !letter && !digit
	case 's':
		in = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		in = letter && c <= 'Z'
	case 'w':
		in = letter || digit
	case 'x':
		in = digit || letter && c|lowerCaseBit <= 'f'
	case 'z':
		in = c == 0
	default:
		return c == class
	}
	return in == (class&lowerCaseBit != 0)
}
