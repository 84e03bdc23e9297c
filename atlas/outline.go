package atlas

import (
	"math"
	"slices"

	"github.com/bakeatlas/bakeatlas/raster"
)

// cutSlopes are the slopes that Outline tries at each corner, in a bounding box that is scaled to a square.
var cutSlopes = [...]float64{1.0 / 8, 1.0 / 4, 1.0 / 2, 3.0 / 4, 1, 4.0 / 3, 2, 4, 8}

// Outline returns a small convex polygon around the covered pixels of all frames, in the coordinates of their quads.
// A reader that draws it in place of the quad saves fill rate, as in Persson's particle trimming. It is those pixels'
// bounding box with each corner cut off, and runs counter-clockwise. It is empty if nothing is covered.
func Outline(frames []raster.Frame) [][2]float64 {
	rows, corners := coveredRows(frames), [][2]float64{}
	if len(rows) == 0 {
		return corners
	}
	box := rows[0]
	for _, row := range rows {
		box = [4]float64{min(box[0], row[0]), min(box[1], row[1]), max(box[2], row[2]), max(box[3], row[3])}
	}
	for i, edges := range [...][2]int{{0, 1}, {2, 1}, {2, 3}, {0, 3}} {
		x, y := box[edges[0]], box[edges[1]]
		width, height := box[2-edges[0]]-x, box[4-edges[1]]-y // from this corner to the opposite one
		var across, up float64
		for _, slope := range cutSlopes {
			leg := math.Inf(1)
			for _, row := range rows {
				leg = min(leg, float64((row[edges[0]]-x)/width*slope)+(row[edges[1]]-y)/height)
			}
			if leg*leg/slope > across*up {
				across, up = leg/slope, leg
			}
		}
		ends := [2][2]float64{{x, y + float64(up*height)}, {x + float64(across*width), y}}
		corners = append(corners, ends[i%2], ends[1-i%2])
	}
	return slices.Compact(corners)
}

// coveredRows has the left, bottom, right and top of what is covered in each row of pixels.
func coveredRows(frames []raster.Frame) (rows [][4]float64) {
	for _, frame := range frames {
		quad, size := frame.Quad, frame.Color.Rect.Size()
		for y := range size.Y {
			row, left, right := frame.Color.Pix[(size.Y-1-y)*frame.Color.Stride:], 0, size.X
			for left < right && row[left*rgbaBytes+alphaByte] == 0 {
				left++
			}
			for left < right && row[(right-1)*rgbaBytes+alphaByte] == 0 {
				right--
			}
			if left < right {
				rows = append(rows, [4]float64{
					mix(quad[0], quad[2], left, size.X), mix(quad[1], quad[3], y, size.Y),
					mix(quad[0], quad[2], right, size.X), mix(quad[1], quad[3], y+1, size.Y),
				})
			}
		}
	}
	return rows
}

// mix is exact at both ends, so that an outline never leaves its quad.
func mix(from, to float64, step, steps int) float64 {
	t := float64(step) / float64(steps)
	return min(max(float64(from*(1-t))+float64(to*t), from), to)
}
