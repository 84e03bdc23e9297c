package pixels

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"io"

	"github.com/klauspost/compress/flate"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// pass is the pixels from (x, y) on, in steps: all of them, or one of an interlaced file's seven sets.
type pass struct{ x, y, stepX, stepY int }

func (h pngHeader) passes() []pass {
	if !h.interlaced {
		return []pass{{0, 0, 1, 1}}
	}
	return []pass{{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}}
}

func (h pngHeader) bytesOf(pixels int) int { return (pixels*h.channels*h.depth + 7) / 8 }

func decodePNG(data []byte) (*image.NRGBA, error) {
	file, err := parsePNG(data)
	if err != nil {
		return nil, err
	}
	rows, err := file.openRows()
	if err != nil {
		return nil, err
	}
	img := newImage(image.Rect(0, 0, file.width, file.height))
	expand := file.expander()
	for _, p := range file.passes() {
		if err := file.readPass(img, p, rows, expand); err != nil {
			return nil, err
		}
	}
	applyGamma(img, file.gamma)
	return img, nil
}

// openRows starts to unpack the filtered rows. zlib's own checksum is not read, as those of the chunks
// already notice damage.
func (f *pngFile) openRows() (io.Reader, error) {
	const zlibHeaderBytes, deflateMethod, presetDictionary, bestDeflateRatio = 2, 8, 0x20, 1032
	stream := f.compressed[0]
	if len(f.compressed) > 1 {
		stream = bytes.Join(f.compressed, nil)
	}
	if len(stream) < zlibHeaderBytes || len(stream) < f.bytesOf(f.width)*f.height/bestDeflateRatio {
		return nil, errCutShort
	}
	if stream[0]&0x0f != deflateMethod || stream[1]&presetDictionary != 0 {
		return nil, errors.New("its pixels are not packed with zlib")
	}
	return flate.NewReader(bytes.NewReader(stream[zlibHeaderBytes:])), nil
}

func (f *pngFile) readPass(img *image.NRGBA, p pass, rows io.Reader, expand func(dst, row []byte)) error {
	width := (f.width - p.x + p.stepX - 1) / p.stepX
	if width == 0 {
		return nil
	}
	size := f.bytesOf(width)
	filtered, row, above := newRow(1+size), newRow(size), newRow(size)
	scattered := make([]byte, 4*width)
	for y := p.y; y < f.height; y += p.stepY {
		if _, err := io.ReadFull(rows, filtered); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return errCutShort
		} else if err != nil {
			return errors.New("its packed pixels are damaged")
		}
		if filtered[0] > filterPaeth {
			return fmt.Errorf("row %d has the unknown filter %d", y, filtered[0])
		}
		unfilter(filtered[0], row, filtered[1:], above, f.bytesOf(1))
		if p.stepX == 1 {
			expand(rowOf(img, y), row)
		} else {
			expand(scattered, row)
			for i := range width {
				copy(rowOf(img, y)[4*(p.x+i*p.stepX):], scattered[4*i:][:4])
			}
		}
		row, above = above, row
	}
	return nil
}

// applyGamma brings a file that declares another gamma to 2.2. glTF says to ignore the declaration, but
// the engine obeys it.
func applyGamma(img *image.NRGBA, gamma uint32) {
	const unit = 100_000
	if !needsGamma(gamma) {
		return
	}
	var table [256]byte
	for level := 1; level < len(table); level++ {
		table[level] = byte(float64(255*portable.Pow(float64(level)/255, unit/(2.2*float64(gamma)))) + 0.5)
	}
	for at := 0; at < len(img.Pix); at += 4 {
		pixel := img.Pix[at : at+3]
		pixel[0], pixel[1], pixel[2] = table[pixel[0]], table[pixel[1]], table[pixel[2]]
	}
}

// needsGamma is false within 5% of 1/2.2, where libpng leaves a file alone.
func needsGamma(gamma uint32) bool {
	const leastIgnored, greatestIgnored = 43_182, 47_727
	return gamma != 0 && (gamma < leastIgnored || gamma > greatestIgnored)
}
