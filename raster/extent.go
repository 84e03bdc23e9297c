package raster

import (
	"math"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// extent is a rectangle in metres along a camera's right and up.
type extent struct{ left, bottom, right, top float64 }

func (e extent) longerSide() float64 { return max(e.right-e.left, e.top-e.bottom) }

// extentFinder finds the screen-space bounds of what is visible. The transparent corners of a leaf card, back faces and
// edge-on triangles do not count.
type extentFinder struct {
	projection *projection
	// found is in subs.
	found rect
	// step is the distance between alpha samples on a transparent triangle, in cells.
	step float32
	// budget is how many more alpha samples may be taken. After that, transparent triangles count as opaque.
	budget int
}

// maxExtentSamples is the budget for all views of a sprite together. It limits the search to a few seconds.
const maxExtentSamples = 1 << 27

// visibleExtent is accurate to a fraction of a pixel of a sprite of that size. It returns false if nothing is visible.
func visibleExtent(s *Scene, view View, size, budget int, each scheduler) (extent, bool) {
	const cellsAcrossBits, samplesPerPixel = 11, 4
	seen := s.Box.SeenFrom(view)
	across := max(seen.High[0]-seen.Low[0], seen.High[1]-seen.Low[1], minSize)
	// The scale is a power of two, so that round coordinates survive the conversion to fixed point and back.
	_, exponent := math.Frexp(across)
	scale := math.Ldexp(1, cellsAcrossBits-exponent)
	c := camera{view: view, left: math.Floor(seen.Low[0]*scale) / scale, top: math.Ceil(seen.High[1]*scale) / scale, cellsPerMetre: scale}
	v := extentFinder{
		projection: project(s, c, each), found: rect{math.MaxInt32, math.MaxInt32, math.MinInt32, math.MinInt32},
		step: float32(across * scale / float64(size*samplesPerPixel)), budget: budget,
	}
	s.opaqueFirst(v.addPart)
	metres := func(subs int32) float64 { return float64(subs) / (subsPerCell * scale) }
	f := v.found
	return extent{c.left + metres(f.left), c.top - metres(f.bottom), c.left + metres(f.right), c.top - metres(f.top)}, !f.empty()
}

func (v *extentFinder) addPart(p *Part) {
	for first := uint32(0); int(first)+2 < len(p.Indices); first += 3 {
		var t screenTriangle
		t.set(v.projection, p, first)
		box := t.bounds()
		if box.left >= v.found.left && box.right <= v.found.right && box.top >= v.found.top && box.bottom <= v.found.bottom {
			continue
		}
		if !p.passesCulling(t.doubleArea()) || v.edgeOn(&t, box) {
			continue
		}
		if p.Material.Alpha == glb.Opaque || v.budget <= 0 {
			v.include(box)
		} else {
			v.addTransparent(p, first, &t, box)
		}
	}
}

func (v *extentFinder) include(s rect) {
	f := &v.found
	*f = rect{min(f.left, s.left), min(f.top, s.top), max(f.right, s.right), max(f.bottom, s.bottom)}
}

// edgeOn reports whether a triangle is seen so nearly edge-on that no sample will hit it. One that is merely narrow
// still counts, since a thin round pole consists of nothing else.
func (v *extentFinder) edgeOn(t *screenTriangle, box rect) bool {
	const minWidthInSteps, maxSlope = 1.0 / 16, 1000
	width := math.Abs(float64(t.doubleArea())) / float64(max(box.right-box.left, box.bottom-box.top))
	if width >= float64(v.step)*subsPerCell*minWidthInSteps {
		return false
	}
	g := t.gradients(0, 0)
	depth := g.plane(t.a.z, t.b.z, t.c.z)
	return f32.Abs(depth.perX)+f32.Abs(depth.perY) > maxSlope
}

// addTransparent scans a triangle inwards from each side on which it sticks out of the bounds found so far. The first
// scanline with a sample that passes the alpha test moves that side of the bounds.
func (v *extentFinder) addTransparent(p *Part, first uint32, t *screenTriangle, box rect) {
	var o opacity
	g := t.gradients(0, 0)
	g.pixelCells = v.projection.pixelCells()
	o.set(p, first, &g)
	cutoff := ColorPass.cutoff(p.Material)
	corners := [3][2]int32{{t.a.x, t.a.y}, {t.b.x, t.b.y}, {t.c.x, t.c.y}}
	for _, side := range [4]struct {
		axis         int
		outer, inner int32
		found        *int32
	}{
		{0, box.left, box.right, &v.found.left}, {0, box.right, box.left, &v.found.right},
		{1, box.top, box.bottom, &v.found.top}, {1, box.bottom, box.top, &v.found.bottom},
	} {
		depth := float32(side.inner - side.outer)
		lines := int(f32.Abs(depth)/(v.step*subsPerCell)) + 1
		for line := range lines {
			edge := side.outer + int32(depth*float32(line)/float32(lines))
			if depth > 0 && edge >= *side.found || depth < 0 && edge <= *side.found {
				break
			}
			middle := float32(side.outer) + float32(depth*jittered(line))/float32(lines)
			if v.budget <= 0 || v.showsAlong(&o, cutoff, &corners, side.axis, middle) {
				*side.found = edge
				break
			}
		}
	}
}

// showsAlong reports whether the alpha test passes anywhere on the triangle's scanline at axis = value.
func (v *extentFinder) showsAlong(o *opacity, cutoff float32, corners *[3][2]int32, axis int, value float32) bool {
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for i, from := range corners {
		to := corners[(i+1)%3]
		if start, end := float32(from[axis]), float32(to[axis]); (start <= value) != (end <= value) {
			crossing := f32.Mix(float32(from[1-axis]), float32(to[1-axis]), (value-start)/(end-start))
			low, high = min(low, crossing), max(high, crossing)
		}
	}
	if low > high {
		return false
	}
	points := int((high-low)/(v.step*subsPerCell)) + 1
	v.budget -= points
	var at [2]float32
	at[axis] = value / subsPerCell
	for point := range points {
		at[1-axis] = f32.Mix(low, high, jittered(point)/float32(points)) / subsPerCell
		if o.at(at[0], at[1]) >= cutoff {
			return true
		}
	}
	return false
}

// jittered returns a position between stratum and stratum + 1. For stratum 0 it is the middle.
func jittered(stratum int) float32 {
	const whole = 1 << 16
	return float32(stratum) + float32(float32((portable.GoldenSequence(stratum)+whole/2)%whole)*(1.0/whole))
}
