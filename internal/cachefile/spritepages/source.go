// Package spritepages is everything between sprites and the cache file. It opens no files and starts no
// goroutines. A Sprite is cut from a drawing by Options.Cut, or found in an old cache by Source.Sprite.
// Options.Place lays sprites out on pages, and the Layout writes the file.
//
// A key is any string that identifies a sprite's pixels, so it must cover Options.Encoding,
// Options.Compact and whether the sprite is an icon.
package spritepages

import (
	"fmt"
	"io"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// The members that only a bake reads. They come before the pages, and so outlast a truncation.
const (
	indexName = "sprites.bin"
	stateName = "state"
)

// Source is what is whole in an old or base cache. Its zero value is empty.
type Source struct {
	// Damage says what is wrong with the file, such as "page0.color.png is damaged or missing", or is ""
	// if not one byte has changed.
	Damage string
	// State has the bytes that Write was given, or nil if they are lost.
	State []byte

	index index
	// pageFiles has the whole files of each page, in the order of its planes.
	pageFiles [][]cachezip.Member
	// whole has the sprites whose pages are whole.
	whole map[string]*record

	archive *cachezip.Archive
	// parts is set in a Source that Join made.
	parts []*Source
}

// Join returns a Source with the sprites of all of these, and nothing else.
func Join(parts ...*Source) Source { return Source{parts: parts} }

// Open verifies a cache, and r must stay readable until the last Write has returned. The error wraps
// cache.ErrNotCache for some other kind of file, or cache.ErrNewer, or is r's own. Damage, an empty
// file included, is no error: see Damage.
func Open(r io.ReaderAt, size int64) (Source, error) {
	archive, err := cachezip.Open(r, size)
	if err != nil {
		return Source{}, err
	}
	s := Source{archive: archive}
	var lost []string
	if !archive.Has(cachezip.ManifestName) {
		lost = append(lost, cachezip.ManifestName)
	}
	text := func(name string) []byte {
		content, err := archive.Bytes(name, cachezip.MaxTextBytes)
		if err != nil {
			lost = append(lost, name)
		}
		return content
	}
	if content := text(indexName); content != nil && !s.index.decode(content) {
		s.index = index{}
		if isOtherVersion := archive.Sealed && len(content) > 0 && content[0] != indexVersion; !isOtherVersion {
			lost = append(lost, indexName)
		}
	}
	s.State = text(stateName)
	lost = append(lost, s.findWholeSprites(archive)...)
	switch {
	case size == 0:
		s.Damage = "the file is empty"
	case len(lost) > 0:
		s.Damage = describeLoss(lost)
	case !archive.Sealed || !archive.Listed:
		s.Damage = "it is not byte for byte as it was written"
	}
	return s, nil
}

// findWholeSprites returns the names of the page files that are lost.
func (s *Source) findWholeSprites(archive *cachezip.Archive) (lost []string) {
	s.pageFiles = make([][]cachezip.Member, len(s.index.pages))
	for number, page := range s.index.pages {
		for i, plane := range page.kind.planes() {
			name := plane.fileName(number)
			if member, found := archive.Member(name, page.checksums[i]); found {
				s.pageFiles[number] = append(s.pageFiles[number], member)
			} else {
				lost = append(lost, name)
			}
		}
	}
	s.whole = make(map[string]*record, len(s.index.sprites))
	for i := range s.index.sprites {
		if sprite := &s.index.sprites[i]; len(s.pageFiles[sprite.page]) == len(s.index.pages[sprite.page].checksums) {
			s.whole[sprite.key] = sprite
		}
	}
	return lost
}

func describeLoss(names []string) string {
	const mostNamed = 3
	switch {
	case len(names) == 1:
		return names[0] + " is damaged or missing"
	case len(names) > mostNamed:
		return fmt.Sprintf("%s and %d more of its files are damaged or missing", names[0], len(names)-1)
	}
	return diag.List(names) + " are damaged or missing"
}

// Sprite returns nil unless the sprite is stored and whole. It reads no pixels.
func (s *Source) Sprite(key string) *Sprite {
	if stored := s.whole[key]; stored != nil {
		return &Sprite{record: stored, kind: s.index.pages[stored.page].kind, from: s}
	}
	for _, part := range s.parts {
		if found := part.Sprite(key); found != nil {
			return found
		}
	}
	return nil
}
