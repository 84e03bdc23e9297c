package raster

// opacity is the alpha of a masked or blended triangle.
type opacity struct {
	// factor is the material's alpha times the vertices'.
	factor  plane
	texture mapping
}

func (o *opacity) set(p *part, first uint32, g *gradients) {
	indices, base := p.Indices[first:first+3], p.Material.BaseColor[3]
	o.factor = plane{origin: base}
	if c := p.Colors; c != nil {
		o.factor = g.plane(base*c[indices[0]][3], base*c[indices[1]][3], base*c[indices[2]][3])
	}
	o.texture.set(p, baseColorMap, indices, g)
}

func (o *opacity) at(x, y float32) float32 {
	if o.texture.pixels == nil {
		return o.factor.at(x, y)
	}
	var t tap
	o.texture.read(x, y, &t)
	return t.alpha() * o.factor.at(x, y)
}

// atLeast writes the alpha of a hit's samples, and returns those that reach the threshold.
func (o *opacity) atLeast(threshold float32, h hit, alphas *perSample) (passed sampleSet) {
	if o.texture.pixels != nil {
		return opaquer(o, threshold, h, alphas)
	}
	return opaquerPlain(o, threshold, h, alphas)
}

func opaquerPlain(o *opacity, threshold float32, h hit, alphas *perSample) (passed sampleSet) {
	x, y := h.place()
	for left := h.samples; left != 0; left = left.rest() {
		s := left.first()
		if alphas[s] = o.at(x+sampleX[s], y+sampleY[s]); alphas[s] >= threshold {
			passed |= 1 << s
		}
	}
	return passed
}

// The engine draws the nearly opaque samples of a blended material into the depth buffer first, and
// lets nearly all of them cast shadows.
const (
	blendHidesAt  = 0.99
	blendShadesAt = 0.1
	// blendShowsAt is the least alpha that can change a byte.
	blendShowsAt = 0.5 / 255
)

// threshold is the alpha test of a masked material, or else the given one.
func (p *paint) threshold(ifBlended float32) float32 {
	if p.pass == maskedPass {
		return p.AlphaCutoff
	}
	return ifBlended
}
