package spritepages

import (
	"fmt"
	"image"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// Adopted is a cache's sprites as its manifest shows them. That is the one account of them which every
// version understands.
type Adopted struct{ source *Source }

// Adopt takes the manifest that package cache read from the same file. It finds no sprites unless the
// pages and cells are as this version would store them.
func (s *Source) Adopt(manifest cache.Manifest) Adopted {

	adopted := &Source{archive: s.archive}
	x := &adopted.index
	for _, page := range manifest.Pages {
		record := pageRecord{kind: kindOf(page), size: image.Pt(page.Width, page.Height)}
		for _, plane := range record.kind.planes() {
			member := s.archive.First(plane.fileName(len(x.pages))) // findWholeSprites notices one that is missing.
			record.checksums = append(record.checksums, member.Checksum)
		}
		x.pages = append(x.pages, record)
	}
	known := map[string]bool{}
	for _, entries := range []map[string]cache.Entry{manifest.Billboards, manifest.Icons} {
		for _, entry := range entries {
			if key := x.keyOf(entry); !known[key] {
				known[key], x.sprites = true, append(x.sprites, recordOf(key, entry))
			}
		}
	}
	if !x.check() {
		return Adopted{}
	}
	adopted.findWholeSprites(s.archive)
	return Adopted{adopted}
}

// Sprite finds the pixels of one of the manifest's entries, or returns nil. It gives them the key, or if
// that is empty one that follows from their page and their place on it.
func (a Adopted) Sprite(entry cache.Entry, icon bool, key string) *Sprite {
	if a.source == nil {
		return nil
	}
	found := a.source.Sprite(a.source.index.keyOf(entry))
	if found == nil {
		return nil
	}
	// Two entries that share pixels need not both have had room for their sides.
	own := recordOf(found.key, entry)
	if found.record, found.kind.icon = &own, icon; key != "" {
		own.key = key
	}
	return found
}

// Key is the one that the sprite is stored under.
func (s *Sprite) Key() string { return s.key }

func (x *index) keyOf(entry cache.Entry) string {
	return codec.Digest(fmt.Append(nil, x.pages[entry.Frames[0].Page].checksums, entry.Frames))
}

func kindOf(page cache.Page) kind {
	k := kind{encoding: atlas.Encoding(page.Encoding)}
	for _, m := range spritemap.All.Maps() {
		file, found := page.Maps[m.Name]
		if !found {
			continue
		}
		if k.maps |= m.ID; cachezip.StoredPlane(page.Encoding, m.Name, file, 0).Encoding != k.encodingOf(m) {
			k.small |= m.ID
		}
	}
	return k
}

// recordOf is the inverse of Layout.Entry.
func recordOf(key string, entry cache.Entry) record {
	r := record{
		key: key, variation: entry.Variation, sides: string(entry.Sides), outline: entry.Outline, material: entry.Material,
		soft: entry.Soft, shadow: entry.Shadow, page: entry.Frames[0].Page,
	}
	for _, frame := range entry.Frames {
		r.corners = append(r.corners, image.Pt(frame.Rect[0]-atlas.Gutter, frame.Rect[1]-atlas.Gutter))
		r.frames = append(r.frames, frameRecord{
			size: image.Pt(frame.Rect[2], frame.Rect[3]), yaw: frame.Yaw, pitch: frame.Pitch, quad: frame.Quad, cutoff: frame.Cutoff, depth: frame.Depth,
		})
	}
	return r
}
