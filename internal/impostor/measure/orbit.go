// Package measure finds out how a model's look changes around it, so that an impostor with few views can imitate the
// rest. A raster.Scene goes in. Out come a sides.Table, with the silhouette's shape and the response to light from 32
// directions, the error that one frame leaves when it is stretched by that table, and the best yaw for one frame.
//
// It draws no colours. It renders tiny depth maps of a simplified mesh with a rasterizer of its own, and reads
// materials at a few points of each through raster.Cutout and raster.Probe.
package measure

import (
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Orbit is a model's depth maps from every direction of the sides' grid. Unless the model has blended leaves or parts
// that cast no shadow, each serves both as a view, and as the shadow map of a light from that direction.
type Orbit struct {
	*proxy
	// All yaws share one depth map from straight above.
	maps, shadows [sides.Yaws][sides.Pitches]*depthMap
	// between has the silhouette's area at pitch 0, half way from each yaw to the next. Opposite yaws share an entry.
	between [sides.Yaws / 2]float64
}

// topRow is the grid's row at a pitch of 90 degrees.
const topRow = sides.Pitches - 1

func gridView(yaw, pitch int) raster.View {
	return raster.View{Yaw: float64(yaw * sides.YawStep), Pitch: float64(pitch * sides.PitchStep)}
}

// NewOrbit draws the depth maps. Call Release when done with it.
func NewOrbit(scene *raster.Scene) *Orbit {
	o := &Orbit{proxy: newProxy(scene)}
	trial := o.draw(gridView(1, 1), minResolution)
	size := resolutionFor(trial)
	above := o.draw(gridView(0, topRow), size)
	o.scene.Parallel(sides.Yaws, func(yaw int) {
		o.maps[yaw][topRow] = above
		for pitch := range topRow {
			if o.maps[yaw][pitch] = trial; yaw != 1 || pitch != 1 || size != trial.size {
				o.maps[yaw][pitch] = o.draw(gridView(yaw, pitch), size)
			}
		}
		if yaw < len(o.between) {
			o.between[yaw] = o.draw(raster.View{Yaw: float64((float64(yaw) + 0.5) * sides.YawStep)}, size).area()
		}
	})
	if o.shadows = o.maps; !o.castsAsSeen() {
		above = o.drawShadows(gridView(0, topRow), size)
		o.scene.Parallel(sides.Yaws, func(yaw int) {
			o.shadows[yaw][topRow] = above
			for pitch := range topRow {
				o.shadows[yaw][pitch] = o.drawShadows(gridView(yaw, pitch), size)
			}
		})
	}
	return o
}

// axes returns a side's right and up.
func (o *Orbit) axes(yaw, pitch int) (right, up f32.Vec) {
	right = o.maps[yaw][0].right
	return right, o.maps[yaw][pitch].back.Cross(right)
}

const minResolution = 24

// resolutionFor picks the size of the depth maps from a trial one. A model that covers little of its box, such as a
// bare tree, gets more samples.
func resolutionFor(trial *depthMap) int {
	const wantedCovered = 400
	return int(f32.Clamp(minResolution*f32.Sqrt(wantedCovered/float32(trial.covered()+1)), minResolution, maxResolution))
}

// BetterYaw returns the view's own yaw, unless the model is nearly edge-on from there. Then it returns the grid's yaw
// with the largest silhouette.
func (o *Orbit) BetterYaw(view raster.View) float64 {
	const clearlyMore = 1.05
	pitch := int(f32.Clamp(float32(view.Pitch/sides.PitchStep)+0.5, 0, sides.Pitches-1))
	best, largest := 0, 0.0
	// Axis-aligned yaws come first, so that they win near-ties.
	for _, yaw := range [sides.Yaws]int{0, 2, 6, 4, 1, 7, 3, 5} {
		if area := o.maps[yaw][pitch].area(); area > float64(largest*clearlyMore) {
			best, largest = yaw, area
		}
	}
	asked := o.maps[0][0]
	if view != (raster.View{}) {
		asked = o.draw(view, asked.size)
	}
	if asked.area() >= float64(largest*sides.NextToNothing) {
		return view.Yaw
	}
	return gridView(best, 0).Yaw
}

// Sides measures the table for a sprite that is baked from the given view. Pack finishes it.
func (o *Orbit) Sides(baked raster.View) *sides.Table {
	table := new(sides.Table)
	points := func(yaw, pitch int) int {
		for _, neighbour := range table.Around(baked.Yaw, baked.Pitch) {
			if neighbour.Side == &table.Sides[yaw][pitch] && neighbour.Weight > 0 {
				return pointsOfBakedSide
			}
		}
		return pointsByPitch[pitch]
	}
	fromAbove := o.lightSide(0, topRow, pointsByPitch[topRow])
	o.scene.Parallel(sides.Yaws, func(yaw int) {
		for pitch := range topRow {
			o.lightSide(yaw, pitch, points(yaw, pitch)).fill(&table.Sides[yaw][pitch], o.maps[yaw][0].right)
		}
		fromAbove.rotated(yaw).fill(&table.Sides[yaw][topRow], o.maps[yaw][0].right)
	})
	o.measureShapes(table, baked)
	// An empty side has no colour, and would darken its neighbours when they are blended. It takes the widest side's.
	fullest := &table.Sides[0][0]
	for side := range table.All() {
		if side.Size[0] > fullest.Size[0] {
			fullest = side
		}
	}
	for side := range table.All() {
		if side.Size[0] == 0 {
			side.Open, side.Shadowed, side.Color, side.Glow = fullest.Open, fullest.Shadowed, fullest.Color, fullest.Glow
			side.Mirror = fullest.Mirror
		}
	}
	return table
}

// Pack calibrates the table against the frames that were drawn with these options, scales its colours
// to end at 1, and packs it.
func Pack(table *sides.Table, frames []raster.Frame, options *raster.Options) []byte {
	if len(frames) == 1 && !options.Relit && options.Brightness > 0 {
		calibrate(table, frames[0].View, options.Light, meanColor(frames[0].Color).Scale(float32(1/options.Brightness)))
	}
	brightest := float64(epsilon)
	for side := range table.All() {
		brightest = max(brightest, slices.Max(side.Color[:]), slices.Max(side.Glow[:]))
	}
	for side := range table.All() {
		for channel := range 3 {
			// Readers divide by colours, so none may be quantized to zero.
			side.Color[channel] = max(side.Color[channel]/brightest, 1.0/255)
			side.Glow[channel] /= brightest
		}
	}
	return table.Pack()
}

// calibrate scales the sides around the baked view, so that they predict the frame's real mean colour under the baked
// light. Readers divide every side's colour by that prediction, so its error would tint them all. The correction is
// partial, since some of the error is common to all sides and cancels.
func calibrate(table *sides.Table, view raster.View, light raster.Light, mean f32.Vec) {
	const maxRatio, strength = 2, 0.7
	predictions := table.Color(view.Yaw, view.Pitch, light)
	for channel, actual := range mean.To64() {
		predicted := predictions[channel]
		if !(predicted > 0 && actual >= 0) {
			continue
		}
		around := table.Around(view.Yaw, view.Pitch)
		var squares float64
		for _, neighbour := range around {
			squares += float64(neighbour.Weight * neighbour.Weight)
		}
		gain := float64((min(max(actual/predicted, 1.0/maxRatio), maxRatio) - 1) * strength)
		for _, neighbour := range around {
			factor := 1 + gain*neighbour.Weight/squares
			neighbour.Color[channel] *= factor
			neighbour.Glow[channel] *= factor
		}
	}
}

// meanColor is the coverage-weighted mean in linear light. It subsamples a large picture.
func meanColor(picture *image.NRGBA) f32.Vec {
	const enough = 2048
	width, height := picture.Rect.Dx(), picture.Rect.Dy()
	step := 1 + width*height/enough
	var sum f32.Vec
	var coverage float32
	for y := range height {
		// The start shifts from row to row, so that a thin pole is not missed.
		for x := y % step; x < width; x += step {
			pixel := picture.Pix[y*picture.Stride+4*x:][:4]
			sum = sum.Add(f32.V(srgb.Decode(pixel[0]), srgb.Decode(pixel[1]), srgb.Decode(pixel[2])).Scale(float32(pixel[3])))
			coverage += float32(pixel[3])
		}
	}
	return sum.Scale(1 / coverage)
}
