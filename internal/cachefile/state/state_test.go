package state

import (
	"reflect"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
)

// fill gives every field its own value that is not zero, and every list two items.
func fill(v reflect.Value, next *int) {
	*next = *next%200 + 1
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

func fullState() *State {
	full := new(State)
	fill(reflect.ValueOf(full).Elem(), new(int))
	return full
}

// The same functions make a sprite's key, so a field that they left out would never make it stale.
func TestEveryFieldOfTheStateIsStored(t *testing.T) {
	want, got := fullState(), new(State)
	if !codec.Decode(codec.Encode(want.Walk), got.Walk) || !reflect.DeepEqual(got, want) {
		t.Errorf("read back\n%+v, want\n%+v", got, want)
	}
}

func TestEveryTruncationOfTheStateIsRefused(t *testing.T) {
	encoded := codec.Encode(fullState().Walk)
	for length := range encoded {
		if codec.Decode(encoded[:length], new(State).Walk) {
			t.Errorf("%d of %d bytes are accepted", length, len(encoded))
		}
	}
}

func FuzzStateThatIsReadCanBeWrittenAndReadAgain(f *testing.F) {
	f.Add(codec.Encode(fullState().Walk))
	f.Fuzz(func(t *testing.T, encoded []byte) {
		first, second := new(State), new(State)
		if codec.Decode(encoded, first.Walk) && (!codec.Decode(codec.Encode(first.Walk), second.Walk) || !reflect.DeepEqual(first, second)) {
			t.Errorf("%+v came back as %+v", first, second)
		}
	})
}
