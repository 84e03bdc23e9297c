package compile

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Number reads text as Lua's tonumber does.
func Number(text string) (float64, bool) {
	text = strings.Trim(text, " \t\n\v\f\r")
	// Go also reads "inf", "nan" and digits with underscores.
	if strings.ContainsAny(text, "nN_") {
		return 0, false
	}
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0"
	}
	value, err := strconv.ParseFloat(text, 64)
	return value, err == nil || errors.Is(err, strconv.ErrRange)
}

func (s *scanner) number() {
	start, exponent := s.at, byte('e')
	if s.has("0x") || s.has("0X") {
		exponent = 'p'
	}
	for c := s.peek(0); isDigit(c) || isLetter(c) || c == '.'; c = s.peek(0) {
		s.at++
		if c|' ' == exponent && (s.peek(0) == '+' || s.peek(0) == '-') {
			s.at++
		}
	}
	text := string(s.source[start:s.at])
	value, ok := Number(text)
	if !ok {
		fail(s.line, "malformed number near '%.40s'", text)
	}
	s.begin(valueToken)
	if math.IsInf(value, 0) {
		s.out = append(s.out, "1e999"...)
		return
	}
	s.out = strconv.AppendFloat(s.out, value, 'g', -1, 64)
}

// longBracket gives the length of the [[ or [==[ that is next, or 0.
func (s *scanner) longBracket() int {
	if s.peek(0) != '[' {
		return 0
	}
	length := 1
	for s.peek(length) == '=' {
		length++
	}
	if s.peek(length) != '[' {
		return 0
	}
	return length + 1
}

// long reads a string or a comment in long brackets.
func (s *scanner) long(what string) []byte {
	length := s.longBracket()
	closer := "]" + strings.Repeat("=", length-2) + "]"
	s.at += length
	end := bytes.Index(s.source[s.at:], []byte(closer))
	if end < 0 {
		fail(s.line, "this long %s is never closed: a '%.40s' is missing", what, closer)
	}
	end += s.at
	s.newline()
	text := make([]byte, 0, end-s.at)
	for s.at < end {
		if s.newline() {
			text = append(text, '\n')
		} else {
			text = append(text, s.peek(0))
			s.at++
		}
	}
	s.at += length
	return text
}

func (s *scanner) quoted() {
	s.begin(valueToken)
	quote := s.peek(0)
	s.at++
	start, line := s.at, s.line
	var text []byte
	wrongEscape := -1
	for c := s.peek(0); c != quote; c = s.peek(0) {
		if s.at >= len(s.source) || c == '\n' || c == '\r' {
			fail(line, "this string is never closed: a %c is missing (a backslash is written \\\\)", quote)
		}
		s.at++
		if c != '\\' {
			text = append(text, c)
			continue
		}
		var ok bool
		if text, ok = s.escape(text); !ok && wrongEscape < 0 {
			wrongEscape = s.at
		}
	}
	written := s.source[start:s.at]
	s.at++
	if (wrongEscape >= 0 || bytes.ContainsFunc(text, unicode.IsControl)) && isWindowsPath(written) {
		text = bytes.ReplaceAll(written, []byte(`\\`), []byte(`\`))
		if len(s.warnings) < maxWarnings {
			s.warnings = append(s.warnings, Error{line, fmt.Sprintf(
				`"%.200s" is read as a path, but in Lua a single backslash starts an escape: write / instead`, written)})
		}
	} else if wrongEscape >= 0 {
		r, _ := utf8.DecodeRune(s.source[wrongEscape:])
		fail(line, `invalid escape '\%c' in a string: write / in a path, and \\ for a backslash`, r)
	}
	s.writeString(text)
}

// isWindowsPath says whether a string, as written, can only be the path of a model or a script.
func isWindowsPath(written []byte) bool {
	name := strings.ToLower(strings.TrimPrefix(string(written), "res:"))
	return !strings.ContainsAny(name, "\r\n:*?\"<>|%") && slices.Contains([]string{".glb", ".gltf", ".lua"}, path.Ext(name)) &&
		strings.Contains(name, `\`)
}

// escape reads what follows a backslash. It passes nothing if that is no escape.
func (s *scanner) escape(text []byte) ([]byte, bool) {
	c := s.peek(0)
	if i := strings.IndexByte(`abfnrtv\"'`, c); i >= 0 {
		s.at++
		return append(text, "\a\b\f\n\r\t\v\\\"'"[i]), true
	}
	switch {
	case s.newline():
		return append(text, '\n'), true
	case c == 'z':
		for s.at++; isSpace(s.peek(0)); {
			if !s.newline() {
				s.at++
			}
		}
		return text, true
	case c == 'x':
		if value, err := strconv.ParseUint(string([]byte{s.peek(1), s.peek(2)}), 16, 8); err == nil {
			s.at += len("xFF")
			return append(text, byte(value)), true
		}
	case s.has("u{"):
		digits, _, closed := bytes.Cut(s.source[s.at+len("u{"):min(s.at+len("u{0010FFFF}"), len(s.source))], []byte("}"))
		if value, err := strconv.ParseUint(string(digits), 16, 31); closed && err == nil && value <= unicode.MaxRune {
			s.at += len("u{}") + len(digits)
			return utf8.AppendRune(text, rune(value)), true
		}
	case isDigit(c):
		length := 1
		for length < len("255") && isDigit(s.peek(length)) {
			length++
		}
		if value, err := strconv.ParseUint(string(s.source[s.at:s.at+length]), 10, 8); err == nil {
			s.at += length
			return append(text, byte(value)), true
		}
	}
	return text, false
}

func (s *scanner) writeString(text []byte) {
	s.out = append(s.out, '"')
	for _, c := range text {
		switch c {
		case '\n':
			s.out = append(s.out, `\n`...)
		case '\r':
			s.out = append(s.out, `\r`...)
		case '"', '\\':
			s.out = append(s.out, '\\', c)
		default:
			s.out = append(s.out, c)
		}
	}
	s.out = append(s.out, '"')
}
