package raster

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

const (
	// maxVertices counts every instance. It keeps one view's projected vertices under 200 MiB.
	maxVertices = 1 << 24
	// No real model is outside these bounds, in metres, and inside them no arithmetic overflows.
	maxDistance = 1e9
	minSize     = 1e-9
)

// ErrNothingVisible is wrapped by the error for a model that covers no sample.
var ErrNothingVisible = errors.New("nothing is visible")

// Part is one instance of a primitive.
type Part struct {
	*glb.Primitive
	material *material
	toModel  mgl64.Mat4
	normals  f32.Mat3
	// Mirrored is set if the transform has a negative determinant, which reverses the winding of front faces.
	Mirrored bool
	// firstVertex is where its vertices start among those of all parts.
	firstVertex int
	// nodeCentre is the centre of its node's bounding box, by which Godot sorts blended meshes.
	nodeCentre mgl64.Vec3
}

// Geometry is a model's visible parts as a flat list in the file's order, with their bounding box.
type Geometry struct {
	Parts    []Part
	vertices int
	Box      Box
	// skipInvisible leaves out the primitives that are fully transparent.
	skipInvisible bool
}

// opaqueFirst is the order in which to search the parts for bounds: a transparent triangle within the bounds of the
// opaque ones needs no texture fetch.
func (s *Geometry) opaqueFirst(visit func(*Part)) {
	for _, opaque := range []bool{true, false} {
		for i := range s.Parts {
			if p := &s.Parts[i]; (p.Material.Alpha == glb.Opaque) == opaque {
				visit(p)
			}
		}
	}
}

// Box is an axis-aligned bounding box.
type Box struct{ Low, High mgl64.Vec3 }

// EmptyBox holds no point yet.
func EmptyBox() Box {
	inf := math.Inf(1)
	return Box{mgl64.Vec3{inf, inf, inf}, mgl64.Vec3{-inf, -inf, -inf}}
}

func (b *Box) Include(p mgl64.Vec3) {
	for axis, value := range p {
		if value < b.Low[axis] {
			b.Low[axis] = value
		}
		if value > b.High[axis] {
			b.High[axis] = value
		}
	}
}

func (b Box) values() [6]float64 {
	return [6]float64{b.Low[0], b.Low[1], b.Low[2], b.High[0], b.High[1], b.High[2]}
}

func (b Box) Centre() mgl64.Vec3 {
	sum := b.Low.Add(b.High)
	return mgl64.Vec3{float64(sum[0] * 0.5), float64(sum[1] * 0.5), float64(sum[2] * 0.5)}
}

func (b Box) LongestSide() float64 {
	size := b.High.Sub(b.Low)
	return max(size[0], size[1], size[2])
}

// SeenFrom returns this box's bounds in view space: along the camera's right, up and back.
func (b Box) SeenFrom(view View) Box {
	seen, toView := EmptyBox(), view.matrix().Transpose()
	ends := [2]mgl64.Vec3{b.Low, b.High}
	for corner := range 8 {
		seen.Include(portable.Point(toView, mgl64.Vec3{ends[corner&1][0], ends[corner>>1&1][1], ends[corner>>2][2]}))
	}
	return seen
}

// Flatten lists a model's visible primitives, after turning it as Godot's rotation_degrees would.
func Flatten(model *glb.Model, rotation [3]float64) (*Geometry, error) {
	root := portable.Euler(rotation)
	s := &Geometry{Box: EmptyBox(), skipInvisible: true}
	err := s.add(model.Roots, root)
	if err == nil && len(s.Parts) == 0 {
		// A fully transparent model still gets a box: it may turn out to be too small to need an impostor.
		s.skipInvisible = false
		err = s.add(model.Roots, root)
	}
	if err != nil {
		return nil, err
	}
	if len(s.Parts) == 0 {
		return nil, fmt.Errorf("%w: the model shows no triangles", ErrNothingVisible)
	}
	for axis := range 3 {
		if s.Box.Low[axis] < -maxDistance || s.Box.High[axis] > maxDistance {
			return nil, fmt.Errorf("the model reaches further than %g metres from its origin", maxDistance)
		}
	}
	if s.Box.LongestSide() < minSize {
		return nil, fmt.Errorf("%w: the model has no size", ErrNothingVisible)
	}
	return s, nil
}

func (s *Geometry) add(nodes []*glb.Node, parent mgl64.Mat4) error {
	const maxFactor = 1e60 // cofactors and their products with a float32 stay finite
	for _, node := range nodes {
		if node.Hidden {
			continue
		}
		toModel := portable.Mul4(parent, node.Transform)
		for _, value := range toModel {
			if !(math.Abs(value) < maxFactor) {
				return fmt.Errorf("node %q has a transform that is too large, or is not a number", node.Name)
			}
		}
		if err := s.addMesh(node.Mesh, toModel); err != nil {
			return err
		}
		if err := s.add(node.Children, toModel); err != nil {
			return err
		}
	}
	return nil
}

func (s *Geometry) addMesh(mesh []*glb.Primitive, toModel mgl64.Mat4) error {
	normals, hasArea := normalBasis(toModel)
	if !hasArea {
		return nil
	}
	first, nodeBox := len(s.Parts), EmptyBox()
	for _, primitive := range mesh {
		if len(primitive.Indices) < 3 || s.skipInvisible && isInvisible(primitive) {
			continue
		}
		s.Parts = append(s.Parts, Part{
			Primitive: primitive, toModel: toModel, normals: normals,
			Mirrored: portable.Determinant(toModel) < 0, firstVertex: s.vertices,
		})
		if s.vertices += len(primitive.Positions); s.vertices > maxVertices {
			return fmt.Errorf("the model has more than %d vertices, counting every instance", maxVertices)
		}
		nodeBox.includeUsed(primitive, &toModel)
	}
	for i := first; i < len(s.Parts); i++ {
		s.Parts[i].nodeCentre = nodeBox.Centre()
		s.Box.Include(nodeBox.Low)
		s.Box.Include(nodeBox.High)
	}
	return nil
}

// includeUsed adds only the vertices that the index buffer refers to, since primitives may share one large vertex buffer.
func (b *Box) includeUsed(primitive *glb.Primitive, toModel *mgl64.Mat4) {
	used := make([]bool, len(primitive.Positions))
	for _, index := range primitive.Indices {
		used[index] = true
	}
	for i := range primitive.Positions {
		if used[i] {
			x, y, z := transform(toModel, &primitive.Positions[i])
			b.Include(mgl64.Vec3{x, y, z})
		}
	}
}

// Position returns a vertex in model space.
func (p *Part) Position(vertex uint32) (x, y, z float64) {
	return transform(&p.toModel, &p.Positions[vertex])
}

// transform is portable.Point without the copies, for loops over vertices.
func transform(m *mgl64.Mat4, p *[3]float32) (x, y, z float64) {
	px, py, pz := float64(p[0]), float64(p[1]), float64(p[2])
	return float64(m[0]*px) + float64(m[4]*py) + float64(m[8]*pz) + m[12],
		float64(m[1]*px) + float64(m[5]*py) + float64(m[9]*pz) + m[13],
		float64(m[2]*px) + float64(m[6]*py) + float64(m[10]*pz) + m[14]
}

// normalBasis returns the normal matrix. It uses the cofactors, which unlike the inverse transpose also exist for a
// part that is scaled flat. They are all zero for one that is scaled to a line or a point.
func normalBasis(m mgl64.Mat4) (normals f32.Mat3, hasArea bool) {
	x, y, z := m.Col(0).Vec3(), m.Col(1).Vec3(), m.Col(2).Vec3()
	columns := [3]mgl64.Vec3{portable.Cross(y, z), portable.Cross(z, x), portable.Cross(x, y)}
	var largest float64
	for _, column := range columns {
		largest = max(largest, math.Abs(column[0]), math.Abs(column[1]), math.Abs(column[2]))
	}
	if largest < 1e-200 {
		return f32.Mat3{}, false
	}
	scale := 1 / largest
	if portable.Determinant(m) < 0 {
		scale = -scale
	}
	return f32.Mat3{X: f32.From64(columns[0].Mul(scale)), Y: f32.From64(columns[1].Mul(scale)), Z: f32.From64(columns[2].Mul(scale))}, true
}

// Has reports whether any part has that kind of alpha.
func (s *Geometry) Has(mode glb.AlphaMode) bool {
	return slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Material.Alpha == mode })
}
