// Package pixels decodes textures: the bytes of a PNG, JPEG, WebP, TGA or BMP file in, 8-bit pixels
// with straight alpha out, if need be as Godot's importer leaves them. They are the same on every processor.
package pixels

//go:generate go run ./avogen -out kernels_amd64.s -stubs kernels_amd64.go -pkg pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
)

const (
	// MaxPixels is the size of the largest image, 8192 by 8192, which decodes to 256 MiB.
	MaxPixels = 8192 * 8192
	// maxSide is the longest side in pixels that a graphics card takes.
	maxSide = 16384
)

var errCutShort = errors.New("the file is cut short")

// Size reads the width and height from an image's header. It fails where Decode would refuse the
// format or the size.
func Size(data []byte) (width, height int, err error) {
	f, err := sniff(data)
	if err != nil {
		return 0, 0, err
	}
	return f.checkedSize(data)
}

// Decode returns an image's pixels, with the top left at (0, 0) and no gaps between rows.
func Decode(data []byte) (*image.NRGBA, error) {
	f, err := sniff(data)
	if err != nil {
		return nil, err
	}
	if _, _, err := f.checkedSize(data); err != nil {
		return nil, err
	}
	img, err := f.decode(data)
	if err != nil {
		return nil, f.unreadable(err)
	}
	return img, nil
}

type format struct {
	name   string
	size   func([]byte) (width, height int, err error)
	decode func([]byte) (*image.NRGBA, error)
}

func (f format) unreadable(cause error) error {
	return fmt.Errorf("cannot read the %s image: %w", f.name, cause)
}

func (f format) checkedSize(data []byte) (width, height int, err error) {
	width, height, err = f.size(data)
	switch {
	case err != nil:
		return 0, 0, f.unreadable(err)
	case width <= 0 || height <= 0:
		return 0, 0, f.unreadable(errors.New("it has no pixels"))
	case width > maxSide || height > maxSide || width*height > MaxPixels:
		return 0, 0, fmt.Errorf("the %s image is %d by %d pixels; the limit is %d a side and %d in all",
			f.name, width, height, maxSide, MaxPixels)
	}
	return width, height, nil
}

func sniff(data []byte) (format, error) {
	switch {
	case has(data, 0, "\x89PNG"):
		return format{"PNG", pngSize, decodePNG}, nil
	case has(data, 0, jpegSignature):
		return format{"JPEG", jpegSize, decodeJPEG}, nil
	case has(data, 0, "RIFF") && has(data, 8, "WEBP"):
		return format{"WebP", webpSize, decodeWebP}, nil
	case has(data, 0, "BM"):
		return format{"BMP", bmpSize, decodeBMP}, nil
	case isTGA(data):
		return format{"TGA", tgaSize, decodeTGA}, nil
	case len(data) == 0:
		return format{}, errors.New("the image is empty")
	}
	if what := otherKind(data); what != "" {
		return format{}, fmt.Errorf("the image is %s; save it as PNG, JPEG or WebP", what)
	}
	return format{}, errors.New("the image is not a PNG, JPEG or WebP file")
}

// otherKind names what people put where a texture belongs.
func otherKind(data []byte) string {
	for _, kind := range []struct {
		offset      int
		magic, name string
	}{
		{0, "\xabKTX 20", "a KTX2 (Basis Universal) texture"},
		{0, "\xabKTX 11", "a KTX texture"},
		{0, "DDS ", "a DDS texture"},
		{0, "GST2", "a texture that Godot has imported"},
		{0, "GIF8", "a GIF file"},
		{0, "II*\x00", "a TIFF file"},
		{0, "MM\x00*", "a TIFF file"},
		{0, "8BPS", "a Photoshop file"},
		{0, "gimp xcf", "a GIMP file"},
		{0, "v/1\x01", "an OpenEXR file"},
		{0, "#?RADIANCE", "a Radiance HDR file"},
		{4, "ftypavif", "an AVIF file"},
		{4, "ftypheic", "a HEIC file"},
		{len(data) - 18, "TRUEVISION-XFILE", "a kind of TGA file that Godot does not read"},
		{0, "version https://git-lfs", `only a Git LFS pointer, which "git lfs pull" replaces`},
		{0, "<", "a web page or an SVG file"},
	} {
		if has(data, kind.offset, kind.magic) {
			return kind.name
		}
	}
	return ""
}

func has(data []byte, offset int, magic string) bool {
	return offset >= 0 && offset <= len(data) && bytes.HasPrefix(data[offset:], []byte(magic))
}
