// Package configfile reads the text in which Godot keeps import settings: bytes go in, and each value
// comes out with its keys.
package configfile

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// maxBytes is several times what the settings of a model with thousands of animations take.
const maxBytes = 64 << 20

// Walk reads a Godot ConfigFile, and calls visit for each plain value with the keys that lead to it:
// the section, the key, and the keys of any dictionaries. A string comes without its quotes, and a
// constructor such as Vector3(0, 0, 0) as its name. Nothing is kept, as such files can be large.
func Walk(file []byte, visit func(keys []string, value string) error) error {
	if len(file) > maxBytes {
		return fmt.Errorf("it is past the limit of %d MiB", maxBytes>>20)
	}
	text := string(plaintext.Decode(file))
	c := &reader{rest: text, visit: visit}
	if err := abort.Catch(c.entries); err != nil {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:len(text)-len(c.rest)], "\n"), err)
	}
	return nil
}

// IsOn reads a value as a switch.
func IsOn(value string) bool {
	return value != "false" && value != "0" && value != "" && value != "null"
}

type reader struct {
	rest  string
	visit func(keys []string, value string) error
}

func (c *reader) entries() {
	keys := make([]string, 2, 8)
	for c.skipSpace(); c.rest != ""; c.skipSpace() {
		isSection, end := c.take("["), "="
		if isSection {
			end = "]"
		}
		at := strings.IndexAny(c.rest, end+"\n")
		if at < 0 || c.rest[at] == '\n' {
			abort.With(fmt.Errorf("%q is missing", end))
		}
		name := strings.Trim(c.rest[:at], "\" \t")
		c.rest = c.rest[at+1:]
		if isSection {
			keys[0] = name
			continue
		}
		keys[1] = name
		c.value(keys)
	}
}

// skipSpace also skips comments.
func (c *reader) skipSpace() {
	for {
		if c.rest = strings.TrimLeft(c.rest, " \t\r\n"); !c.nextIs(";#") {
			return
		}
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
}

func (c *reader) nextIs(oneOf string) bool {
	return c.rest != "" && strings.IndexByte(oneOf, c.rest[0]) >= 0
}

func (c *reader) take(token string) (found bool) {
	c.skipSpace()
	c.rest, found = strings.CutPrefix(c.rest, token)
	return found
}

func (c *reader) value(keys []string) {
	const maxNesting = 32
	if len(keys) > maxNesting {
		abort.With(errors.New("values are nested too deeply"))
	}
	// Where a value is due, # starts a colour and no comment.
	if color, isColor := strings.CutPrefix(strings.TrimLeft(c.rest, " \t"), "#"); isColor {
		c.rest = color
	}
	if !c.take("{") {
		abort.If(c.visit(keys, c.plain()))
		return
	}
	for !c.take("}") {
		key := c.plain()
		if !c.take(":") {
			abort.With(errors.New(`":" is missing`))
		}
		c.value(append(keys, key))
		c.take(",")
	}
}

// plain reads a string, a number, a word, a list or a constructor.
func (c *reader) plain() string {
	if c.take(`"`) || c.take(`&"`) || c.take(`^"`) {
		return c.quoted()
	}
	end := strings.IndexAny(c.rest, " \t\r\n;#,:{}()[]\"")
	if end < 0 {
		end = len(c.rest)
	}
	word := c.rest[:end]
	c.rest = c.rest[end:]
	if word == "" && !strings.HasPrefix(c.rest, "[") {
		abort.With(errors.New("a value is missing"))
	}
	for depth := 0; depth > 0 || c.nextIs("(["); {
		if c.rest == "" {
			abort.With(errors.New("a bracket is not closed"))
		}
		next := c.rest[0]
		c.rest = c.rest[1:]
		switch next {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '"':
			c.quoted()
		}
	}
	return word
}

// quoted reads the rest of a string whose opening quote has been taken.
func (c *reader) quoted() string {
	end := 0
	for ; end < len(c.rest) && c.rest[end] != '"'; end++ {
		if c.rest[end] == '\\' {
			end++
		}
	}
	if end >= len(c.rest) {
		abort.With(errors.New("a string is not closed"))
	}
	text := c.rest[:end]
	c.rest = c.rest[end+1:]
	if strings.Contains(text, `\`) {
		if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `\'`, "'") + `"`); err == nil {
			return plain
		}
	}
	return text
}
