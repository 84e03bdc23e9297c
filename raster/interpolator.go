package raster

import (
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
)

// varying is a vertex attribute, interpolated by the barycentric coordinates u and v.
type varying struct{ origin, perU, perV f32.Vec }

func varyingOf(a, b, c f32.Vec) varying { return varying{a, b.Sub(a), c.Sub(a)} }

func (r *varying) at(u, v float32) f32.Vec {
	return r.origin.Add(r.perU.Scale(u)).Add(r.perV.Scale(v))
}

func (r *varying) constant() bool { return r.perU == f32.Vec{} && r.perV == f32.Vec{} }

// interpolator is a triangle set up for shading in one tile. It gives the material's values at any point.
type interpolator struct {
	id       uint32
	material *material
	// u and v are the barycentric coordinates of the second and third vertex.
	u, v, depth        plane
	color, normal      varying
	tangent, bitangent varying
	maps               [mapCount]sampler
	// mipBlend is the trilinear weight of coarserColorMap.
	mipBlend float32

	// constant is set if the surface is the same all over the triangle. It is then shaded once, into constantShade.
	constant      bool
	constantShade shade
	// colorVaries is set if the base colour texture has detail finer than a cell. It is then averaged over the
	// samples before shading. surfaceVaries says that of any other map. Lighting is not linear in those, so each
	// sample is then shaded by itself.
	colorVaries, surfaceVaries bool
}

// set prepares everything but the depth, for a triangle with the given winding on screen.
func (f *interpolator) set(p *Part, first uint32, g *gradients, clockwise bool) {
	indices := p.Indices[first : first+3]
	f.material = p.material
	f.u, f.v = g.plane(0, 1, 0), g.plane(0, 0, 1)

	base := f32.V(p.material.BaseColor[0], p.material.BaseColor[1], p.material.BaseColor[2])
	f.color = varying{origin: base}
	if p.Colors != nil {
		tinted := func(i uint32) f32.Vec { return base.Mul(f32.V(p.Colors[i][0], p.Colors[i][1], p.Colors[i][2])) }
		f.color = varyingOf(tinted(indices[0]), tinted(indices[1]), tinted(indices[2]))
	}

	// Godot flips the normal by the winding on screen alone, so a mirrored double-sided part is lit from behind.
	side := float32(1)
	if p.material.DoubleSided && clockwise {
		side = -1
	}
	normal := func(i uint32) f32.Vec { return p.normals.Apply(f32.From(p.Normals[i])).Normalize().Scale(side) }
	f.normal = varying{origin: normal(indices[0])}
	if n := p.Normals; n[indices[0]] != n[indices[1]] || n[indices[0]] != n[indices[2]] {
		f.normal = varyingOf(f.normal.origin, normal(indices[1]), normal(indices[2]))
	}

	f.constant = f.color.constant() && f.normal.constant()
	f.setMaps(p, indices, g)
}

func (f *interpolator) setMaps(p *Part, indices []uint32, g *gradients) {
	p.material.decodeUnclaimed()
	f.surfaceVaries = false
	color := &f.maps[baseColorMap]
	f.maps[coarserColorMap].pixels = nil
	f.mipBlend = color.set(p, baseColorMap, indices, g, &f.maps[coarserColorMap])
	f.constant, f.colorVaries = f.constant && color.constant(), color.varies()
	for slot := metalRoughMap; slot < mapCount; slot++ {
		m := &f.maps[slot]
		if p.material.textures[slot] == nil || slot == normalMap && p.Tangents == nil {
			m.pixels = nil
			continue
		}
		if m.set(p, slot, indices, g, nil); m.pixels != nil {
			f.constant = f.constant && m.constant() && slot != normalMap
			f.surfaceVaries = f.surfaceVaries || m.varies()
		}
	}
	if f.maps[normalMap].pixels == nil {
		return
	}
	var tangents, bitangents [3]f32.Vec
	for corner, i := range indices {
		tangent := f32.V(p.Tangents[i][0], p.Tangents[i][1], p.Tangents[i][2])
		tangents[corner] = p.normals.Apply(tangent).Normalize()
		bitangents[corner] = p.normals.Apply(f32.From(p.Normals[i]).Cross(tangent).Scale(p.Tangents[i][3])).Normalize()
	}
	f.tangent = varyingOf(tangents[0], tangents[1], tangents[2])
	f.bitangent = varyingOf(bitangents[0], bitangents[1], bitangents[2])
}

// mapQuads has a texel quad for each texture slot.
type mapQuads [mapCount]texelQuad

// fetch reads the texel quads at a point, for the slots from the given one on.
func (f *interpolator) fetch(x, y float32, from int, quads *mapQuads) {
	for slot := from; slot < mapCount; slot++ {
		if m := &f.maps[slot]; m.pixels != nil {
			m.fetch(x, y, &quads[slot])
		}
	}
}

// fetchSamples reads the quads of all a fragment's samples before any is filtered, so that their cache misses overlap.
func (f *interpolator) fetchSamples(frag fragment, quads *[samplesPerCell]mapQuads) {
	for slot := range f.maps {
		if m := &f.maps[slot]; m.pixels != nil {
			fetchQuads(m, frag, quads, slot)
		}
	}
}

func fetchQuadsPlain(m *sampler, frag fragment, quads *[samplesPerCell]mapQuads, slot int) {
	x, y := frag.corner()
	for left := frag.mask; left != 0; left = left.withoutFirst() {
		s := left.first()
		m.fetch(x+sampleX[s], y+sampleY[s], &quads[s][slot])
	}
}

// texel filters the base colour texture trilinearly.
func (f *interpolator) texel(quads *mapQuads) f32.Vec {
	if f.maps[baseColorMap].pixels == nil {
		return f32.Splat(1)
	}
	if f.mipBlend == 0 {
		return quads[baseColorMap].color()
	}
	return quads[baseColorMap].color().Mix(quads[coarserColorMap].color(), f.mipBlend)
}

// surfaceAt evaluates the material at a point. The base colour texel is passed in, since the caller may have
// averaged it over samples.
func (f *interpolator) surfaceAt(x, y float32, texel f32.Vec, quads *mapQuads, s *brdf.Surface) {
	u, v := f.u.at(x, y), f.v.at(x, y)
	s.Albedo = f.color.at(u, v).Mul(texel)
	s.Emission, s.Backlight, s.Specular = f32.From(f.material.Emission), f32.From(f.material.Backlight), f.material.Specular
	s.Occlusion, s.Roughness, s.Metallic = 1, f.material.Roughness, f.material.Metallic
	normal := f.normal.at(u, v)

	if t := &quads[metalRoughMap]; f.maps[metalRoughMap].pixels != nil {
		s.Roughness, s.Metallic = float32(s.Roughness*t.green()), float32(s.Metallic*t.blue())
	}
	if t := &quads[occlusionMap]; f.maps[occlusionMap].pixels != nil {
		s.Occlusion = t.red()
	}
	if t := &quads[emissionMap]; f.maps[emissionMap].pixels != nil {
		s.Emission = s.Emission.Mul(t.color())
	}
	if t := &quads[backlightMap]; f.maps[backlightMap].pixels != nil {
		s.Backlight = s.Backlight.Add(f32.V(t.red(), t.green(), t.blue()))
	}
	if t := &quads[normalMap]; f.maps[normalMap].pixels != nil {
		// Godot reconstructs z and ignores the map's blue. It applies the scale by mixing with the vertex normal,
		// where glTF scales x and y.
		along, across := float32(t.red()*2)-1, float32(t.green()*2)-1
		out := f32.Sqrt(f32.Clamp(1-float32(along*along)-float32(across*across), 0, 1))
		mapped := f.tangent.at(u, v).Scale(along).Add(f.bitangent.at(u, v).Scale(across)).Add(normal.Scale(out))
		normal = normal.Mix(mapped, f.material.NormalScale)
	}
	s.Normal = normal.Normalize()
	s.Roughness, s.Metallic = f32.Clamp(s.Roughness, 0, 1), f32.Clamp(s.Metallic, 0, 1)
}
