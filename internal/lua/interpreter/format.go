package interpreter

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// directive matches flags, width, precision and verb. As in Lua, the numbers have two digits at most.
var directive = regexp.MustCompile(`(?s)^%([-+ #0]{0,5})(\d{0,2})(\.\d{0,2})?(.?)`)

func (s *State) format(l *lua.LState) int {
	const directiveSteps = 60
	template, argument := CheckString(l, 1), 1
	out := buffer{state: s}
	defer out.release()
	for {
		start := strings.IndexByte(template, '%')
		if start < 0 {
			out.write(template)
			return Results(l, out.value())
		}
		out.write(template[:start])
		s.Spend(directiveSteps)
		parts := directive.FindStringSubmatch(template[start:])
		template = template[start+len(parts[0]):]
		if parts[0] == "%%" {
			out.write("%")
			continue
		}
		if argument++; argument > l.GetTop() {
			l.ArgError(argument, "no value")
		}
		out.write(s.convert(l, argument, conversion{parts[1], parts[2], parts[3], parts[4]}))
	}
}

// conversion is one directive of a format. Its precision includes the dot.
type conversion struct {
	flags, width, precision, verb string
}

func (c conversion) apply(verb string, value any) string {
	return fmt.Sprintf("%"+c.flags+c.width+c.precision+verb, value)
}

// pad counts bytes, where Go's formats count characters.
func (c conversion) pad(text string) string {
	width, _ := strconv.Atoi(c.width)
	padding := strings.Repeat(" ", max(width-len(text), 0))
	if strings.Contains(c.flags, "-") {
		return text + padding
	}
	return padding + text
}

func (s *State) convert(l *lua.LState, n int, c conversion) string {
	switch c.verb {
	case "c":
		return c.pad(string([]byte{byte(checkInt(l, n))}))
	case "d", "i":
		x := checkNumber(l, n)
		if !(math.Abs(x) < 1<<63) {
			l.ArgError(n, "not a number in proper range")
		}
		return c.apply("d", int64(x))
	case "o", "u", "x", "X":
		x := checkNumber(l, n)
		if !(x > -1 && x < 1<<64) {
			l.ArgError(n, "not a non-negative number in proper range")
		}
		return c.apply(strings.Replace(c.verb, "u", "d", 1), uint64(max(x, 0)))
	case "a", "A", "e", "E", "f", "g", "G":
		return c.float(checkNumber(l, n))
	case "q":
		return s.quote(CheckString(l, n))
	case "s":
		text, ok := Text(s.toString(l, l.Get(n)))
		if !ok {
			s.Throw("'__tostring' must return a string")
		}
		if c.precision != "" {
			length, _ := strconv.Atoi(c.precision[1:])
			text = text[:min(length, len(text))]
		}
		return c.pad(text)
	}
	s.Throw("invalid option '%%%s' to 'format'", c.verb)
	return ""
}

func (c conversion) float(x float64) string {
	if text, ok := nonFinite(x); ok {
		return c.pad(text)
	}
	if c.verb == "a" || c.verb == "A" {
		// Go gives the exponent two digits at least.
		text := strings.NewReplacer("p+0", "p+", "p-0", "p-").Replace(fmt.Sprintf("%"+c.precision+"x", x))
		if c.verb == "A" {
			text = strings.ToUpper(text)
		}
		return c.pad(text)
	}
	if c.precision == "" {
		c.precision = ".6"
	}
	return c.apply(c.verb, x)
}

func (s *State) quote(text string) string {
	s.Spend(len(text) * callSteps)
	quoted := []byte{'"'}
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"', c == '\\', c == '\n':
			quoted = append(quoted, '\\', c)
		case !inClass(c, 'c'):
			quoted = append(quoted, c)
		case i+1 < len(text) && inClass(text[i+1], 'd'):
			quoted = fmt.Appendf(quoted, `\%03d`, c)
		default:
			quoted = fmt.Appendf(quoted, `\%d`, c)
		}
	}
	return string(quoted) + `"`
}
