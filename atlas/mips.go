package atlas

import (
	"image"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/raster"
)

// sourceMap is one map of a frame.
type sourceMap struct {
	spritemap.Map
	pix    []byte
	stride int
	size   image.Point
}

func mapOf(frame *raster.Frame, id spritemap.Set) *sourceMap {
	if id == spritemap.Depth {
		return &sourceMap{id.Maps()[0], frame.Depth.Pix, frame.Depth.Stride, frame.Depth.Rect.Size()}
	}
	m := map[spritemap.Set]*image.NRGBA{
		spritemap.Color: frame.Color, spritemap.Normal: frame.Normal, spritemap.Material: frame.Material,
		spritemap.Emission: frame.Emission, spritemap.Backlight: frame.Backlight,
	}[id]
	return &sourceMap{id.Maps()[0], m.Pix, m.Stride, m.Rect.Size()}
}

// mean accumulates linear texel values, premultiplied by their coverage. It has no array, and is passed by value, so
// that it stays in registers.
type mean struct {
	channels
	weight float32
}

type channels struct{ r, g, b, a float32 }

func (m mean) plus(other mean) mean {
	return mean{channels{m.r + other.r, m.g + other.g, m.b + other.b, m.a + other.a}, m.weight + other.weight}
}

func (c channels) weighted(weight float32) mean {
	return mean{channels{float32(c.r * weight), float32(c.g * weight), float32(c.b * weight), float32(c.a * weight)}, weight}
}

func linearColor(pix []byte, texel int) channels {
	p := (*[rgbaBytes]byte)(pix[texel*rgbaBytes:])
	return channels{r: srgb.Decode(p[0]), g: srgb.Decode(p[1]), b: srgb.Decode(p[2]), a: float32(p[alphaByte])}
}

func (s *sourceMap) read(pix []byte, texel int) channels {
	if s.Channels == 1 {
		return channels{r: float32(pix[texel])}
	}
	if s.SRGB {
		return linearColor(pix, texel)
	}
	p := (*[rgbaBytes]byte)(pix[texel*rgbaBytes:])
	return channels{float32(p[0]), float32(p[1]), float32(p[2]), float32(p[3])}
}

// put writes a mean to the texel at the start of pix. Normals are not renormalized: their length tells the shader how
// much they vary, as in Toksvig's method.
func (s *sourceMap) put(pix []byte, m mean) {
	inverse := 1 / m.weight
	rounded := func(sum float32) byte { return byte(float32(sum*inverse) + 0.5) }
	switch {
	case s.Channels == 1:
		pix[0] = rounded(m.r)
	case s.SRGB:
		*(*[rgbaBytes]byte)(pix) = [rgbaBytes]byte{srgb.Encode(m.r * inverse), srgb.Encode(m.g * inverse), srgb.Encode(m.b * inverse), rounded(m.a)}
	default:
		*(*[rgbaBytes]byte)(pix) = [rgbaBytes]byte{rounded(m.r), rounded(m.g), rounded(m.b), rounded(m.a)}
	}
}

// mips returns the map's levels, with uncovered texels padded. The colour's alpha is left for finishColor.
func (s *sourceMap) mips(cover *coverage) (levels [Levels][]byte) {
	for level := range levels {
		levels[level] = make([]byte, len(cover[level].sums)*s.Channels)
	}
	for y := range s.size.Y {
		copy(levels[0][((y+Gutter)*cover[0].width+Gutter)*s.Channels:], s.pix[y*s.stride:][:s.size.X*s.Channels])
	}
	whole := s.average(levels, cover)

	smallest := Levels - 1
	s.fillSmallest(levels[smallest], &cover[smallest], whole)
	for level := smallest - 1; level >= 0; level-- {
		s.inherit(levels[level], levels[level+1], &cover[level])
		s.dilate(levels[level], &cover[level])
	}
	return levels
}

// average box-filters the covered texels of the smaller levels, and returns the mean of the whole frame. Every level is
// summed from the full-size pixels, so that rounding errors do not accumulate.
func (s *sourceMap) average(levels [Levels][]byte, cover *coverage) (whole mean) {
	smallest := &cover[Levels-1]
	for y := range smallest.height {
		var row mean
		for x, sum := range smallest.sums[y*smallest.width:][:smallest.width] {
			if sum != 0 {
				row = row.plus(s.averageTexel(&levels, cover, Levels-1, x, y))
			}
		}
		whole = whole.plus(row)
	}
	return whole
}

func (s *sourceMap) averageTexel(levels *[Levels][]byte, cover *coverage, level, x, y int) (m mean) {
	below := &cover[level-1]
	for corner := range 4 {
		childX, childY := 2*x+corner&1, 2*y+corner>>1
		child := childY*below.width + childX
		switch sum := below.sums[child]; {
		case sum == 0:
		case level == 1:
			m = m.plus(s.read(levels[0], child).weighted(float32(sum)))
		default:
			m = m.plus(s.averageTexel(levels, cover, level-1, childX, childY))
		}
	}
	s.put(levels[level][(y*cover[level].width+x)*s.Channels:], m)
	return m
}
