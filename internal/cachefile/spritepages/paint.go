package spritepages

import (
	"bytes"
	"context"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
)

// bandBytes is about how much of a plane is drawn and compressed at a time. A band stays in the
// processor's cache, no page is ever whole in memory, and all cores can work on one page.
const bandBytes = 512 << 10

// bandBuffers is the memory that one band needs.
type bandBuffers struct {
	canvas, cell []byte
	png          pngEncoder
}

var spareBuffers = sync.Pool{New: func() any { return &bandBuffers{png: pngEncoder{Deflater: cachezip.Deflater{Level: deflateLevel}}} }}

// band is some rows of one plane.
type band struct {
	plane int
	// area is in bytes across, and in rows of pixels or blocks down.
	area    image.Rectangle
	encoded blob
	// sum is that of a PNG's filtered rows, and checksum that of blocks.
	sum      adler
	checksum uint32
}

// paint draws a page from its cells, and returns its files.
func (o Options) paint(ctx context.Context, pg *page, scratch *Scratch) ([]cachezip.PageFile, error) {
	planes := pg.kind.planes()
	var bands []band
	for i, plane := range planes {
		whole := plane.area(image.Rectangle{Max: pg.size})
		rows := max(bandBytes/whole.Dx(), 1)
		for top := 0; top < whole.Dy(); top += rows {
			bands = append(bands, band{plane: i, area: image.Rect(0, top, whole.Dx(), top+rows).Intersect(whole)})
		}
	}
	err := o.each(ctx, len(bands), func(i int) error { return bands[i].paint(pg, planes[bands[i].plane], scratch) })
	if err != nil {
		return nil, err
	}
	files := make([]cachezip.PageFile, len(planes))
	for i, plane := range planes {
		own := slices.DeleteFunc(slices.Clone(bands), func(b band) bool { return b.plane != i })
		if plane.Encoding != "png" {
			files[i] = joinBlocks(own)
		} else if files[i], err = joinPNG(plane, pg.size, own); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (b *band) paint(pg *page, plane plane, scratch *Scratch) (err error) {
	buffers := spareBuffers.Get().(*bandBuffers)
	defer spareBuffers.Put(buffers)
	stride := b.area.Dx()
	buffers.canvas = append(buffers.canvas[:0], make([]byte, stride*b.area.Dy())...)
	for _, s := range pg.content {
		for frame := range s.frames {
			cell := plane.area(s.cell(frame, pg.kind.encoding))
			shown := cell.Intersect(b.area)
			if shown.Empty() {
				continue
			}
			width := cell.Dx()
			rows, err := s.cells[frame][b.plane].part((shown.Min.Y-cell.Min.Y)*width, (shown.Max.Y-cell.Min.Y)*width, &buffers.cell)
			if err != nil {
				return err
			}
			for y := range shown.Dy() {
				copy(buffers.canvas[(shown.Min.Y-b.area.Min.Y+y)*stride+cell.Min.X:], rows[y*width:][:width])
			}
		}
	}
	var encoded []byte
	if plane.Encoding == "png" {
		encoded, b.sum = buffers.png.band(buffers.canvas, stride, plane.UnitBytes)
	} else {
		encoded, b.checksum = buffers.png.Deflate(buffers.canvas, false), crc32.ChecksumIEEE(buffers.canvas)
	}
	b.encoded, err = scratch.put(bytes.Clone(encoded))
	return err
}

func joinBlocks(bands []band) cachezip.PageFile {
	file := cachezip.PageFile{Deflated: true, PackedSize: int64(len(lastEmptyBlock))}
	var parts []blob
	// No band is larger than the first.
	zeros := make([]byte, bands[0].area.Dx()*bands[0].area.Dy())
	for _, b := range bands {
		size := b.area.Dx() * b.area.Dy()
		file.Checksum = joinChecksums(file.Checksum, b.checksum, zeros[:size])
		parts, file.Size, file.PackedSize = append(parts, b.encoded), file.Size+int64(size), file.PackedSize+b.encoded.size
	}
	parts = append(parts, blob{memory: []byte(lastEmptyBlock)})
	file.Open = func() io.Reader { return joinBlobs(parts) }
	return file
}

func joinPNG(plane plane, page image.Point, bands []band) (cachezip.PageFile, error) {
	parts, sum := []blob{{memory: pngStart(plane.Pixels(page), plane.UnitBytes)}}, adler{value: 1}
	for _, b := range bands {
		parts, sum = append(parts, b.encoded), sum.then(b.sum)
	}
	parts = append(parts, blob{memory: pngEnd(sum)})
	open, checksum := func() io.Reader { return joinBlobs(parts) }, crc32.NewIEEE()
	size, err := io.Copy(checksum, open())
	return cachezip.PageFile{Size: size, PackedSize: size, Checksum: checksum.Sum32(), Open: open}, err
}

// Each band of a plane is deflated by itself and ends on a whole byte, so that the bands in a row, with
// lastEmptyBlock after them, are one deflate stream.
const (
	deflateLevel   = 1
	lastEmptyBlock = "\x01\x00\x00\xff\xff"
)

// joinChecksums returns the CRC-32 of two stretches in a row, given as many zeros as the second has bytes.
// A CRC is affine, so what the first stretch adds to it does not depend on the second's values.
func joinChecksums(first, second uint32, zeros []byte) uint32 {
	return second ^ crc32.Update(first, crc32.IEEETable, zeros) ^ crc32.ChecksumIEEE(zeros)
}
