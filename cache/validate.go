package cache

import (
	"errors"
	"fmt"
	"image"
	"maps"
	"math/bits"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile"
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
			if err := validateFrames(entries[name].Frames, m.Pages); err != nil {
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

func (c *Cache) validatePage(p *Page) error {
	switch {
	case min(p.Width, p.Height) < 1 || max(p.Width, p.Height) > cachefile.MaxPageSide:
		return fmt.Errorf("%d×%d is not a size from 1 to %d pixels", p.Width, p.Height, cachefile.MaxPageSide)
	case !slices.Contains([]string{"png", "bc3", "bc7"}, p.Encoding):
		return fmt.Errorf("unknown encoding %q", p.Encoding)
	case p.Levels < 1 || p.Levels > bits.Len(uint(max(p.Width, p.Height))):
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
			c.limits[name] = cachefile.PlaneOf(p.Encoding, mapName, level).MaxFileBytes(image.Pt(p.Width, p.Height))
			if !c.archive.Has(name) {
				return fmt.Errorf("%q is missing or damaged", name)
			}
		}
	}
	return nil
}

func validateFrames(frames []Frame, pages []Page) error {
	if len(frames) == 0 {
		return errors.New("it has no frames")
	}
	for i, frame := range frames {
		if frame.Page < 0 || frame.Page >= len(pages) || frame.Page != frames[0].Page {
			return fmt.Errorf("frame %d cannot be on page %d", i, frame.Page)
		}
		page := &pages[frame.Page]
		x, y, width, height := frame.Rect[0], frame.Rect[1], frame.Rect[2], frame.Rect[3]
		if min(x, y) < 0 || min(width, height) < 1 || width > page.Width-x || height > page.Height-y {
			return fmt.Errorf("frame %d lies outside its page", i)
		}
	}
	return nil
}
