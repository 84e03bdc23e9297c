package glb

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const matrixBytes = 16 * 8

// skeleton is a skin in its rest pose.
type skeleton struct {
	// holder is the nearest node above all the joints that is not one itself, or noNode for the scene.
	holder int
	// bones lead, for each joint, from the mesh's space to the holder's.
	bones []mgl64.Mat4
}

func (l *loader) skeleton(index int, h *hierarchy) *skeleton {
	return l.skeletons.get(index, func() *skeleton {
		skin := element(l.doc.Skins, index, "skin")
		if len(skin.Joints) == 0 {
			abort.With(malformed("skin %d has no joints", index))
		}
		s := &skeleton{holder: h.parents[skin.Joints[0]]}
		for _, joint := range skin.Joints {
			l.spend(h.depths[joint]+1, matrixBytes)
			s.holder = h.commonAncestor(s.holder, h.parents[joint])
		}
		for s.holder != noNode && h.joints[s.holder] {
			s.holder = h.parents[s.holder]
		}
		for _, joint := range skin.Joints {
			s.bones = append(s.bones, l.transformWithin(s.holder, joint, h))
		}
		if skin.InverseBindMatrices == nil {
			return s
		}
		binds := readVectors[[16]float32](l, *skin.InverseBindMatrices, "inverseBindMatrices")
		if len(binds) < len(s.bones) {
			abort.With(malformed("skin %d has %d joints and %d inverse bind matrices", index, len(s.bones), len(binds)))
		}
		for i := range s.bones {
			var bind mgl64.Mat4
			for c, n := range binds[i] {
				bind[c] = float64(n)
			}
			s.bones[i] = portable.Mul4(s.bones[i], affine(bind))
		}
		return s
	})
}

// transformWithin leads from a node's space to that of one of its ancestors.
func (l *loader) transformWithin(ancestor, node int, h *hierarchy) mgl64.Mat4 {
	transform := mgl64.Ident4()
	for ; node != ancestor; node = h.parents[node] {
		transform = portable.Mul4(localTransform(&l.doc.Nodes[node]), transform)
	}
	return transform
}

// influences names four joints of each vertex, with their weights.
type influences struct{ joints, weights [][4]float32 }

// pose moves a primitive's vertices to where its skeleton holds them.
func (l *loader) pose(p *Primitive, attributes gltf.PrimitiveAttributes, v vertices, s *skeleton) {
	var sets []influences
	// The engine reads up to eight joints for a vertex.
	for _, names := range [][2]string{{gltf.JOINTS_0, gltf.WEIGHTS_0}, {"JOINTS_1", "WEIGHTS_1"}} {
		joints := attribute[[4]float32](l, attributes, names[0], v)
		weights := attribute[[4]float32](l, attributes, names[1], v)
		if joints != nil && weights != nil {
			sets = append(sets, influences{joints, weights})
		}
	}
	if sets == nil {
		return
	}
	l.spend(len(p.Positions), (3+3+4)*wordSize)
	rest := *p
	p.Positions, p.Normals = make([][3]float32, len(rest.Positions)), make([][3]float32, len(rest.Positions))
	if rest.Tangents != nil {
		p.Tangents = make([][4]float32, len(rest.Positions))
	}
	for i := range rest.Positions {
		blend := s.blend(sets, i)
		position := widen(rest.Positions[i]).turnedBy(&blend).plus(vec3{blend[12], blend[13], blend[14]})
		if !fitsFloat32(position.x, position.y, position.z) {
			abort.With(malformed("a skin moves a vertex to a NaN or infinite place"))
		}
		p.Positions[i], p.Normals[i] = position.narrow(), turn(&blend, rest.Normals[i]).narrow()
		if rest.Tangents != nil {
			p.Tangents[i] = turn(&blend, [3]float32(rest.Tangents[i][:])).tangent(rest.Tangents[i][3])
		}
	}
}

// turn returns where a matrix points a direction, which stays as it is if the matrix collapses it.
func turn(m *mgl64.Mat4, direction [3]float32) vec3 {
	if turned, ok := widen(direction).turnedBy(m).unit(); ok {
		return turned
	}
	return widen(direction)
}

// blend returns the weighted mean of a vertex's bones.
func (s *skeleton) blend(sets []influences, vertex int) (mean mgl64.Mat4) {
	total := 0.0
	for _, set := range sets {
		for i, weight := range set.weights[vertex] {
			if weight == 0 {
				continue
			}
			joint := float64(set.joints[vertex][i])
			if joint < 0 || joint >= float64(len(s.bones)) {
				abort.With(malformed("a vertex uses joint %g, but its skin has %d", joint, len(s.bones)))
			}
			total += float64(weight)
			for c, n := range &s.bones[int(joint)] {
				mean[c] += float64(n * float64(weight))
			}
		}
	}
	if total > 0 {
		for c := range mean {
			mean[c] /= total
		}
	}
	return mean
}
