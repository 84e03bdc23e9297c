package measure

import (
	"image"
	"math"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/raster"
)

// IsSoft reports whether so much of a sprite is haze that an alpha test would turn it into clumps. Haze is coverage with
// nothing solid beside it: blended leaves, and leaves or twigs that are finer than a texel.
func IsSoft(scene *raster.Geometry, frames []raster.Frame) bool {
	// Dithering frays branches and masts, which an alpha test keeps as lines. A blended model has no hard edge to keep.
	leastShare := 0.15
	if scene.Has(glb.Blend) || scene.Has(glb.Hash) {
		leastShare = 0.03
	}
	var haze, all int
	for i := range frames {
		picture := frames[i].Color
		for y := range picture.Rect.Dy() {
			for x := range picture.Rect.Dx() {
				alpha := int(picture.Pix[y*picture.Stride+4*x+3])
				if all += alpha; alpha > 0 && !isNearSolid(picture, x, y) {
					haze += alpha
				}
			}
		}
	}
	return float64(haze) > leastShare*float64(all)
}

func isNearSolid(picture *image.NRGBA, x, y int) bool {
	const solid = 200
	for _, dy := range [...]int{0, -1, 1} {
		for _, dx := range [...]int{0, -1, 1} {
			if picture.NRGBAAt(x+dx, y+dy).A >= solid {
				return true
			}
		}
	}
	return false
}

// Shadow returns the factor on the frames' alpha that gives them the area of their model's shadow, or 0 if they have that.
func (o *Orbit) Shadow(frames []raster.Frame) float64 {
	const noticeable, least, most, step = 0.1, 0.001, 10, 1.25
	var casting, seen float64
	for yaw := range o.maps {
		for pitch := range topRow {
			casting, seen = casting+o.shadows[yaw][pitch].area(), seen+o.maps[yaw][pitch].area()
		}
	}
	if math.Abs(casting-seen) <= float64(noticeable*seen) || seen == 0 {
		return 0
	}
	rounded := func(factor float64) float64 { return max(math.Round(factor*100)/100, least) }
	if casting < seen {
		return rounded(casting / seen)
	}
	// Alpha stops at 1, so it takes more than the ratio of the areas.
	var counts [math.MaxUint8 + 1]int
	for i := range frames {
		for at := 3; at < len(frames[i].Color.Pix); at += 4 {
			counts[frames[i].Color.Pix[at]]++
		}
	}
	area := func(factor float64) (sum float64) {
		for alpha, count := range counts {
			sum += float64(float64(count) * min(float64(alpha)*factor, math.MaxUint8))
		}
		return sum
	}
	factor := 1.0
	for factor*step < most && area(factor)*seen < area(1)*casting {
		factor *= step
	}
	return rounded(factor)
}
