package spritepages

import (
	"image"
	"math"
	"math/bits"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// Shape is what is known of a sprite before it is drawn.
type Shape struct {
	// Width and Height are those of a typical frame, in pixels.
	Width, Height int
	Frames        int
	// Maps leaves out the material of a compact sprite, unless NeedsMaterialMap.
	Maps spritemap.Set
}

// VideoMemory estimates the bytes that a sprite adds to the pages on a GPU, with its gutters, its mip
// levels and its share of the space that packing wastes.
func (o Options) VideoMemory(shape Shape) int64 {
	// A mip chain adds a third, and cells leave about a tenth of a page empty.
	const overheadPercent = 148
	k := o.kindFor(shape.Maps, 0)
	cell := k.encoding.CellSize(image.Pt(shape.Width, shape.Height))
	var frameBytes int64
	for _, m := range k.maps.Maps() {
		frameBytes += cachezip.PlaneOf(k.encodingOf(m), m, 0).Bytes(cell)
	}
	return frameBytes * int64(max(shape.Frames, 1)) * overheadPercent / 100
}

// MaxSize is the largest size at which that many frames surely fit one page, or 0 if there is none.
func (o Options) MaxSize(frames int) int {
	return maxSize(o.packing(atlas.Encoding(o.Encoding)), frames)
}

func maxSize(packing atlas.PackOptions, frames int) int {
	columns := max(int(math.Ceil(math.Sqrt(float64(frames)))), 1)
	align := packing.Encoding.Align()
	return max(packing.PageSize/align/columns*align-2*atlas.Gutter, 0)
}

// PageMemory is the bytes that pages take on a GPU, with their whole mip chains.
func PageMemory(pages ...cache.Page) int64 {
	var sum int64
	for _, page := range pages {
		for mapName, file := range page.Maps {
			for level := range bits.Len(uint(max(page.Width, page.Height))) {
				sum += cachezip.StoredPlane(page.Encoding, mapName, file, level).Bytes(image.Pt(page.Width, page.Height))
			}
		}
	}
	return sum
}
