package quality

import (
	"image"
	"math"

	"github.com/bakeatlas/bakeatlas/raster"
)

// DetailTrial says how to draw a model, whose box is that many metres long, for Detail. A wall's beams and windows
// do not show in the pictures of Trial, so these are about as large as the model is on the screen.
func DetailTrial(metres float64) raster.Options {
	return raster.Options{
		Size: 96, Views: []raster.View{{Yaw: 25, Pitch: 8}, {Yaw: 200, Pitch: 8}}, Brightness: 1, ScreenPixel: metres / usualPixels,
		Light: raster.Light{Yaw: 110, Pitch: 55, Sun: [3]float64{1, 1, 1}, Sky: [3]float64{0.4, 0.4, 0.4}},
	}
}

// Detail is what the inside of the pictures loses at half their size: the root mean square of the change in a pixel's
// sRGB value, from 0 to 1.
func Detail(frames []raster.Frame) float64 {
	var squares, values int
	for i := range frames {
		size := frames[i].Color.Rect.Size()
		for y := range size.Y - 1 {
			for x := range size.X - 1 {
				if spread, isInside := blockSpread(frames[i].Color, x, y); isInside {
					squares, values = squares+spread, values+3*4*4
				}
			}
		}
	}
	return math.Sqrt(float64(squares)/float64(max(values, 1))) / math.MaxUint8
}

// blockSpread is 16 times the variance of 2 × 2 pixels, summed over the channels. It reports whether all four are covered.
func blockSpread(picture *image.NRGBA, x, y int) (spread int, isInside bool) {
	const covered = 128
	at := picture.PixOffset(x, y)
	block := [...]int{at, at + 4, at + picture.Stride, at + picture.Stride + 4}
	for channel := range 3 {
		var sum, squares int
		for _, pixel := range block {
			if picture.Pix[pixel+3] < covered {
				return 0, false
			}
			value := int(picture.Pix[pixel+channel])
			sum, squares = sum+value, squares+value*value
		}
		spread += 4*squares - sum*sum
	}
	return spread, true
}
