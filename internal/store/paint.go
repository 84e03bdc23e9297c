package store

import (
	"bytes"
	"context"
	"hash/crc32"
	"image"
	"io"
	"slices"
	"sync"
)

// bandBytes is about how much of a plane is drawn and compressed at a time. A band stays in the
// processor's cache, no page is ever whole in memory, and all cores can work on one page.
const bandBytes = 512 << 10

// painter draws pages from their cells.
type painter struct {
	builder *Builder
	brushes sync.Pool
}

// brush is the memory that one band needs.
type brush struct {
	canvas, cell []byte
	png          pngEncoder
}

func newPainter(b *Builder) *painter {
	return &painter{builder: b, brushes: sync.Pool{New: func() any { return &brush{} }}}
}

// band is some rows of one plane.
type band struct {
	plane int
	// area is in bytes across, and in rows of pixels or blocks down.
	area    image.Rectangle
	encoded blob
	sum     adler
}

func (p *painter) paint(ctx context.Context, pg *page, number int) ([]pageFile, error) {
	planes := pg.kind.planes()
	var bands []band
	for i, plane := range planes {
		whole := plane.area(image.Rectangle{Max: pg.size})
		rows := max(bandBytes/whole.Dx(), 1)
		for top := 0; top < whole.Dy(); top += rows {
			bands = append(bands, band{plane: i, area: image.Rect(0, top, whole.Dx(), top+rows).Intersect(whole)})
		}
	}
	err := p.builder.each(ctx, len(bands), func(i int) error { return p.paintBand(pg, planes[bands[i].plane], &bands[i]) })
	if err != nil {
		return nil, err
	}
	files := make([]pageFile, len(planes))
	for i, plane := range planes {
		own := slices.DeleteFunc(slices.Clone(bands), func(b band) bool { return b.plane != i })
		parts := joinBands(plane, pg.size, own)
		open := func() io.Reader { return joinBlobs(parts) }
		sum := crc32.NewIEEE()
		size, err := io.Copy(sum, open())
		if err != nil {
			return nil, err
		}
		files[i] = pageFile{plane.fileName(number), size, sum.Sum32(), open}
	}
	return files, nil
}

func (p *painter) paintBand(pg *page, plane plane, b *band) error {
	tools := p.brushes.Get().(*brush)
	defer p.brushes.Put(tools)
	stride := b.area.Dx()
	tools.canvas = append(tools.canvas[:0], make([]byte, stride*b.area.Dy())...)
	for _, s := range pg.content {
		for frame := range s.frames {
			cell := plane.area(s.cell(frame, pg.kind.encoding))
			shown := cell.Intersect(b.area)
			if shown.Empty() {
				continue
			}
			width := cell.Dx()
			rows, err := s.sprite.cells[frame][b.plane].part((shown.Min.Y-cell.Min.Y)*width, (shown.Max.Y-cell.Min.Y)*width, &tools.cell)
			if err != nil {
				return err
			}
			for y := range shown.Dy() {
				copy(tools.canvas[(shown.Min.Y-b.area.Min.Y+y)*stride+cell.Min.X:], rows[y*width:][:width])
			}
		}
	}
	encoded := tools.canvas
	var err error
	if plane.Encoding == "png" {
		if encoded, b.sum, err = tools.png.band(tools.canvas, stride, plane.UnitBytes); err != nil {
			return err
		}
	}
	b.encoded, err = p.builder.shelf.put(bytes.Clone(encoded))
	return err
}

// joinBands returns the parts of a plane's file.
func joinBands(plane plane, page image.Point, bands []band) []blob {
	var parts []blob
	sum := emptyAdler()
	for _, b := range bands {
		parts, sum = append(parts, b.encoded), sum.then(b.sum)
	}
	if plane.Encoding != "png" {
		return parts
	}
	return slices.Concat([]blob{{memory: pngStart(plane.Pixels(page), plane.UnitBytes)}}, parts, []blob{{memory: pngEnd(sum)}})
}
