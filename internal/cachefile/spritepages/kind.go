package spritepages

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/sprite/blocks"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// kind is what sprites must agree on to share a page, so that none pays for another's maps.
type kind struct {
	encoding atlas.Encoding
	maps     spritemap.Set
	// small has those of the maps that are in small blocks.
	small spritemap.Set
	icon  bool
}

// compare gives the order of the pages: billboards before icons, and few maps before many.
func (k kind) compare(other kind) int {
	switch {
	case k.icon == other.icon:
		return cmp.Or(cmp.Compare(k.maps, other.maps), cmp.Compare(k.encoding, other.encoding), cmp.Compare(k.small, other.small))
	case k.icon:
		return 1
	}
	return -1
}

func (k kind) valid() bool {
	return k.maps.Has(spritemap.Color) && spritemap.All.Has(k.maps) && (k.maps & smallMaps(k.encoding)).Has(k.small) &&
		slices.Contains([]atlas.Encoding{atlas.PNG, atlas.BC3, atlas.BC7}, k.encoding)
}

// kindFor returns the kind of a new sprite with these maps. withAlpha has those whose alpha is not all 255.
func (o Options) kindFor(maps, withAlpha spritemap.Set) kind {
	k := kind{encoding: atlas.Encoding(o.Encoding), maps: maps}
	if o.Compact {
		k.small = maps & smallMaps(k.encoding) &^ withAlpha
	}
	return k
}

// smallMaps returns the maps that can be in small blocks on a page of that encoding. BC1 is BC3 without alpha.
func smallMaps(page atlas.Encoding) spritemap.Set {
	switch page {
	case atlas.BC7:
		return spritemap.Depth
	case atlas.BC3:
		return spritemap.Depth | spritemap.Normal | spritemap.Material | spritemap.Emission
	default:
		return 0
	}
}

// encodingOf returns the encoding of a map's files. In format 1 a grey map is a PNG, and the others have
// the page's encoding. Format 2 adds small blocks, which take half a byte a pixel.
func (k kind) encodingOf(m spritemap.Map) string {
	switch grey, small := m.Channels == 1, k.small.Has(m.ID); {
	case small && grey:
		return blocks.BC4
	case small:
		return blocks.BC1
	case grey:
		return "png"
	}
	return string(k.encoding)
}

// plane is one level of one map.
type plane struct {
	cachezip.Plane
	of spritemap.Map
}

// planes lists a page's files in the order in which they are stored.
func (k kind) planes() []plane {
	var planes []plane
	for _, m := range k.maps.Maps() {
		for level := range atlas.Levels {
			planes = append(planes, plane{cachezip.PlaneOf(k.encodingOf(m), m, level), m})
		}
	}
	return planes
}

func (p plane) fileName(page int) string {
	if p.Level == 0 {
		return fmt.Sprintf("page%d.%s.%s", page, p.of.Name, p.Encoding)
	}
	return fmt.Sprintf("page%d.%s.%d.%s", page, p.of.Name, p.Level, p.Encoding)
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
			page.Maps[p.of.Name] = p.fileName(number)
		} else {
			page.Mips[p.of.Name] = append(page.Mips[p.of.Name], p.fileName(number))
		}
	}
	return page
}
