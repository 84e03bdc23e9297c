package cache

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// validate checks all that a user of the manifest would index or divide by.
func (c *Cache) validate() error {
	m := &c.Manifest
	if m.Format < 1 {
		return errors.New("the manifest names no format")
	}
	for i := range m.Pages {
		if err := c.validatePage(&m.Pages[i]); err != nil {
			return fmt.Errorf("page %d: %w", i, err)
		}
	}
	for _, entries := range []map[string]Entry{m.Billboards, m.Icons} {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			if err := validateEntry(entries[name], m.Pages); err != nil {
				return fmt.Errorf("%q: %w", name, err)
			}
		}
	}
	if !c.archive.Listed {
		return errors.New("it is cut short, or a part of the ZIP is not as it was written")
	}
	return nil
}

// files lists a map's levels, largest first.
func (p *Page) files(mapName string) []string {
	full, found := p.Maps[mapName]
	if !found {
		return nil
	}
	return append([]string{full}, p.Mips[mapName]...)
}

func (p *Page) plane(mapName string, level int) cachezip.Plane {
	return cachezip.StoredPlane(p.Encoding, mapName, p.Maps[mapName], level)
}

func isUnknownMap[V any](name string, _ V) bool {
	_, known := spritemap.Named(name)
	return !known
}

// validatePage also drops the maps of later releases, so that no user of the manifest meets one.
func (c *Cache) validatePage(p *Page) error {
	maps.DeleteFunc(p.Maps, isUnknownMap)
	maps.DeleteFunc(p.Mips, isUnknownMap)
	switch {
	case min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > cachezip.MaxPageSide:
		return fmt.Errorf("%d×%d is not a size from 1 to %d pixels", p.Width, p.Height, cachezip.MaxPageSide)
	case !slices.Contains([]string{"png", "bc3", "bc7"}, p.Encoding):
		return fmt.Errorf("unknown encoding %q", p.Encoding)
	case p.Levels < 1 || p.Levels > bits.Len(uint(min(p.Width, p.Height))):
		return fmt.Errorf("it cannot have %d levels", p.Levels)
	case p.Maps["color"] == "":
		return errors.New("it has no colour")
	}
	for mapName := range p.Mips {
		if _, found := p.Maps[mapName]; !found {
			return errors.New("it has the small levels of a map that it lacks")
		}
	}
	for _, mapName := range slices.Sorted(maps.Keys(p.Maps)) {
		names := p.files(mapName)
		if len(names) != p.Levels {
			return fmt.Errorf("its %q map has %d levels, not %d", mapName, len(names), p.Levels)
		}
		for level, name := range names {
			if _, twice := c.limits[name]; twice {
				return fmt.Errorf("%q is named twice", name)
			}
			c.limits[name] = p.plane(mapName, level).MaxFileBytes(image.Pt(p.Width, p.Height))
			if !c.archive.Has(name) {
				return fmt.Errorf("%q is missing or damaged", name)
			}
		}
	}
	return nil
}

// hasRisingRows reports whether the rows count every frame, and each starts higher than the last ended.
func hasRisingRows(e Entry) bool {
	first := 0
	for _, count := range e.Rows {
		if count < 1 || count > len(e.Frames)-first || first > 0 && e.Frames[first].Pitch <= e.Frames[first-1].Pitch {
			return false
		}
		first += count
	}
	return first == len(e.Frames)
}

func validateEntry(e Entry, pages []Page) error {
	const maxCorners = 8
	n := len(e.Frames)
	isGrid := e.Grid >= 2 && e.Grid <= n && n == e.Grid*e.Grid
	hasItsFrames := map[string]bool{"single": n == 1, "ring": n > 1 || !e.Top, "hemisphere": isGrid, "sphere": isGrid, "rows": hasRisingRows(e)}
	switch {
	case n == 0:
		return errors.New("it has no frames")
	case !hasItsFrames[e.Views] || e.Grid < 0:
		return fmt.Errorf("%d frames are not views of the kind %q with grid %d", n, e.Views, e.Grid)
	case e.Shading != "lit" && e.Shading != "relit":
		return fmt.Errorf("unknown shading %q", e.Shading)
	case e.Material != nil && (len(e.Material) != 4 || slices.Min(e.Material) < 0 || slices.Max(e.Material) > 1):
		return errors.New("its material is not four numbers from 0 to 1")
	case e.Triangles < 0 || e.Triangles > math.MaxInt32:
		return fmt.Errorf("its model cannot have %d triangles", e.Triangles)
	case e.Sway != nil && *e.Sway < 0:
		return errors.New("its sway is negative")
	case len(e.Outline) > maxCorners:
		return fmt.Errorf("its outline has over %d corners", maxCorners)
	case len(e.Sides) > 0 && sides.Unpack(e.Sides) == nil:
		return errors.New("its sides cannot be read")
	}
	for i, frame := range e.Frames {
		if frame.Page < 0 || frame.Page >= len(pages) || frame.Page != e.Frames[0].Page {
			return fmt.Errorf("frame %d cannot be on page %d", i, frame.Page)
		}
		page := &pages[frame.Page]
		x, y, width, height := frame.Rect[0], frame.Rect[1], frame.Rect[2], frame.Rect[3]
		if min(x, y) < 0 || min(width, height) < 1 || width > page.Width-x || height > page.Height-y {
			return fmt.Errorf("frame %d lies outside its page", i)
		}
		if frame.Quad[2] <= frame.Quad[0] || frame.Quad[3] <= frame.Quad[1] {
			return fmt.Errorf("the quad of frame %d has no area", i)
		}
	}
	return nil
}
