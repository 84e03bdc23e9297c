package spritepages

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

	options Options
	pages   []*page
	placed  map[string]*placed
	// err is a fault of the packer's, kept for Write: each sprite was known to fit.
	err error
}

// placed is a sprite with its new place.
type placed struct {
	record
	sprite *Sprite
	// cells are the sprite's own, or are cut from its old page if its new one must be drawn.
	cells [][]blob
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

// Place lays out sprites that Fit and have different keys. It reads and writes nothing, so a check can
// afford it. A page whose sprites all come from one Source, and stay where they are, will be copied.
func (o Options) Place(sprites []*Sprite) *Layout {
	l := &Layout{Pages: []cache.Page{}, options: o, placed: make(map[string]*placed, len(sprites))}
	byKind := map[kind][]*Sprite{}
	for _, s := range slices.SortedFunc(slices.Values(sprites), func(a, b *Sprite) int { return cmp.Compare(a.key, b.key) }) {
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

func (l *Layout) pack(k kind, sprites []*Sprite) error {
	items := make([]atlas.Item, len(sprites))
	// The pages of all sources are numbered in one row.
	firstPage, pages := map[*Source]int{}, 0
	for i, s := range sprites {
		items[i].Cells = s.cellSizes(k.encoding)
		if s.from == nil || s.from.index.pageSize != l.options.PageSize {
			continue
		}
		if _, known := firstPage[s.from]; !known {
			firstPage[s.from] = pages
			pages += len(s.from.index.pages)
		}
		items[i].Kept = &atlas.Place{Page: firstPage[s.from] + s.page, Corners: s.corners}
	}
	packed, err := atlas.Pack(items, l.options.packing(k.encoding))
	if err != nil {
		return err
	}
	first := len(l.pages)
	for _, size := range packed.Pages {
		l.pages = append(l.pages, &page{pageRecord: pageRecord{kind: k, size: size}})
	}
	for i, s := range sprites {
		p := &placed{*s.record, s, s.cells}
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

// Entry returns the part of a manifest's entry that the sprite decides, and its place.
func (l *Layout) Entry(s *Sprite) cache.Entry {
	p := l.placed[s.key]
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
	entry := cache.Entry{Frames: frames, Outline: p.outline, Variation: p.variation, Material: p.material, Soft: p.soft, Shadow: p.shadow}
	if p.sides != "" {
		entry.Sides = []byte(p.sides)
	}
	return entry
}

func (l *Layout) index() *index {
	x := &index{pageSize: l.options.PageSize, sprites: make([]record, 0, len(l.placed))}
	for _, p := range l.pages {
		x.pages = append(x.pages, p.pageRecord)
	}
	for _, key := range slices.Sorted(maps.Keys(l.placed)) {
		x.sprites = append(x.sprites, l.placed[key].record)
	}
	return x
}
