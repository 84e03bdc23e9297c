package raster

import (
	"encoding/binary"

	"github.com/bakeatlas/bakeatlas/internal/srgb"
)

// Places in a texture are kept to 1/256 of a texel, as on a GPU.
const (
	subTexelBits = 8
	subsPerTexel = 1 << subTexelBits
	fullWeight   = subsPerTexel * subsPerTexel
)

// mapping is a texture laid over one triangle. There are no mip levels: each sample reads the full-size
// image, which keeps the true density of fine leaves.
type mapping struct {
	// pixels is nil where there is no texture.
	pixels                []byte
	width, height, stride int32
	// u and v run from 0 to 1 across the image.
	u, v             plane
	clamped, nearest bool
}

// set lays the part's texture of the given role over a triangle.
func (m *mapping) set(p *part, role int, indices []uint32, g *gradients) {
	m.pixels = nil
	texture := p.paint.textures[role]
	if texture == nil {
		return
	}
	image := p.paint.images[role].get()
	if image == nil {
		return
	}
	m.pixels, m.stride = image.Pix, int32(image.Stride)
	m.width, m.height = int32(image.Rect.Dx()), int32(image.Rect.Dy())
	m.clamped, m.nearest = texture.Clamp, texture.Nearest
	var corners [3][2]float32
	if uvs := p.UVs[texture.UVSet&1]; uvs != nil {
		corners = [3][2]float32{uvs[indices[0]], uvs[indices[1]], uvs[indices[2]]}
	}
	along := func(axis int) plane {
		const farthest = 1e9 // keeps every place finite
		at := func(corner int) float32 {
			return clamp(mul(corners[corner][axis], texture.Scale[axis])+texture.Offset[axis], -farthest, farthest)
		}
		return g.plane(at(0), at(1), at(2))
	}
	m.u, m.v = along(0), along(1)
}

// footprint is about how many texels lie along one cell.
func (m *mapping) footprint() float32 {
	return mul(abs(m.u.perX)+abs(m.u.perY), float32(m.width)) + mul(abs(m.v.perX)+abs(m.v.perY), float32(m.height))
}

// varies says whether a cell's samples need a reading each.
func (m *mapping) varies() bool {
	const smooth = 0.5 // blended texels change evenly over less than this
	return m.pixels != nil && (m.footprint() > smooth || m.nearest && m.footprint() > 0)
}

// neighbours returns the two texels around a place along one axis, and the second one's share of 256.
func (m *mapping) neighbours(place float32, size int32) (low, high, share int32) {
	before, after := size-1, int32(0)
	if m.clamped {
		place, before, after = clamp(place, 0, 1), 0, size-1
	} else {
		place = wrapped(place)
	}
	subs := int32(place * float32(size<<subTexelBits))
	if m.nearest {
		low = min(subs>>subTexelBits, size-1)
		return low, low, 0
	}
	subs -= subsPerTexel / 2
	low, high, share = subs>>subTexelBits, subs>>subTexelBits+1, subs&(subsPerTexel-1)
	if low < 0 {
		low = before
	}
	if high >= size {
		high = after
	}
	return low, high, share
}

// tap is the four texels around a place, with the shares of the right and the lower two.
type tap struct {
	topLeft, topRight, bottomLeft, bottomRight uint32
	right, lower                               uint32
}

func (m *mapping) tap(u, v float32, t *tap) {
	left, right, rightShare := m.neighbours(u, m.width)
	top, bottom, lowerShare := m.neighbours(v, m.height)
	above, below := m.pixels[top*m.stride:], m.pixels[bottom*m.stride:]
	t.topLeft, t.topRight = binary.LittleEndian.Uint32(above[4*left:]), binary.LittleEndian.Uint32(above[4*right:])
	t.bottomLeft, t.bottomRight = binary.LittleEndian.Uint32(below[4*left:]), binary.LittleEndian.Uint32(below[4*right:])
	t.right, t.lower = uint32(rightShare), uint32(lowerShare)
}

// channel blends the byte at the given shift, to between 0 and 1.
func (t *tap) channel(shift uint) float32 {
	left := subsPerTexel - t.right
	above := (t.topLeft>>shift&0xff)*left + (t.topRight>>shift&0xff)*t.right
	below := (t.bottomLeft>>shift&0xff)*left + (t.bottomRight>>shift&0xff)*t.right
	return float32(int32(above*(subsPerTexel-t.lower)+below*t.lower)) / (0xff * fullWeight)
}

func (t *tap) red() float32   { return t.channel(0) }
func (t *tap) green() float32 { return t.channel(8) }
func (t *tap) blue() float32  { return t.channel(16) }
func (t *tap) alpha() float32 { return t.channel(24) }

func linearColor(texel uint32) vec {
	return vec{srgb.Decode(uint8(texel)), srgb.Decode(uint8(texel >> 8)), srgb.Decode(uint8(texel >> 16))}
}

// color blends sRGB texels in linear light.
func (t *tap) color() vec {
	if t.topLeft == t.topRight && t.bottomLeft == t.bottomRight && t.topLeft == t.bottomLeft {
		return linearColor(t.topLeft)
	}
	right, lower := mul(float32(int32(t.right)), 1.0/subsPerTexel), mul(float32(int32(t.lower)), 1.0/subsPerTexel)
	above := linearColor(t.topLeft).scaled(1 - right).plus(linearColor(t.topRight).scaled(right))
	below := linearColor(t.bottomLeft).scaled(1 - right).plus(linearColor(t.bottomRight).scaled(right))
	return above.scaled(1 - lower).plus(below.scaled(lower))
}

// read takes the texels around one point of the tile.
func (m *mapping) read(x, y float32, t *tap) { m.tap(m.u.at(x, y), m.v.at(x, y), t) }

// colorSum adds up the texture's colour at the given samples of the cell at x, y.
func (m *mapping) colorSum(x, y float32, wanted sampleSet, weights *perSample) (sum vec) {
	var t tap
	for ; wanted != 0; wanted = wanted.rest() {
		s := wanted.first()
		m.read(x+sampleX[s], y+sampleY[s], &t)
		sum = sum.plus(t.color().scaled(weights[s]))
	}
	return sum
}
