package glb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/jsonsize"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func checkJSONSize(text []byte) {
	switch count := jsonsize.Count(text); {
	case count.Objects > maxJSONObjects:
		abort.With(tooLarge(maxJSONObjects, "JSON objects"))
	case count.Keys > maxJSONKeys:
		abort.With(tooLarge(maxJSONKeys, "JSON keys"))
	case count.Commas+count.Lists > maxJSONValues:
		abort.With(tooLarge(maxJSONValues, "JSON values"))
	}
}

// decodeJSON is json.Unmarshal with the tolerance of Godot's parser, and with errors for a modder.
func decodeJSON(text []byte, value any) error {
	// Most files are strict already, but a large one is not worth the risk of decoding it twice.
	const largeBytes = 1 << 20
	if len(text) < largeBytes && json.Unmarshal(text, value) == nil {
		return nil
	}
	text = strictJSON(text)
	err := json.Unmarshal(text, value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:min(int(syntax.Offset), len(text))]
		line := 1 + bytes.Count(before, []byte("\n"))
		switch {
		case strings.Contains(syntax.Error(), "unexpected end"):
			return formatError(fmt.Sprintf("the file is truncated: its JSON stops on line %d", line))
		case startsWithAny(strings.ToLower(string(text[len(before)-1:min(len(before)+2, len(text))])), "nan", "inf"):
			return malformed("line %d of its JSON has a NaN or infinite number", line)
		}
		return malformed("line %d of its JSON: %v", line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return malformed("%.100q cannot be the %.40s that it is", strings.ToLower(mismatch.Field), mismatch.Value)
	}
	if err != nil {
		return malformed("%.200s", err)
	}
	return nil
}

// strictJSON drops trailing commas, and writes whole numbers such as 3.0 as integers. Lines keep their numbers.
func strictJSON(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		end := i + 1
		token := text[i:end]
		switch c := text[i]; {
		case c == '"':
			end = jsonsize.StringEnd(text, i)
			token = text[i:end]
		case c == ',':
			if next := bytes.TrimLeft(text[end:], " \t\r\n"); len(next) > 0 && (next[0] == ']' || next[0] == '}') {
				token = nil
			}
		case '0' <= c && c <= '9':
			end = len(text) - len(bytes.TrimLeft(text[i:], "0123456789.eE+-"))
			token = text[i:end]
			if number, err := strconv.ParseFloat(string(token), 64); err == nil && number == math.Trunc(number) && number <= math.MaxUint32 {
				out, token = strconv.AppendInt(out, int64(number), 10), nil
			}
		}
		out = append(out, token...)
		i = end
	}
	return out
}
