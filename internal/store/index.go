package store

import (
	"encoding/binary"
	"image"
	"math"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/cachefile"
)

// indexVersion changes with the layout of the index. A bake takes another version for a lost index.
const indexVersion = 1

// index is the store's own account of a cache. It repeats a part of the manifest, so that sprites
// outlast damage to that, and it is binary, because JSON would take most of an unchanged run's time.
type index struct {
	pageSize int
	pages    []pageRecord
	// sprites is sorted by key.
	sprites []record
}

type pageRecord struct {
	kind kind
	size image.Point
	// checksums has the CRC-32 of each plane's file.
	checksums []uint32
	// sprites is counted, not stored.
	sprites int
}

// record is a sprite without its pixels.
type record struct {
	key       string
	variation float64
	outline   [][2]float64
	frames    []frameRecord
	page      int
	// corners has the top left of each frame's cell.
	corners []image.Point
}

type frameRecord struct {
	size       image.Point
	yaw, pitch float64
	quad       [4]float64
	cutoff     float64
	depth      [2]float64
}

func (r *record) cell(frame int, encoding atlas.Encoding) image.Rectangle {
	return image.Rectangle{Max: encoding.CellSize(r.frames[frame].size)}.Add(r.corners[frame])
}

func (r *record) cellSizes(encoding atlas.Encoding) []image.Point {
	sizes := make([]image.Point, len(r.frames))
	for i := range r.frames {
		sizes[i] = encoding.CellSize(r.frames[i].size)
	}
	return sizes
}

func (x *index) encode() []byte {
	var c codec
	x.walk(&c)
	return c.bytes
}

// decode reports whether the bytes are an index whose cells can be cut from its pages.
func (x *index) decode(content []byte) bool {
	c := codec{bytes: content, reading: true}
	x.walk(&c)
	if c.failed || len(c.bytes) > 0 {
		return false
	}
	room := make([]int, len(x.pages))
	for i, page := range x.pages {
		if !page.kind.valid() || len(page.checksums) != len(page.kind.planes()) || !page.aligned(page.size) {
			return false
		}
		room[i] = page.size.X * page.size.Y
	}
	for i := range x.sprites {
		sprite := &x.sprites[i]
		if sprite.page >= len(x.pages) || len(sprite.frames) == 0 || len(sprite.corners) != len(sprite.frames) {
			return false
		}
		page := &x.pages[sprite.page]
		page.sprites++
		for f, frame := range sprite.frames {
			cell := sprite.cell(f, page.kind.encoding)
			room[sprite.page] -= cell.Dx() * cell.Dy()
			if min(frame.size.X, frame.size.Y) < 1 || room[sprite.page] < 0 || !page.aligned(cell.Min) || !cell.In(image.Rectangle{Max: page.size}) {
				return false
			}
		}
	}
	return true
}

func (p *pageRecord) aligned(point image.Point) bool {
	align := p.kind.encoding.Align()
	return point.X%align == 0 && point.Y%align == 0
}

// walk is the layout of the index, for writing and for reading.
func (x *index) walk(c *codec) {
	// The least bytes of each kind of item, so that no count takes memory that the bytes do not justify.
	const pageBytes, spriteBytes, frameBytes = 32, 100, 80
	version := indexVersion
	if c.count(&version); version != indexVersion {
		c.failed = true
	}
	c.count(&x.pageSize)
	list(c, &x.pages, pageBytes, func(page *pageRecord) {
		c.text((*string)(&page.kind.encoding))
		c.count(&page.kind.traits)
		c.point(&page.size)
		list(c, &page.checksums, 4, c.word)
	})
	list(c, &x.sprites, spriteBytes, func(sprite *record) {
		c.text(&sprite.key)
		c.float(&sprite.variation)
		c.count(&sprite.page)
		list(c, &sprite.outline, 16, func(corner *[2]float64) { c.floats(corner[:]) })
		list(c, &sprite.corners, 8, c.point)
		list(c, &sprite.frames, frameBytes, func(frame *frameRecord) {
			c.point(&frame.size)
			c.float(&frame.yaw)
			c.float(&frame.pitch)
			c.floats(frame.quad[:])
			c.float(&frame.cutoff)
			c.floats(frame.depth[:])
		})
	})
}

// codec appends each value to bytes or, when reading, sets it from them.
type codec struct {
	bytes           []byte
	reading, failed bool
}

func (c *codec) take(n int) []byte {
	if c.failed = c.failed || n > len(c.bytes); c.failed {
		return nil
	}
	taken := c.bytes[:n]
	c.bytes = c.bytes[n:]
	return taken
}

func (c *codec) word(value *uint32) {
	if !c.reading {
		c.bytes = binary.LittleEndian.AppendUint32(c.bytes, *value)
	} else if taken := c.take(4); taken != nil {
		*value = binary.LittleEndian.Uint32(taken)
	}
}

func (c *codec) count(value *int) {
	word := uint32(*value)
	if c.word(&word); c.reading {
		*value = int(word & math.MaxInt32)
	}
}

func (c *codec) point(p *image.Point) {
	c.count(&p.X)
	c.count(&p.Y)
	c.failed = c.failed || max(p.X, p.Y) > cachefile.MaxPageSide
}

func (c *codec) float(value *float64) {
	if !c.reading {
		c.bytes = binary.LittleEndian.AppendUint64(c.bytes, math.Float64bits(*value))
	} else if taken := c.take(8); taken != nil {
		*value = math.Float64frombits(binary.LittleEndian.Uint64(taken))
		c.failed = math.IsNaN(*value) || math.IsInf(*value, 0)
	}
}

func (c *codec) floats(values []float64) {
	for i := range values {
		c.float(&values[i])
	}
}

func (c *codec) text(value *string) {
	length := len(*value)
	if c.count(&length); c.reading {
		*value = string(c.take(length))
	} else {
		c.bytes = append(c.bytes, *value...)
	}
}

func list[T any](c *codec, items *[]T, leastBytes int, walk func(*T)) {
	length := len(*items)
	if c.count(&length); c.reading {
		if c.failed = c.failed || length > len(c.bytes)/leastBytes; c.failed {
			return
		}
		*items = make([]T, length)
	}
	for i := range *items {
		walk(&(*items)[i])
	}
}
