package glb

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/qmuntal/gltf"
)

func (l *loader) scene() ([]*Node, error) {
	scene, err := element(l.doc.Scenes, l.doc.Scene, "scene")
	if err != nil {
		return nil, err
	}
	return l.nodes(scene.Nodes, 0)
}

func (l *loader) nodes(indices []int, depth int) ([]*Node, error) {
	if depth > maxDepth {
		return nil, tooLarge(maxDepth, "levels of nodes")
	}
	var nodes []*Node
	for _, index := range indices {
		source, err := element(l.doc.Nodes, index, "node")
		if err != nil {
			return nil, err
		}
		node := &Node{Name: source.Name, Transform: source.Matrix}
		if source.Matrix == gltf.DefaultMatrix {
			t, r, s := source.Translation, source.Rotation, source.Scale
			node.Transform = mgl64.Translate3D(t[0], t[1], t[2]).Mul4(mgl64.Quat{W: r[3], V: mgl64.Vec3{r[0], r[1], r[2]}}.Normalize().Mat4()).Mul4(mgl64.Scale3D(s[0], s[1], s[2]))
		}
		if source.Mesh != nil {
			if node.Mesh, err = l.mesh(*source.Mesh); err != nil {
				return nil, err
			}
		}
		if node.Children, err = l.nodes(source.Children, depth+1); err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
	return nodes, nil
}
