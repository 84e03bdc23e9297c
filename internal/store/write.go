package store

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile"
)

// pageFile is one plane of a page, ready to be stored.
type pageFile struct {
	name     string
	size     int64
	checksum uint32
	open     func() io.Reader
}

// Write writes the whole cache, with the caller's own state in an entry beside the manifest.
func (l *Layout) Write(ctx context.Context, w io.Writer, manifest *cache.Manifest, state []byte) error {
	if l.err != nil {
		return l.err
	}
	text, err := json.Marshal(manifest)
	if err != nil {
		return err
	}
	if err := cachefile.CheckManifest(text); err != nil {
		return fmt.Errorf("%w: use fewer definitions or views", err)
	}
	files, err := l.pageFiles(ctx)
	if err != nil {
		return err
	}
	archive, err := cachefile.NewWriter(w)
	if err != nil {
		return err
	}
	for _, member := range []struct {
		name    string
		content []byte
	}{{cachefile.ManifestName, text}, {indexName, l.index().encode()}, {stateName, state}} {
		if err := archive.Deflate(member.name, member.content); err != nil {
			return err
		}
	}
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return err
		}
		if err := archive.Store(file.name, file.size, file.checksum, file.open()); err != nil {
			return err
		}
	}
	return archive.Close()
}

// pageFiles draws each page that has no original, and notes its checksums for the index.
func (l *Layout) pageFiles(ctx context.Context) ([]pageFile, error) {
	if err := l.recoverCells(ctx); err != nil {
		return nil, err
	}
	painter := newPainter(l.builder)
	var files []pageFile
	for number, p := range l.pages {
		if source := p.original.source; source != nil {
			for i, plane := range p.kind.planes() {
				member := source.pageFiles[p.original.number][i]
				files = append(files, pageFile{plane.fileName(number), member.Size, member.Checksum, member.Reader})
			}
			continue
		}
		drawn, err := painter.paint(ctx, p, number)
		if err != nil {
			return nil, err
		}
		p.checksums = nil
		for _, file := range drawn {
			p.checksums = append(p.checksums, file.checksum)
		}
		files = append(files, drawn...)
	}
	return files, nil
}

// recoverCells cuts kept sprites out of their old pages, if their new ones must be drawn.
func (l *Layout) recoverCells(ctx context.Context) error {
	var order []storedPage
	wanted := map[storedPage][]*sprite{}
	for _, p := range l.pages {
		for _, now := range p.content {
			if s := now.sprite; p.original.source == nil && s.from != nil {
				from := storedPage{s.from, s.page}
				if wanted[from] == nil {
					order = append(order, from)
				}
				wanted[from] = append(wanted[from], s)
			}
		}
	}
	for _, from := range order {
		planes := wanted[from][0].kind.planes()
		for _, s := range wanted[from] {
			s.cells = make([][]blob, len(s.frames))
			for i := range s.cells {
				s.cells[i] = make([]blob, len(planes))
			}
		}
		err := l.builder.each(ctx, len(planes), func(i int) error { return from.cut(planes[i], i, wanted[from], l.builder.shelf) })
		if err != nil {
			return err
		}
	}
	return nil
}

func (p storedPage) cut(plane plane, planeNumber int, sprites []*sprite, to *shelf) error {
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
			area := plane.area(s.cell(frame, s.kind.encoding))
			cell := make([]byte, 0, area.Dx()*area.Dy())
			for y := area.Min.Y; y < area.Max.Y; y++ {
				cell = append(cell, units[y*stride+area.Min.X:][:area.Dx()]...)
			}
			if s.cells[frame][planeNumber], err = to.put(cell); err != nil {
				return err
			}
		}
	}
	return nil
}

// each runs tasks in parallel and returns the error of the first one that failed.
func (b *Builder) each(ctx context.Context, n int, task func(i int) error) error {
	errs := make([]error, n)
	run := func(i int) {
		if errs[i] = ctx.Err(); errs[i] == nil {
			errs[i] = task(i)
		}
	}
	if b.options.Parallel != nil {
		b.options.Parallel(n, run)
	} else {
		for i := range n {
			run(i)
		}
	}
	for _, err := range errs {
		if err != nil {
			return err
		}
	}
	return ctx.Err()
}
