// Package previous opens a cache that an earlier bake wrote, for whatever can be used again.
package previous

import (
	"errors"
	"io"
	"os"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// OtherVersion is the Problem of a whole cache whose records cannot be used.
const OtherVersion = "is from another version of bakeatlas"

// ErrNotAFile is Open's error for a folder, a pipe or a device.
var ErrNotAFile = errors.New("it is not a regular file")

// Cache is the old cache, or the base. Its zero value is empty.
type Cache struct {
	// Problem says why the file has to be written whatever the inputs are, in words that follow its name.
	Problem string
	// HasState says that Index could be read.
	HasState bool
	state.Index
	Sprites *spritepages.Source

	file    *os.File
	content *io.SectionReader

	readPublic sync.Once
	seen       public
}

// Open never returns nil, and its errors do not name the file. Damage is a Problem, not an error.
func Open(location string) (*Cache, error) {
	c := &Cache{}
	if err := c.read(location); err != nil {
		c.Close()
		return &Cache{}, gamefs.WithoutPath(err)
	}
	c.decode()
	return c, nil
}

// Read is Open for a cache that is inside a pack.
func Read(content *io.SectionReader) (*Cache, error) {
	c := &Cache{}
	if err := c.openSprites(content, content.Size()); err != nil {
		return &Cache{}, err
	}
	c.decode()
	return c, nil
}

func (c *Cache) decode() {
	if damage := c.Sprites.Damage(); damage != "" {
		c.Problem = "is damaged (" + damage + ")"
	}
	var remembered state.State
	if c.HasState = codec.Decode(c.Sprites.State(), remembered.Walk); c.HasState {
		c.Index = state.NewIndex(remembered)
	} else if c.Problem == "" {
		c.Problem = OtherVersion
	}
}

func (c *Cache) read(location string) error {
	// Opening a pipe would wait for ever.
	info, err := os.Stat(location)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return ErrNotAFile
	}
	if c.file, err = os.Open(location); err != nil {
		return err
	}
	if info, err = c.file.Stat(); err != nil {
		return err
	}
	return c.openSprites(c.file, info.Size())
}

func (c *Cache) openSprites(r io.ReaderAt, size int64) (err error) {
	c.content = io.NewSectionReader(r, 0, size)
	c.Sprites, err = spritepages.Open(r, size)
	return err
}

// Close may be called more than once, and on nil. The records stay, but no pixels can be read after it.
func (c *Cache) Close() {
	if c != nil && c.file != nil {
		_ = c.file.Close() // It was only read.
	}
}
