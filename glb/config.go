package glb

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// walkConfig reads a Godot ConfigFile, and calls visit for each plain value with the keys that lead to it:
// the section, the key, and the keys of any dictionaries. A string comes without its quotes, and a
// constructor such as Vector3(0, 0, 0) as its name. Nothing is kept, as such files can be large.
func walkConfig(text string, visit func(keys []string, value string) error) error {
	c := &configReader{rest: text, visit: visit}
	if err := c.entries(); err != nil {
		return fmt.Errorf("line %d: %w", 1+strings.Count(text[:len(text)-len(c.rest)], "\n"), err)
	}
	return nil
}

type configReader struct {
	rest  string
	visit func(keys []string, value string) error
}

func (c *configReader) entries() error {
	keys := make([]string, 2, 8)
	for c.skipSpace(); c.rest != ""; c.skipSpace() {
		isSection, end := c.take("["), "="
		if isSection {
			end = "]"
		}
		at := strings.IndexAny(c.rest, end+"\n")
		if at < 0 || c.rest[at] == '\n' {
			return fmt.Errorf("%q is missing", end)
		}
		name := strings.Trim(c.rest[:at], "\" \t")
		c.rest = c.rest[at+1:]
		if isSection {
			keys[0] = name
			continue
		}
		keys[1] = name
		if err := c.value(keys); err != nil {
			return err
		}
	}
	return nil
}

// skipSpace also skips comments.
func (c *configReader) skipSpace() {
	for {
		if c.rest = strings.TrimLeft(c.rest, " \t\r\n"); !strings.HasPrefix(c.rest, ";") {
			return
		}
		_, c.rest, _ = strings.Cut(c.rest, "\n")
	}
}

func (c *configReader) take(token string) (found bool) {
	c.skipSpace()
	c.rest, found = strings.CutPrefix(c.rest, token)
	return found
}

func (c *configReader) value(keys []string) error {
	const maxNesting = 32
	if len(keys) > maxNesting {
		return errors.New("values are nested too deeply")
	}
	if !c.take("{") {
		value, err := c.plain()
		if err != nil {
			return err
		}
		return c.visit(keys, value)
	}
	for !c.take("}") {
		key, err := c.plain()
		if err != nil {
			return err
		}
		if !c.take(":") {
			return errors.New(`":" is missing`)
		}
		if err := c.value(append(keys, key)); err != nil {
			return err
		}
		c.take(",")
	}
	return nil
}

// plain reads a string, a number, a word, a list or a constructor.
func (c *configReader) plain() (string, error) {
	if c.take(`"`) || c.take(`&"`) || c.take(`^"`) {
		return c.quoted()
	}
	end := strings.IndexAny(c.rest, " \t\r\n;,:{}()[]\"")
	if end < 0 {
		end = len(c.rest)
	}
	word := c.rest[:end]
	c.rest = c.rest[end:]
	if word == "" && !strings.HasPrefix(c.rest, "[") {
		return "", errors.New("a value is missing")
	}
	for depth := 0; depth > 0 || startsWithAny(c.rest, "(", "["); {
		if c.rest == "" {
			return "", errors.New("a bracket is not closed")
		}
		next := c.rest[0]
		c.rest = c.rest[1:]
		switch next {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		case '"':
			if _, err := c.quoted(); err != nil {
				return "", err
			}
		}
	}
	return word, nil
}

// quoted reads the rest of a string whose opening quote has been taken.
func (c *configReader) quoted() (string, error) {
	for i := 0; i < len(c.rest); i++ {
		switch c.rest[i] {
		case '\\':
			i++
		case '"':
			text := c.rest[:i]
			c.rest = c.rest[i+1:]
			if !strings.Contains(text, `\`) {
				return text, nil
			}
			if plain, err := strconv.Unquote(`"` + strings.ReplaceAll(text, `\'`, "'") + `"`); err == nil {
				return plain, nil
			}
			return text, nil
		}
	}
	return "", errors.New("a string is not closed")
}
