package measure

import (
	"math/bits"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/raster"
)

// BestYaw returns the yaw, a multiple of 15 degrees, from which a model's silhouette is most like its
// silhouettes from all around. Of yaws that are nearly as good, the one nearest to 0 wins.
func (o *Orbit) BestYaw(pitch float64) float64 {
	const views, nearlyAsGood = 24, 0.98
	ring := raster.Ring(views, raster.View{Pitch: pitch}, false)
	var all [views]silhouette
	o.scene.Parallel(views, func(i int) { all[i] = o.silhouette(ring[i]) })
	var scores [views]float64
	for i := range all {
		for j := range all {
			scores[i] += all[i].overlap(&all[j])
		}
	}
	for turn := range views/2 + 1 {
		for _, i := range []int{turn, (views - turn) % views} {
			if scores[i] >= nearlyAsGood*slices.Max(scores[:]) {
				return ring[i].Yaw
			}
		}
	}
	return 0
}

const silhouetteSide = 16

// silhouette is a coarse bitmap. Unlike a depth map, it has the same scale from every yaw.
type silhouette [silhouetteSide]uint16

func (o *Orbit) silhouette(view raster.View) (s silhouette) {
	dm := o.draw(view, 2*silhouetteSide)
	reach := f32.Sqrt(float32(o.half.X*o.half.X)+float32(o.half.Z*o.half.Z)) + epsilon
	height := float32(o.half.Y*f32.Abs(dm.up.Y)) + float32(reach*f32.Abs(dm.back.Y)) + epsilon
	cell := func(share float32) int { return int(f32.Clamp((share+1)*(silhouetteSide/2), 0, silhouetteSide-1)) }
	for column, row := range dm.samples() {
		p := dm.onPlane(column, row)
		s[cell(p.Dot(dm.up)/height)] |= 1 << cell(p.Dot(dm.right)/reach)
	}
	return s
}

// overlap is the intersection over union.
func (s *silhouette) overlap(other *silhouette) float64 {
	intersection, union := 0, 0
	for y, row := range s {
		intersection, union = intersection+bits.OnesCount16(row&other[y]), union+bits.OnesCount16(row|other[y])
	}
	return float64(intersection) / float64(max(union, 1))
}
