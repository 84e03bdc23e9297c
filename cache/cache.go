// Package cache reads the file that bakeatlas writes: a manifest of billboards and icons, and the
// pages that hold their pixels. A game imports it without Lua or a rasterizer.
package cache

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/sprite/blocks"
)

// The errors of Open and Read wrap one of these, unless the file could not be read at all.
var (
	ErrNotCache = cachezip.ErrNotCache
	ErrDamaged  = errors.New("the cache is damaged")
	ErrNewer    = cachezip.ErrNewer
)

// Cache is an open cache. Its methods may be called from several goroutines.
type Cache struct {
	Manifest Manifest

	archive *cachezip.Archive
	// limits has the most bytes that each file named by the manifest can need.
	limits map[string]int64
}

// Open reads the cache at path into memory and closes the file, so that a bake can replace it.
func Open(path string) (*Cache, error) {
	file, size, err := cachezip.OpenFile(path)
	if errors.Is(err, cachezip.ErrNotAFile) {
		return nil, fmt.Errorf("%s: %w: it is not a plain file", path, ErrNotCache)
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	c, err := load(file, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func load(file io.ReaderAt, size int64) (*Cache, error) {
	if err := cachezip.Identify(file, size); err != nil {
		return nil, err
	}
	// The file's own length is no reason to take memory, until it has proved to be a cache.
	const trustedBytes = 256 << 20
	if size > trustedBytes {
		if _, err := Read(file, size); err != nil {
			return nil, err
		}
	}
	content := make([]byte, size)
	if _, err := io.ReadFull(io.NewSectionReader(file, 0, size), content); err != nil {
		return nil, err
	}
	return Read(bytes.NewReader(content), size)
}

// Read checks the cache in r, which must stay readable while the Cache is in use. After that, every
// frame is known to lie on a page, and every file that the manifest names to be whole.
func Read(r io.ReaderAt, size int64) (*Cache, error) {
	archive, err := cachezip.Open(r, size)
	if err != nil {
		return nil, err
	}
	c := &Cache{archive: archive, limits: map[string]int64{cachezip.ManifestName: cachezip.MaxTextBytes}}
	err = c.readManifest()
	if c.Manifest.Format > Format {
		return nil, cachezip.Newer(c.Manifest.Format)
	}
	if err == nil {
		err = c.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return c, nil
}

func (c *Cache) readManifest() error {
	text, err := c.archive.Bytes(cachezip.ManifestName, cachezip.MaxTextBytes)
	if err != nil {
		return err
	}
	if err := cachezip.CheckManifest(text); err != nil {
		return err
	}
	if err := json.Unmarshal(text, &c.Manifest); err != nil {
		return fmt.Errorf("%s: %w", cachezip.ManifestName, err)
	}
	return nil
}

// File returns the bytes of "manifest.json" or of a file that it names: a PNG, or blocks for the GPU.
func (c *Cache) File(name string) ([]byte, error) {
	limit, named := c.limits[name]
	if !named {
		return nil, fmt.Errorf("the manifest names no file %q", name)
	}
	content, err := c.archive.Bytes(name, limit)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return content, nil
}

// Image decodes one mip level of a page's map, such as "color"; level 0 is the full size. Compressed
// blocks come out as a GPU shows them, and depth as opaque grey.
func (c *Cache) Image(page int, mapName string, level int) (*image.NRGBA, error) {
	if page < 0 || page >= len(c.Manifest.Pages) {
		return nil, fmt.Errorf("the cache has no page %d", page)
	}
	p := &c.Manifest.Pages[page]
	names := p.files(mapName)
	if level < 0 || level >= len(names) {
		return nil, fmt.Errorf("page %d has no level %d of a %q map", page, level, mapName)
	}
	file, err := c.File(names[level])
	if err != nil {
		return nil, err
	}
	picture, err := decode(file, p.plane(mapName, level), image.Pt(p.Width, p.Height))
	if err != nil {
		return nil, fmt.Errorf("%w: %q: %w", ErrDamaged, names[level], err)
	}
	return picture, nil
}

func decode(file []byte, plane cachezip.Plane, page image.Point) (*image.NRGBA, error) {
	pix, err := plane.Unpack(file, page)
	if err != nil {
		return nil, err
	}
	size := plane.Pixels(page)
	switch {
	case plane.Encoding != "png":
		pix, err = blocks.Decode(plane.Encoding, pix, size.X, size.Y)
	case plane.UnitBytes == 1:
		greys := pix
		pix = make([]byte, 0, 4*len(greys))
		for _, grey := range greys {
			pix = append(pix, grey, grey, grey, 0xff)
		}
	}
	return &image.NRGBA{Pix: pix, Stride: 4 * size.X, Rect: image.Rectangle{Max: size}}, err
}
