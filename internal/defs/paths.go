package defs

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bakeatlas/bakeatlas/internal/gamefs"
)

const maxPathBytes = 1024

// location is a path in one of the roots.
type location struct {
	owner int
	path  string
	// scheme is "res", "mod", or "" for a path that is relative to its owner.
	scheme string
}

// locate reads a path that an owner wrote. Its error completes a sentence that starts with the path.
func (ld *loader) locate(owner int, written string) (location, error) {
	switch {
	case len(written) > maxPathBytes:
		return location{}, fmt.Errorf("is longer than %d bytes", maxPathBytes)
	case strings.ContainsFunc(strings.TrimSpace(written), unicode.IsControl):
		return location{}, errors.New(`holds a control character: in Lua, \t, \n and the like are escapes, so write / in a path`)
	case !utf8.ValidString(written):
		return location{}, errors.New(`is not UTF-8: in Lua, a backslash before digits is an escape, so write / in a path`)
	}
	at := location{owner: owner}
	name := strings.ReplaceAll(strings.TrimSpace(written), `\`, "/")
	if scheme, rest, ok := strings.Cut(name, ":"); ok && len(scheme) > 1 && !strings.ContainsAny(scheme, "/. ") {
		at.scheme, name = strings.ToLower(scheme), strings.TrimLeft(rest, "/")
	}
	switch at.scheme {
	case "":
	case "res":
		at.owner = game
	case "mod":
		var mod string
		mod, name, _ = strings.Cut(name, "/")
		at.owner = slices.IndexFunc(ld.roots, func(r root) bool { return r.Name != "" && strings.EqualFold(r.Name, mod) })
		if at.owner < 0 {
			return at, fmt.Errorf("is in the mod %q, which is not loaded", mod)
		}
	default:
		return at, errors.New("is not a file of the game or a mod: write res://..., or a path inside the mod")
	}
	var inside bool
	if at.path, inside = gamefs.Clean(name); !inside {
		return at, errors.New("leads outside the game or mod: write res://..., or a path inside the mod")
	}
	return at, nil
}
