package raster

import (
	"math/bits"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// shade is the result of shading one point.
type shade struct {
	// direct and ambient are the results of brdf.Lighting.Shade. A relit sprite does not use them.
	direct, ambient f32.Vec
	brdf.Surface
	// lit is 0 for an unlit material, and otherwise 1.
	lit float32
}

// total accumulates a cell's samples, each weighted by its coverage, so color is premultiplied.
type total struct {
	color         f32.Vec
	weight, depth float32
}

// relitTotal accumulates the other maps of a relit sprite.
type relitTotal struct {
	normal, emission, transmitted                           f32.Vec
	occlusion, roughness, metallic, lit, specular, exposure float32
}

// interpolatorSlots is the size of a tile's direct-mapped cache of interpolators. Triangles that are close on screen
// mostly have close IDs, so they seldom collide.
const interpolatorSlots = 128

// shading is the part of a tile that turns the visibility buffer into colours.
type shading struct {
	frame         *frameJob
	interpolators [interpolatorSlots]interpolator
	totals        [tileCells]total
	quads         [samplesPerCell]mapQuads
	relitTotals   [tileCells]relitTotal
	// transmittance is how much of each sample is still visible through the blended triangles composited so far.
	transmittance [tileCells]perSample
	// outermost is what findOutermost found.
	outermost []perSample
}

var unitWeights = perSample{1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1}

// resolve shades what findVisible left in the visibility buffer, once for each triangle in each cell.
func (t *tile) resolve(frame *frameJob) {
	t.frame = frame
	clear(t.totals[:])
	if frame.relit {
		clear(t.relitTotals[:])
	}
	blended := t.compositeBlended()
	for y := range t.height() {
		for cell := y * tileSide; cell < y*tileSide+t.width(); cell++ {
			ids, weights := &t.ids[cell], &unitWeights
			if blended {
				weights = &t.transmittance[cell]
			}
			for left := sampleMask(fullMask); left != 0; {
				id := ids[left.first()]
				mask := matchID(ids, id)
				if left &^= mask; id != 0 {
					t.shadeFragment(t.interpolator(id), fragment{uint16(cell), mask}, weights)
				}
			}
		}
	}
}

// compositeBlended adds the blended triangles, and reports whether there are any. Godot draws each over those before it.
// Compositing them in reverse with the under operator gives the same result, and needs only a transmittance for each sample.
func (t *tile) compositeBlended() (found bool) {
	for id := uint32(len(t.triangles)); id > 0; id-- {
		p, first := t.partOf(id)
		if p.Material.Alpha != glb.Blend {
			break
		}
		if !found {
			for cell := range t.transmittance {
				t.transmittance[cell] = unitWeights
			}
			found = true
		}
		for _, frag := range t.coverTransparent(p, first) {
			t.alphas = perSample{}
			frag.mask = t.opacity.test(leastAlpha, frag, &t.alphas)
			transmitted := &t.transmittance[frag.cell]
			for left := frag.mask; left != 0; left = left.withoutFirst() {
				s := left.first()
				t.alphas[s] = float32(f32.Clamp(t.alphas[s], 0, 1) * transmitted[s])
				transmitted[s] -= t.alphas[s]
			}
			if frag.mask != 0 {
				t.shadeFragment(t.interpolator(id), frag, &t.alphas)
			}
		}
	}
	return found
}

func (t *tile) interpolator(id uint32) *interpolator {
	f := &t.interpolators[id%interpolatorSlots]
	if f.id != id {
		p, first := t.partOf(id)
		var c screenTriangle
		c.set(t.projection, p, first)
		g := c.gradients(t.area.left, t.area.top)
		g.pixelCells, g.thumbnails = t.shadingPixel(p), t.projection.thumbnails
		f.id, f.depth = id, g.plane(c.a.z, c.b.z, c.c.z)
		if f.set(p, first, &g, c.doubleArea() > 0); f.constant {
			t.shadePoint(f, 0, 0, &f.constantShade)
		}
	}
	return f
}

func (t *tile) shadePoint(f *interpolator, x, y float32, s *shade) {
	f.fetch(x, y, baseColorMap, &t.quads[0])
	t.shadeAt(f, x, y, f.texel(&t.quads[0]), &t.quads[0], s)
}

func (t *tile) shadeAt(f *interpolator, x, y float32, texel f32.Vec, quads *mapQuads, s *shade) {
	f.surfaceAt(x, y, texel, quads, &s.Surface)
	switch {
	case f.material.Unlit:
		*s = shade{ambient: s.Albedo, Surface: brdf.Surface{Emission: s.Albedo, Normal: s.Normal, Occlusion: 1, Roughness: 1, Specular: glb.UsualSpecular}}
	case t.frame.relit:
		s.lit = 1
	default:
		s.direct, s.ambient = t.frame.lighting.Shade(&s.Surface)
	}
}

// shadeFragment shades a fragment and adds it to its cell. As with MSAA it is shaded once, at its centroid, unless a
// texture is finer than the cell.
func (t *tile) shadeFragment(f *interpolator, frag fragment, weights *perSample) {
	left, top := frag.corner()
	weight, x, y := centroid(frag.mask, weights)
	if weight == 0 {
		return
	}
	x, y = left+x, top+y
	sum := &t.totals[frag.cell]
	sum.weight += weight
	sum.depth += float32(f.depth.at(x, y) * weight)
	sunVisibility := float32(1)
	if t.frame.shadows != nil {
		sunVisibility = t.frame.shadows.unshadowed(f, t.area, frag, weights) / weight
	} else if t.frame.buriedDepth > 0 {
		sunVisibility = t.exposed(f, frag, weights) / weight
	}

	if f.constant {
		t.add(frag.cell, &f.constantShade, sunVisibility, weight)
		return
	}
	var s shade
	switch {
	case f.surfaceVaries:
		f.fetchSamples(frag, &t.quads)
		for rest := frag.mask; rest != 0; rest = rest.withoutFirst() {
			i := rest.first()
			t.shadeAt(f, left+sampleX[i], top+sampleY[i], f.texel(&t.quads[i]), &t.quads[i], &s)
			t.add(frag.cell, &s, sunVisibility, weights[i])
		}
		return
	case f.colorVaries:
		f.fetch(x, y, metalRoughMap, &t.quads[0])
		t.shadeAt(f, x, y, t.texelSum(f, frag, weights).Scale(1/weight), &t.quads[0], &s)
	default:
		t.shadePoint(f, x, y, &s)
	}
	t.add(frag.cell, &s, sunVisibility, weight)
}

// positionSums tabulates the sums of sampleX and sampleY for each value of a mask's low byte, and of its high byte.
var positionSums = func() (sums [2][256][2]float32) {
	for half := range sums {
		for set := range sums[half] {
			for left := sampleMask(set << (8 * half)); left != 0; left = left.withoutFirst() {
				sums[half][set][0] += sampleX[left.first()]
				sums[half][set][1] += sampleY[left.first()]
			}
		}
	}
	return sums
}()

// centroid returns the total weight of the samples, and their weighted mean position in the cell.
func centroid(samples sampleMask, weights *perSample) (weight, x, y float32) {
	if weights == &unitWeights {
		upper, lower, count := &positionSums[0][uint8(samples)], &positionSums[1][samples>>8], float32(bits.OnesCount16(uint16(samples)))
		return count, (upper[0] + lower[0]) / count, (upper[1] + lower[1]) / count
	}
	for ; samples != 0; samples = samples.withoutFirst() {
		s := samples.first()
		weight, x, y = weight+weights[s], x+float32(weights[s]*sampleX[s]), y+float32(weights[s]*sampleY[s])
	}
	const invisible = 1e-6
	if weight < invisible {
		return 0, 0, 0
	}
	return weight, x / weight, y / weight
}

func (t *tile) add(cell uint16, s *shade, sunVisibility, weight float32) {
	sum := &t.totals[cell]
	if !t.frame.relit {
		sum.color = sum.color.Add(s.direct.Scale(sunVisibility).Add(s.ambient).Scale(weight))
		return
	}
	sum.color = sum.color.Add(s.Albedo.Scale(weight))
	t.relitTotals[cell].add(&relitTotal{s.Normal, s.Emission, s.Transmitted(), s.Occlusion, s.Roughness, s.Metallic, s.lit, s.Specular, sunVisibility}, weight)
}

func (r *relitTotal) add(other *relitTotal, weight float32) {
	r.normal = r.normal.Add(other.normal.Scale(weight))
	r.emission = r.emission.Add(other.emission.Scale(weight))
	r.occlusion += float32(other.occlusion * weight)
	r.roughness += float32(other.roughness * weight)
	r.metallic += float32(other.metallic * weight)
	r.lit += float32(other.lit * weight)
	r.transmitted = r.transmitted.Add(other.transmitted.Scale(weight))
	r.specular += float32(other.specular * weight)
	r.exposure += float32(other.exposure * weight)
}

// shadingPixel is the pixel width, in cells, that selects a part's mip levels for shading. A sprite of several views is
// shaded many times over, so its opaque parts take a level that is coarse enough for one fetch per cell.
func (t *tile) shadingPixel(p *Part) float32 {
	screenPixel := t.projection.pixelCells()
	if t.frame.severalViews && screenPixel > 0 && p.Material.Alpha == glb.Opaque {
		return max(screenPixel, minPrefilteredCells)
	}
	return screenPixel
}

// texelSum is the weighted sum of the base colour texture over a fragment's samples. A sprite of several views saves
// half the fetches of trilinear filtering, by dithering between the two mip levels from cell to cell.
func (t *tile) texelSum(f *interpolator, frag fragment, weights *perSample) f32.Vec {
	finer, coarser := &f.maps[baseColorMap], &f.maps[coarserColorMap]
	switch {
	case f.mipBlend == 0:
	case !t.frame.severalViews:
		return colorSum(finer, frag, weights).Mix(colorSum(coarser, frag, weights), f.mipBlend)
	case float32(portable.GoldenSequence(int(frag.cell)+int(f.id))) < float32(f.mipBlend*(1<<16)):
		return colorSum(coarser, frag, weights)
	}
	return colorSum(finer, frag, weights)
}
