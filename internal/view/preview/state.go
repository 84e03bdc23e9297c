package preview

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/view/inspect"
)

// state is all that the page's script is told.
type state struct {
	Title string `json:"title"`
	Live  bool   `json:"live"`
	// Content is nil until a bake has succeeded.
	Content  *content        `json:"content"`
	Messages []cache.Message `json:"messages"`
	// Updated names the definitions whose entries the last bake changed.
	Updated []string `json:"updated"`
	// Failure is why the last bake left the cache as it was.
	Failure string `json:"failure"`
}

type content struct {
	Light   cache.Light `json:"light"`
	Pages   []page      `json:"pages"`
	Sprites []sprite    `json:"sprites"`
	// Decisions also explains the definitions that got no billboard.
	Decisions   map[string]string `json:"decisions"`
	VideoMemory int64             `json:"videoMemory"`
}

type page struct {
	inspect.Page
	// Pictures has each map's keys, by mip level.
	Pictures map[string][]string `json:"pictures"`
	// CoarseNormals says that the normals are in BC1 or BC3 blocks, whose colours have five bits.
	CoarseNormals bool `json:"coarseNormals"`
}

type sprite struct {
	ID          string `json:"id"`
	Kind        string `json:"kind"`
	VideoMemory int64  `json:"videoMemory"`
	Remedy      string `json:"remedy"`
	cache.Entry
}

// pictureSet gives PNG files by a key that depends on their content alone, so that a live page loads
// only what a bake has changed.
type pictureSet map[string]func() ([]byte, error)

func describe(c *cache.Cache) (*content, pictureSet, error) {
	manifest := &c.Manifest
	report := inspect.New(manifest)
	result := &content{Light: manifest.Light, Sprites: spritesOf(manifest, report), Decisions: manifest.Decisions, VideoMemory: report.VideoMemory}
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
		coarse := p.Encoding == "bc3" || strings.HasSuffix(p.Maps["normal"], ".bc1")
		result.Pages = append(result.Pages, page{Page: report.Pages[index], Pictures: keys, CoarseNormals: coarse})
	}
	return result, pictures, nil
}

// spritesOf lists the billboards and then the icons, each by name.
func spritesOf(manifest *cache.Manifest, report *inspect.Report) []sprite {
	entries := map[string]map[string]cache.Entry{"billboard": manifest.Billboards, "icon": manifest.Icons}
	sprites := make([]sprite, len(report.Entries))
	for i, e := range report.Entries {
		sprites[i] = sprite{ID: e.ID, Kind: e.Kind, VideoMemory: e.VideoMemory, Remedy: inspect.Remedies[e.Quality], Entry: entries[e.Kind][e.ID]}
	}
	slices.SortFunc(sprites, func(a, b sprite) int { return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.ID, b.ID)) })
	return sprites
}

// decompress returns, as a PNG, what a graphics card makes of a compressed page.
func decompress(c *cache.Cache, page int, mapName string, level int) ([]byte, error) {
	img, err := c.Image(page, mapName, level)
	if err != nil {
		return nil, err
	}
	return encodePNG(img)
}

func encodePNG(img image.Image) ([]byte, error) {
	var file bytes.Buffer
	err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, img)
	return file.Bytes(), err
}
