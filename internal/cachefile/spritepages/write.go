package spritepages

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
)

// Write writes the whole cache, with the caller's own state in an entry beside the manifest.
func (l *Layout) Write(ctx context.Context, w io.Writer, scratch *Scratch, manifest *cache.Manifest, state []byte) error {
	if l.err != nil {
		return l.err
	}
	text, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	if err := cachezip.CheckManifest(text); err != nil {
		return fmt.Errorf("%w: use fewer definitions or views", err)
	}
	files, err := l.pageFiles(ctx, scratch)
	if err != nil {
		return err
	}
	archive, err := cachezip.NewWriter(w, manifest.Format)
	if err != nil {
		return err
	}
	index := codec.Encode(l.index().walk)
	if err := cmp.Or(archive.Deflate(cachezip.ManifestName, text), archive.Deflate(indexName, index), archive.Deflate(stateName, state)); err != nil {
		return err
	}
	for number, p := range l.pages {
		for i, plane := range p.kind.planes() {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := archive.Add(plane.fileName(number), files[number][i]); err != nil {
				return err
			}
		}
	}
	return archive.Close()
}

// pageFiles returns each plane of each page. It draws the pages that have no original, and notes their
// checksums for the index.
func (l *Layout) pageFiles(ctx context.Context, scratch *Scratch) (files [][]cachezip.PageFile, err error) {
	if err := l.recoverCells(ctx, scratch); err != nil {
		return nil, err
	}
	files = make([][]cachezip.PageFile, len(l.pages))
	for number, p := range l.pages {
		if source := p.original.source; source != nil {
			for _, member := range source.pageFiles[p.original.number] {
				files[number] = append(files[number], member.PageFile())
			}
			continue
		}
		if files[number], err = l.options.paint(ctx, p, scratch); err != nil {
			return nil, err
		}
		p.checksums = nil
		for _, file := range files[number] {
			p.checksums = append(p.checksums, file.Checksum)
		}
	}
	return files, nil
}

// recoverCells cuts kept sprites out of their old pages, if their new ones must be drawn.
func (l *Layout) recoverCells(ctx context.Context, scratch *Scratch) error {
	var order []storedPage
	wanted := map[storedPage][]*placed{}
	for _, p := range l.pages {
		for _, now := range p.content {
			if s := now.sprite; p.original.source == nil && s.from != nil {
				from := storedPage{s.from, s.page}
				if wanted[from] == nil {
					order = append(order, from)
				}
				wanted[from] = append(wanted[from], now)
			}
		}
	}
	for _, from := range order {
		planes := wanted[from][0].sprite.kind.planes()
		for _, s := range wanted[from] {
			s.cells = make([][]blob, len(s.frames))
			for i := range s.cells {
				s.cells[i] = make([]blob, len(planes))
			}
		}
		err := l.options.each(ctx, len(planes), func(i int) error { return from.cut(planes[i], i, wanted[from], scratch) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (p storedPage) cut(plane plane, planeNumber int, sprites []*placed, to *Scratch) error {
	name, size := plane.fileName(p.number), p.source.index.pages[p.number].size
	file, err := p.source.pageFiles[p.number][planeNumber].Bytes(plane.MaxFileBytes(size))
	if err != nil {
		return fmt.Errorf("reading the old cache: %w", err)
	}
	units, err := plane.Unpack(file, size)
	if err != nil {
		return fmt.Errorf("%s of the old cache is not one that bakeatlas wrote (--force bakes without it): %w", name, err)
	}
	stride := plane.Units(size).X * plane.UnitBytes
	for _, s := range sprites {
		for frame := range s.frames {
			area := plane.area(s.sprite.cell(frame, s.sprite.kind.encoding))
			cell := make([]byte, 0, area.Dx()*area.Dy())
			for y := area.Min.Y; y < area.Max.Y; y++ {
				cell = append(cell, units[y*stride+area.Min.X:][:area.Dx()]...)
			}
			if s.cells[frame][planeNumber], err = to.putCell(cell, plane.UnitBytes); err != nil {
				return err
			}
		}
	}
	return nil
}

// each runs tasks in parallel and returns the error of the first one that failed.
func (o Options) each(ctx context.Context, n int, task func(i int) error) error {
	errs := make([]error, n)
	run := func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = task(i)
		}
	}
	if o.Parallel != nil {
		o.Parallel(n, run)
	} else {
		for i := range n {
			run(i)
		}
	}
	return cmp.Or(cmp.Or(errs...), ctx.Err())
}
