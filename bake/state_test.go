package bake

import (
	"os"
	"reflect"
	"testing"
)

// fill gives every field its own value that is not zero, and every list two items.
func fill(v reflect.Value, next *int) {
	*next++
	switch kind := v.Kind(); kind {
	case reflect.Struct:
		for i := range v.NumField() {
			fill(v.Field(i), next)
		}
	case reflect.Slice, reflect.Array:
		if kind == reflect.Slice {
			v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		}
		for i := range v.Len() {
			fill(v.Index(i), next)
		}
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.Set(reflect.ValueOf(*next).Convert(v.Type()))
	}
}

func fullState() *state {
	full := new(state)
	fill(reflect.ValueOf(full).Elem(), new(int))
	return full
}

// The same functions make a sprite's key, so a field that they left out would never make it stale.
func TestEveryFieldOfTheStateIsStored(t *testing.T) {
	want, got := fullState(), new(state)
	if !decode(encode(want.walk), got.walk) || !reflect.DeepEqual(got, want) {
		t.Errorf("read back\n%+v, want\n%+v", got, want)
	}
}

func TestEveryTruncationOfTheStateIsRefused(t *testing.T) {
	encoded := encode(fullState().walk)
	for length := range encoded {
		if decode(encoded[:length], new(state).walk) {
			t.Errorf("%d of %d bytes are accepted", length, len(encoded))
		}
	}
}

func FuzzStateThatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add(encode(fullState().walk))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		first, second := new(state), new(state)
		if decode(encoded, first.walk) && (!decode(encode(first.walk), second.walk) || !reflect.DeepEqual(first, second)) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}

func TestACacheOfAnotherRevisionIsDrawnAgain(t *testing.T) {
	g := newGame(t, islandFiles())
	older := newRun(g.options)
	older.revision = "0"
	must(older.execute(t.Context(), true))
	if got := g.check().Stale["object.rock"]; got != "the renderer's revision changed" {
		t.Errorf("the reason is %q", got)
	}
	g.options.Base = g.options.Cache + ".base"
	g.ok(os.WriteFile(g.options.Base, g.bytes(), 0o600))
	result := g.bake()
	g.wantNames("baked", result.Baked, "object.palm", "object.rock")
	g.wantMessage(result, "warning", "the base", "another version")
}
