package raster

import (
	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// opacity evaluates the alpha of a transparent triangle, as a weighted sum over one or two mip levels. As in Godot,
// both masked and blended materials are called transparent.
type opacity struct {
	alphaLevel
	// coarser has no pixels unless two levels are blended.
	coarser alphaLevel
}

type alphaLevel struct {
	// factor is the material's alpha times the vertex alpha, times this level's trilinear weight.
	factor  plane
	texture sampler
}

func (o *opacity) set(p *Part, first uint32, g *gradients) {
	o.coarser.texture.pixels = nil
	if blend := o.alphaLevel.set(p, first, g, &o.coarser.texture); blend != 0 {
		o.factor, o.coarser.factor = o.factor.scaled(1-blend), o.factor.scaled(blend)
	}
}

// set binds the base colour texture. coarser and the result are those of sampler.set.
func (l *alphaLevel) set(p *Part, first uint32, g *gradients, coarser *sampler) float32 {
	indices, base := p.Indices[first:first+3], p.Material.BaseColor[3]
	l.factor = plane{origin: base}
	if c := p.Colors; c != nil {
		l.factor = g.plane(base*c[indices[0]][3], base*c[indices[1]][3], base*c[indices[2]][3])
	}
	return l.texture.set(p, baseColorMap, indices, g, coarser)
}

func (o *opacity) at(x, y float32) float32 {
	if o.coarser.texture.pixels == nil {
		return o.alphaLevel.at(x, y)
	}
	return o.alphaLevel.at(x, y) + o.coarser.at(x, y)
}

func (l *alphaLevel) at(x, y float32) float32 {
	if l.texture.pixels == nil {
		return l.factor.at(x, y)
	}
	var t texelQuad
	l.texture.fetch(x, y, &t)
	return float32(t.alpha() * l.factor.at(x, y))
}

// nearest is like at, but point-sampled.
func (l *alphaLevel) nearest(x, y float32) float32 {
	m := &l.texture
	if m.pixels == nil {
		return l.factor.at(x, y)
	}
	return float32(float32(m.pixels[m.v.texel(x, y)*m.stride+4*m.u.texel(x, y)+3]) * (1.0 / 255) * l.factor.at(x, y))
}

// test is the alpha test. It adds the alpha of a fragment's samples to alphas, and returns those that reach the cutoff.
func (o *opacity) test(cutoff float32, frag fragment, alphas *perSample) (passed sampleMask) {
	if o.texture.pixels == nil {
		return alphaTestPlain(&o.alphaLevel, cutoff, frag, alphas)
	}
	if o.coarser.texture.pixels != nil {
		alphaTest(&o.coarser, cutoff, frag, alphas)
	}
	return alphaTest(&o.alphaLevel, cutoff, frag, alphas)
}

// alphaTestPlain adds one level's alpha to alphas, and returns the fragment's samples that then reach the cutoff.
func alphaTestPlain(l *alphaLevel, cutoff float32, frag fragment, alphas *perSample) (passed sampleMask) {
	x, y := frag.corner()
	for left := frag.mask; left != 0; left = left.withoutFirst() {
		s := left.first()
		if alphas[s] += l.at(x+sampleX[s], y+sampleY[s]); alphas[s] >= cutoff {
			passed |= 1 << s
		}
	}
	return passed
}

// hashCutoffs takes a random cutoff off each sample's alpha. They are spread evenly, so the right share of a cell passes.
func hashCutoffs(seed uint32, alphas *perSample) {
	const one = 1 << 16
	seed = portable.Scramble(seed) >> 16
	for s := range alphas {
		alphas[s] = float32(float32((int(seed)+portable.GoldenSequence(s))%one) * (-(1 - leastAlpha) / one))
	}
}

// Pass is one of the times that Godot draws a model.
type Pass uint8

// The passes.
const (
	// ColorPass draws all that can be seen. Blended triangles go over each other in their mesh's order, however far each is.
	ColorPass Pass = iota
	// DepthPass comes before that, and finds what hides a blended triangle: only nearly opaque ones do.
	DepthPass
	// ShadowPass takes a blended triangle for solid wherever it is faintly visible, so a soft crown casts a dense shadow.
	ShadowPass
)

// leastAlpha is the least that can change a byte of the result.
const leastAlpha = 0.5 / 255

// Draws reports whether the pass has a material at all.
func (p Pass) Draws(m *glb.Material) bool {
	if p == ShadowPass {
		return !m.NoShadow
	}
	return p == ColorPass || !m.NoPrepass || m.Alpha != glb.Blend
}

// cutoff is the least alpha at which the pass draws a transparent material.
func (p Pass) cutoff(m *glb.Material) float32 {
	switch m.Alpha {
	case glb.Mask:
		return m.AlphaCutoff
	case glb.Blend:
		return [...]float32{ColorPass: leastAlpha, DepthPass: 0.99, ShadowPass: 0.1}[p]
	default:
		return leastAlpha
	}
}
