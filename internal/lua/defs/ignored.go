package defs

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// This file warns of Lua that is valid, but has no effect where it stands. A definition's other fields and
// all globals are the game's, so it speaks up only about what can hardly be meant for the game.

// warnOfMisspellings looks through a definition's keys.
func (t *table) warnOfMisspellings(lacksModel bool) {
	for _, key := range t.strayKeys() {
		plain := plainName(key.name)
		meant := ""
		switch {
		case plain == "onbake":
			meant = "onBake"
		case plain == "icon" && isIconRequest(key):
			meant = "icon"
		case strings.HasPrefix(plain, "bi") && len(plain) <= len("billboard")+1:
			meant, _ = diag.Nearest(plain, []string{"billboard"})
		case lacksModel && isModelPath(key):
			meant, _ = diag.Nearest(plain, []string{"model"})
		}
		if meant != "" {
			t.warnOfKey(key, fmt.Sprintf(" (did you mean %q?)", meant))
		}
	}
}

func plainName(key string) string { return strings.ReplaceAll(strings.ToLower(key), "_", "") }

// isIconRequest tells our icons from a table in which the game describes its own.
func isIconRequest(v value) bool {
	fields, isTable := v.LValue.(*lua.LTable)
	return v.isOn() || isTable && fields.RawGetString("rotation") != lua.LNil
}

// warnOfMisplaced finds a billboard's fields beside the model. A game's own `size` or `distance` cannot be
// told from ours, but these can by their values.
func (t *table) warnOfMisplaced(billboard, spawn value) {
	warn := func(v, holder value, place string) {
		if !t.peek(holder, v.name).isSet() {
			t.warn(v.Place, t.id, fmt.Sprintf("%s is ignored here: write %s = { %s = ... }", v.name, place, v.name))
		}
	}
	if v := t.peek(t.value, "quality"); v.is(Low) || v.is(Medium) || v.is(High) {
		warn(v, billboard, "billboard")
	}
	if v := t.peek(t.value, "views"); v.is(Hemisphere) || v.is(Sphere) || v.Type() == lua.LTNumber {
		warn(v, billboard, "billboard")
	}
	if v := t.peek(t.value, "shading"); v.is("lit") || v.is("relit") {
		warn(v, billboard, "billboard")
	}
	if v := t.peek(t.value, "yaw"); v.is("auto") {
		warn(v, billboard, "billboard")
	}
	if v := t.peek(t.value, "scaleRange"); v.isSet() {
		warn(v, spawn, "spawn")
	}
}

// peek is like lookUp for a field that is not ours, so it calls none of the game's __index functions.
func (r *reader) peek(from value, key string) value {
	v, _ := r.inherit(from, lua.LString(key), key)
	if v.Type() == lua.LTFunction {
		v.LValue = lua.LNil
	}
	return v
}

// warnOfIconKeys passes over unknown keys, because the game may keep fields of its own in an icon.
func (t *table) warnOfIconKeys() {
	for _, key := range t.strayKeys() {
		advice := didYouMean(key.name, t.asked)
		if slices.Contains([]string{"yaw", "pitch", "quality", "views", "shading", "model"}, key.name) {
			advice = " (only a billboard has it; an icon has size, brightness, rotation)"
		}
		if advice != "" {
			t.warnOfKey(key, advice)
		}
	}
}

// warnOfUnreturned finds the settings that a file has put in globals. It tries each global as a setting,
// since one that is named like a setting may be a stand-in for something of the game's.
func (ld *loader) warnOfUnreturned(ctx context.Context, file string, returned lua.LValue) (warned bool) {
	wouldChange := func(read func(*table, *config), fields *lua.LTable) bool {
		trial, r, messages := ld.config, &reader{loader: ld, ctx: ctx, passive: true}, ld.messages
		read(r.open(value{LValue: fields}, ""), &trial)
		ld.messages, trial.defsPlace = messages, ld.config.defsPlace
		// Any table reads as an empty list of files.
		return len(r.faults) == 0 && len(trial.defs) > 0 && !reflect.DeepEqual(trial, ld.config)
	}
	for key, content := range interpreter.Pairs(ld.state.Globals) {
		origin, _ := ld.state.Origin(ld.state.Globals, key)
		name, isName := key.(lua.LString)
		if !isName || origin.File != file || len(name) > maxNameBytes {
			continue
		}
		alone := &lua.LTable{Metatable: lua.LNil}
		alone.RawSet(key, content)
		fields, isTable := content.(*lua.LTable)
		var remedy string
		switch {
		case wouldChange((*table).settings, alone):
			remedy = fmt.Sprintf("return { %s = ... }", name)
		case returned != lua.LNil:
			continue
		case name == "quality" && wouldChange(func(t *table, c *config) { t.billboard(&c.Billboard) }, alone):
			remedy = "return { billboard = { quality = ... } }"
		case isTable && wouldChange((*table).settings, fields):
			remedy = "return " + string(name)
		default:
			continue
		}
		warned = true
		ld.warn(origin.Place, "", fmt.Sprintf("the global %s is ignored, because the settings are what this file returns: end it with %s", name, remedy))
	}
	return warned
}

// hasStandIns says whether Lua has set a global, a field of one such as math.clamp, or a module.
func (ld *loader) hasStandIns() bool {
	holders := []lua.LValue{ld.state.Globals, ld.packages.RawGetString("loaded"), ld.packages.RawGetString("preload")}
	for _, content := range interpreter.Pairs(ld.state.Globals) {
		holders = append(holders, content)
	}
	return ld.state.Globals.Metatable != lua.LNil || slices.ContainsFunc(holders, func(holder lua.LValue) bool {
		if t, isTable := holder.(*lua.LTable); isTable {
			for key := range interpreter.Pairs(t) {
				if _, byLua := ld.state.Origin(t, key); byLua {
					return true
				}
			}
		}
		return false
	})
}

// warnOfStraySettings is for a game without a bakeatlas.lua, which may have one where it is not read.
func (ld *loader) warnOfStraySettings() {
	if name, _, err := ld.roots[game].find(settingsFile + ".txt"); err == nil {
		ld.warn(interpreter.Place{File: name}, "", hiddenExtension)
	}
	if name, _, err := ld.roots[game].find(defaultFolder + "/" + settingsFile); err == nil {
		ld.warn(interpreter.Place{File: name}, "", "settings in this file are ignored: move it up into the game's folder")
	}
}

// warnOfReturnedDefinitions finds a game or a mod that defines nothing, because its files return their
// definitions. One that does define some may keep such a list for the game.
func (ld *loader) warnOfReturnedDefinitions() {
	counts := sync.OnceValue(func() []int { counts, _ := ld.countDefinitions(); return counts })
	searched := map[*lua.LTable]bool{}
	for _, name := range slices.Sorted(maps.Keys(ld.modules)) {
		m := ld.modules[name]
		returned, isTable := m.result.(*lua.LTable)
		if !isTable || m.required || searched[returned] {
			continue
		}
		searched[returned] = true
		for _, content := range interpreter.Pairs(returned) {
			if member, ok := content.(*lua.LTable); (namesModel(returned) || ok && namesModel(member)) && counts()[m.owner] == 0 {
				ld.warn(interpreter.Place{File: name}, "", "what this file returns is ignored: set each definition, as in def.object.palm = { ... }")
				break
			}
		}
	}
}
