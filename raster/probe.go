package raster

import (
	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
)

// Cutouts and probes read a triangle's material without drawing it, at the barycentric coordinates u and v of its
// second and third vertex.

// Triangle is one triangle of a Scene.
type Triangle struct {
	// Part is an index into Parts, and First is where the triangle starts in that part's Indices.
	Part, First uint32
}

// Projected is a triangle as a camera sees it, which selects its mip levels.
type Projected struct {
	Triangle
	// U and V lead from its first vertex to the other two, in metres along the camera's right and up.
	U, V [2]float32
}

// gradients gives planes that take the result of point.
func (t *Projected) gradients(s *Scene) gradients {
	scale := 1 / float64(float32(t.U[0]*t.V[1])-float32(t.V[0]*t.U[1]))
	return gradients{
		bx: float64(t.V[1]) * scale, by: float64(-t.V[0]) * scale, cx: float64(-t.U[1]) * scale, cy: float64(t.U[0]) * scale,
		pixelCells: float32(s.ScreenPixel), thumbnails: anyThumbnail,
	}
}

func (t *Projected) point(u, v float32) (x, y float32) {
	return float32(u*t.U[0]) + float32(v*t.V[0]), float32(u*t.U[1]) + float32(v*t.V[1])
}

// Cutout is the alpha test of one transparent triangle at a time.
type Cutout struct {
	triangle Projected
	alpha    opacity
	material *glb.Material
	// filtered is set if mip levels are used. Their filtering decides how much of a small leaf passes. Without them one texel does as well.
	filtered bool
}

// Aim moves the cutout to a triangle.
func (c *Cutout) Aim(s *Scene, t Projected) {
	p, g := &s.Parts[t.Part], t.gradients(s)
	c.triangle, c.material, c.filtered = t, p.Material, s.ScreenPixel > 0
	c.alpha.set(p, t.First, &g)
}

// Passes is a pass's alpha test. random, from 0 to 1, stands in for the blending of a material that has no cutoff there.
func (c *Cutout) Passes(pass Pass, u, v, random float32) bool {
	cutoff := pass.cutoff(c.material)
	if mode := c.material.Alpha; mode == glb.Hash || mode == glb.Blend && pass == ColorPass {
		cutoff = random
	}
	if c.filtered {
		return c.alpha.at(c.triangle.point(u, v)) >= cutoff
	}
	return c.alpha.nearest(c.triangle.point(u, v)) >= cutoff
}

// Probe evaluates the material of one triangle at a time.
type Probe struct {
	triangle Projected
	surface  interpolator
	quads    mapQuads
}

// Aim moves the probe to the front or the back of a triangle. It reads the very texels that a Cutout tests, so a leaf's
// albedo never comes from a transparent neighbour.
func (p *Probe) Aim(s *Scene, t Projected, back bool) {
	part, g := &s.Parts[t.Part], t.gradients(s)
	if p.triangle = t; part.Material.Alpha == glb.Opaque {
		g.thumbnails = noThumbnail
	}
	p.surface.set(part, t.First, &g, back != part.Mirrored)
}

// Read evaluates the material at a point of that triangle.
func (p *Probe) Read(u, v float32, into *brdf.Surface) {
	x, y := p.triangle.point(u, v)
	p.surface.fetch(x, y, baseColorMap, &p.quads)
	p.surface.surfaceAt(x, y, p.surface.texel(&p.quads), &p.quads, into)
}
