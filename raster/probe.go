package raster

import (
	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
)

// Cutouts and probes read a triangle's material with no camera, at the barycentric coordinates u and v of its
// second and third vertex.

// Triangle is one triangle of a Scene.
type Triangle struct {
	// Part is an index into Parts, and First is where the triangle starts in that part's Indices.
	Part, First uint32
}

// barycentric returns gradients whose planes take u and v in place of x and y. With no camera to choose the
// mip level, it takes that of a surface seen at a moderate slant.
func (s *Scene) barycentric(edgeMetres float32) gradients {
	const slant = 1.5
	return gradients{bx: 1, cy: 1, pixelCells: slant * float32(s.ScreenPixel) / edgeMetres}
}

// Cutout is a cheap alpha test for a masked or blended triangle: it reads a single texel.
type Cutout struct {
	alpha    alphaLevel
	material *glb.Material
}

// Cutout prepares a triangle's alpha test. The length of its edges picks the mip level.
func (s *Scene) Cutout(t Triangle, edgeMetres float32) Cutout {
	p, g := &s.Parts[t.Part], s.barycentric(edgeMetres)
	g.thumbnails = anyThumbnail
	c := Cutout{material: p.Material}
	c.alpha.set(p, t.First, &g, nil)
	return c
}

// Passes is a pass's alpha test. random, from 0 to 1, stands in for the blending of a material that has no cutoff there.
func (c *Cutout) Passes(pass Pass, u, v, random float32) bool {
	if mode := c.material.Alpha; mode == glb.Hash || mode == glb.Blend && pass == ColorPass {
		return c.alpha.nearest(u, v) >= random
	}
	return c.alpha.nearest(u, v) >= pass.cutoff(c.material)
}

// Probe evaluates the material of one triangle at a time.
type Probe struct {
	triangle interpolator
	quads    mapQuads
}

// Aim moves the probe to the front or the back of a triangle. If that has a cutout, the albedo will come
// from the very texel that the cutout tests, and so never from a transparent neighbour.
func (p *Probe) Aim(s *Scene, t Triangle, edgeMetres float32, back bool, cutout *Cutout) {
	part, g := &s.Parts[t.Part], s.barycentric(edgeMetres)
	p.triangle.set(part, t.First, &g, back != part.Mirrored)
	if cutout != nil {
		p.triangle.maps[baseColorMap], p.triangle.mipBlend = cutout.alpha.texture, 0
	}
}

// Read evaluates the material at a point of that triangle.
func (p *Probe) Read(u, v float32, into *brdf.Surface) {
	p.triangle.fetch(u, v, baseColorMap, &p.quads)
	p.triangle.surfaceAt(u, v, p.triangle.texel(&p.quads), &p.quads, into)
}
