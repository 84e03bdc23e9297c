package spritepages

import (
	"errors"
	"fmt"
	"image"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/impostor"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// Revision changes whenever the same sprite would be stored with other pixels. It belongs in a key.
const Revision = 3

// ErrTooLarge is wrapped by the error for a sprite whose frames do not fit one page. Content and
// settings decide it, and it fails that sprite alone. Any other error of this package fails the run.
var ErrTooLarge = errors.New("too large for a page")

// Options shape the pages.
type Options struct {
	// PageSize is the longest side of a page, in pixels.
	PageSize int
	// Encoding is "png", "bc3" or "bc7", for new sprites. Stored ones keep theirs.
	Encoding string
	// Compact stores new sprites as only format 2 can: in the smallest blocks that hold each map, and
	// with four numbers in place of a material map that is nearly constant.
	Compact bool
	// Parallel, if set, calls task(0) to task(n-1) and returns when all have ended. Only Write uses it.
	Parallel func(n int, task func(i int))
}

func (o Options) packing(encoding atlas.Encoding) atlas.PackOptions {
	return atlas.PackOptions{PageSize: min(o.PageSize, cachezip.MaxPageSide), Encoding: encoding}
}

// Sprite is one set of frames, ready to go onto a page. Nothing changes it once it is made.
type Sprite struct {
	// record has the sprite's place in from, if it is stored there.
	*record
	kind kind
	from *Source
	// cells has each plane of each frame, unless the sprite is stored.
	cells [][]blob
}

// Cut makes the cells of a drawing, with their mip levels, and keeps no reference to it.
func (o Options) Cut(key string, drawn *impostor.Sprite, icon bool, scratch *Scratch) (*Sprite, error) {
	s := &Sprite{record: &record{key: key, variation: drawn.Variation, sides: string(drawn.Sides), soft: drawn.Soft, shadow: drawn.Shadow}}
	maps := drawn.Frames[0].Maps()
	var withAlpha spritemap.Set
	if o.Compact {
		stats := materialStatsOf(drawn.Frames)
		if s.material, withAlpha = stats.constant(), stats.withAlpha(); s.material != nil {
			maps &^= spritemap.Material
		}
	}
	s.kind = o.kindFor(maps, withAlpha)
	s.kind.icon = icon
	for _, frame := range drawn.Frames {
		s.frames = append(s.frames, frameRecord{
			size: frame.Color.Rect.Size(), yaw: frame.View.Yaw, pitch: frame.View.Pitch, quad: frame.Quad, depth: frame.DepthRange,
		})
	}
	if err := o.Fit(s); err != nil {
		return nil, err
	}
	s.outline = atlas.Outline(drawn.Frames)
	s.cells = make([][]blob, len(drawn.Frames))
	encodings := map[spritemap.Set]atlas.Encoding{}
	for _, m := range maps.Maps() {
		encodings[m.ID] = atlas.Encoding(s.kind.encodingOf(m))
	}
	for i := range drawn.Frames {
		cell := atlas.NewCell(&drawn.Frames[i], encodings, icon)
		s.frames[i].cutoff = cell.Cutoff
		for _, plane := range s.kind.planes() {
			kept, err := scratch.putCell(cell.Maps[plane.of.ID][plane.Level], plane.UnitBytes)
			if err != nil {
				return nil, err
			}
			s.cells[i] = append(s.cells[i], kept)
		}
	}
	return s, nil
}

// Fit returns an error that wraps ErrTooLarge if the sprite's frames do not fit one page.
func (o Options) Fit(s *Sprite) error {
	sizes := make([]image.Point, len(s.frames))
	for i, frame := range s.frames {
		sizes[i] = frame.size
	}
	return fit(o.packing(s.kind.encoding), sizes)
}

// Admit is Fit for frames that are not drawn yet. They may lose a little when they are cropped, so it
// leaves close calls to Cut.
func (o Options) Admit(sizes []image.Point) error {
	const croppedPixels = 2
	packing, least := o.packing(atlas.Encoding(o.Encoding)), make([]image.Point, len(sizes))
	for i, size := range sizes {
		least[i] = image.Pt(max(size.X-croppedPixels, 1), max(size.Y-croppedPixels, 1))
	}
	if err := fit(packing, sizes); err != nil && fit(packing, least) != nil {
		return err
	}
	return nil
}

func fit(packing atlas.PackOptions, sizes []image.Point) error {
	var largest image.Point
	cells := make([]image.Point, len(sizes))
	for i, size := range sizes {
		cells[i], largest = packing.Encoding.CellSize(size), image.Pt(max(largest.X, size.X), max(largest.Y, size.Y))
	}
	if packing.Fits(cells) {
		return nil
	}
	what, remedy := fmt.Sprintf("%d×%d pixels and their gutter", largest.X, largest.Y), "lower size"
	if len(cells) > 1 {
		what, remedy = fmt.Sprintf("%d frames of up to %d×%d pixels", len(cells), largest.X, largest.Y), "use fewer views, lower size"
	}
	if size := maxSize(packing, len(cells)); size > 0 {
		remedy += fmt.Sprintf(" to %d", size)
	}
	for larger := packing; larger.PageSize > 0 && larger.PageSize < cachezip.MaxPageSide; {
		if larger.PageSize = min(2*larger.PageSize, cachezip.MaxPageSide); larger.Fits(cells) {
			remedy += fmt.Sprintf(", or set pageSize = %d in the settings", larger.PageSize)
			break
		}
	}
	return fmt.Errorf("%w: %s do not fit %d×%d (%s)", ErrTooLarge, what, packing.PageSize, packing.PageSize, remedy)
}
