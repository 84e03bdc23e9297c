package defs

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// reader checks the fields of one definition, or of the settings.
type reader struct {
	*loader
	ctx context.Context
	// id is the definition's name.
	id     string
	faults []diag.Message
	// asker is the last root to set a field that says what to draw or how large, and editor the last to set any.
	asker, editor int
	// passive is for a look at tables that may not be ours. It calls no Lua, and marks no table as checked.
	passive bool
}

// value is a field's value, with its name and its origin for messages.
type value struct {
	lua.LValue
	interpreter.Origin
	name string
}

func (v value) isSet() bool { return v.LValue != lua.LNil }

// is says whether the value is a given word, in any letter case.
func (v value) is(word string) bool {
	text, ok := v.LValue.(lua.LString)
	return ok && len(text) <= maxNameBytes && strings.EqualFold(strings.TrimSpace(string(text)), word)
}

// isOff says whether the value is false, with or without quotes.
func (v value) isOff() bool { return v.LValue == lua.LFalse || v.is("false") }
func (v value) isOn() bool  { return v.LValue == lua.LTrue || v.is("true") }

// table is a table whose fields are being read. It notes which were asked for.
type table struct {
	*reader
	value
	asked []string
}

func (r *reader) fail(v value, format string, args ...any) {
	r.faults = append(r.faults, message(diag.Error, v.Place, r.id, fmt.Sprintf(format, args...)))
}

func (r *reader) expected(v value, what string) {
	r.fail(v, "%s must be %s, not %s", v.name, what, show(v.LValue))
}

// open gives a value as a table, or nil. It fails anything else that is set.
func (r *reader) open(v value, what string) *table {
	if v.Type() == lua.LTTable {
		const usualFields = 9
		return &table{reader: r, value: v, asked: make([]string, 0, usualFields)}
	}
	if v.isSet() {
		r.expected(v, what)
	}
	return nil
}

func (t *table) field(key string) value {
	t.asked = append(t.asked, key)
	// Most fields are absent, and this is where a run with nothing to do spends its time.
	if raw := t.LValue.(*lua.LTable); raw.Metatable == lua.LNil && raw.RawGetString(key) == lua.LNil {
		return value{lua.LNil, t.Origin, key}
	}
	name := key
	if t.name != "" {
		name = t.name + "." + key
	}
	v := t.lookUp(t.value, lua.LString(key), name)
	switch t.editor = max(t.editor, v.Owner); key {
	case "model", "billboard", "icon", "onBake", "size", "views", "grid", "quality":
		t.asker = max(t.asker, v.Owner)
	}
	return v
}

func (t *table) item(index int) value {
	return t.lookUp(t.value, lua.LNumber(index), fmt.Sprintf("%s[%d]", t.name, index))
}

// lookUp is t[key] as the game sees it, so a definition can inherit from another by __index.
func (r *reader) lookUp(from value, key lua.LValue, name string) value {
	v, indexed := r.inherit(from, key, name)
	if indexed != nil {
		return r.compute(v, indexed, key)
	}
	return v
}

// inherit follows __index through tables. If it comes to a function, it gives that, and the table to call it for.
func (r *reader) inherit(from value, key lua.LValue, name string) (v value, indexed *lua.LTable) {
	const maxAncestors = 100
	holder := from.LValue
	for range maxAncestors {
		t, ok := holder.(*lua.LTable)
		if !ok {
			break
		}
		if found := t.RawGet(key); found != lua.LNil {
			return value{found, r.originOr(t, key, from.Origin), name}, nil
		}
		metatable, ok := t.Metatable.(*lua.LTable)
		if !ok {
			break
		}
		if holder = metatable.RawGetString("__index"); holder.Type() == lua.LTFunction {
			return value{holder, from.Origin, name}, t
		}
	}
	return value{lua.LNil, from.Origin, name}, nil
}

func (ld *loader) originOr(t *lua.LTable, key lua.LValue, otherwise interpreter.Origin) interpreter.Origin {
	if origin, ok := ld.state.Origin(t, key); ok {
		return origin
	}
	return otherwise
}

// compute asks an __index function. One that raises an error for a field that it lacks gives nil.
func (r *reader) compute(index value, t *lua.LTable, key lua.LValue) value {
	result := value{lua.LNil, index.Origin, index.name}
	if len(r.faults) > 0 || r.passive {
		return result
	}
	err := r.callBack(r.ctx, index, func(l *lua.LState) {
		result.LValue = interpreter.Call(l, index.LValue, t, key)
		r.state.Keep(result.LValue)
	})
	if fault, ok := errors.AsType[*interpreter.Error](err); ok && fault.Limit {
		r.fail(index, "%s cannot be read: %v", index.name, fault)
	}
	return result
}

// strayKeys gives the keys that were not asked for. A table that definitions share gives them once.
func (t *table) strayKeys() []value {
	const enough = 100
	raw := t.LValue.(*lua.LTable)
	if t.checked[raw] || t.passive {
		return nil
	}
	t.checked[raw] = true
	var stray []value
	for key, content := range interpreter.Pairs(raw) {
		name, _ := interpreter.Text(key)
		if name != "" && len(name) <= maxNameBytes && !slices.Contains(t.asked, name) && !strings.HasPrefix(name, "__") {
			if stray = append(stray, value{content, t.originOr(raw, key, t.Origin), name}); len(stray) == enough {
				break
			}
		}
	}
	return stray
}

// warnOfStrayKeys is for a table whose keys are all ours.
func (t *table) warnOfStrayKeys() {
	for _, key := range t.strayKeys() {
		advice := didYouMean(key.name, t.asked)
		if advice == "" {
			advice = " (it has " + strings.Join(slices.CompactFunc(slices.Clone(t.asked), strings.EqualFold), ", ") + ")"
		}
		t.warnOfKey(key, advice)
	}
}

func (t *table) warnOfKey(key value, advice string) {
	where := ""
	if t.name != "" {
		where = " in " + t.name
	}
	t.warn(key.Place, t.id, fmt.Sprintf("unknown field %q%s is ignored%s", key.name, where, advice))
}

// span is the range of a number.
type span struct{ least, most float64 }

// The readers below leave their target alone if the value is not set. Each says whether it was changed.

func (r *reader) number(v value, target *float64, within span) bool {
	if !v.isSet() {
		return false
	}
	x, ok := interpreter.Number(v.LValue)
	if !ok || !(within.least <= x && x <= within.most) {
		r.expected(v, fmt.Sprintf("a number from %v to %v", within.least, within.most))
		return false
	}
	*target = x + 0 // which turns -0 into 0
	return true
}

// integer's message starts with other, the further values that the caller accepts.
func (r *reader) integer(v value, target *int, within span, other string) bool {
	if !v.isSet() {
		return false
	}
	// Arithmetic such as 0.1 * 3 * 100 just misses its whole number.
	const slack = 1e-9
	x, ok := interpreter.Number(v.LValue)
	rounded := math.Round(x)
	if !ok || !(within.least <= rounded && rounded <= within.most) || math.Abs(x-rounded) > slack {
		r.expected(v, fmt.Sprintf("%sa whole number from %v to %v", other, within.least, within.most))
		return false
	}
	*target = int(rounded)
	return true
}

func (r *reader) boolean(v value, target *bool) {
	if v.isOn() || v.isOff() {
		*target = v.isOn()
	} else if v.isSet() {
		r.expected(v, "true or false")
	}
}

func (r *reader) word(v value, target *string, words ...string) bool {
	if i := slices.IndexFunc(words, v.is); i >= 0 {
		*target = words[i]
		return true
	}
	if v.isSet() {
		r.fail(v, "%s must be one of %s, not %s%s", v.name, quoteAll(words), show(v.LValue), v.nearest(words...))
	}
	return false
}

func (v value) nearest(words ...string) string {
	text, _ := v.LValue.(lua.LString)
	return didYouMean(string(text), words)
}

// triple reads {1, 2, 3}, or a table with the three keys in names, any of which may be left out for 0.
func (r *reader) triple(v value, target *[3]float64, names string, within span, what string) {
	t := r.open(v, what)
	if t == nil {
		return
	}
	*target = [3]float64{}
	if !t.item(1).isSet() {
		for i := range target {
			part := t.field(names[i : i+1])
			if !part.isSet() {
				part = t.field(strings.ToUpper(names[i : i+1]))
			}
			r.number(part, &target[i], within)
		}
		t.warnOfStrayKeys()
		return
	}
	// A colour may bring an alpha, which light has no use for.
	if !t.item(2).isSet() || !t.item(3).isSet() || t.item(4).isSet() && names != colorNames {
		r.fail(v, "%s must have three numbers", v.name)
		return
	}
	for i := range target {
		r.number(t.item(i+1), &target[i], within)
	}
}
