package defs

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
)

const maxPathBytes = 1024

// location is a path in one of the roots.
type location struct {
	owner int
	path  string
	// scheme is "res", "mod", or "" for a path that is relative to its owner.
	scheme string
}

var uidText = regexp.MustCompile(`(?i)^\s*uid://([a-z0-9]{1,64})\s*$`)

// locateAsset is locate for a model or a texture, which can also be named by its uid.
func (ld *loader) locateAsset(owner int, written string) (Model, error) {
	if match := uidText.FindStringSubmatch(written[:min(len(written), maxPathBytes)]); match != nil {
		return Model{Path: strings.ToLower(match[1]), UID: true}, nil
	}
	at, err := ld.locate(owner, written)
	if err != nil {
		return Model{}, err
	}
	return Model{Mod: ld.roots[at.owner].Name, Path: at.path, Imported: at.scheme == "res"}, nil
}

// locate reads a path that an owner wrote. Its error completes a sentence that starts with the path.
func (ld *loader) locate(owner int, written string) (location, error) {
	switch {
	case len(written) > maxPathBytes:
		return location{}, fmt.Errorf("is longer than %d bytes", maxPathBytes)
	case strings.ContainsFunc(strings.TrimSpace(written), unicode.IsControl):
		return location{}, errors.New(`holds a control character: in Lua, \t, \n and the like are escapes, so write / in a path`)
	case plaintext.IsGarbled(written):
		return location{}, errors.New(plaintext.NotUTF8 + `, and write / in a path: in Lua, a backslash before digits is an escape`)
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
		if at.owner = ld.findMod(mod); at.owner < 0 {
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

// findMod gives the index of a mod that is loaded, or -1.
func (ld *loader) findMod(name string) int {
	alike := ld.modsByName[gamefs.Fold(name)]
	i := slices.IndexFunc(alike, func(owner int) bool { return ld.leftOut[owner] == nil })
	if i < 0 {
		return -1
	}
	ld.reached[alike[i]] = ld.reached[alike[i]] || alike[i] > ld.loading
	return alike[i]
}

// readPath checks a field that holds a path, and hands it to locate or locateAsset.
func readPath[T any](r *reader, v value, locate func(owner int, written string) (T, error)) (found T, ok bool) {
	written, _ := v.LValue.(lua.LString)
	if written == "" {
		r.expected(v, "a path")
		return found, false
	}
	found, err := locate(v.Owner, string(written))
	if err != nil {
		r.fail(v, "%s %s %v", v.name, show(written), err)
	}
	return found, err == nil
}

func (r *reader) model(v value) Model {
	model, _ := readPath(r, v, r.locateAsset)
	if model.Path == "." {
		r.expected(v, "the path of a file")
	}
	model.File, model.Line = v.File, v.Line
	return model
}
