package glb

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"unicode/utf8"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const (
	utf8Mark        = "\xef\xbb\xbf"
	glbMagic        = "glTF"
	glbHeaderSize   = 12
	chunkHeaderSize = 8

	errVersion1 = unsupportedError("the file is glTF 1.0, which Godot does not read: export it as glTF 2.0")
)

// splitContainer returns a file's JSON as UTF-8, and a GLB's binary chunk. The content decides which kind
// a file is, not its name.
func splitContainer(file []byte) (text, bin []byte) {
	if len(file) == 0 {
		abort.With(formatError("the file is empty"))
	}
	text = file
	if bytes.HasPrefix(file, []byte(glbMagic)) {
		text, bin = splitGLB(file)
	} else if what := identify(file); what != "" {
		abort.With(formatError("the file is not glTF but " + what))
	}
	return jsonText(text), bin
}

func splitGLB(file []byte) (text, bin []byte) {
	if len(file) < glbHeaderSize+chunkHeaderSize {
		abort.With(formatError("the file is truncated: it ends inside its header"))
	}
	switch version := binary.LittleEndian.Uint32(file[4:]); version {
	case 1:
		abort.With(errVersion1)
	case 2:
	default:
		abort.With(unsupportedError(fmt.Sprintf("the file is a GLB of version %d, and only version 2 is read", version)))
	}
	// Some exporters get the total length wrong, so the chunks' own lengths count.
	total := int64(binary.LittleEndian.Uint32(file[8:]))
	for rest := file[glbHeaderSize:]; len(rest) >= chunkHeaderSize && bin == nil; {
		size, kind := int64(binary.LittleEndian.Uint32(rest)), string(rest[4:chunkHeaderSize])
		rest = rest[chunkHeaderSize:]
		if size > int64(len(rest)) {
			if text != nil && kind != "BIN\x00" {
				break // Bytes after the model's end.
			}
			abort.With(truncated(len(file), max(total, int64(len(file)-len(rest))+size)))
		}
		switch {
		case text == nil && kind != "JSON":
			abort.With(malformed("the first chunk is not JSON"))
		case text == nil:
			text = rest[:size]
		case kind == "BIN\x00":
			bin = rest[:size]
		}
		rest = rest[size:]
	}
	if bin == nil && total >= int64(len(file))+chunkHeaderSize {
		abort.With(truncated(len(file), total))
	}
	return text, bin
}

func truncated(has int, needs int64) error {
	return formatError(fmt.Sprintf("the file is truncated: it has %d of %d bytes", has, needs))
}

// jsonText gives a JSON object of bounded size as UTF-8, without the padding that exporters add.
func jsonText(text []byte) []byte {
	// Decoding JSON turns each byte that is not UTF-8 into the three of U+FFFD.
	const mostGrowth = 3
	if len(text) > maxTextBytes || len(text) > maxTextBytes/mostGrowth && !utf8.Valid(text) {
		abort.With(tooLarge(maxTextBytes>>20, "MiB of text (a third of that if it is not UTF-8)"))
	}
	text = bytes.TrimRight(plaintext.Decode(text), " \t\r\n\x00")
	if !bytes.HasPrefix(bytes.TrimLeft(text, " \t\r\n"), []byte("{")) {
		abort.With(formatError("the file is not glTF: it starts with neither a GLB header nor a JSON object in UTF-8"))
	}
	return text
}
