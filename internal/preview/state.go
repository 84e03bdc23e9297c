package preview

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"image/png"
	"maps"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/cache"
)

// state is all that the page's script is told.
type state struct {
	Title string `json:"title"`
	Live  bool   `json:"live"`
	// Content is nil until a bake has succeeded.
	Content  *content        `json:"content"`
	Messages []cache.Message `json:"messages"`
	// Failure is why the last bake left the cache as it was.
	Failure string `json:"failure"`
}

type content struct {
	Light   cache.Light `json:"light"`
	Pages   []page      `json:"pages"`
	Sprites []sprite    `json:"sprites"`
	// Decisions also explains the definitions that got no billboard.
	Decisions map[string]string `json:"decisions"`
}

type page struct {
	Width    int    `json:"width"`
	Height   int    `json:"height"`
	Encoding string `json:"encoding"`
	// Pictures has each map's keys, by mip level.
	Pictures map[string][]string `json:"pictures"`
}

type sprite struct {
	ID   string `json:"id"`
	Kind string `json:"kind"`
	cache.Entry
}

// pictureSet gives PNG files by a key that depends on their content alone, so that a live page loads
// only what a bake has changed.
type pictureSet map[string]func() ([]byte, error)

func describe(c *cache.Cache) (*content, pictureSet, error) {
	manifest := &c.Manifest
	result := &content{Light: manifest.Light, Decisions: manifest.Decisions}
	result.addSprites("billboard", manifest.Billboards)
	result.addSprites("icon", manifest.Icons)
	pictures := pictureSet{}
	for index, p := range manifest.Pages {
		keys := map[string][]string{}
		for mapName, fullSize := range p.Maps {
			for level, name := range append([]string{fullSize}, p.Mips[mapName]...) {
				file, err := c.File(name)
				if err != nil {
					return nil, nil, err
				}
				key := fmt.Sprintf("%x-%d", sha256.Sum256(file), p.Width)
				keys[mapName] = append(keys[mapName], key)
				if p.Encoding == "png" {
					pictures[key] = func() ([]byte, error) { return c.File(name) }
				} else {
					pictures[key] = sync.OnceValues(func() ([]byte, error) { return decompress(c, index, mapName, level) })
				}
			}
		}
		result.Pages = append(result.Pages, page{Width: p.Width, Height: p.Height, Encoding: p.Encoding, Pictures: keys})
	}
	return result, pictures, nil
}

func (c *content) addSprites(kind string, entries map[string]cache.Entry) {
	for _, id := range slices.Sorted(maps.Keys(entries)) {
		c.Sprites = append(c.Sprites, sprite{ID: id, Kind: kind, Entry: entries[id]})
	}
}

// decompress returns, as a PNG, what a graphics card makes of a compressed page.
func decompress(c *cache.Cache, page int, mapName string, level int) ([]byte, error) {
	img, err := c.Image(page, mapName, level)
	if err != nil {
		return nil, err
	}
	var file bytes.Buffer
	err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img)
	return file.Bytes(), err
}
