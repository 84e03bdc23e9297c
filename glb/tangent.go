package glb

import (
	"math"
	"math/bits"
)

// tangentBytesPerVertex is the most that generateTangents takes, its result included.
const tangentBytesPerVertex = 120

// generateTangents follows MikkTSpace. Vertices with the same position, normal and UV are one. Each takes
// the mean of its triangles' tangents, in its own plane and weighted by their angles there, keeping apart
// the triangles whose texture is mirrored. A vertex on such a seam is not split: as in the engine, its last
// triangle chooses the side.
func generateTangents(p *Primitive) [][4]float32 {
	same := weld(p)
	sums := make([][2]vec3, len(p.Positions))
	sides := make([]uint8, len(p.Positions))
	for i := 0; i < len(p.Indices); i += 3 {
		corners := [3]uint32(p.Indices[i:])
		along, side, ok := triangleTangent(p, corners)
		if !ok {
			continue
		}
		for c, vertex := range corners {
			normal, at := widen(p.Normals[vertex]), widen(p.Positions[vertex])
			next := inPlane(widen(p.Positions[corners[(c+1)%3]]).minus(at), normal)
			previous := inPlane(widen(p.Positions[corners[(c+2)%3]]).minus(at), normal)
			if direction, ok := inPlane(along, normal).unit(); ok {
				sum := &sums[same[vertex]][side]
				*sum = sum.plus(direction.times(angleBetween(next, previous)))
			}
			sides[vertex] = side
		}
	}
	tangents := make([][4]float32, len(p.Positions))
	for vertex, side := range sides {
		if mean, ok := sums[same[vertex]][side].unit(); ok {
			tangents[vertex] = mean.tangent([2]float32{1, -1}[side])
		} else {
			tangents[vertex] = arbitraryTangent(widen(p.Normals[vertex]))
		}
	}
	return tangents
}

// triangleTangent returns the direction in which u grows, and side 1 if the texture is mirrored. It
// reports false for a triangle that covers no area of the texture.
func triangleTangent(p *Primitive, corners [3]uint32) (along vec3, side uint8, ok bool) {
	uv, origin := p.UVs, widen(p.Positions[corners[0]])
	u1, v1 := float64(uv[corners[1]][0])-float64(uv[corners[0]][0]), float64(uv[corners[1]][1])-float64(uv[corners[0]][1])
	u2, v2 := float64(uv[corners[2]][0])-float64(uv[corners[0]][0]), float64(uv[corners[2]][1])-float64(uv[corners[0]][1])
	along = widen(p.Positions[corners[1]]).minus(origin).times(v2).minus(widen(p.Positions[corners[2]]).minus(origin).times(v1))
	// v grows downwards, so an upright texture has a negative area.
	area := float64(u1*v2) - float64(u2*v1)
	if area < 0 {
		return along.times(-1), 0, true
	}
	return along, 1, area > 0
}

// inPlane returns the part of v that lies in the plane of a unit normal.
func inPlane(v, normal vec3) vec3 { return v.minus(normal.times(v.dot(normal))) }

// angleBetween is within 0.0001 radians, by formula 4.4.45 of Abramowitz and Stegun for the arc cosine.
func angleBetween(a, b vec3) float64 {
	cosine := a.dot(b) / math.Sqrt(a.dot(a)*b.dot(b))
	if math.IsNaN(cosine) {
		return 0
	}
	x := min(math.Abs(cosine), 1)
	angle := float64(math.Sqrt(1-x) * (1.5707288 + float64(x*(-0.2121144+float64(x*(0.0742610-float64(x*0.0187293)))))))
	if cosine < 0 {
		return math.Pi - angle
	}
	return angle
}

// weld returns for each vertex the first one with the same position, normal and UV.
func weld(p *Primitive) []uint32 {
	// slots is a hash table of vertices plus one. A map takes longer than all the rest of the work.
	shift := bits.LeadingZeros64(uint64(2 * len(p.Positions)))
	slots := make([]uint32, 1<<(64-shift))
	same := make([]uint32, len(p.Positions))
	for i, at := range p.Positions {
		same[i] = uint32(i)
		normal, uv := p.Normals[i], p.UVs[i]
		var hash uint64
		for _, n := range [...]float32{at[0], at[1], at[2], normal[0], normal[1], normal[2], uv[0], uv[1]} {
			const goldenRatio = 0x9e3779b97f4a7c15
			// Without its sign, -0 lands where 0 does.
			hash = (bits.RotateLeft64(hash, 29) ^ uint64(math.Float32bits(n)<<1)) * goldenRatio
		}
		// A file that is made to collide only loses some welds.
		const maxProbes = 64
		for probe := range uint64(maxProbes) {
			slot := &slots[(hash>>shift+probe)&uint64(len(slots)-1)]
			if *slot == 0 {
				*slot = uint32(i) + 1
				break
			}
			if other := *slot - 1; p.Positions[other] == at && p.Normals[other] == normal && p.UVs[other] == uv {
				same[i] = other
				break
			}
		}
	}
	return same
}
