package defs

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// loadHanded takes the place of the definition files. It reads what a game hands over as JSON once it has run its
// own Lua, and copies that into tables, so that the same code checks it as checks Lua's definitions.
func (ld *loader) loadHanded(ctx context.Context, in Input) error {
	definitions, settings, err := parseHanded(in.DefinitionsName, in.Definitions)
	if err != nil {
		return err
	}
	if err = ld.loadGameSettings(ctx); err == nil && settings != nil {
		err = ld.applySettings(ctx, in.DefinitionsName, false, func(l *lua.LState) lua.LValue {
			holder := ld.state.NewTable(0)
			ld.state.Keep(holder)
			ld.copyInto(holder, lua.LString("settings"), settings)
			return holder.RawGetString("settings")
		})
	}
	if err == nil {
		err = ld.loadOverrides(ctx, in)
	}
	if err != nil {
		return err
	}
	ld.lastFile, ld.handedFrom = in.DefinitionsName, interpreter.Origin{Place: interpreter.Place{File: in.DefinitionsName}}
	return ld.run(ctx, game, func(*lua.LState) {
		// Whatever the settings' Lua has defined is dropped.
		def := ld.state.NewTable(0)
		ld.state.Globals.RawSetString("def", def)
		for _, name := range slices.Sorted(maps.Keys(definitions)) {
			kind, id, _ := strings.Cut(name, ".")
			if def.RawGetString(kind) == lua.LNil {
				def.RawSetString(kind, ld.state.NewTable(0))
			}
			ld.copyInto(def.RawGetString(kind).(*lua.LTable), lua.LString(id), definitions[name])
		}
	})
}

// parseHanded gives settings that override those of the game's bakeatlas.lua, or nil.
func parseHanded(file string, text []byte) (definitions map[string]any, settings any, err error) {
	fail := func(line int, format string, args ...any) (map[string]any, any, error) {
		return nil, nil, &Error{Message: diag.Message{Level: diag.Error, File: file, Line: line, Text: fmt.Sprintf(format, args...)}}
	}
	text = plaintext.Decode(text)
	var parsed any
	if err := json.Unmarshal(text, &parsed); err != nil {
		line := 0
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			line = 1 + bytes.Count(text[:min(syntax.Offset, int64(len(text)))], []byte("\n"))
		}
		return fail(line, "this is not JSON in UTF-8: %v", err)
	}
	top, _ := parsed.(map[string]any)
	definitions, ok := top["definitions"].(map[string]any)
	if !ok {
		return fail(0, `it must hold {"definitions": {"object.palm": {"model": ...}, ...}}`)
	}
	if len(definitions) > maxDefinitions {
		return fail(0, "%s", tooManyDefinitions())
	}
	for _, key := range slices.Sorted(maps.Keys(top)) {
		if key != "definitions" && key != "settings" {
			return fail(0, `%s is neither "definitions" nor "settings"`, show(lua.LString(key)))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(definitions)) {
		if _, isObject := definitions[name].(map[string]any); !isObject || !strings.Contains(name, ".") {
			return fail(0, `the definition %s must be an object, with a name such as "object.palm"`, show(lua.LString(name)))
		}
	}
	return definitions, top["settings"], nil
}

// copyInto sets a field to a JSON value. A table is attached before it is filled, because the memory
// limit counts what Lua can reach.
func (ld *loader) copyInto(t *lua.LTable, key lua.LValue, content any) {
	switch content := content.(type) {
	case bool:
		t.RawSet(key, lua.LBool(content))
	case float64:
		t.RawSet(key, lua.LNumber(content))
	case string:
		t.RawSet(key, lua.LString(content))
	case []any:
		list := ld.state.NewTable(len(content))
		t.RawSet(key, list)
		for i, item := range content {
			ld.copyInto(list, lua.LNumber(i+1), item)
		}
	case map[string]any:
		fields := ld.state.NewTable(0)
		t.RawSet(key, fields)
		for _, name := range slices.Sorted(maps.Keys(content)) {
			ld.copyInto(fields, lua.LString(name), content[name])
		}
	}
}
