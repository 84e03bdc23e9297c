package sample

import (
	"math"
	"slices"
)

// rock is a mossy boulder with about the given radii: what is left of a block after many flat cuts.
func rock(seed uint64, radii vec) []*part {
	const cuts, sunkBelowCentre = 64, 0.4
	d := newDice(seed)
	// A cut keeps the points whose product with it is at most 1.
	planes := []vec{up(-1 / (sunkBelowCentre + 0.05))}
	for i := range cuts {
		out := direction(goldenAngle*float64(i), math.Asin(1-2*(float64(i)+0.5)/cuts)).Add(d.direction().Mul(0.25))
		planes = append(planes, out.Normalize().Mul(1/d.between(0.8, 0.97)))
	}
	stone := solid("rock", nil)
	for i, plane := range planes {
		normal := plane.Normalize()
		centre, right := plane.Mul(1/plane.LenSqr()), perpendicular(normal).Mul(4)
		top := normal.Cross(right)
		facet := []vec{centre.Add(right), centre.Add(top), centre.Sub(right), centre.Sub(top)}
		for _, other := range slices.Concat(planes[:i], planes[i+1:]) {
			facet = cut(facet, other)
		}
		if len(facet) < 3 {
			continue
		}
		for n, corner := range facet {
			facet[n] = vec{corner.X() * radii.X(), (corner.Y() + sunkBelowCentre) * radii.Y(), corner.Z() * radii.Z()}
		}
		moss := min(max(3*(normal.Y()-0.55), 0), 0.85)
		color := mix(vec{0.36, 0.34, 0.31}, vec{0.17, 0.29, 0.06}, moss)
		stone.face(color.Mul(d.between(0.85, 1.15)), facet...)
	}
	return []*part{stone}
}

// cut returns the part of a convex polygon whose product with plane is at most 1.
func cut(polygon []vec, plane vec) (kept []vec) {
	for i, from := range polygon {
		to := polygon[(i+1)%len(polygon)]
		fromDepth, toDepth := 1-from.Dot(plane), 1-to.Dot(plane)
		if fromDepth >= 0 {
			kept = append(kept, from)
		}
		if fromDepth*toDepth < 0 {
			kept = append(kept, mix(from, to, fromDepth/(fromDepth-toDepth)))
		}
	}
	return kept
}

// hut is a thatched house on stilts, with its door and steps towards +Z.
func hut(seed uint64) []*part {
	const halfWidth, halfDepth, floor, eaves = 1.9, 1.6, 0.8, 3.2
	d := newDice(seed)
	boards := solid("walls", grainTexture(d, rgb(0xb58452), rgb(0xdcb27c), plankJoints))
	beam, opening, paint := grey(0.4), grey(0.03), vec{0.08, 0.62, 1}
	boards.box(grey(1), vec{-halfWidth, floor, -halfDepth}, vec{halfWidth, eaves, halfDepth})
	boards.box(beam, vec{-halfWidth - 0.3, floor - 0.16, -halfDepth - 0.3}, vec{halfWidth + 0.3, floor, halfDepth + 0.7})
	for _, x := range []float64{-halfWidth, halfWidth} {
		for _, z := range []float64{-halfDepth, halfDepth} {
			boards.box(beam, vec{x - 0.1, 0, z - 0.1}, vec{x + 0.1, eaves, z + 0.1})
		}
	}
	boards.box(beam, vec{-1.35, floor, halfDepth}, vec{-0.25, floor + 1.95, halfDepth + 0.04})
	boards.box(opening, vec{-1.25, floor, halfDepth}, vec{-0.35, floor + 1.85, halfDepth + 0.06})
	for step := range 3 {
		top, back := floor-0.2*float64(step+1), halfDepth+0.7+0.28*float64(step)
		boards.box(grey(0.75), vec{-1.35, top - 0.07, back}, vec{-0.25, top, back + 0.3})
		boards.box(beam, vec{-1.25, 0, back}, vec{-0.35, top - 0.07, back + 0.2})
	}
	// Each window is one box through the house, which shows on two opposite walls.
	boards.box(opening, vec{0.55, 1.7, -halfDepth - 0.03}, vec{1.2, 2.45, halfDepth + 0.03})
	boards.box(opening, vec{-halfWidth - 0.03, 1.7, -0.4}, vec{halfWidth + 0.03, 2.45, 0.4})
	for _, side := range []float64{0, 1} {
		x, z := 0.23+0.97*side, -0.78+1.18*side
		boards.box(paint, vec{x, 1.66, -halfDepth - 0.07}, vec{x + 0.32, 2.49, halfDepth + 0.07})
		boards.box(paint, vec{-halfWidth - 0.07, 1.66, z}, vec{halfWidth + 0.07, 2.49, z + 0.38})
	}
	return []*part{boards, thatch(d, eaves-0.35)}
}

// thatch is a rounded roof of overlapping, ragged layers of straw.
func thatch(d dice, bottom float64) *part {
	const layers, bundles, layerHeight = 4, 72, 0.6
	straw := solid("roof", grainTexture(d, rgb(0xb98d3e), rgb(0xf2d88a), noJoints))
	straw.doubleSided = true
	for layer := range layers {
		var ragged [bundles]float64
		for i := range ragged {
			ragged[i] = d.between(-0.07, 0.07)
		}
		straw.sheet(bundles, 2, func(u, v float64) vertex {
			out := direction(u*fullTurn, 0)
			squared := math.Pow(math.Pow(out.X(), 4)+math.Pow(out.Z(), 4), -0.25)
			rise := float64(layer) + v*1.3
			radius := squared * (1.01 - rise/(layers+0.3) + 0.06*(1-v))
			height := bottom + rise*layerHeight + (1-v)*ragged[int(math.Round(u*bundles))%bundles]
			position := vec{2.6 * radius * out.X(), height, 2.35 * radius * out.Z()}
			return vertex{position, out.Add(up(1)), point{u * float64(layers-layer), v}, grey(1 - 0.6*v*v)}
		})
	}
	return straw
}

// axe is 70 centimetres long, with its edge towards +X.
func axe(seed uint64) []*part {
	handle := solid("handle", grainTexture(newDice(seed), rgb(0xa8703c), rgb(0xdba968), noJoints))
	shaft := curve(vec{-0.02, 0, 0}, vec{0.025, 0.3, 0}, up(0.7))
	handle.tube(10, 28, 1, shaft, func(t float64) float64 {
		return (0.021 + 0.01*math.Pow(1-t, 12)) * min(1, 0.01+100*t*(1-t))
	})
	grip := solid("grip", grainTexture(newDice(seed), rgb(0x8c2f24), rgb(0xb8452f), ringJoints))
	grip.tube(10, 4, 4, func(t float64) vec { return shaft(0.1 + 0.28*t) }, taper(0.026, 0.024))

	head := &part{name: "head", roughness: 0.45, metallic: 0.5}
	for _, side := range []float64{-1, 1} {
		head.sheet(12, 8, func(u, v float64) vertex {
			across := (2*v - 1) * side
			x := -0.05 + u*(0.25-0.035*across*across)
			y := 0.61 - 0.025*u*u + across*(0.04+0.075*u*u*u)
			thickness := 0.032 * min(1, 0.01+20*u) * math.Sqrt(1.0001-u) * min(1, 0.01+6*(1-across*across))
			return vertex{position: vec{x, y, side * thickness}, color: mix(vec{0.3, 0.33, 0.38}, grey(0.95), math.Pow(u, 6))}
		})
	}
	return []*part{handle, grip, head}
}
