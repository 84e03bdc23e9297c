// Package previous opens a cache that an earlier bake wrote, for whatever can be used again.
package previous

import (
	"io"
	"os"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// OtherVersion is the Problem of a whole cache whose records cannot be used.
const OtherVersion = "is from another version of bakeatlas"

// Cache is the old cache, or the base. Its zero value is empty.
type Cache struct {
	// Problem says why the file has to be written whatever the inputs are, in words that follow its name.
	Problem string
	// HasState says that Index could be read.
	HasState bool
	state.Index
	Sprites spritepages.Source

	file    *os.File
	content *io.SectionReader

	readPublic sync.Once
	seen       public
}

// Open never returns nil, and its errors do not name the file. Damage is a Problem, not an error.
func Open(location string) (*Cache, error) {
	file, size, err := cachezip.OpenFile(location)
	if err != nil {
		return &Cache{}, gamefs.WithoutPath(err)
	}
	c, err := Read(io.NewSectionReader(file, 0, size))
	if c.file = file; err != nil {
		c.Close()
	}
	return c, gamefs.WithoutPath(err)
}

// Read is Open for a cache that is inside a pack.
func Read(content *io.SectionReader) (*Cache, error) {
	sprites, err := spritepages.Open(content, content.Size())
	if err != nil {
		return &Cache{}, err
	}
	c := &Cache{Sprites: sprites, content: content}
	if sprites.Damage != "" {
		c.Problem = "is damaged (" + sprites.Damage + ")"
	}
	var remembered state.State
	if c.HasState = codec.Decode(sprites.State, remembered.Walk); c.HasState {
		c.Index = state.NewIndex(remembered)
	} else if c.Problem == "" {
		c.Problem = OtherVersion
	}
	return c, nil
}

// Close may be called more than once, and on nil. The records stay, but no pixels can be read after it.
func (c *Cache) Close() {
	if c != nil && c.file != nil {
		_ = c.file.Close() // It was only read.
	}
}
