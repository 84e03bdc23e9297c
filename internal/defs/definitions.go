package defs

import (
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/sandbox"
)

const (
	maxDefinitions = 100_000
	maxNameBytes   = 512
	// objectType is the type that gets billboards without asking.
	objectType = "object"
)

// entry is one table in def.<type>.
type entry struct {
	kind, id string
	value
}

// entries gives every definition, of ours or not.
func (ld *loader) entries() iter.Seq[entry] {
	return func(yield func(entry) bool) {
		def, ok := ld.state.Globals.RawGetString("def").(*lua.LTable)
		if !ok {
			return
		}
		// Many types can be one table, which must not be searched again for each.
		known := map[*lua.LTable][]entry{}
		for key, content := range sandbox.Pairs(def) {
			kind, named := sandbox.Text(key)
			members, ok := content.(*lua.LTable)
			if !named || !ok {
				continue
			}
			if _, ok := known[members]; !ok {
				known[members] = ld.entriesOf(members, ld.originOr(def, key, sandbox.Origin{}))
			}
			for _, e := range known[members] {
				if e.kind = kind; !yield(e) {
					return
				}
			}
		}
	}
}

func (ld *loader) entriesOf(members *lua.LTable, origin sandbox.Origin) []entry {
	var entries []entry
	for key, content := range sandbox.Pairs(members) {
		if id, named := sandbox.Text(key); named && content.Type() == lua.LTTable {
			entries = append(entries, entry{id: id, value: value{LValue: content, Origin: ld.originOr(members, key, origin)}})
		}
	}
	return entries
}

// countDefinitions stops just past the limit.
func (ld *loader) countDefinitions() int {
	count := 0
	for range ld.entries() {
		if count++; count > maxDefinitions {
			break
		}
	}
	return count
}

func (e entry) fullName() string {
	cut := func(text string) string { return text[:min(len(text), maxNameBytes)] }
	return strings.ToValidUTF8(cut(cut(e.kind)+"."+cut(e.id)), "\uFFFD")
}

func (ld *loader) definitions(ctx context.Context) []Definition {
	var definitions []Definition
	byName := map[string]int{}
	for _, e := range slices.Collect(ld.entries()) {
		r := &reader{loader: ld, ctx: ctx, id: e.fullName()}
		d, ours := r.open(e.value, "").definition(e.kind)
		if !ours && len(r.faults) == 0 {
			continue
		}
		if len(e.kind)+len(e.id) >= maxNameBytes {
			r.fail(e.value, "the name is longer than %d bytes", maxNameBytes)
		}
		if e.Replaced != nil {
			ld.warn(e.Place, r.id, fmt.Sprintf("defined twice: this one, at %v, replaces the one at %v", e.Place, *e.Replaced))
		}
		i, taken := byName[r.id]
		if taken {
			r.fail(e.value, "another definition, at %s:%d, has the same name", definitions[i].File, definitions[i].Line)
		} else {
			i, byName[r.id] = len(definitions), len(definitions)
			definitions = append(definitions, Definition{})
		}
		if len(r.faults) > 0 {
			d = Definition{Failed: true}
			ld.messages = append(ld.messages, r.faults...)
		}
		d.Name, d.File, d.Line = r.id, e.File, e.Line
		definitions[i] = d
	}
	slices.SortFunc(definitions, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	return definitions
}

// definition reads the fields that are ours. It checks none unless they ask for a picture.
func (t *table) definition(kind string) (d Definition, ours bool) {
	model, billboard, icon, hook := t.field("model"), t.field("billboard"), t.field("icon"), t.field("onBake")
	hasModel := model.isSet() && model.LValue != lua.LFalse
	t.warnOfMisspellings(kind == objectType && !hasModel)

	d.Billboard, d.MaxScale = t.config.Billboard, 1
	if d.Mode = t.mode(billboard, &d.Billboard); !billboard.isSet() && kind == objectType && hasModel {
		d.Mode = Automatic
	}
	if hasModel {
		d.Icon = t.icon(icon)
	}
	if d.Mode == None && d.Icon == nil {
		return d, false
	}
	overridden := d.Billboard.Model.Path != ""
	switch {
	case hasModel && (d.Icon != nil || !overridden):
		d.Model = t.model(model)
	case !overridden && len(t.faults) == 0:
		t.fail(billboard, `a billboard needs a model: add model = "..." to the definition`)
	}
	if !overridden {
		d.Billboard.Model = d.Model
	}
	if d.Billboard = d.Billboard.canonical(); d.Mode == None {
		d.Billboard = Billboard{}
	} else {
		t.maxScale(t.field("spawn"), &d.MaxScale)
	}
	if d.HasHook = hook.Type() == lua.LTFunction; d.HasHook {
		t.hooks[t.id] = hook
		t.state.Keep(hook.LValue)
	} else if lua.LVAsBool(hook.LValue) {
		t.expected(hook, "a function")
	}
	return d, true
}

// warnOfMisspellings speaks up only where a key can hardly be one of the game's own.
func (t *table) warnOfMisspellings(lacksModel bool) {
	for _, key := range t.strayKeys() {
		plain := strings.ReplaceAll(strings.ToLower(key.name), "_", "")
		meant := ""
		switch {
		case plain == "onbake":
			meant = "onBake"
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

func isModelPath(v value) bool {
	text, _ := v.LValue.(lua.LString)
	if len(text) > maxPathBytes {
		return false
	}
	extension := strings.ToLower(path.Ext(string(text)))
	return extension == ".glb" || extension == ".gltf"
}

func (r *reader) model(v value) Model {
	at, ok := r.path(v)
	if !ok {
		return Model{}
	}
	if at.path == "." {
		r.expected(v, "the path of a file")
	}
	return Model{Mod: r.roots[at.owner].Name, Path: at.path, Imported: at.scheme == "res", File: v.File, Line: v.Line}
}
