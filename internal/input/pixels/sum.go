package pixels

import (
	"crypto/md5"
	"encoding/hex"
	"image"
	"slices"
	"strings"
)

// DiffersFromSum reports whether an image's pixels are surely not those that Godot's importer noted with
// the given MD5, in hexadecimal. That cannot be told of a file that the engine may decode a little
// differently than we do.
func DiffersFromSum(data []byte, sum string) bool {
	img := enginePixels(data)
	if img == nil {
		return false
	}
	// The sum is of the channels that the engine keeps. The usual kinds go first.
	layouts := [][]int{{0, 1, 2, 3}, {0, 1, 2}, {0, 3}, {0}}
	if storedChannels(data) == 3 {
		layouts = [][]int{{0, 1, 2}, {0}}
	}
	return !slices.ContainsFunc(layouts, func(channels []int) bool { return strings.EqualFold(sumOf(img, channels), sum) })
}

func sumOf(img *image.NRGBA, channels []int) string {
	hash, row := md5.New(), make([]byte, 0, img.Stride)
	for y := range img.Rect.Dy() {
		row = row[:0]
		for pixel := range slices.Chunk(rowOf(img, y), 4) {
			for _, c := range channels {
				row = append(row, pixel[c])
			}
		}
		hash.Write(row)
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// enginePixels decodes an image to the very bytes that the engine does, or returns nil.
func enginePixels(data []byte) *image.NRGBA {
	if _, _, err := Size(data); err != nil {
		return nil
	}
	if has(data, 0, jpegSignature) {
		return exactJPEG(data)
	}
	if file, err := parsePNG(data); err == nil && needsGamma(file.gamma) || isLossyWebP(data) {
		return nil
	}
	img, _ := Decode(data) // An image that cannot be decoded gives nil.
	return img
}
