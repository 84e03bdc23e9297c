// Package spritemap is the table of the maps that a sprite can have: the textures that share its place
// on a page.
package spritemap

import "github.com/bakeatlas/bakeatlas/internal/cachefile/blocks"

// Set is some of the maps. Pages are stored in the order of their sets.
type Set uint8

// The maps.
const (
	Color Set = 1 << iota
	Depth
	Normal
	Material
	Emission
	All Set = 1<<iota - 1
)

// Map describes one of them.
type Map struct {
	ID Set
	// Name is the map's key in the manifest, and a part of its files' names.
	Name string
	// Channels is 4 for RGBA, or 1 for grey.
	Channels int
	// SRGB says that red, green and blue are not linear.
	SRGB bool
}

// Encoding returns that of the map's files on a page. In format 1 a grey map is a PNG, and the others
// have the page's encoding. Format 2 also has small maps, whose blocks take half a byte a pixel.
func (m Map) Encoding(pageEncoding string, small bool) string {
	switch grey := m.Channels == 1; {
	case small && grey:
		return blocks.BC4
	case small:
		return blocks.BC1
	case grey:
		return "png"
	}
	return pageEncoding
}

// Small returns the maps that small blocks hold as well as a page's own encoding does. BC1 is BC3
// without alpha, which a material needs only if some of it is unlit.
func Small(pageEncoding string, partlyUnlit bool) Set {
	switch {
	case pageEncoding == blocks.BC7:
		return Depth
	case pageEncoding != blocks.BC3:
		return 0
	case partlyUnlit:
		return Depth | Normal | Emission
	}
	return Depth | Normal | Material | Emission
}

var table = [...]Map{
	{Color, "color", 4, true},
	{Depth, "depth", 1, false},
	{Normal, "normal", 4, false},
	{Material, "material", 4, false},
	{Emission, "emission", 4, true},
}

// Maps lists the set's maps, in the order in which they are stored.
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

// For returns the maps of a sprite with that many frames. glows says that its model gives off light
// or is unlit.
func For(frames int, relit, glows bool) Set {
	switch {
	case relit && glows:
		return Color | Depth | Normal | Material | Emission
	case relit:
		return Color | Depth | Normal | Material
	case frames > 1:
		return Color | Depth
	}
	return Color
}
