package measure

import (
	"math"
	"math/bits"

	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

// CardError is the overlap error of a frame that stands for its model from every side, stretched by the table as the
// addon's card is: 1 minus the intersection over union of the two silhouettes, averaged over a walk around the model.
func (o *Orbit) CardError(table *sides.Table, frame *raster.Frame) float64 {
	// A far object is mostly seen from just above its frame's pitch, and at times from a hill. These are degrees above it.
	rises := [...]float64{0, 6, 21, 3, 15, 1, 10}
	// With an odd number of yaws, each meets a box at another angle. An eighth of a step keeps them all off its faces.
	const step, first = 360.0 / float64(len(rises)), 1.0 / 8
	baked, alphas := table.Shape(frame.View.Yaw, frame.View.Pitch), 0
	for i := 3; i < len(frame.Color.Pix); i += 4 {
		alphas += int(frame.Color.Pix[i])
	}
	var overlaps, views float64
	for i, rise := range rises {
		view := raster.View{Yaw: frame.View.Yaw + float64((float64(i)+first)*step), Pitch: min(frame.View.Pitch+rise, 90)}
		// Where the model shows nothing, as a single-sided wall does from behind, its card has next to no width.
		if dm := o.draw(view, o.maps[0][0].size); dm.covered() > 0 {
			overlaps, views = overlaps+o.overlap(dm, frame, alphas, baked, table.Shape(view.Yaw, view.Pitch)), views+1
		}
	}
	return 1 - overlaps/max(views, 1)
}

// overlap is the intersection over union of a depth map's silhouette and a frame, whose alphas have the given sum, when
// that is stretched from one shape to another. It compares squares of 2 × 2 samples, since finer gaps do not show from afar.
func (o *Orbit) overlap(dm *depthMap, frame *raster.Frame, alphas int, baked, seen sides.Shape) float64 {
	quad, metres := frame.Quad, float64(o.metres)
	texel := (quad[2] - quad[0]) / float64(frame.Color.Rect.Dx())
	alpha := func(column, row int) int {
		p := dm.onPlane(column, row).Scale(o.metres).Add(o.centre)
		at := seen.Move([2]float64{float64(p.Dot(dm.right)), float64(p.Dot(dm.up))}, baked)
		return int(frame.Color.NRGBAAt(int(math.Floor((at[0]-quad[0])/texel)), int(math.Floor((quad[3]-at[1])/texel))).A)
	}
	both := 0
	for row := 0; row < dm.size; row += 2 {
		for column := 0; column < dm.size; column += 2 {
			if covered := bits.OnesCount64(dm.rows[row]>>column&3) + bits.OnesCount64(dm.rows[row+1]>>column&3); covered > 0 {
				both += min(covered*math.MaxUint8, alpha(column, row)+alpha(column+1, row)+alpha(column, row+1)+alpha(column+1, row+1))
			}
		}
	}
	// The card may reach beyond the depth map, so its area is calculated and not counted. Areas are in the proxy's units.
	stretch := seen.Size[0] / baked.Size[0] * (seen.Size[1] / baked.Size[1])
	ofCard, ofModel := float64(float64(alphas)/math.MaxUint8*stretch*(texel/metres)*(texel/metres)), dm.area()
	shared := min(float64(ofModel*(float64(both)/float64(dm.covered()*math.MaxUint8))), ofCard)
	return shared / (ofModel + ofCard - shared)
}
