package bake

import (
	"bufio"
	"cmp"
	"context"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/store"
)

const writeBufferBytes = 256 << 10

func (r *run) write(ctx context.Context, layout *store.Layout, state []byte) error {
	next, err := r.target.Create()
	if err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(next, writeBufferBytes)
	if err := layout.Write(ctx, buffered, r.manifest(layout), state); err != nil {
		return err
	}
	if err := buffered.Flush(); err != nil {
		return err
	}
	// Windows does not replace a file that is open.
	r.old.close()
	return r.target.Replace(ctx, next)
}

func (r *run) manifest(layout *store.Layout) *cache.Manifest {
	manifest := &cache.Manifest{
		Format: cache.Format, Light: cache.Light(r.look.Light), Pages: layout.Pages,
		Billboards: map[string]cache.Entry{}, Icons: map[string]cache.Entry{},
		Decisions: map[string]string{}, Messages: r.report.stored(),
	}
	for _, d := range r.definitions {
		record := d.record(r.sprites.sizer.focalLength)
		if record.Decision != "" {
			manifest.Decisions[d.Name] = record.Decision
		}
		if d.failed {
			continue
		}
		if record.Billboard.Key != "" {
			entry := r.entry(d.billboard, layout)
			entry.Distance = texelMetres(entry.Frames[0]) * record.Reach
			manifest.Billboards[d.Name] = entry
		}
		if record.Icon.Key != "" {
			manifest.Icons[d.Name] = r.entry(d.icon, layout)
		}
	}
	return manifest
}

func (r *run) entry(p *picture, layout *store.Layout) cache.Entry {
	placed := layout.Sprite(r.sprites.byKey[p.key].storeKey())
	b, _ := p.model.record.box(p.asked.Edits)
	entry := cache.Entry{
		Model: p.model.name, Sources: map[string]string{}, Bounds: b.Bounds,
		Views: cmp.Or(p.recipe.Views, defs.Single), Top: p.recipe.Top, Grid: p.recipe.Grid, Shading: "lit",
		Outline: placed.Outline, Variation: placed.Variation, Frames: placed.Frames,
	}
	if p.recipe.Relit {
		entry.Shading = "relit"
	}
	for _, s := range p.model.record.Sources {
		entry.Sources[s.Name] = s.Sum
	}
	return entry
}

func texelMetres(frame cache.Frame) float64 {
	return (frame.Quad[3] - frame.Quad[1]) / float64(frame.Rect[3])
}
