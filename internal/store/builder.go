package store

import (
	"errors"
	"fmt"
	"image"
	"sync"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/cachefile"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Revision changes whenever the same sprite would be stored with other pixels. It belongs in a key.
const Revision = 1

// ErrTooLarge is wrapped by the error for a sprite whose frames do not fit one page. Content and
// settings decide it, and it fails that sprite alone. Any other error of a Builder fails the run.
var ErrTooLarge = errors.New("too large for a page")

// Options shape the pages.
type Options struct {
	// PageSize is the longest side of a page, in pixels.
	PageSize int
	// Encoding is "png", "bc3" or "bc7", for added sprites. Kept ones keep theirs.
	Encoding string
	// Parallel, if set, calls task(0) to task(n-1) and returns when all have ended. Only Write uses it.
	Parallel func(n int, task func(i int))
	// Spool, if set, is called at most once, when the pixels outgrow their share of memory.
	Spool func() (Spool, error)
}

func (o Options) packing(encoding atlas.Encoding) atlas.PackOptions {
	return atlas.PackOptions{PageSize: min(o.PageSize, cachefile.MaxPageSide), Encoding: encoding}
}

// Builder gathers the sprites of a new cache. Add and Keep may be called from several goroutines,
// and a key that is already there is ignored.
type Builder struct {
	options Options
	shelf   *shelf

	mutex   sync.Mutex
	sprites map[string]*sprite
}

type sprite struct {
	// record has the place in from, if the sprite is kept.
	*record
	kind kind
	from *Source
	// cells has each plane of each frame. A kept sprite has none until its page must be drawn again.
	cells [][]blob
}

// NewBuilder returns a Builder with no sprites.
func NewBuilder(options Options) *Builder {
	return &Builder{options: options, shelf: newShelf(options.Spool), sprites: map[string]*sprite{}}
}

// Add makes the sprite's mip levels on the calling goroutine and keeps no reference to it.
func (b *Builder) Add(key string, drawn *raster.Sprite, icon bool) error {
	if len(drawn.Frames) == 0 {
		return errors.New("the sprite has no frames")
	}
	s := &sprite{record: &record{key: key, variation: drawn.Variation}}
	s.kind = kind{atlas.Encoding(b.options.Encoding), traitsOf(&drawn.Frames[0])}
	for i := range drawn.Frames {
		frame := &drawn.Frames[i]
		if frame.Color == nil || traitsOf(frame) != s.kind.traits {
			return errors.New("the sprite's frames do not all have the same maps")
		}
		s.frames = append(s.frames, frameRecord{
			size: frame.Color.Rect.Size(), yaw: frame.View.Yaw, pitch: frame.View.Pitch, quad: frame.Quad, depth: frame.DepthRange,
		})
	}
	if icon {
		s.kind.traits |= isIcon
	}
	if err := b.checkFit(s); err != nil {
		return err
	}
	s.outline = atlas.Outline(drawn.Frames)
	planes := s.kind.planes()
	for i := range drawn.Frames {
		cell, err := atlas.NewCell(&drawn.Frames[i], atlas.CellOptions{Encoding: s.kind.encoding, Blended: icon})
		if err != nil {
			return err
		}
		s.frames[i].cutoff = cell.Cutoff
		s.cells = append(s.cells, make([]blob, len(planes)))
		for p, plane := range planes {
			if s.cells[i][p], err = b.shelf.put(cell.Maps[plane.mapName][plane.Level]); err != nil {
				return err
			}
		}
	}
	b.insert(s)
	return nil
}

// Keep takes over a sprite that from Has, without reading its pixels. Of two caches that have it, pass
// the one that will be replaced: its pages can then stay as they are.
func (b *Builder) Keep(key string, from *Source) error {
	if !from.Has(key) {
		return errors.New("the old cache does not have the sprite")
	}
	stored := from.whole[key]
	s := &sprite{record: stored, kind: from.index.pages[stored.page].kind, from: from}
	if err := b.checkFit(s); err != nil {
		return err
	}
	b.insert(s)
	return nil
}

func (b *Builder) insert(s *sprite) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.sprites[s.key] == nil {
		b.sprites[s.key] = s
	}
}

func (b *Builder) checkFit(s *sprite) error {
	cells := s.cellSizes(s.kind.encoding)
	packing := b.options.packing(s.kind.encoding)
	if packing.Fits(cells) {
		return nil
	}
	var largest image.Point
	for _, frame := range s.frames {
		largest = image.Pt(max(largest.X, frame.size.X), max(largest.Y, frame.size.Y))
	}
	what, remedy := fmt.Sprintf("%d×%d pixels and their gutter", largest.X, largest.Y), "lower size"
	if len(cells) > 1 {
		what, remedy = fmt.Sprintf("%d frames of up to %d×%d pixels", len(cells), largest.X, largest.Y), "use fewer views, lower size"
	}
	if size := maxSize(packing, len(cells)); size > 0 {
		remedy += fmt.Sprintf(" to %d", size)
	}
	for larger := packing; larger.PageSize > 0 && larger.PageSize < cachefile.MaxPageSide; {
		if larger.PageSize = min(2*larger.PageSize, cachefile.MaxPageSide); larger.Fits(cells) {
			remedy += fmt.Sprintf(", or set pageSize = %d in the settings", larger.PageSize)
			break
		}
	}
	return fmt.Errorf("%w: %s do not fit %d×%d (%s)", ErrTooLarge, what, packing.PageSize, packing.PageSize, remedy)
}
