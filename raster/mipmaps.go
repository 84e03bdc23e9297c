package raster

import (
	"math"
	"slices"
)

// A graphics card reads an imported texture from the two mip levels whose texels are nearest in size to
// a pixel of the screen. That blurs a leaf's alpha before it is tested, so a far crown is fuller or thinner
// than a near one, and takes on the colour of its clear texels. In an orthographic view the choice is the
// same all over a triangle.

// mipLevel gives the finer of those levels, and the share of the one after it. The texture's place changes
// as u and v say for each cell, and a pixel of the screen is pixelCells wide.
func mipLevel(u, v plane, width, height int, pixelCells float32) (level int, nextShare float32) {
	w, h := mul(float32(width), pixelCells), mul(float32(height), pixelCells)
	squared := func(a, b float32) float32 { return mul(a, a) + mul(b, b) }
	const farthest = 1e30
	alongX, alongY := squared(mul(u.perX, w), mul(v.perX, h)), squared(mul(u.perY, w), mul(v.perY, h))
	detail := mul(log2(clamp(max(alongX, alongY), 1, farthest)), 0.5)
	return int(detail), wrapped(detail)
}

// log2 is right to a hundredth for x of at least 1, and exact for powers of two.
func log2(x float32) float32 {
	const fractionBits, exponentBias, bulge = 23, 127, 0.3466
	bits := math.Float32bits(x)
	fraction := mul(float32(int32(bits&(1<<fractionBits-1))), 1.0/(1<<fractionBits))
	return float32(int32(bits>>fractionBits)-exponentBias) + fraction + mul(mul(fraction, bulge), 1-fraction)
}

func (p *paint) hasMipmaps() bool {
	for _, texture := range p.textures {
		if texture != nil && texture.Image.Import.Mipmaps && !texture.NoMipmaps {
			return true
		}
	}
	return false
}

// screenPixel is the side in metres of the screen's pixel that picks the mip levels, or 0 to use none.
func (r *renderer) screenPixel() float64 {
	if r.Square || !slices.ContainsFunc(r.scene.parts, func(p part) bool { return p.paint.hasMipmaps() }) {
		return 0
	}
	if r.ScreenPixel > 0 {
		return r.ScreenPixel
	}
	// The texel follows from what is visible, which follows from the mip levels. A rough look without
	// them is near enough, since a level is twice the size of the next.
	const roughSize, mostViews = 16, 8
	step, longest := (len(r.Views)+mostViews-1)/mostViews, 0.0
	for views := range slices.Chunk(r.Views, step) {
		if visible, shows := visibleExtent(r.scene, views[len(views)/2], roughSize, maxTries/mostViews, r.parallel); shows {
			longest = max(longest, visible.longerSide())
		}
	}
	return longest / float64(r.Size)
}

// pixelCells is the width of the screen's pixel in the camera's cells.
func (p *projection) pixelCells() float32 { return float32(p.scene.screenPixel * p.cellsPerMetre) }
