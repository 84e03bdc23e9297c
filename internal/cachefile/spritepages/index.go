package spritepages

import (
	"image"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
)

// indexVersion changes with the layout of the index, whose first byte it is. The sprites of another
// version's index are drawn again.
const indexVersion = 3

// index is this package's own account of a cache. It repeats a part of the manifest, so that sprites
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
	sides     string
	soft      bool
	shadow    float64
	outline   [][2]float64
	// material stands for the map, if the sprite is relit and has none.
	material []float64
	frames   []frameRecord
	page     int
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

// decode reports whether the bytes are an index whose cells can be cut from its pages.
func (x *index) decode(content []byte) bool { return codec.Decode(content, x.walk) && x.check() }

// check reports whether the cells can be cut from the pages, and counts the sprites of each.
func (x *index) check() bool {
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
func (x *index) walk(c *codec.Codec) {
	point := func(p *image.Point) {
		codec.Ints(c, &p.X, &p.Y)
		c.Require(max(p.X, p.Y) <= cachezip.MaxPageSide)
	}
	version := indexVersion
	codec.Ints(c, &version, &x.pageSize)
	c.Require(version == indexVersion)
	codec.List(c, &x.pages, func(page *pageRecord) {
		c.Strings((*string)(&page.kind.encoding))
		codec.Ints(c, &page.kind.maps, &page.kind.small)
		c.Bools(&page.kind.icon)
		point(&page.size)
		codec.List(c, &page.checksums, func(sum *uint32) { codec.Ints(c, sum) })
	})
	codec.List(c, &x.sprites, func(sprite *record) {
		c.Strings(&sprite.key, &sprite.sides)
		c.Floats(&sprite.variation, &sprite.shadow)
		c.Bools(&sprite.soft)
		codec.Ints(c, &sprite.page)
		codec.List(c, &sprite.outline, func(corner *[2]float64) { c.Vector(corner[:]) })
		codec.List(c, &sprite.material, func(value *float64) { c.Floats(value) })
		c.Require(sprite.material == nil || len(sprite.material) == materialChannels)
		codec.List(c, &sprite.corners, point)
		codec.List(c, &sprite.frames, func(frame *frameRecord) {
			point(&frame.size)
			c.Floats(&frame.yaw, &frame.pitch, &frame.cutoff)
			c.Vector(frame.quad[:])
			c.Vector(frame.depth[:])
		})
	})
}
