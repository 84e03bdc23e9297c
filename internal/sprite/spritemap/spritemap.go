// Package spritemap lists the maps that a sprite can have: colour, depth, normal and so on. They are
// textures of one size, read with the same coordinates.
package spritemap

// Set is a bit set of maps. Caches store its value, so a new map goes last.
type Set uint8

// The maps.
const (
	Color Set = 1 << iota
	Depth
	Normal
	Material
	Emission
	Backlight
	All Set = 1<<iota - 1
)

// Map describes one of them.
type Map struct {
	ID   Set
	Name string
	// Channels is 4 for RGBA, or 1 for grey.
	Channels int
	// SRGB says that red, green and blue are sRGB-encoded.
	SRGB bool
}

var table = [...]Map{
	{Color, "color", 4, true},
	{Depth, "depth", 1, false},
	{Normal, "normal", 4, false},
	{Material, "material", 4, false},
	{Emission, "emission", 4, true},
	{Backlight, "backlight", 4, true},
}

// Maps lists the set's maps, in the order of their bits.
func (s Set) Maps() []Map {
	maps := make([]Map, 0, len(table))
	for _, m := range table {
		if s.Has(m.ID) {
			maps = append(maps, m)
		}
	}
	return maps
}

// Has reports whether the set holds all of other.
func (s Set) Has(other Set) bool { return s&other == other }

// Named finds a map by its name. It reports false for one that only a later release knows.
func Named(name string) (Map, bool) {
	for _, m := range All.Maps() {
		if m.Name == name {
			return m, true
		}
	}
	return Map{}, false
}

// For returns the maps of a sprite with that many frames. optional has those of Emission and Backlight that its
// model's materials need.
func For(frames int, relit bool, optional Set) Set {
	switch {
	case relit:
		return Color | Depth | Normal | Material | optional
	case frames > 1:
		return Color | Depth
	}
	return Color
}
