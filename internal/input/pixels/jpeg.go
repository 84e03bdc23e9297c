package pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io"
)

const (
	jpegSignature = "\xff\xd8\xff"
	// maxGeneralPixels bounds image/jpeg, which takes up to 20 bytes a pixel for a progressive file.
	maxGeneralPixels = MaxPixels / 2
	// maxScannedPixels bounds its time: a few bytes make one more scan of the whole image. Encoders
	// write about ten.
	maxScannedPixels = 16 * maxGeneralPixels
)

func jpegSize(data []byte) (width, height int, err error) {
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	return config.Width, config.Height, plainEOF(err)
}

// decodeJPEG decodes the usual kind of file itself, several times as fast as image/jpeg. That has the
// last word on all others: progressive, grey, CMYK, or damaged.
func decodeJPEG(data []byte) (*image.NRGBA, error) {
	width, height, err := jpegSize(data)
	if err != nil {
		return nil, err
	}
	if file, ok := parseBaseline(data); ok && file.width == width && file.height == height {
		if img, ok := file.decode(); ok {
			return img, nil
		}
	}
	scans := bytes.Count(data, []byte{0xff, markerScan})
	if width*height > maxGeneralPixels || scans > maxScannedPixels/(width*height) {
		return nil, fmt.Errorf("it is damaged, or at %d by %d pixels too large for its kind; save it as a baseline colour JPEG", width, height)
	}
	img, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, plainEOF(err)
	}
	if img, ok := img.(*image.YCbCr); ok {
		return fromYCbCr(img, fullRange()), nil
	}
	return fromOpaque(img), nil
}

func plainEOF(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return errCutShort
	}
	return err
}
