package pixels

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/configfile"
)

// Settings are what the .import file of an image says.
type Settings struct {
	Import
	// EmbeddedSum is the MD5 of the pixels that the importer took out of a model into this file, or empty.
	EmbeddedSum string
}

// DefaultSettings are those that the editor gives an image once a model uses it.
func DefaultSettings() Settings { return Settings{Import: Import{FixBorder: true, Mipmaps: true}} }

// ParseSettings reads an image's .import file. With an error it returns the defaults.
func ParseSettings(file []byte) (Settings, error) {
	s, isTexture := DefaultSettings(), true
	err := configfile.Walk(file, func(keys []string, value string) error {
		switch {
		case keys[0] == "params" && len(keys) == 2:
			s.read(keys[1], value)
		case keys[0] != "remap":
		case keys[1] == "importer":
			isTexture = value == "texture"
		case keys[1] == "generator_parameters" && len(keys) == 3 && keys[2] == "md5":
			s.EmbeddedSum = value
		}
		return nil
	})
	if err != nil {
		return DefaultSettings(), err
	}
	if !isTexture {
		s.Import = Import{} // The engine then reads the file as it does at run time.
	}
	return s, nil
}

func (s *Settings) read(key, value string) {
	number, err := strconv.Atoi(value)
	name, isRemap := strings.CutPrefix(key, "process/channel_remap/")
	if channel := slices.Index([]string{"red", "green", "blue", "alpha"}, name); isRemap && channel >= 0 {
		if s.Channels[channel] = Unchanged; err == nil && number != channel && 0 <= number && number <= int(One-Red) {
			s.Channels[channel] = Red + Channel(number)
		}
	}
	switch key {
	case "mipmaps/generate":
		s.Mipmaps = configfile.IsOn(value)
	case "process/fix_alpha_border":
		s.FixBorder = configfile.IsOn(value)
	case "process/premult_alpha":
		s.Premultiply = configfile.IsOn(value)
	case "process/normal_map_invert_y":
		s.InvertGreen = configfile.IsOn(value)
	case "process/size_limit":
		s.SizeLimit = max(number, 0)
	}
}
