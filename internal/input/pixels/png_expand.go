package pixels

import (
	"bytes"
	"encoding/binary"
)

// expander returns the function that fills dst with the pixels of an unfiltered row.
func (f *pngFile) expander() func(dst, row []byte) {
	switch {
	case f.colorType == pngRGBA && f.depth == 8:
		return func(dst, row []byte) { copy(dst, row) }
	case f.colorType == pngRGB && f.depth == 8 && f.transparency == nil:
		return expandRGB
	case f.channels == 1 && f.depth <= 8:
		colors := f.colorsByIndex()
		return func(dst, row []byte) { expandIndexed(dst, row, f.depth, colors) }
	}
	return f.expandSamples
}

func expandRGBGo(dst, row []byte) {
	for x := range len(dst) / 4 {
		rgb := row[3*x:][:3]
		*(*[4]byte)(dst[4*x:]) = [4]byte{rgb[0], rgb[1], rgb[2], 255}
	}
}

// colorsByIndex is the palette, or the levels of grey. An index beyond the palette is black.
func (f *pngFile) colorsByIndex() *[256][4]byte {
	var colors [256][4]byte
	greatest := 1<<f.depth - 1
	for i := range greatest + 1 {
		color := &colors[i]
		color[3] = 255
		switch {
		case f.colorType == pngGrey:
			level := byte(i * 255 / greatest)
			copy(color[:], []byte{level, level, level})
			if len(f.transparency) == 2 && int(f.transparency[1])&greatest == i {
				color[3] = 0
			}
		case 3*i < len(f.palette):
			copy(color[:3], f.palette[3*i:])
			if i < len(f.transparency) && 3*len(f.transparency) <= len(f.palette) {
				color[3] = f.transparency[i]
			}
		}
	}
	return &colors
}

func expandIndexed(dst, row []byte, depth int, colors *[256][4]byte) {
	if depth == 8 {
		for x, index := range row {
			*(*[4]byte)(dst[4*x:]) = colors[index]
		}
		return
	}
	for x := range len(dst) / 4 {
		bit := x * depth
		*(*[4]byte)(dst[4*x:]) = colors[row[bit/8]<<(bit%8)>>(8-depth)]
	}
}

// expandSamples serves the rarer kinds: 16 bits, grey with alpha, and one colour that stands for clear.
func (f *pngFile) expandSamples(dst, row []byte) {
	step := f.bytesOf(1)
	clearColor := f.clearColor()
	for x := range len(dst) / 4 {
		source := row[x*step:][:step]
		pixel := [4]byte{3: 255}
		for channel := range f.channels {
			if f.depth == 8 {
				pixel[channel] = source[channel]
			} else {
				pixel[channel] = byte((uint32(binary.BigEndian.Uint16(source[2*channel:])) + 128) / 257)
			}
		}
		switch f.colorType {
		case pngGrey:
			pixel = [4]byte{pixel[0], pixel[0], pixel[0], 255}
		case pngGreyAlpha:
			pixel = [4]byte{pixel[0], pixel[0], pixel[0], pixel[1]}
		}
		if bytes.Equal(source, clearColor) {
			pixel[3] = 0
		}
		*(*[4]byte)(dst[4*x:]) = pixel
	}
}

// clearColor is the bytes of a pixel that stands for clear, or nil.
func (f *pngFile) clearColor() []byte {
	key := f.transparency
	switch {
	case f.colorType == pngGreyAlpha || f.colorType == pngRGBA || len(key) != 2*f.channels:
		return nil
	case f.depth == 8:
		return []byte{key[1], key[3], key[5]}
	}
	return key
}
