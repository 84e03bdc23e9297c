package store

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile"
	"github.com/bakeatlas/bakeatlas/raster"
)

// kind is what sprites must agree on to share a page, so that none pays for another's maps.
type kind struct {
	encoding atlas.Encoding
	traits   int
}

// Traits, in the order of their pages. Every page has colour.
const (
	hasDepth = 1 << iota
	hasNormal
	hasMaterial
	hasEmission
	isIcon
	allTraits = 1<<iota - 1
)

func traitsOf(frame *raster.Frame) int {
	traits := 0
	for bit, present := range []bool{frame.Depth != nil, frame.Normal != nil, frame.Material != nil, frame.Emission != nil} {
		if present {
			traits |= 1 << bit
		}
	}
	return traits
}

func (k kind) compare(other kind) int {
	return cmp.Or(cmp.Compare(k.traits, other.traits), cmp.Compare(k.encoding, other.encoding))
}

func (k kind) valid() bool {
	return k.traits&^allTraits == 0 && slices.Contains([]atlas.Encoding{atlas.PNG, atlas.BC3, atlas.BC7}, k.encoding)
}

// plane is one level of one map.
type plane struct {
	cachefile.Plane
	mapName string
}

// planes lists a page's files in the order in which they are stored.
func (k kind) planes() []plane {
	mapNames := []string{"color"}
	for bit, name := range []string{"depth", "normal", "material", "emission"} {
		if k.traits&(1<<bit) != 0 {
			mapNames = append(mapNames, name)
		}
	}
	var planes []plane
	for _, name := range mapNames {
		for level := range atlas.Levels {
			planes = append(planes, plane{cachefile.PlaneOf(string(k.encoding), name, level), name})
		}
	}
	return planes
}

func (p plane) fileName(page int) string {
	if p.Level == 0 {
		return fmt.Sprintf("page%d.%s.%s", page, p.mapName, p.Encoding)
	}
	return fmt.Sprintf("page%d.%s.%d.%s", page, p.mapName, p.Level, p.Encoding)
}

// area is where a cell lies in the plane: X in bytes, and Y in rows of pixels or blocks.
func (p plane) area(cell image.Rectangle) image.Rectangle {
	pixels := p.UnitSide << p.Level
	return image.Rect(cell.Min.X/pixels*p.UnitBytes, cell.Min.Y/pixels, cell.Max.X/pixels*p.UnitBytes, cell.Max.Y/pixels)
}

// describe returns the manifest's account of a page of this kind.
func (k kind) describe(number int, size image.Point) cache.Page {
	page := cache.Page{
		Width: size.X, Height: size.Y, Encoding: string(k.encoding), Levels: atlas.Levels,
		Maps: map[string]string{}, Mips: map[string][]string{},
	}
	for _, p := range k.planes() {
		if p.Level == 0 {
			page.Maps[p.mapName] = p.fileName(number)
		} else {
			page.Mips[p.mapName] = append(page.Mips[p.mapName], p.fileName(number))
		}
	}
	return page
}
