package preview

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// perspective is a camera that looks at a target from a distance, along the opposite of back.
type perspective struct {
	target, back mgl64.Vec3
	distance     float64
}

// bend returns copies of nodes in which what is nearer to the camera is larger. The baker's renderer has only parallel
// rays, and draws the copies as that camera sees the originals. Normals stay as they are, and so does the light.
func (p perspective) bend(nodes []*glb.Node, parent mgl64.Mat4) (bent []*glb.Node) {
	// Only a part that the billboard does not show can be so near that it would grow more.
	const greatestScale = 8
	for _, original := range nodes {
		node, toModel := *original, parent.Mul4(original.Transform)
		toNode := toModel.Inv()
		node.Mesh, node.Children = nil, p.bend(original.Children, toModel)
		for _, shared := range original.Mesh {
			primitive := *shared
			primitive.Positions = make([][3]float32, len(shared.Positions))
			for i, v := range shared.Positions {
				offset := mgl64.TransformCoordinate(mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])}, toModel).Sub(p.target)
				growth := 1/max(1-portable.Dot(offset, p.back)/p.distance, 1.0/greatestScale) - 1
				// A node that is scaled flat has no inverse, so it does not move.
				move := mgl64.TransformNormal(offset.Mul(growth), toNode)
				primitive.Positions[i] = [3]float32{v[0] + float32(move[0]), v[1] + float32(move[1]), v[2] + float32(move[2])}
			}
			node.Mesh = append(node.Mesh, &primitive)
		}
		bent = append(bent, &node)
	}
	return bent
}
