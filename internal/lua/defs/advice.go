package defs

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// advice gives the way out of an error at load time that came from using a nil, to add to its text.
func (ld *loader) advice(fault *interpreter.Error) string {
	kind, name, _ := strings.Cut(fault.Missing, " ")
	name = strings.Trim(name, "'")
	called := strings.Contains(fault.Text, "attempt to call")
	globals := func() []string { return keysOf(ld.state.Globals) }
	const standIn = "; if it is the game's, give it a stand-in in " + settingsFile
	switch {
	case kind == "global" && name == "io":
		return "; definitions have no io: use require to read another Lua file"
	case kind == "global" && called:
		return ld.didYouMean(name, globals) + fmt.Sprintf("%s: function %s() end", standIn, name)
	case kind == "global" && strings.Contains(fault.Text, "attempt to index"):
		return ld.didYouMean(name, globals) + fmt.Sprintf("%s: %s = { someFunction = function() end }", standIn, name)
	case kind == "global":
		return ld.didYouMean(name, globals) + fmt.Sprintf("%s: %s = <its value>", standIn, name)
	case called && (kind == "field" || kind == "method"):
		return fmt.Sprintf("%s, in its table: %s = function() end", standIn, name)
	case kind == "field" && (name == "billboard" || name == "icon") && strings.Contains(fault.Text, "attempt to index"):
		return fmt.Sprintf("; the definition has no such table yet, so set it whole: %s = { ... }", name)
	case kind == "field":
		return ld.didYouMean(name, ld.ids)
	}
	return ""
}

// didYouMean gives up once many names were looked through, so that each of many failing mods does not
// pay for all that the game defines.
func (ld *loader) didYouMean(word string, list func() []string) string {
	if ld.compared >= maxDefinitions {
		return ""
	}
	candidates := list()
	ld.compared += len(candidates)
	return didYouMean(word, candidates)
}

func (ld *loader) ids() (ids []string) {
	for _, e := range ld.entries() {
		if len(e.id()) <= maxNameBytes {
			ids = append(ids, e.id())
		}
	}
	return ids
}

// warnOfWrongTypes finds models that get no billboard because their type is misspelt or left out, or
// because they stand in the place of their definition.
func (ld *loader) warnOfWrongTypes() {
	def, ok := ld.state.Globals.RawGetString("def").(*lua.LTable)
	if !ok {
		return
	}
	const enough = 100
	last := len(ld.messages) + enough
	for key, content := range interpreter.Pairs(def) {
		kind, _ := key.(lua.LString)
		members, ok := content.(*lua.LTable)
		if !ok || kind == "" || len(kind) > maxNameBytes || len(ld.messages) >= last {
			continue
		}
		at := ld.originOr(def, key, interpreter.Origin{}).Place
		lower := strings.ToLower(string(kind))
		switch {
		case namesModel(members):
			ld.warn(at, "", fmt.Sprintf("def.%s has a model, but a definition needs a type and an id, such as def.object.palm", kind))
		case kind != objectType && strings.TrimSuffix(lower, "s") == objectType && hasPlainModel(members):
			ld.warn(at, "", fmt.Sprintf("def.%s gets no automatic billboards (did you mean def.object?)", kind))
		case kind == objectType:
			for id, content := range interpreter.Pairs(members) {
				if isModelPath(value{LValue: content}) && len(ld.messages) < last {
					ld.warn(ld.originOr(members, id, interpreter.Origin{}).Place, "",
						fmt.Sprintf("def.object[%s] is ignored, because a definition is a table: write { model = %s }", show(id), show(content)))
				}
			}
		}
	}
}

func namesModel(t *lua.LTable) bool { return isModelPath(value{LValue: t.RawGetString("model")}) }

// hasPlainModel says whether a definition has a model and says nothing of a billboard.
func hasPlainModel(members *lua.LTable) bool {
	for _, content := range interpreter.Pairs(members) {
		if t, ok := content.(*lua.LTable); ok && namesModel(t) && t.RawGetString("billboard") == lua.LNil {
			return true
		}
	}
	return false
}

func didYouMean(word string, candidates []string) string {
	if near, ok := nearest(word, candidates); ok {
		return fmt.Sprintf(" (did you mean %q?)", near)
	}
	return ""
}

// nearest passes over a long word, whose distance to many others would take long to find.
func nearest(word string, candidates []string) (string, bool) {
	const maxWordBytes = 64
	if len(word) > maxWordBytes {
		return "", false
	}
	near, ok := diag.Nearest(word, candidates)
	return near, ok && near != word
}

// keysOf gives a table's keys that are short enough to be names.
func keysOf(t *lua.LTable) []string {
	var keys []string
	for key := range interpreter.Pairs(t) {
		if name, ok := key.(lua.LString); ok && len(name) <= maxNameBytes {
			keys = append(keys, string(name))
		}
	}
	return keys
}

func quoteAll(words []string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = fmt.Sprintf("%.200q", word)
	}
	return strings.Join(quoted, ", ")
}

// show gives a value as a message quotes it.
func show(v lua.LValue) string {
	switch v.Type() {
	case lua.LTString:
		return fmt.Sprintf("%.200q", v.String())
	case lua.LTNumber:
		text, _ := interpreter.Text(v)
		return text
	case lua.LTNil, lua.LTBool:
		return v.String()
	}
	return "a " + v.Type().String()
}
