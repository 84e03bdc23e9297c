package pixels

import (
	"strings"
	"testing"
)

const commentedSettings = `# Edited by hand.
[remap]
importer="texture" # process/premult_alpha=true
generator_parameters={
; The importer wrote this.
"md5": "0123"
}

[params]
#process/size_limit=1
mipmaps/generate=false# For the menu.
process/size_limit=3
process/channel_remap/alpha=0
`

func TestSettingsAreReadPastCommentsAndHoweverTheyWereSaved(t *testing.T) {
	want := Settings{Import{FixBorder: true, SizeLimit: 3, Channels: [4]Channel{3: Red}}, "0123"}
	for _, text := range []string{commentedSettings, "\xef\xbb\xbf" + strings.ReplaceAll(commentedSettings, "\n", "\r\n")} {
		if got, err := ParseSettings([]byte(text)); got != want || err != nil {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add([]byte(commentedSettings))
	f.Add([]byte("[params]\nprocess/premult_alpha=true\nprocess/normal_map_invert_y=1\nprocess/channel_remap/red=9\nx=Color(1, \"]\")"))
	file, _ := encoded(f, photo(5))
	f.Fuzz(func(t *testing.T, text []byte) {
		settings, _ := ParseSettings(text)
		if levels, err := settings.Levels(file); err != nil || levels[0].Rect.Empty() {
			t.Errorf("%+v gives no picture: %v", settings, err)
		}
	})
}
