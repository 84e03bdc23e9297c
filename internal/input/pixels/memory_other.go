//go:build !linux

package pixels

import "image"

func newImage(size image.Rectangle) *image.NRGBA { return image.NewNRGBA(size) }
