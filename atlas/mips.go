package atlas

import (
	"image"

	"github.com/bakeatlas/bakeatlas/internal/srgb"
)

// sourceMap is one map of a frame.
type sourceMap struct {
	name     string
	pix      []byte
	stride   int
	size     image.Point
	channels int
	isSRGB   bool
}

// mean gathers texels in linear values, each weighted by its coverage.
type mean struct {
	sum    [rgbaBytes]float32
	weight float32
}

func (m *mean) merge(other *mean) {
	m.sum[0] += other.sum[0]
	m.sum[1] += other.sum[1]
	m.sum[2] += other.sum[2]
	m.sum[3] += other.sum[3]
	m.weight += other.weight
}

func (m *mean) addSRGB(texel []byte, weight float32) {
	m.sum[0] += float32(srgb.Decode(texel[0]) * weight)
	m.sum[1] += float32(srgb.Decode(texel[1]) * weight)
	m.sum[2] += float32(srgb.Decode(texel[2]) * weight)
	m.weight += weight
}

// add takes in the texel at the start of pix.
func (s *sourceMap) add(m *mean, pix []byte, weight float32) {
	if s.isSRGB {
		m.addSRGB(pix[:rgbaBytes], weight)
		return
	}
	for channel, value := range pix[:s.channels] {
		m.sum[channel] += float32(float32(value) * weight)
	}
	m.weight += weight
}

// put writes a mean to the texel at the start of pix. A mean of normals stays as short as it came
// out, because its length tells the shader how much they differ.
func (s *sourceMap) put(pix []byte, m *mean) {
	share := 1 / m.weight
	if s.isSRGB {
		_ = pix[alphaByte]
		pix[0], pix[1], pix[2] = srgb.Encode(m.sum[0]*share), srgb.Encode(m.sum[1]*share), srgb.Encode(m.sum[2]*share)
		pix[alphaByte] = opaque
		return
	}
	for channel := range s.channels {
		pix[channel] = byte(float32(m.sum[channel]*share) + 0.5)
	}
}

// mips returns the map's levels with a value in every texel, covered or not. The alpha of colour is
// left for finishColor to set.
func (s *sourceMap) mips(cover *coverage) (levels [Levels][]byte) {
	for level := range levels {
		levels[level] = make([]byte, len(cover[level].sums)*s.channels)
	}
	for y := range s.size.Y {
		copy(levels[0][((y+Gutter)*cover[0].width+Gutter)*s.channels:], s.pix[y*s.stride:][:s.size.X*s.channels])
	}
	whole := s.average(levels, cover)

	top := Levels - 1
	s.fillTop(levels[top], &cover[top], &whole)
	for level := top - 1; level >= 0; level-- {
		s.inherit(levels[level], levels[level+1], &cover[level])
		s.dilate(levels[level], &cover[level])
	}
	return levels
}

// average sets the covered texels of the smaller levels, each straight from the full-size pixels so
// that rounding does not add up, and returns the mean of the whole frame.
func (s *sourceMap) average(levels [Levels][]byte, cover *coverage) (whole mean) {
	top := &cover[Levels-1]
	for y := range top.height {
		var row mean
		for x, sum := range top.sums[y*top.width:][:top.width] {
			if sum != 0 {
				s.averageTexel(&row, &levels, cover, Levels-1, x, y)
			}
		}
		whole.merge(&row)
	}
	return whole
}

func (s *sourceMap) averageTexel(into *mean, levels *[Levels][]byte, cover *coverage, level, x, y int) {
	var m mean
	below := &cover[level-1]
	for corner := range 4 {
		childX, childY := 2*x+corner&1, 2*y+corner>>1
		child := childY*below.width + childX
		switch sum := below.sums[child]; {
		case sum == 0:
		case level == 1:
			s.add(&m, levels[0][child*s.channels:], float32(sum))
		default:
			s.averageTexel(&m, levels, cover, level-1, childX, childY)
		}
	}
	s.put(levels[level][(y*cover[level].width+x)*s.channels:], &m)
	into.merge(&m)
}
