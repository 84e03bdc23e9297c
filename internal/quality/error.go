package quality

import (
	"math"

	"github.com/bakeatlas/bakeatlas/raster"
)

// LargeError is the expected error at which a billboard and its model differ in as much of their silhouettes as they share.
const LargeError = 0.5

// Rounded gives an expected error as a cache has it: in thousandths, and never 0, which stands for an unknown one.
func Rounded(expectedError float64) float64 { return max(math.Round(expectedError*1000), 1) / 1000 }

// Spacing is how close together a billboard's views are near the horizon.
type Spacing struct {
	Frames int
	// Degrees is the mean of the angles to the next view in the row, and to the next row.
	Degrees float64
}

// SpacingOf treats the views that are nearest to the horizon as a row.
func SpacingOf(views []raster.View) Spacing {
	// Players are seldom so high that a row beyond farthestRow degrees would be missed.
	const sameRow, farthestRow = 1, 60.0
	level := views[0].Pitch
	for _, view := range views {
		if math.Abs(view.Pitch) < math.Abs(level) {
			level = view.Pitch
		}
	}
	count, above := 0, farthestRow
	for _, view := range views {
		if rise := view.Pitch - level; math.Abs(rise) < sameRow {
			count++
		} else if rise > 0 {
			above = min(above, rise)
		}
	}
	return Spacing{len(views), (360/float64(count) + above) / 2}
}

// Error predicts 1 minus the intersection over union of the silhouettes of model and impostor, averaged over a player's
// directions. size is the impostor's, and onScreen is the model's Longest at the switch distance, both in pixels.
func (p Profile) Error(views Spacing, size int, onScreen float64) float64 {
	// The factors are a least-squares fit to the engine's errors for 187 game models, each with two layouts and sizes picked at random.
	texelInPixels, edge := onScreen/float64(size), p.Edge*trialSize/float64(size)
	ofSize := float64(0.088*edge*texelInPixels) + float64(p.Fine*(0.19+float64(0.16*texelInPixels)))
	ofViews := (float64(0.23*p.Edge) + float64(0.175*p.Hidden)) * views.Degrees / (2 * trialStep)
	return min(ofSize+ofViews, 1)
}
