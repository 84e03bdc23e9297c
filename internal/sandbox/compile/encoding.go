package compile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// Text gives a file as UTF-8, however an editor saved it. Bytes that are not UTF-8 are read as
// Windows-1252, one by one, since files that two editors have touched hold both.
func Text(file []byte) []byte {
	if wide := wideEncoding(file); wide != nil {
		// These decoders replace what they cannot read, and so give no error.
		file, _ = wide.NewDecoder().Bytes(file)
	}
	const endMarks = "\x00\x1a" // padding, and the Ctrl-Z of DOS
	file = bytes.TrimRight(bytes.TrimPrefix(file, []byte("\uFEFF")), endMarks)
	if bytes.HasPrefix(file, []byte("#")) {
		file = append([]byte("-- "), file...)
	}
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

// wideEncoding needs no byte-order mark, because Lua starts with an ASCII character.
func wideEncoding(file []byte) encoding.Encoding {
	switch {
	case len(file) < 2:
		return nil
	case bytes.HasPrefix(file, []byte("\xff\xfe\x00\x00")):
		return utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(file, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.BigEndian, utf32.IgnoreBOM)
	case bytes.HasPrefix(file, []byte("\xff\xfe")), file[0] != 0 && file[1] == 0:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(file, []byte("\xfe\xff")), file[0] == 0 && file[1] != 0:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}
