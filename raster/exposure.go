package raster

import (
	"github.com/bakeatlas/bakeatlas/glb"
)

// Godot draws blended leaves in their mesh's order, so much of what a camera sees of such a crown lies deep inside it,
// in the shadow of the outer leaves. A relit sprite's one depth cannot show that. So it also has each pixel's exposure:
// the share of its colour that a light from the camera's own direction would reach.

// buriedDepth is how many metres behind the outermost surface the sun no longer reaches a leaf. It is 0 if the model has
// no blended parts.
func (s *Scene) buriedDepth() float64 {
	// Godot's shadow biases are about this share of a model's size, at the distance where it becomes an impostor.
	const share = 0.015
	if !s.Has(glb.Blend) {
		return 0
	}
	return share * s.Box.LongestSide()
}

// findOutermost draws the shadow map of a light from the camera's direction, and leaves the tile clear.
func (t *tile) findOutermost() {
	t.findVisible(ShadowPass)
	t.outermost = append(t.outermost[:0], t.depth[:t.height()*tileSide]...)
	t.clear()
}

// exposed returns the weight of those of a fragment's samples that are not buried.
func (t *tile) exposed(f *interpolator, frag fragment, weights *perSample) (weight float32) {
	x, y := frag.corner()
	for left := frag.mask; left != 0; left = left.withoutFirst() {
		if s := left.first(); f.depth.at(x+sampleX[s], y+sampleY[s])+t.frame.buriedDepth >= t.outermost[frag.cell][s] {
			weight += weights[s]
		}
	}
	return weight
}
