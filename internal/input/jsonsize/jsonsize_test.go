package jsonsize

import "testing"

func TestSignsAreCountedOutsideStrings(t *testing.T) {
	for text, want := range map[string]Counts{
		`{"a": [1, null, {}], "{[,:n\"\\": 2}`: {Objects: 3, Keys: 2, Lists: 1, Commas: 3, CommasAt: [5]int{1: 1, 2: 2}},
		`[[[[[1, 2`:                            {Lists: 5, Commas: 1},
		`]], "open, \`:                         {Commas: 1},
	} {
		if got := Count([]byte(text)); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}
