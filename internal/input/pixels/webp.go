package pixels

import (
	"bytes"
	"fmt"
	"image"

	"golang.org/x/image/riff"
	"golang.org/x/image/webp"
)

func webpSize(data []byte) (width, height int, err error) {
	config, err := webp.DecodeConfig(bytes.NewReader(data))
	return config.Width, config.Height, err
}

func decodeWebP(data []byte) (*image.NRGBA, error) {
	img, err := webp.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	switch img := img.(type) {
	case *image.NRGBA:
		return img, nil
	case *image.YCbCr:
		return fromYCbCr(img, videoRange()), nil
	case *image.NYCbCrA:
		out := fromYCbCr(&img.YCbCr, videoRange())
		for y := range out.Rect.Dy() {
			for x, alpha := range img.A[y*img.AStride:][:out.Rect.Dx()] {
				out.Pix[y*out.Stride+4*x+3] = alpha
			}
		}
		return out, nil
	}
	return nil, fmt.Errorf("its pixels are of the unexpected type %T", img)
}

func isLossyWebP(data []byte) bool {
	_, chunks, err := riff.NewReader(bytes.NewReader(data))
	for err == nil {
		var name riff.FourCC
		if name, _, _, err = chunks.Next(); string(name[:]) == "VP8 " {
			return true
		}
	}
	return false
}
