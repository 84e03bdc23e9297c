package glb

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
)

// readURI returns the bytes that a URI names, and the file that they came from, if any. Otherwise absent says
// why there are none, which fails a buffer, and only warns for an image.
func (l *loader) readURI(uri string) (data []byte, file string, absent error) {
	const scheme = "data:"
	if len(uri) >= len(scheme) && strings.EqualFold(uri[:len(scheme)], scheme) {
		l.spend(len(uri), 2)
		data, absent = decodeDataURI(uri)
		return data, "", absent
	}
	if file, absent = resolveURI(l.name, uri); absent != nil {
		return nil, "", absent
	}
	data, found := l.readFile(file)
	if !found {
		return nil, "", fmt.Errorf("%q was not found", file)
	}
	return data, file, nil
}

// resolveURI turns a URI in the file model into a path inside the same root, or refuses it.
func resolveURI(model, uri string) (string, error) {
	relative := strings.ReplaceAll(percentDecode(uri), `\`, "/")
	file := path.Join(path.Dir(model), relative)
	var problem string
	switch {
	case strings.HasPrefix(relative, "/") || strings.Contains(relative, ":"):
		problem = "is outside the game, as an absolute path or web address: embed the file, or name it relative to the model"
	case file == ".." || strings.HasPrefix(file, "../"):
		problem = "is outside the game or mod that holds the model"
	case plaintext.IsGarbled(file):
		problem = plaintext.NotUTF8
	case len(file) > maxPathBytes || file == path.Dir(model) || !fs.ValidPath(file) || strings.ContainsFunc(file, unicode.IsControl):
		problem = "is not a file name"
	default:
		return file, nil
	}
	return "", fmt.Errorf("%.200q %s", relative, problem)
}

// percentDecode leaves alone a percent sign that starts no escape, as in "100%.png".
func percentDecode(text string) string {
	var out []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '%' && i+2 < len(text) {
			if code, err := hex.DecodeString(text[i+1 : i+3]); err == nil {
				c = code[0]
				i += 2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// decodeDataURI ignores the media type, which exporters often get wrong.
func decodeDataURI(uri string) ([]byte, error) {
	header, payload, _ := strings.Cut(uri, ",")
	if strings.Contains(payload, "%") {
		payload = percentDecode(payload)
	}
	if !strings.HasSuffix(strings.ToLower(header), ";base64") {
		return []byte(payload), nil
	}
	encoding := base64.RawStdEncoding
	if strings.Contains(payload, "-") || strings.Contains(payload, "_") {
		encoding = base64.RawURLEncoding
	}
	data, err := encoding.DecodeString(strings.TrimRight(payload, "=\r\n "))
	if err != nil {
		return nil, errors.New("is a data URI with damaged base64")
	}
	return data, nil
}
