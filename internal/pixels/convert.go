package pixels

import (
	"image"
	"image/color"
)

// convert copies any image, without passing straight alpha through premultiplied values.
func convert(img image.Image) *image.NRGBA {
	size := img.Bounds().Size()
	if same, ok := img.(*image.NRGBA); ok && same.Stride == 4*size.X {
		return same
	}
	out := image.NewNRGBA(image.Rectangle{Max: size})
	for y := range size.Y {
		for x := range size.X {
			switch c := img.At(x, y).(type) {
			case color.NRGBA64:
				out.SetNRGBA(x, y, color.NRGBA{uint8(c.R >> 8), uint8(c.G >> 8), uint8(c.B >> 8), uint8(c.A >> 8)})
			default:
				out.Set(x, y, c)
			}
		}
	}
	return out
}

// fromVideoRange converts lossy WebP, whose luma runs from 16 to 235 (BT.601).
func fromVideoRange(img *image.YCbCr) *image.NRGBA {
	out := image.NewNRGBA(img.Rect)
	for y := range out.Rect.Dy() {
		for x := range out.Rect.Dx() {
			luma := (int32(img.Y[img.YOffset(x, y)])-16)*76309 + 1<<15
			cb, cr := int32(img.Cb[img.COffset(x, y)])-128, int32(img.Cr[img.COffset(x, y)])-128
			out.SetNRGBA(x, y, color.NRGBA{clamp(luma + 104597*cr), clamp(luma - 25675*cb - 53279*cr), clamp(luma + 132201*cb), 255})
		}
	}
	return out
}

func clamp(fixed int32) uint8 { return uint8(min(max(fixed>>16, 0), 255)) }
