package measure

import (
	"math"
	"math/bits"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

// footprint is where a model meets the ground, in the proxy's space.
type footprint struct {
	centre f32.Vec
	// xx, xz and zz are the covariance of its lowest points.
	xx, xz, zz float32
}

// findFootprint uses the lowest points in the depth maps at pitch 0.
func findFootprint(level []*depthMap) footprint {
	const lowestShare = 0.08
	low, high := float32(math.MaxFloat32), float32(-math.MaxFloat32)
	for _, dm := range level {
		if bottom, top, shows := dm.extent(dm.up); shows {
			low, high = min(low, bottom), max(high, top)
		}
	}
	var f footprint
	var count float32
	for _, dm := range level {
		for column, row := range dm.samples() {
			p := dm.point(column, row)
			if p.Y <= f32.Mix(low, high, lowestShare) {
				f = footprint{f.centre.Add(p), f.xx + float32(p.X*p.X), f.xz + float32(p.X*p.Z), f.zz + float32(p.Z*p.Z)}
				count++
			} else if p.Y > f32.Mix(low, high, lowestShare)+dm.perRow.Y {
				break
			}
		}
	}
	if count == 0 {
		return footprint{}
	}
	m := f.centre.Scale(1 / count)
	return footprint{f32.V(m.X, low, m.Z), f.xx/count - float32(m.X*m.X), f.xz/count - float32(m.X*m.Z), f.zz/count - float32(m.Z*m.Z)}
}

// halfWidth is how far the footprint extends along an axis, taken as a uniform distribution with its variance.
func (f *footprint) halfWidth(axis f32.Vec) float32 {
	variance := float32(f.xx*(axis.X*axis.X)) + float32(2*f.xz*(axis.X*axis.Z)) + float32(f.zz*(axis.Z*axis.Z))
	return f32.Sqrt(3 * max(variance, 0))
}

// extent returns the range of the covered samples along an axis in the image plane.
func (dm *depthMap) extent(axis f32.Vec) (least, greatest float32, shows bool) {
	least, greatest = math.MaxFloat32, -math.MaxFloat32
	perColumn, perRow := dm.perColumn.Dot(axis), dm.perRow.Dot(axis)
	for row, covered := range dm.rows[:dm.size] {
		if covered == 0 {
			continue
		}
		for _, column := range [...]int{bits.TrailingZeros64(covered), bits.Len64(covered) - 1} {
			along := float32((float32(column)-dm.middle)*perColumn) + float32((float32(row)-dm.middle)*perRow)
			least, greatest = min(least, along), max(greatest, along)
		}
	}
	return least, greatest, least <= greatest
}

// distribution is the mean and the covariance of a depth map's covered samples, in columns and rows from its middle.
type distribution struct {
	column, row, columns, both, rows float32
	// edge is the mean point of the silhouette's outline. Perspective pushes each piece of the outline outwards by its
	// depth times its distance from the middle, so each is weighted by that distance.
	edge f32.Vec
}

func (dm *depthMap) distribution() distribution {
	var count, columns, rows, columns2, both, rows2 int
	for column, row := range dm.samples() {
		count, columns, rows = count+1, columns+column, rows+row
		columns2, both, rows2 = columns2+column*column, both+column*row, rows2+row*row
	}
	var edge f32.Vec
	var below uint64
	for row, covered := range dm.rows[:dm.size] {
		above, y := uint64(0), float32(row)-dm.middle
		if row+1 < dm.size {
			above = dm.rows[row+1]
		}
		left, right, lower, upper := covered&^(covered<<1), covered&^(covered>>1), covered&^below, covered&^above
		for rim := left | right | lower | upper; rim != 0; rim &= rim - 1 {
			column := bits.TrailingZeros64(rim)
			l, r, d, u := int(left>>column&1), int(right>>column&1), int(lower>>column&1), int(upper>>column&1)
			x := float32(column) - dm.middle
			outwards := float32(x*float32(r-l)) + float32(y*float32(u-d)) + float32(0.5*float32(l+r+d+u))
			edge = edge.Add(f32.V(x, y, dm.depth(column, row)).Scale(outwards))
		}
		below = covered
	}
	n := max(count, 1)
	mean := func(sum, n int) float32 { return float32(sum) / float32(n) }
	covariance := func(a, b, products int) float32 {
		return float32(int64(products)*int64(n)-int64(a)*int64(b)) / float32(n*n)
	}
	// By the divergence theorem, the weights add up to twice the area.
	edge = edge.Scale(0.5 / float32(n))
	return distribution{
		mean(columns, n) - dm.middle, mean(rows, n) - dm.middle,
		covariance(columns, columns, columns2), covariance(columns, rows, both), covariance(rows, rows, rows2),
		dm.perColumn.Scale(edge.X).Add(dm.perRow.Scale(edge.Y)).Add(dm.back.Scale(edge.Z)),
	}
}

// moments are a silhouette's area, centroid and variances, along the camera's right and up from the foot.
type moments struct {
	area, x, y, xx, yy float32
	// lowest is the least y. depth is how far the outline lies in front of an upright card at the foot.
	lowest, depth float32
}

// moments takes the camera's axes as arguments, since the depth map from above serves every yaw.
func (dm *depthMap) moments(dist *distribution, foot, right, up f32.Vec) moments {
	lowest, _, shows := dm.extent(up)
	if !shows {
		return moments{}
	}
	variance := func(axis f32.Vec) float32 {
		c, r := dm.perColumn.Dot(axis), dm.perRow.Dot(axis)
		return float32(dist.columns*(c*c)) + float32(2*dist.both*(c*r)) + float32(dist.rows*(r*r))
	}
	middle, edge := dm.perColumn.Scale(dist.column).Add(dm.perRow.Scale(dist.row)).Sub(foot), dist.edge.Sub(foot)
	upright := min(dm.back.Y/max(up.Y, 0.1), sides.SteepestTangent)
	return moments{
		area: float32(dm.area()), x: middle.Dot(right), y: middle.Dot(up),
		xx: variance(right), yy: variance(up),
		lowest: lowest - foot.Dot(up), depth: edge.Dot(dm.back) - float32(edge.Dot(up)*upright),
	}
}

// symmetrize averages the moments of opposite silhouettes, so that an impostor keeps its size from behind. They differ
// only by sampling noise, unless backface culling removes geometry from one of them.
func symmetrize(front, back *moments) {
	const noise = 0.15
	if f32.Abs(front.area-back.area) > float32(noise*max(front.area, back.area)) {
		return
	}
	mean := func(a, b float32) float32 { return float32((a + b) * 0.5) }
	both := moments{
		area: mean(front.area, back.area), x: mean(front.x, -back.x), y: mean(front.y, back.y),
		xx: mean(front.xx, back.xx), yy: mean(front.yy, back.yy),
		lowest: mean(front.lowest, back.lowest), depth: front.depth,
	}
	*front = both
	both.x, both.depth = -both.x, back.depth
	*back = both
}

// epsilon keeps an empty side from causing a division by zero.
const epsilon = 1e-12

// shape is a box that stands for a silhouette, along the camera's right and up from the foot. The shader maps the baked
// side's box onto the current side's, which only scales and shifts the picture. The boxes are chosen so that this
// matches area, foot and height, as far as the picture still looks like its model.
type shape struct {
	// height runs from the bottom to the silhouette's centroid. The width follows from the area.
	shift, bottom, height, area float32
}

// boxFitter fits shapes to silhouettes, and holds what all sides of a model share.
type boxFitter struct {
	footprint
	// A silhouette's centroid is tallness standard deviations above its bottom.
	tallness float32
	// squatness goes from 0, for a model that is taller than it is wide, to 1 for one that lies on the ground.
	squatness float32
	// baked is the silhouette at pitch 0 and the yaw of the baked view.
	baked *moments
}

// shape fits the box for a view's moments m. level has the moments at the same yaw and pitch 0.
func (f *boxFitter) shape(m, level *moments, right, up f32.Vec) shape {
	// The box's bottom is never above the foot. It goes below only where the model does, as a crown does that
	// hides its trunk from above.
	const overhang = 1.5
	highest := -f.halfWidth(up)
	bottom := f32.Clamp(m.y-float32(f.tallness*f32.Sqrt(max(m.yy, 0))), f32.Mix(highest, min(m.lowest, highest), overhang), highest)
	// A tall model's narrow foot stays where it stands. A wide foot shifts with the centroid.
	width := f.halfWidth(right)
	shift := float32(f32.Clamp(m.x, -width, width) * f32.Clamp(width/(f32.Sqrt(max(m.xx, 0))+epsilon)-0.5, 0, 1))
	box := shape{f32.Mix(shift, m.x, f.squatness), bottom, max(m.y-bottom, 0), m.area}
	p := f.baked
	if min(m.area, level.area, level.y, level.xx, p.area, p.y) <= 0 {
		return box
	}

	// A model is as wide from above as from the side, so the box's width should hardly change with the pitch. Otherwise
	// a bed of ferns would be drawn tall and narrow. A palm, whose crown looks larger from above, gets a little taller
	// and wider, and beyond that loses area.
	const slightly, wider = 1.1, 1.25
	if m != level {
		excess := m.area / (box.height + epsilon) * (level.y / level.area)
		taller := min(excess, f32.Clamp(excess/slightly, 1, slightly))
		box.height, box.area = float32(box.height*taller), m.area/max(excess/taller/wider, 1)
		box.bottom = max(bottom, min(m.y-box.height, 0))
	}

	// A model is equally tall from every yaw, even if its centroid is not equally high.
	box.height = float32(box.height * (p.y / level.y))
	// The legs of a tower occlude each other from the front. To match their area from a corner, the picture would have
	// to be twice as wide as the tower. So widening is limited by the real spread. Narrowing is not forced, or a
	// leaning pole would be too thin from the side.
	const maxWidening = 1.4
	widest := max(float32(maxWidening*f32.Sqrt(level.xx/(max(p.xx, 0)+epsilon))), 1)
	box.area /= max(level.area/p.area/widest, 1)
	return box
}

// measureShapes fills in the table's foot and size, and the shape of each side.
func (o *Orbit) measureShapes(table *sides.Table, baked raster.View) {
	var level []*depthMap
	for yaw := range sides.Yaws {
		level = append(level, o.maps[yaw][0])
	}
	f := boxFitter{footprint: findFootprint(level), tallness: 1.7320508} // an evenly filled rectangle's tallness
	inModel := f.centre.Scale(o.metres).Add(o.centre)
	table.Foot, table.Size = inModel.To64(), float64(o.metres)

	var all [sides.Yaws][sides.Pitches]moments
	var heights, deviations, widths float32
	fromAbove := o.maps[0][topRow].distribution()
	for yaw := range sides.Yaws {
		for pitch, dm := range o.maps[yaw] {
			dist := fromAbove
			if pitch != topRow {
				dist = dm.distribution()
			}
			right, up := o.axes(yaw, pitch)
			all[yaw][pitch] = dm.moments(&dist, f.centre, right, up)
			table.Sides[yaw][pitch].Depth = float64(all[yaw][pitch].depth)
		}
		m := &all[yaw][0]
		heights, deviations = heights+float32(m.area*m.y), deviations+float32(m.area*f32.Sqrt(max(m.yy, 0)))
		widths += float32(m.area * f32.Sqrt(max(m.xx, 0)))
	}
	for yaw := range sides.Yaws / 2 {
		symmetrize(&all[yaw][0], &all[yaw+sides.Yaws/2][0])
	}
	if heights > 0 && deviations > 0 {
		f.tallness, f.squatness = heights/deviations, f32.Clamp((widths/deviations-0.8)/0.4, 0, 1)
	}
	f.baked = &all[(int(math.Round(math.Mod(baked.Yaw, 360)/sides.YawStep))+sides.Yaws)%sides.Yaws][0]
	var shapes [sides.Yaws][sides.Pitches]shape
	for yaw := range sides.Yaws {
		for pitch := range sides.Pitches {
			right, up := o.axes(yaw, pitch)
			shapes[yaw][pitch] = f.shape(&all[yaw][pitch], &all[yaw][0], right, up)
		}
	}
	// A flat model shows nothing from its edge. That side takes a neighbour's height, so that the model only narrows as it turns.
	for yaw, row := range shapes {
		for pitch, own := range row {
			for _, next := range [...]int{(yaw + 1) % sides.Yaws, (yaw + sides.Yaws - 1) % sides.Yaws} {
				if beside := shapes[next][pitch]; own.area == 0 && beside.area > 0 {
					shapes[yaw][pitch].bottom, shapes[yaw][pitch].height = beside.bottom, beside.height
				}
			}
		}
	}
	storeShapes(&shapes, table)
	o.measureBulges(&all, table)
}

// storeShapes scales the widths and the heights so that the greatest of each is 1.
func storeShapes(shapes *[sides.Yaws][sides.Pitches]shape, table *sides.Table) {
	tallest, widest := float32(epsilon), float64(epsilon)
	for yaw := range sides.Yaws {
		for _, f := range &shapes[yaw] {
			tallest = max(tallest, f.height)
		}
	}
	for yaw := range sides.Yaws {
		for pitch, f := range &shapes[yaw] {
			// The width compensates for the quantization of the height, which is coarse for a flat model.
			const steps = 127
			height := max(math.Round(float64(float32(f.height/tallest*steps))), 1) / steps
			side := &table.Sides[yaw][pitch]
			side.Origin, side.Size = [2]float64{float64(f.shift), float64(f.bottom)}, [2]float64{float64(f.area) / height, height}
			widest = max(widest, side.Size[0])
		}
	}
	for side := range table.All() {
		side.Size[0] /= widest
	}
}

// measureBulges finds the error of linear interpolation between yaws: it compares the silhouette half way between two
// with the mean of theirs.
func (o *Orbit) measureBulges(all *[sides.Yaws][sides.Pitches]moments, table *sides.Table) {
	mean := func(yaw, pitch int) float64 {
		return float64(float64(all[yaw][pitch].area+all[(yaw+1)%sides.Yaws][pitch].area) * 0.5)
	}
	for yaw := range sides.Yaws {
		// Opposite sides have the same silhouette, and only the model's upright part bulges.
		half := yaw % len(o.between)
		gain := min(max(o.between[half]/(mean(half, 0)+epsilon)-1, -0.5), 0.5)
		for pitch := range sides.Pitches {
			upright := float64(mean(yaw, 0)*float64(o.maps[yaw][pitch].up.Y)) / (mean(yaw, pitch) + epsilon)
			table.Sides[yaw][pitch].Bulge = float64(gain * min(upright, 1))
		}
	}
}
