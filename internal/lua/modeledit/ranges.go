package modeledit

import (
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
)

// RangeEnds lists in order the distances at which one of a model's meshes appears or vanishes. Hidden ones
// count, because a hook may show them.
func RangeEnds(model *glb.Model) (ends []float64) {
	for nodes := slices.Clone(model.Roots); len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		for _, end := range nodes[0].VisibilityRange {
			if end > 0 {
				ends = append(ends, end)
			}
		}
	}
	slices.Sort(ends)
	return slices.Compact(ends)
}

// AtDistance gives the model without the meshes that the game does not show just short of a distance.
// If all its levels of detail end before that, or begin after it, the nearest one stands in. The model
// itself is not changed, and is the result if it has no visibility ranges.
func AtDistance(model *glb.Model, metres float64) *glb.Model {
	var ranged, showsAny, showsRanged, hasFarLevel bool
	lastEnd, firstBegin := 0.0, math.Inf(1)
	eachShownMesh(model.Roots, func(node *glb.Node) {
		begin, end := node.VisibilityRange[0], node.VisibilityRange[1]
		limited, shows := begin > 0 || end > 0, inRange(node, metres)
		ranged, showsAny, showsRanged = ranged || limited, showsAny || shows, showsRanged || shows && limited
		if 0 < end && end < metres {
			lastEnd, hasFarLevel = max(lastEnd, end), hasFarLevel || begin > 0
		}
		firstBegin = min(firstBegin, begin)
	})
	switch {
	case !ranged:
		return model
	case lastEnd > 0 && (!showsAny || hasFarLevel && !showsRanged):
		metres = lastEnd
	case !showsAny:
		metres = math.Nextafter(firstBegin, math.Inf(1))
	}
	seen := *model
	seen.Roots = withMeshes(model.Roots, func(node *glb.Node) []*glb.Primitive {
		if inRange(node, metres) {
			return node.Mesh
		}
		return nil
	})
	return &seen
}

// ShownTriangles counts the triangles of the nodes that are not hidden, each instance for itself.
func ShownTriangles(model *glb.Model) (count int) {
	eachShownMesh(model.Roots, func(node *glb.Node) {
		for _, p := range node.Mesh {
			count += len(p.Indices) / 3
		}
	})
	return count
}

func inRange(node *glb.Node, metres float64) bool {
	begin, end := node.VisibilityRange[0], node.VisibilityRange[1]
	return (begin == 0 || begin < metres) && (end == 0 || metres <= end)
}

func eachShownMesh(nodes []*glb.Node, visit func(*glb.Node)) {
	for _, node := range nodes {
		if node.Hidden {
			continue
		}
		if len(node.Mesh) > 0 {
			visit(node)
		}
		eachShownMesh(node.Children, visit)
	}
}

// withMeshes copies a tree, and gives each node the mesh that is returned for it.
func withMeshes(nodes []*glb.Node, mesh func(*glb.Node) []*glb.Primitive) []*glb.Node {
	copies := make([]*glb.Node, len(nodes))
	for i, original := range nodes {
		node := *original
		node.Mesh, node.Children = mesh(original), withMeshes(original.Children, mesh)
		copies[i] = &node
	}
	return copies
}
