package diag

import "testing"

func TestMessageNamesItsPlaceAndStaysText(t *testing.T) {
	for want, m := range map[string]Message{
		"defs/a.lua:12: object.palm: gone": {File: "defs/a.lua", Line: 12, ID: "object.palm", Text: "gone"},
		"a.lua: é":                         {File: "a.lua", Text: "é"},
		`\x1b[2J: a\nb\u202e\xff`:          {ID: "\x1b[2J", Text: "a\nb\u202e\xff"},
	} {
		if got := m.String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestNearestSuggestsOnlyCloseWords(t *testing.T) {
	known := []string{"size", "yaw", "pitch", "brightness"}
	for word, want := range map[string]string{"szie": "size", "PITCH": "pitch", "brigthnes": "brightness", "colour": ""} {
		if got, ok := Nearest(word, known); got != want || ok != (want != "") {
			t.Errorf("Nearest(%q) = %q, %v; want %q", word, got, ok, want)
		}
	}
}
