package spritepages

import (
	"cmp"
	"fmt"
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritemap"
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
	return k.maps.Has(spritemap.Color) && spritemap.All.Has(k.maps) && (k.maps & spritemap.Small(string(k.encoding), false)).Has(k.small) &&
		slices.Contains([]atlas.Encoding{atlas.PNG, atlas.BC3, atlas.BC7}, k.encoding)
}

// plane is one level of one map.
type plane struct {
	cachezip.Plane
	mapName string
}

// planes lists a page's files in the order in which they are stored.
func (k kind) planes() []plane {
	var planes []plane
	for _, m := range k.maps.Maps() {
		for level := range atlas.Levels {
			planes = append(planes, plane{cachezip.PlaneOf(m.Encoding(string(k.encoding), k.small.Has(m.ID)), m, level), m.Name})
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
