package pixels

import (
	"image"
)

// exactJPEG decodes a baseline colour file to the same bytes as the engine's libjpeg-turbo, or returns nil.
// Decode is several times as fast, and is off by a level here and there.
func exactJPEG(data []byte) *image.NRGBA {
	file, ok := parseBaseline(data)
	if !ok {
		return nil
	}
	if width, height, err := jpegSize(data); err != nil || width != file.width || height != file.height {
		return nil
	}
	var planes [3]samplePlane
	luma := file.components[0]
	ok = file.readStripes(exactInverseDCT, func(_ int, stripes *[3]stripe) {
		for i, s := range stripes {
			planes[i].samples, planes[i].stride = append(planes[i].samples, s.samples...), s.stride
		}
	})
	if !ok {
		return nil
	}
	img := newImage(image.Rect(0, 0, file.width, file.height))
	blue, red := make([]byte, planes[0].stride), make([]byte, planes[0].stride)
	for y := range file.height {
		planes[1].upsample(blue, y, file, luma)
		planes[2].upsample(red, y, file, luma)
		convertRowGo(rowOf(img, y), planes[0].samples[y*planes[0].stride:], blue, red, 0, fullRange())
	}
	return img
}

type samplePlane struct {
	samples []byte
	stride  int
}

// upsample gives one row of the image from a chroma plane. Along each axis that was halved, a pixel takes
// three quarters of the nearest sample and one of the next. Neighbouring pixels round in opposite ways.
func (p samplePlane) upsample(dst []byte, y int, file *baselineFile, luma component) {
	width, height := (file.width+luma.across-1)/luma.across, (file.height+luma.down-1)/luma.down
	neighbours := func(at, factor, side int) (nearest, next int) {
		if factor == 1 || luma.across == 2 && width <= 2 {
			return at / factor, at / factor
		}
		return at / 2, min(max(at/2+2*(at%2)-1, 0), side-1)
	}
	nearRow, nextRow := neighbours(y, luma.down, height)
	column := func(x int) int { return 3*int(p.samples[nearRow*p.stride+x]) + int(p.samples[nextRow*p.stride+x]) }
	for x := range file.width {
		sixteenths := 8 - x%2
		if luma.down == 1 {
			sixteenths = 4 + 4*(x%2)
		} else if luma.across == 1 {
			sixteenths = 4 + 4*(y%2)
		}
		nearest, next := neighbours(x, luma.across, width)
		dst[x] = byte((3*column(nearest) + column(next) + sixteenths) >> 4)
	}
}

// exactInverseDCT is inverseDCT with libjpeg's factors and roundings: the columns first, with two extra
// bits, and then the rows.
func exactInverseDCT(dst []byte, stride int, block *[blockSize]int32) {
	const factorBits, extraBits, scaleBits, middle = 13, 2, 3, 128
	var columns [blockSide][blockSide]int32
	for x := range columns {
		columns[x] = exactTransform([blockSide]int32(block[x*blockSide:]), factorBits-extraBits)
	}
	for y := range blockSide {
		var row [blockSide]int32
		for x := range row {
			row[x] = columns[x][y]
		}
		for x, level := range exactTransform(row, factorBits+extraBits+scaleBits) {
			dst[y*stride+x] = clampByte(level + middle)
		}
	}
}

// exactTransform's factors are √2 cos((2i+1)kπ/16) times 2¹³. Some are off by one, because libjpeg
// arrives at them as sums of rounded numbers.
func exactTransform(f [blockSide]int32, shift uint) (samples [blockSide]int32) {
	factors := [blockSide / 2][blockSide]int32{
		{8192, 11363, 10703, 9633, 8192, 6437, 4433, 2260},
		{8192, 9633, 4433, -2259, -8192, -11362, -10704, -6436},
		{8192, 6437, -4433, -11362, -8192, 2261, 10704, 9633},
		{8192, 2260, -10703, -6436, 8192, 9633, -4433, -11363},
	}
	for i := range factors {
		k := &factors[i]
		even := k[0]*f[0] + k[2]*f[2] + k[4]*f[4] + k[6]*f[6] + 1<<(shift-1)
		odd := k[1]*f[1] + k[3]*f[3] + k[5]*f[5] + k[7]*f[7]
		samples[i], samples[blockSide-1-i] = (even+odd)>>shift, (even-odd)>>shift
	}
	return samples
}
