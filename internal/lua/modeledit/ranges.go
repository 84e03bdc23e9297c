package modeledit

import (
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
)

// RangeEnds lists in order the distances at which one of a model's meshes appears or vanishes. Hidden ones
// count, because a hook may show them.
func RangeEnds(model *glb.Model) (ends []float64) {
	for node := range model.Nodes {
		for _, end := range node.VisibilityRange {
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
	for node := range model.ShownNodes {
		if len(node.Mesh) == 0 {
			continue
		}
		begin, end := node.VisibilityRange[0], node.VisibilityRange[1]
		limited, shows := begin > 0 || end > 0, inRange(node, metres)
		ranged, showsAny, showsRanged = ranged || limited, showsAny || shows, showsRanged || shows && limited
		if 0 < end && end < metres {
			lastEnd, hasFarLevel = max(lastEnd, end), hasFarLevel || begin > 0
		}
		firstBegin = min(firstBegin, begin)
	}
	switch {
	case !ranged:
		return model
	case lastEnd > 0 && (!showsAny || hasFarLevel && !showsRanged):
		metres = lastEnd
	case !showsAny:
		metres = math.Nextafter(firstBegin, math.Inf(1))
	}
	return rewritten(model, func(node *glb.Node) bool {
		if !inRange(node, metres) {
			node.Mesh = nil
		}
		return true
	})
}

// ShownTriangles counts the triangles of the nodes that are not hidden, each instance for itself.
func ShownTriangles(model *glb.Model) (count int) {
	for _, p := range glb.Primitives(model.ShownNodes) {
		count += len(p.Indices) / 3
	}
	return count
}

func inRange(node *glb.Node, metres float64) bool {
	begin, end := node.VisibilityRange[0], node.VisibilityRange[1]
	return (begin == 0 || begin < metres) && (end == 0 || metres <= end)
}
