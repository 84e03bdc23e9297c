package raster

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// Bounds returns the bounding box of a model's visible triangles: the least x, y and z, then the greatest.
func Bounds(model *glb.Model) ([6]float64, error) {
	s, err := Flatten(model, [3]float64{})
	if err != nil {
		return [6]float64{}, err
	}
	return s.Box.values(), nil
}

// VisibleBounds is Bounds without what cannot be seen from any side: degenerate triangles, and the areas of transparent
// ones that fail the alpha test.
//
// A face of the box that would move by less than an eighth of the box's length stays where it is. So the corners of
// ordinary leaf cards still count, and their textures are hardly read.
func VisibleBounds(model *glb.Model, levels Decoder) ([6]float64, error) {
	s, err := Flatten(model, [3]float64{})
	if err != nil {
		return [6]float64{}, err
	}
	bindMaterials(s, levels)
	f := boxFinder{outer: s.Box, found: EmptyBox(), budget: maxBoxSamples}
	s.opaqueFirst(f.addPart)
	if !(f.found.LongestSide() >= minSize) {
		return s.Box.values(), nil // Drawing it will say what is wrong.
	}
	return f.found.values(), nil
}

// isInvisible reports whether a primitive's alpha is too low to show, whatever its texture holds.
func isInvisible(p *glb.Primitive) bool {
	if p.Material.Alpha == glb.Opaque {
		return false
	}
	alpha, cutoff := p.Material.BaseColor[3], ColorPass.cutoff(p.Material)
	return alpha < cutoff || p.Colors != nil && !slices.ContainsFunc(p.Colors, func(c [4]float32) bool { return alpha*c[3] >= cutoff })
}

// maxBoxSamples keeps the search under a second.
const maxBoxSamples = 1 << 24

type boxFinder struct {
	// outer bounds all triangles, and found bounds what is known to be visible.
	outer, found Box
	// budget is how many more alpha samples may be taken. After that, transparent triangles count as opaque.
	budget int
}

func (f *boxFinder) addPart(p *Part) {
	for first := uint32(0); int(first)+2 < len(p.Indices) && f.found != f.outer; first += 3 {
		var corners [3]mgl64.Vec3
		own := EmptyBox()
		for i := range corners {
			corners[i][0], corners[i][1], corners[i][2] = p.Position(p.Indices[int(first)+i])
			own.Include(corners[i])
		}
		switch {
		case f.holds(own.Low) && f.holds(own.High):
		case portable.Cross(corners[1].Sub(corners[0]), corners[2].Sub(corners[0])) == mgl64.Vec3{}:
		case p.Material.Alpha == glb.Opaque || f.budget <= 0:
			f.include(own)
		default:
			f.addTransparent(p, first, &corners, own)
		}
	}
}

func (f *boxFinder) holds(p mgl64.Vec3) bool {
	low, high := &f.found.Low, &f.found.High
	return low[0] <= p[0] && p[0] <= high[0] && low[1] <= p[1] && p[1] <= high[1] && low[2] <= p[2] && p[2] <= high[2]
}

func (f *boxFinder) include(b Box) {
	f.found.Include(b.Low)
	f.found.Include(b.High)
	near := float64(f.found.LongestSide() * (1.0 / 8))
	for axis := range 3 {
		if f.found.Low[axis]-f.outer.Low[axis] < near {
			f.found.Low[axis] = f.outer.Low[axis]
		}
		if f.outer.High[axis]-f.found.High[axis] < near {
			f.found.High[axis] = f.outer.High[axis]
		}
	}
}

// addTransparent samples a triangle's alpha on a barycentric grid. A sample that passes adds the grid cell around it.
func (f *boxFinder) addTransparent(p *Part, first uint32, corners *[3]mgl64.Vec3, own Box) {
	const stepsAcrossModel, minSteps = 256, 4
	steps := max(int(own.LongestSide()/f.outer.LongestSide()*stepsAcrossModel), minSteps)
	f.budget -= steps * steps / 2
	// With these gradients, planes take barycentric coordinates in place of x and y.
	var o opacity
	o.set(p, first, &gradients{bx: 1, cy: 1})
	cutoff, step := ColorPass.cutoff(p.Material), 1/float64(steps)
	toB, toC := corners[1].Sub(corners[0]), corners[2].Sub(corners[0])
	for i := range steps {
		for j := range steps - i {
			b, c := float64((float64(i)+1.0/3)*step), float64((float64(j)+1.0/3)*step)
			var at mgl64.Vec3
			for axis := range at {
				at[axis] = corners[0][axis] + float64(b*toB[axis]) + float64(c*toC[axis])
			}
			if f.holds(at) || o.at(float32(b), float32(c)) < cutoff {
				continue
			}
			var cell Box
			for axis := range at {
				reach := float64(max(math.Abs(toB[axis]), math.Abs(toC[axis])) * step)
				cell.Low[axis], cell.High[axis] = max(at[axis]-reach, own.Low[axis]), min(at[axis]+reach, own.High[axis])
			}
			f.include(cell)
		}
	}
}
