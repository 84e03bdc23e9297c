package pixels

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/draw"
	"math/bits"

	"golang.org/x/image/bmp"
)

type bmpHeader struct {
	_                [10]byte
	Start, InfoBytes uint32
	// A negative Height puts the top row first.
	Width, Height int32
	_, PixelBits  uint16
	Compression   uint32
	_             [20]byte
}

func readBMPHeader(data []byte) (h bmpHeader, err error) {
	const leastInfoBytes, plain, withMasks = 40, 0, 3
	if _, err := binary.Decode(data, binary.LittleEndian, &h); err != nil {
		return h, errCutShort
	}
	if h.InfoBytes < leastInfoBytes || h.Compression != plain && h.Compression != withMasks {
		return h, errors.New("it is compressed, or of a very old kind; save it as PNG")
	}
	return h, nil
}

func bmpSize(data []byte) (width, height int, err error) {
	h, err := readBMPHeader(data)
	return int(h.Width), max(int(h.Height), -int(h.Height)), err
}

// decodeBMP leaves files with a palette to the library. Of the others it refuses several that the engine
// reads: those with 16 bits, with Photoshop's header, or with GIMP's unused fourth byte.
func decodeBMP(data []byte) (*image.NRGBA, error) {
	h, _ := readBMPHeader(data)
	width, height, _ := bmpSize(data)
	size, stride := int(h.PixelBits/8), (width*int(h.PixelBits)+31)/32*4
	if int64(len(data)) < int64(h.Start)+int64(stride)*int64(height) {
		return nil, errCutShort
	}
	if h.PixelBits != 16 && h.PixelBits != 24 && h.PixelBits != 32 {
		img, err := bmp.Decode(bytes.NewReader(data))
		if err != nil {
			return nil, plainEOF(err)
		}
		return fromOpaque(img), nil
	}
	img, masks := newImage(image.Rect(0, 0, width, height)), h.masks(data)
	for y := range height {
		stored, row := data[int(h.Start)+y*stride:], rowOf(img, height-1-y)
		if h.Height < 0 {
			row = rowOf(img, y)
		}
		for x := range width {
			*(*[4]byte)(row[4*x:]) = bmpPixel(stored[x*size:][:size], &masks)
		}
	}
	return img, nil
}

// masks gives the bits of a 16-bit pixel that hold red, green, blue and alpha.
func (h *bmpHeader) masks(data []byte) [4]uint32 {
	const infoBytesWithAlpha = 56
	masks := [4]uint32{0x7c00, 0x03e0, 0x001f}
	if h.Compression != 0 {
		count := 3
		if h.InfoBytes >= infoBytesWithAlpha {
			count = 4
		}
		_, _ = binary.Decode(data[binary.Size(h):], binary.LittleEndian, masks[:count]) // If they are cut off, the usual ones serve.
	}
	return masks
}

// bmpPixel takes a fourth byte as alpha whatever the masks say, as the engine does.
func bmpPixel(stored []byte, masks *[4]uint32) [4]byte {
	switch len(stored) {
	case 4:
		return [4]byte{stored[2], stored[1], stored[0], stored[3]}
	case 3:
		return [4]byte{stored[2], stored[1], stored[0], 255}
	}
	pixel, packed := [4]byte{3: 255}, uint32(binary.LittleEndian.Uint16(stored))
	for i, mask := range masks {
		if shift := bits.TrailingZeros32(mask); mask != 0 {
			value, most := (packed&mask)>>shift, mask>>shift
			pixel[i] = byte((value*255 + most/2) / most)
		}
	}
	return pixel
}

// fromOpaque goes through RGBA, for which draw has its fast paths. For opaque pixels that is the same as NRGBA.
func fromOpaque(img image.Image) *image.NRGBA {
	opaque := image.NewRGBA(img.Bounds())
	draw.Draw(opaque, opaque.Rect, img, image.Point{}, draw.Src)
	return (*image.NRGBA)(opaque)
}
