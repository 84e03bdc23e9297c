package defs

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/input/plaintext"
	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
)

const (
	maxDefinitions = 100_000
	maxNameBytes   = 512
	// objectType is the type that gets billboards without asking.
	objectType = "object"
)

// group is one def.<type>.
type group struct {
	kind    string
	members *lua.LTable
	origin  interpreter.Origin
}

// entry is one definition, of ours or not.
type entry struct {
	*group
	key lua.LValue
}

// groups gives each type.
func (ld *loader) groups() iter.Seq[*group] {
	return func(yield func(*group) bool) {
		def, ok := ld.state.Globals.RawGetString("def").(*lua.LTable)
		if !ok {
			return
		}
		for key, content := range interpreter.Pairs(def) {
			kind, named := interpreter.Text(key)
			if members, ok := content.(*lua.LTable); named && ok && !yield(&group{kind, members, ld.originOr(def, key, ld.handedFrom)}) {
				return
			}
		}
	}
}

// entries lists the definitions, and stops just past the limit.
func (ld *loader) entries() []entry {
	var entries []entry
	// Many types can be one table, which must not be searched again for each.
	known := map[*lua.LTable][]lua.LValue{}
	for g := range ld.groups() {
		members := g.members
		if _, ok := known[members]; !ok {
			known[members] = keysOfTables(members)
		}
		entries = slices.Grow(entries, len(known[members]))
		for _, id := range known[members] {
			if entries = append(entries, entry{g, id}); len(entries) > maxDefinitions {
				return entries
			}
		}
	}
	return entries
}

func keysOfTables(members *lua.LTable) []lua.LValue {
	var keys []lua.LValue
	for key, content := range interpreter.Pairs(members) {
		if lua.LVCanConvToString(key) && content.Type() == lua.LTTable {
			keys = append(keys, key)
		}
	}
	return keys
}

func (e entry) id() string {
	id, _ := interpreter.Text(e.key)
	return id
}

func (e entry) fullName() string {
	cut := func(text string) string { return text[:min(len(text), maxNameBytes)] }
	return strings.ToValidUTF8(cut(cut(e.kind)+"."+cut(e.id())), "\uFFFD")
}

func (ld *loader) definitions(ctx context.Context) []Definition {
	ld.warnOfWrongTypes()
	ld.warnOfReturnedDefinitions()
	entries := ld.entries()
	definitions, byName := make([]Definition, 0, len(entries)), make(map[string]int, len(entries))
	for _, e := range entries {
		v := value{LValue: e.members.RawGet(e.key), Origin: ld.originOr(e.members, e.key, e.origin)}
		// An __index function of an earlier definition may have taken this one away.
		if v.Type() != lua.LTTable {
			continue
		}
		r := &reader{loader: ld, ctx: ctx, id: e.fullName(), asker: v.Owner}
		d := r.open(v, "").definition(e.kind)
		wanted := d.wantsPicture() || len(r.faults) > 0
		if !wanted && e.kind != objectType {
			continue
		}
		if wanted && len(e.kind)+len(e.id()) >= maxNameBytes {
			r.fail(v, "the name is longer than %d bytes", maxNameBytes)
		} else if wanted && plaintext.IsGarbled(r.id) {
			r.fail(v, "the name %s", plaintext.NotUTF8)
		}
		if v.Replaced != nil {
			ld.warn(v.Place, r.id, fmt.Sprintf("defined twice: this one, at %v, replaces the one at %v", v.Place, *v.Replaced))
		}
		i, taken := byName[r.id]
		switch {
		case !taken:
			i, byName[r.id] = len(definitions), len(definitions)
			definitions = append(definitions, Definition{})
		case !wanted:
			continue
		case definitions[i].Failed || definitions[i].wantsPicture():
			r.fail(v, "another definition, at %s:%d, has the same name", definitions[i].File, definitions[i].Line)
		}
		// Definitions from JSON are all the game's, but their models tell whose they are.
		if d.Mod = cmp.Or(ld.roots[cmp.Or(r.asker, r.editor)].Name, d.Billboard.Model.Mod, d.Model.Mod); len(r.faults) > 0 {
			d = Definition{Failed: true}
			ld.messages = append(ld.messages, r.faults...)
		}
		d.Name, d.File, d.Line = r.id, v.File, v.Line
		definitions[i] = d
	}
	for _, d := range ld.placed {
		if _, taken := byName[d.Name]; !taken {
			definitions = append(definitions, d)
		}
	}
	slices.SortFunc(definitions, func(a, b Definition) int { return strings.Compare(a.Name, b.Name) })
	return definitions
}

// definition reads the fields that are ours. It checks none unless they ask for a picture.
func (t *table) definition(kind string) (d Definition) {
	model, billboard, icon, hook := t.field("model"), t.field("billboard"), t.field("icon"), t.field("onBake")
	hasModel := model.isSet() && model.LValue != lua.LFalse
	t.warnOfMisspellings(!hasModel && (kind == objectType || icon.isSet() || billboard.isSet()))

	d.Billboard, d.MaxScale = t.config.Billboard, 1
	if d.Mode = t.mode(billboard, &d.Billboard); !billboard.isSet() && kind == objectType && hasModel {
		d.Mode = Automatic
	}
	if hasModel {
		d.Icon = t.icon(icon)
	} else if isIconRequest(icon) {
		t.warn(icon.Place, t.id, `icon is ignored without a model: add model = "..." to the definition`)
	}
	if kind == objectType && d.Mode == None {
		if d.NoBillboard = "it has no model"; billboard.isOff() {
			d.NoBillboard = "billboard = false"
		}
	}
	if !d.wantsPicture() {
		if hasModel && !billboard.isSet() && len(t.faults) == 0 && hook.Type() == lua.LTFunction {
			t.warn(hook.Place, t.id, "onBake is not run, because only a def.object gets a picture without asking: add billboard = true, or an icon")
		}
		return Definition{NoBillboard: d.NoBillboard}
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
		spawn := t.field("spawn")
		t.maxScale(spawn, &d.MaxScale)
		t.warnOfMisplaced(billboard, spawn)
	}
	if d.Billboard.Quality != "" && d.Billboard.Distance == 0 {
		d.Billboard.Distance = t.config.Auto.Distance
	}
	if d.HasHook = hook.Type() == lua.LTFunction; d.HasHook {
		t.hooks[t.id] = hook
		t.state.Keep(hook.LValue)
	} else if lua.LVAsBool(hook.LValue) {
		t.expected(hook, "a function")
	}
	return d
}

func (d *Definition) wantsPicture() bool { return d.Mode != None || d.Icon != nil }

func isModelPath(v value) bool {
	text, _ := v.LValue.(lua.LString)
	if len(text) > maxPathBytes {
		return false
	}
	extension := strings.ToLower(path.Ext(string(text)))
	return extension == ".glb" || extension == ".gltf"
}
