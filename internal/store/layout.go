package store

import (
	"cmp"
	"image"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/cache"
)

// Layout says where each sprite is.
type Layout struct {
	// Pages is never nil.
	Pages []cache.Page

	builder *Builder
	pages   []*page
	placed  map[string]*placed
	// err is a fault of the packer's, kept for Write: each sprite was known to fit.
	err error
}

// placed is a sprite with its new place.
type placed struct {
	record
	sprite *sprite
}

type page struct {
	pageRecord
	content []*placed
	// original is the page's twin in an older cache, if it has one.
	original storedPage
}

type storedPage struct {
	source *Source
	number int
}

// Layout places the sprites. It reads and writes nothing, so a check can afford it.
func (b *Builder) Layout() *Layout {
	l := &Layout{Pages: []cache.Page{}, builder: b, placed: make(map[string]*placed, len(b.sprites))}
	byKind := map[kind][]*sprite{}
	for _, key := range slices.Sorted(maps.Keys(b.sprites)) {
		s := b.sprites[key]
		byKind[s.kind] = append(byKind[s.kind], s)
	}
	for _, k := range slices.SortedFunc(maps.Keys(byKind), kind.compare) {
		l.err = cmp.Or(l.err, l.pack(k, byKind[k]))
	}
	for number, p := range l.pages {
		l.Pages = append(l.Pages, p.kind.describe(number, p.size))
		p.findOriginal()
	}
	return l
}

func (l *Layout) pack(k kind, sprites []*sprite) error {
	options := l.builder.options
	items := make([]atlas.Item, len(sprites))
	// The pages of all sources are numbered in one row.
	firstPage, pages := map[*Source]int{}, 0
	for i, s := range sprites {
		items[i].Cells = s.cellSizes(k.encoding)
		if s.from == nil || s.from.index.pageSize != options.PageSize {
			continue
		}
		if _, known := firstPage[s.from]; !known {
			firstPage[s.from] = pages
			pages += len(s.from.index.pages)
		}
		items[i].Kept = &atlas.Place{Page: firstPage[s.from] + s.page, Corners: s.corners}
	}
	packed, err := atlas.Pack(items, options.packing(k.encoding))
	if err != nil {
		return err
	}
	first := len(l.pages)
	for _, size := range packed.Pages {
		l.pages = append(l.pages, &page{pageRecord: pageRecord{kind: k, size: size}})
	}
	for i, s := range sprites {
		p := &placed{*s.record, s}
		p.page, p.corners = first+packed.Places[i].Page, packed.Places[i].Corners
		l.placed[s.key] = p
		l.pages[p.page].content = append(l.pages[p.page].content, p)
	}
	return nil
}

// findOriginal looks for a stored page with the same sprites in the same places, and no others.
func (p *page) findOriginal() {
	first := p.content[0].sprite
	if first.from == nil {
		return
	}
	stored := first.from.index.pages[first.page]
	moved := func(now *placed) bool {
		was := now.sprite
		return was.from != first.from || was.page != first.page || !slices.Equal(was.corners, now.corners)
	}
	if stored.size == p.size && stored.sprites == len(p.content) && !slices.ContainsFunc(p.content, moved) {
		p.original, p.checksums = storedPage{first.from, first.page}, stored.checksums
	}
}

// Sprite is the part of a cache.Entry that a sprite decides.
type Sprite struct {
	Frames    []cache.Frame
	Outline   [][2]float64
	Variation float64
}

// Sprite returns the sprite that was added or kept under key, or the zero Sprite.
func (l *Layout) Sprite(key string) Sprite {
	p := l.placed[key]
	if p == nil {
		return Sprite{}
	}
	width, height := float64(l.pages[p.page].size.X), float64(l.pages[p.page].size.Y)
	frames := make([]cache.Frame, len(p.frames))
	for i, frame := range p.frames {
		from := p.corners[i].Add(image.Pt(atlas.Gutter, atlas.Gutter))
		to := from.Add(frame.size)
		frames[i] = cache.Frame{
			Page: p.page, Rect: [4]int{from.X, from.Y, frame.size.X, frame.size.Y},
			UV:  [4]float64{float64(from.X) / width, float64(from.Y) / height, float64(to.X) / width, float64(to.Y) / height},
			Yaw: frame.yaw, Pitch: frame.pitch, Quad: frame.quad, Cutoff: frame.cutoff, Depth: frame.depth,
		}
	}
	return Sprite{frames, p.outline, p.variation}
}

func (l *Layout) index() *index {
	x := &index{pageSize: l.builder.options.PageSize, sprites: make([]record, 0, len(l.placed))}
	for _, p := range l.pages {
		x.pages = append(x.pages, p.pageRecord)
	}
	for _, key := range slices.Sorted(maps.Keys(l.placed)) {
		x.sprites = append(x.sprites, l.placed[key].record)
	}
	return x
}
