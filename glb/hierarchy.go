package glb

import (
	"github.com/go-gl/mathgl/mgl64"
	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// noNode stands for the scene, as the parent of the nodes at its top.
const noNode = -1

// hierarchy says how all the file's nodes hang together. It has no cycle and no index out of range.
type hierarchy struct {
	// parents has the first node that lists each as a child.
	parents, depths []int
	// joints marks the nodes that some skin uses.
	joints []bool
}

func newHierarchy(doc *document) *hierarchy {
	count := len(doc.Nodes)
	h := &hierarchy{parents: make([]int, count), depths: make([]int, count), joints: make([]bool, count)}
	for index := range h.parents {
		h.parents[index] = noNode
	}
	for index := range doc.Nodes {
		for _, child := range doc.Nodes[index].Children {
			parent := element(h.parents, child, "node")
			if *parent == noNode {
				*parent = index
			}
		}
	}
	for _, skin := range doc.Skins {
		for _, index := range skin.Joints {
			joint := element(h.joints, index, "node")
			*joint = true
		}
	}
	for index := range doc.Nodes {
		above := h.parents[index]
		for ; above != noNode && h.depths[above] == 0; above = h.parents[above] {
			if h.depths[index]++; above == index || h.depths[index] > count {
				abort.With(cycle(doc, above))
			}
			if h.depths[index] > maxDepth {
				abort.With(errTooDeep())
			}
		}
		if h.depths[index] += 1 + h.depth(above); h.depths[index] > maxDepth {
			abort.With(errTooDeep())
		}
	}
	return h
}

func cycle(doc *document, index int) error {
	return malformed("the nodes form a cycle: %s is its own ancestor", label("node", doc.Nodes[index].Name, index))
}

func errTooDeep() error { return tooLarge(maxDepth, "levels of nodes (too deep, or a cycle)") }

// depth is 1 at the top of the scene.
func (h *hierarchy) depth(node int) int {
	if node == noNode {
		return 0
	}
	return h.depths[node]
}

// commonAncestor returns the deepest node that is, or is above, both a and b.
func (h *hierarchy) commonAncestor(a, b int) int {
	for a != b {
		if h.depth(a) < h.depth(b) {
			a, b = b, a
		}
		a = h.parents[a]
	}
	return a
}

// localTransform reads the fields themselves, because the library's helpers turn a scale of zero into one.
func localTransform(node *gltf.Node) mgl64.Mat4 {
	if node.Matrix != gltf.DefaultMatrix {
		return affine(node.Matrix)
	}
	x, y, z, w := node.Rotation[0], node.Rotation[1], node.Rotation[2], node.Rotation[3]
	return portable.TRS(node.Translation, mgl64.Quat{W: w, V: mgl64.Vec3{x, y, z}}, node.Scale)
}

func affine(m mgl64.Mat4) mgl64.Mat4 {
	m.SetRow(3, mgl64.Vec4{0, 0, 0, 1})
	return m
}
