package plaintext

import "testing"

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for name, file := range map[string]string{
		"UTF-8":                  "aé€",
		"UTF-8 with a mark":      "\xef\xbb\xbfaé€",
		"padded":                 "aé€\x1a\x00\x00",
		"Windows-1252":           "a\xe9\x80",
		"UTF-8 and Windows-1252": "aé\x80",
		"UTF-16 LE":              "a\x00\xe9\x00\xac\x20",
		"UTF-16 BE":              "\x00a\x00\xe9\x20\xac",
		"UTF-16 LE with a mark":  "\xff\xfea\x00\xe9\x00\xac\x20",
		"UTF-16 BE with a mark":  "\xfe\xff\x00a\x00\xe9\x20\xac",
		"UTF-32 LE with a mark":  "\xff\xfe\x00\x00a\x00\x00\x00\xe9\x00\x00\x00\xac\x20\x00\x00",
		"UTF-32 BE with a mark":  "\x00\x00\xfe\xff\x00\x00\x00a\x00\x00\x00\xe9\x00\x00\x20\xac",
	} {
		if got := string(Decode([]byte(file))); got != "aé€" {
			t.Errorf("%s gives %q", name, got)
		}
	}
}
