package interpreter

import (
	"fmt"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/compile"
)

// Error is a Lua error that nothing caught, or a limit.
type Error struct {
	// Place is in the running owner's files, if any of them was involved.
	Place
	Text string
	// Missing says, if the fault is the use of a nil, what that came from, such as "global 'x'".
	Missing string
	// Limit says that the code ran into a bound on time or memory, and Memory that it is that on all memory.
	Limit, Memory bool
	// Temporary says that the same code may work next time.
	Temporary bool
}

func (e *Error) Error() string { return e.prefix() + e.Text }

// prefix is what Lua puts in front of a message.
func (p Place) prefix() string {
	if p.File == "" {
		return ""
	}
	return p.String() + ": "
}

func (p Place) String() string { return p.File + ":" + strconv.Itoa(p.Line) }

// Fail raises an error about a file. No pcall can catch one whose cause may pass, or the outcome
// would be remembered as if the files had decided it.
func (s *State) Fail(at Place, text string, temporary bool) {
	if temporary {
		s.meter.halt = &Error{Place: at, Text: text, Temporary: true}
		panic(s.meter.halt)
	}
	panic(&thrown{value: lua.LString(text), place: at})
}

// thrown is the panic of a Lua error.
type thrown struct {
	value lua.LValue
	place Place
}

// raised is the panic of an error that gopher-lua worded.
type raised string

// Throw raises a Lua error at the line that is running.
func (s *State) Throw(format string, args ...any) {
	panic(&thrown{value: lua.LString(s.where(1) + fmt.Sprintf(format, args...))})
}

// where gives the prefix for a message about the level'th running Lua function.
func (s *State) where(level int) string {
	for f := range s.frames() {
		if level--; level == 0 {
			return f.place().prefix()
		}
	}
	return ""
}

// operand says where an operand of the running instruction came from, or gives "".
func (s *State) operand(index int) string {
	for f := range s.frames() {
		for _, described := range f.proto().DbgCalls {
			if described.Pc == f.pc() {
				if index--; index < 0 {
					return described.Name
				}
			}
		}
		break
	}
	return ""
}

// misuse words, as Lua does, that an operand has the wrong type for an action.
func (s *State) misuse(action string, index int, kind string) *thrown {
	name := s.operand(index)
	if name == "" {
		return &thrown{value: lua.LString(fmt.Sprintf("%sattempt to %s %s", s.where(1), action, kind))}
	}
	message := fmt.Sprintf("%sattempt to %s %s (%s)", s.where(1), action, name, kind)
	if kind == kindOf(lua.LNil) {
		s.missing.message, s.missing.name = message, name
	}
	return &thrown{value: lua.LString(message)}
}

func kindOf(value lua.LValue) string { return "a " + value.Type().String() + " value" }

// caught turns any panic into a Lua error, while the failed thread is still the current one.
func (s *State) caught(t *thread, fault any) *thrown {
	var failure *thrown
	switch f := fault.(type) {
	case *thrown:
		failure = f
	case raised:
		failure = s.reword(t, string(f))
	case runtime.Error:
		failure = &thrown{value: lua.LString(s.where(1) + "internal error: " + f.Error())}
	default: // gopher-lua's call stack panics with a plain string when it is full.
		failure = &thrown{value: lua.LString(s.where(1) + "stack overflow")}
	}
	if failure.place.File == "" {
		failure.place = s.Here()
	}
	if text, ok := failure.value.(lua.LString); ok {
		s.memory.credit -= stringBytes + len(text)
	}
	return failure
}

var (
	indexError      = regexp.MustCompile(`^attempt to index a non-table object\((\w+)\)`)
	arithmeticError = regexp.MustCompile(`^cannot perform \w+ operation between (\w+) and (\w+)$`)
	argumentError   = regexp.MustCompile(`^(bad argument #\d+ to )(?:global|local|upvalue|field|method) `)
	placePrefix     = regexp.MustCompile(`^(.*?):(\d+): `)
)

// reword gives one of gopher-lua's messages as Lua would, which names the variable at fault.
func (s *State) reword(t *thread, message string) *thrown {
	text := strings.TrimPrefix(strings.TrimPrefix(message, s.where(1)), " ")
	if match := indexError.FindStringSubmatch(text); match != nil {
		return s.misuse("index", 0, "a "+match[1]+" value")
	}
	if match := arithmeticError.FindStringSubmatch(text); match != nil {
		if match[1] == "number" {
			return s.misuse("perform arithmetic on", 1, "a "+match[2]+" value")
		}
		return s.misuse("perform arithmetic on", 0, "a "+match[1]+" value")
	}
	switch text {
	case "attempt to call a non-function object":
		return s.misuse("call", 0, operandKind(t))
	case "__unm undefined":
		return s.misuse("perform arithmetic on", 0, operandKind(t))
	case "registry overflow":
		text = "stack overflow"
	}
	return &thrown{value: lua.LString(s.where(1) + argumentError.ReplaceAllString(text, "$1"))}
}

// operandKind finds what could not be called or negated, which gopher-lua's message leaves out.
func operandKind(t *thread) string {
	if f := innermostFrame(t.LState); f.exists() && f.proto() != nil {
		register, ok := compile.Operand(f.proto().Code[f.pc()])
		if registers := registersOf(t.LState); ok && f.base()+register < len(registers) {
			return kindOf(registers[f.base()+register])
		}
	}
	return "a value that is not a function"
}

// explain gives an error that nothing caught.
func (s *State) explain(failure *thrown) *Error {
	const maxTextBytes = 2000
	e := &Error{Place: failure.place, Text: "error() was called with " + kindOf(failure.value)}
	value := failure.value
	if table, ok := value.(*lua.LTable); ok {
		value = table.RawGetString("message")
	}
	text, ok := Text(value)
	if !ok {
		return e
	}
	if text == s.missing.message {
		e.Missing = s.missing.name
	}
	if len(text) > maxTextBytes {
		text = text[:maxTextBytes/2] + " ... " + text[len(text)-maxTextBytes/2:]
	}
	if match := placePrefix.FindStringSubmatch(text); match != nil {
		line, err := strconv.Atoi(match[2])
		named := Place{match[1], line}
		if owner, isFile := s.owners[named.File]; err == nil && isFile && (owner == s.Owner || named == e.Place) {
			e.Place, text = named, text[len(match[0]):]
		}
	}
	e.Text = strings.ToValidUTF8(text, "\uFFFD")
	return e
}
