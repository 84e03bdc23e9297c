// Package diag holds the messages that a run gives its user, and helps to word them.
package diag

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The levels of a Message.
const (
	Info    = "info"
	Warning = "warning"
	Error   = "error"
)

// Message converts to and from cache.Message, which has the same fields.
type Message struct {
	Level string `json:"level"`
	File  string `json:"file,omitempty"`
	Line  int    `json:"line,omitempty"`
	ID    string `json:"id,omitempty"`
	Text  string `json:"text"`
}

// String gives "file:line: id: text" without the level, on one line that is safe for a terminal.
func (m Message) String() string {
	var parts []string
	if m.File != "" && m.Line > 0 {
		parts = append(parts, m.File+":"+strconv.Itoa(m.Line))
	} else if m.File != "" {
		parts = append(parts, m.File)
	}
	if m.ID != "" {
		parts = append(parts, m.ID)
	}
	return Printable(strings.Join(append(parts, m.Text), ": "))
}

// Sort orders messages by their place, and then by their words.
func Sort(messages []Message) {
	slices.SortFunc(messages, func(a, b Message) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID),
			cmp.Compare(a.Level, b.Level), cmp.Compare(a.Text, b.Text))
	})
}

// Printable spells out whatever a terminal would obey rather than show: control characters, marks
// that reverse the reading order, and bytes that are not UTF-8.
func Printable(text string) string {
	var out strings.Builder
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		broken := r == utf8.RuneError && size == 1
		if broken || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp, unicode.Bidi_Control) {
			quoted := strconv.QuoteToASCII(text[:size])
			out.WriteString(quoted[1 : len(quoted)-1])
		} else {
			out.WriteString(text[:size])
		}
		text = text[size:]
	}
	return out.String()
}

// Log is the messages of a run, or of a part of one.
type Log struct {
	// Stored follow from the inputs' content, and go into the cache. Temporary hold for this run only.
	Stored, Temporary []Message
}

// Add files a message under Stored or Temporary.
func (l *Log) Add(message Message, stored bool) {
	if stored {
		l.Stored = append(l.Stored, message)
	} else {
		l.Temporary = append(l.Temporary, message)
	}
}

// Join returns the messages of both logs.
func (l Log) Join(other Log) Log {
	return Log{slices.Concat(l.Stored, other.Stored), slices.Concat(l.Temporary, other.Temporary)}
}

// Has reports whether there is a message of one of these levels.
func (l Log) Has(levels ...string) bool {
	return slices.ContainsFunc(slices.Concat(l.Stored, l.Temporary), func(m Message) bool { return slices.Contains(levels, m.Level) })
}

// Reworded returns an error that has this text, and that errors.Is matches with cause.
func Reworded(text string, cause error) error { return &reworded{text, cause} }

type reworded struct {
	text  string
	cause error
}

func (r *reworded) Error() string { return r.text }
func (r *reworded) Unwrap() error { return r.cause }

// List joins words as a sentence does: "a, b and c".
func List(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return strings.Join(words, "")
}
