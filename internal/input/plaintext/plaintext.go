// Package plaintext turns a text file's bytes into UTF-8, however an editor saved it.
package plaintext

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Decode gives a file as UTF-8, without a byte-order mark or padding. Bytes that are not UTF-8 are read
// as Windows-1252, one by one, since files that two editors have touched hold both.
func Decode(file []byte) []byte {
	// UTF-16 needs no mark, because our files start with an ASCII character. The decoders replace
	// what they cannot read, and so give no error.
	switch head := string(file[:min(len(file), 4)]); {
	case len(head) < 2:
	case head == "\xff\xfe\x00\x00", head == "\x00\x00\xfe\xff":
		file, _ = utf32.UTF32(utf32.BigEndian, utf32.UseBOM).NewDecoder().Bytes(file)
	case head[:2] == "\xff\xfe", head[0] != 0 && head[1] == 0:
		file, _ = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewDecoder().Bytes(file)
	case head[:2] == "\xfe\xff", head[0] == 0 && head[1] != 0:
		file, _ = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(file)
	}
	const endMarks = "\x00\x1a" // padding, and the Ctrl-Z of DOS
	file = bytes.TrimRight(bytes.TrimPrefix(file, []byte("\uFEFF")), endMarks)
	if utf8.Valid(file) {
		return file
	}
	text := make([]byte, 0, len(file))
	for len(file) > 0 {
		r, size := utf8.DecodeRune(file)
		if r == utf8.RuneError && size == 1 {
			r = charmap.Windows1252.DecodeByte(file[0])
		}
		text, file = utf8.AppendRune(text, r), file[size:]
	}
	return text
}
