// Package store is everything between sprites and the cache file. It opens no files and starts no
// goroutines. A run goes:
//
//	old, err := store.Open(file, size)
//	b := store.NewBuilder(options)
//	b.Keep(key, old) or b.Add(key, sprite, icon)  // once or more for each sprite, on any goroutines
//	layout := b.Layout()
//	// The manifest takes layout.Pages, and each entry layout.Sprite(key).
//	err = layout.Write(ctx, w, manifest, state)
//
// A key is any string that identifies a sprite's pixels, so it must cover Options.Encoding and
// whether the sprite is an icon.
package store

import (
	"fmt"
	"io"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/cachefile"
)

// The members that only a bake reads. They come before the pages, and so outlast a truncation.
const (
	indexName = "sprites.bin"
	stateName = "state"
)

// Source is what is whole in an old or base cache. A nil *Source is an empty one.
type Source struct {
	state []byte
	index index
	// pageFiles has the whole files of each page, in the order of its planes.
	pageFiles [][]cachefile.Member
	// whole has the sprites whose pages are whole.
	whole  map[string]*record
	damage string
}

// Open verifies a cache, and r must stay readable until the last Write has returned. The error wraps
// cache.ErrNotCache for some other kind of file, or cache.ErrNewer, or is r's own. Damage, an empty
// file included, is no error: see Damage.
func Open(r io.ReaderAt, size int64) (*Source, error) {
	archive, err := cachefile.Open(r, size)
	if err != nil {
		return nil, err
	}
	s := &Source{}
	var lost []string
	if !archive.Has(cachefile.ManifestName) {
		lost = append(lost, cachefile.ManifestName)
	}
	text := func(name string) []byte {
		content, err := archive.Bytes(name, cachefile.MaxTextBytes)
		if err != nil {
			lost = append(lost, name)
		}
		return content
	}
	if content := text(indexName); content != nil && !s.index.decode(content) {
		s.index, lost = index{}, append(lost, indexName)
	}
	s.state = text(stateName)
	lost = append(lost, s.findWholeSprites(archive)...)
	switch {
	case size == 0:
		s.damage = "the file is empty"
	case len(lost) > 0:
		s.damage = describeLoss(lost)
	case !archive.Sealed || !archive.Listed:
		s.damage = "it is not byte for byte as it was written"
	}
	return s, nil
}

// findWholeSprites returns the names of the page files that are lost.
func (s *Source) findWholeSprites(archive *cachefile.Archive) (lost []string) {
	s.pageFiles = make([][]cachefile.Member, len(s.index.pages))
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
	last := len(names) - 1
	switch {
	case last == 0:
		return names[0] + " is damaged or missing"
	case len(names) > mostNamed:
		return fmt.Sprintf("%s and %d more of its files are damaged or missing", names[0], last)
	}
	return strings.Join(names[:last], ", ") + " and " + names[last] + " are damaged or missing"
}

// Damage says what is wrong with the file, such as "page0.color.png is damaged or missing", or is ""
// if not one byte has changed.
func (s *Source) Damage() string {
	if s == nil {
		return ""
	}
	return s.damage
}

// State returns the bytes that Write was given, or nil if they are lost.
func (s *Source) State() []byte {
	if s == nil {
		return nil
	}
	return s.state
}

// Has reports whether the sprite is stored and whole.
func (s *Source) Has(key string) bool {
	return s != nil && s.whole[key] != nil
}
