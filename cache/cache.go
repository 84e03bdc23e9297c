// Package cache reads the file that bakeatlas writes: a manifest of billboards and icons, and the
// pages that hold their pixels. A game imports it without Lua or a rasterizer.
package cache

import (
	"errors"
	"image"
	"io"
)

// The errors of Open and Read wrap one of these, unless the file could not be read at all.
var (
	ErrNotCache = errors.New("not a bakeatlas cache")
	ErrDamaged  = errors.New("the cache is damaged")
	ErrNewer    = errors.New("the cache is from a newer bakeatlas")
)

// Cache is an open cache. Its methods may be called from several goroutines.
type Cache struct {
	Manifest Manifest
}

// Open reads the cache at path into memory and closes the file, so that a bake can replace it.
func Open(path string) (*Cache, error) { return nil, ErrNotCache }

// Read checks the cache in r, which must stay readable while the Cache is in use.
func Read(r io.ReaderAt, size int64) (*Cache, error) { return nil, ErrNotCache }

// File returns the bytes of "manifest.json" or of a file that it names: a PNG, or blocks for the GPU.
func (c *Cache) File(name string) ([]byte, error) { return nil, ErrDamaged }

// Image decodes one mip level of a page's map, such as "color"; level 0 is the full size.
func (c *Cache) Image(page int, mapName string, level int) (*image.NRGBA, error) { return nil, ErrDamaged }
