package sample

import (
	"image"
	"math"
	"math/rand/v2"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

const fullTurn = 2 * math.Pi

// part is one named mesh with its material.
type part struct {
	name string
	// texture is the base colour. Without one, the vertex colours are.
	texture                      *image.NRGBA
	masked, blended, doubleSided bool
	roughness, metallic          float64
	// isBare leaves the texture out of the model, for a scene to put on.
	isBare bool

	vertices []vertex
	indices  []uint32
}

type vertex struct {
	position vec
	// normal is left zero for the mean of the triangles that use the vertex.
	normal vec
	uv     mgl64.Vec2
	// color is linear.
	color vec
}

func solid(name string, texture *image.NRGBA) *part {
	return &part{name: name, texture: texture, roughness: 0.9}
}

func foliage(name string, texture *image.NRGBA) *part {
	return &part{name: name, texture: texture, masked: true, roughness: 0.8}
}

// sheet adds a surface of columns by rows quads. Seen from its front, u runs right and v runs up.
func (p *part) sheet(columns, rows int, at func(u, v float64) vertex) {
	first := len(p.vertices)
	for row := range rows + 1 {
		for column := range columns + 1 {
			p.vertices = append(p.vertices, at(float64(column)/float64(columns), float64(row)/float64(rows)))
		}
	}
	for row := range rows {
		for column := range columns {
			low := uint32(first + row*(columns+1) + column)
			high := low + uint32(columns+1)
			p.indices = append(p.indices, low, low+1, high+1, low, high+1, high)
		}
	}
}

// addBackFaces repeats every triangle facing the other way. Unlike a double-sided material it keeps
// the normals, so that a crown is shaded as one soft volume.
func (p *part) addBackFaces() {
	front := p.indices
	for i := 0; i < len(front); i += 3 {
		p.indices = append(p.indices, front[i], front[i+2], front[i+1])
	}
}

// tube adds a round limb along path, which like radius runs from t = 0 to 1. The texture goes round
// once, and along repeats times.
func (p *part) tube(sides, rings int, repeats float64, path func(t float64) vec, radius func(t float64) float64) {
	const step = 1e-3
	side := perpendicular(path(1).Sub(path(0)))
	p.sheet(sides, rings, func(u, t float64) vertex {
		along := path(t + step).Sub(path(t)).Normalize()
		front := side.Cross(along).Normalize()
		out := front.Mul(math.Cos(u * fullTurn)).Add(along.Cross(front).Mul(math.Sin(u * fullTurn)))
		position := path(t).Add(out.Mul(radius(t)))
		if path(t).Y() == 0 { // a leaning trunk still stands flat on the ground
			position[1] = 0
		}
		return vertex{position, out, mgl64.Vec2{u, t * repeats}, grey(1)}
	})
}

// ball adds a sphere.
func (p *part) ball(centre vec, radius float64, color vec) {
	p.sheet(8, 6, func(u, v float64) vertex {
		out := direction(u*fullTurn, (v-0.5)*math.Pi)
		return vertex{position: centre.Add(out.Mul(radius)), normal: out, color: color}
	})
}

// face adds a flat convex polygon, counter-clockwise from its front, with one copy of the texture
// to a square metre.
func (p *part) face(color vec, corners ...vec) {
	first := uint32(len(p.vertices))
	right := corners[1].Sub(corners[0]).Normalize()
	normal := right.Cross(corners[2].Sub(corners[0])).Normalize()
	for i, corner := range corners {
		uv := mgl64.Vec2{corner.Dot(right), -corner.Dot(normal.Cross(right))}
		p.vertices = append(p.vertices, vertex{corner, normal, uv, color})
		if i >= 2 {
			p.indices = append(p.indices, first, first+uint32(i-1), first+uint32(i))
		}
	}
}

// box adds an upright box between two opposite corners.
func (p *part) box(color, least, greatest vec) {
	x, y, z, right, top, front := least[0], least[1], least[2], greatest[0], greatest[1], greatest[2]
	floor := []vec{{x, y, front}, {right, y, front}, {right, y, z}, {x, y, z}}
	rise := vec{0, top - y, 0}
	for i, from := range floor {
		to := floor[(i+1)%4]
		p.face(color, from, to, to.Add(rise), from.Add(rise))
	}
	p.face(color, floor[3], floor[2], floor[1], floor[0])
	p.face(color, floor[0].Add(rise), floor[1].Add(rise), floor[2].Add(rise), floor[3].Add(rise))
}

// normals returns each vertex's own normal, or else the mean of its triangles', at unit length.
func (p *part) normals() []vec {
	normals := make([]vec, len(p.vertices))
	for i := 0; i < len(p.indices); i += 3 {
		corners := p.indices[i : i+3]
		a, b, c := p.vertices[corners[0]].position, p.vertices[corners[1]].position, p.vertices[corners[2]].position
		for _, corner := range corners {
			normals[corner] = normals[corner].Add(b.Sub(a).Cross(c.Sub(a)))
		}
	}
	for i, v := range p.vertices {
		if v.normal != (vec{}) {
			normals[i] = v.normal
		}
		normals[i] = normals[i].Normalize()
	}
	return normals
}

// direction is the unit vector at yaw and pitch, in radians: +Z at 0 and 0.
func direction(yaw, pitch float64) vec {
	return vec{math.Sin(yaw) * math.Cos(pitch), math.Sin(pitch), math.Cos(yaw) * math.Cos(pitch)}
}

// perpendicular is a unit vector at right angles to v.
func perpendicular(v vec) vec {
	if math.Abs(v.Y()) > 0.9*v.Len() {
		return v.Cross(vec{0, 0, 1}).Normalize()
	}
	return v.Cross(up(1)).Normalize()
}

// curve is the parabola from start to end that bends towards control.
func curve(start, control, end vec) func(t float64) vec {
	return func(t float64) vec { return mix(mix(start, control, t), mix(control, end, t), t) }
}

func line(start, end vec) func(t float64) vec {
	return func(t float64) vec { return mix(start, end, t) }
}

func taper(start, end float64) func(t float64) float64 {
	return func(t float64) float64 { return start + (end-start)*t }
}

func up(metres float64) vec       { return vec{0, metres, 0} }
func grey(level float64) vec      { return vec{level, level, level} }
func mix(a, b vec, t float64) vec { return a.Add(b.Sub(a).Mul(t)) }

// dice gives the same numbers for the same seed in every Go release, which rand.Rand does not promise.
type dice struct{ source *rand.PCG }

func newDice(seed uint64) dice { return dice{rand.NewPCG(seed, seed)} }

func (d dice) between(low, high float64) float64 {
	return low + (high-low)*float64(d.source.Uint64()>>11)/(1<<53)
}

func (d dice) direction() vec {
	return direction(d.between(0, fullTurn), math.Asin(d.between(-1, 1)))
}
