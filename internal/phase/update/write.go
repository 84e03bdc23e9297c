package update

import (
	"bufio"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
)

// Write writes the whole cache. Every job must have had its outcome, and the old caches must be open.
func (n *Next) Write(ctx context.Context, w io.Writer, scratch *spritepages.Scratch) error {
	const bufferBytes = 256 << 10
	if err := n.checkFrames(); err != nil {
		return err
	}
	buffered := bufio.NewWriterSize(w, bufferBytes)
	if err := n.Layout().Write(ctx, buffered, scratch, n.manifest(), n.encoded); err != nil {
		return err
	}
	return buffered.Flush()
}

// checkFrames refuses a manifest that is too large before its memory is taken: every entry lists all its
// frames, so a few sprites that many definitions share can come to gigabytes.
func (n *Next) checkFrames() error {
	uses, total := map[string]int{}, 0
	for _, d := range n.today.Definitions {
		keys := d.Keys()
		uses[keys[0]]++
	}
	for key, count := range uses {
		if key != "" && count > 1 {
			frames, _ := json.Marshal(n.Layout().Entry(n.sprites[key].Pixels).Frames) // The whole manifest will meet the same error.
			total += count * len(frames)
		}
	}
	if total > cachezip.MaxTextBytes {
		return fmt.Errorf("the game's definitions list %d MiB of frames, past the manifest's limit of %d MiB: use fewer definitions or views",
			total>>20, cachezip.MaxTextBytes>>20)
	}
	return nil
}

// fitSides leaves out the sides of the last billboards, if the manifest has no room for all. Those then
// have fixed light, which is better than no cache.
func (n *Next) fitSides(manifest *cache.Manifest) {
	room := cachezip.MaxTextBytes - len(manifest.Icons)*(cachezip.EntryBytes+cachezip.FrameBytes)
	for _, entry := range manifest.Billboards {
		room -= cachezip.EntryBytes + len(entry.Frames)*cachezip.FrameBytes
	}
	for _, d := range n.today.Definitions {
		entry, found := manifest.Billboards[d.Name]
		if room -= base64.StdEncoding.EncodedLen(len(entry.Sides)); found && room < 0 {
			entry.Sides = nil
			manifest.Billboards[d.Name] = entry
		}
	}
}

func (n *Next) manifest() *cache.Manifest {
	manifest := &cache.Manifest{
		Light: cache.Light(n.today.Settings.Light), Pages: n.Layout().Pages,
		Billboards: map[string]cache.Entry{}, Icons: map[string]cache.Entry{},
		Decisions: map[string]string{}, Messages: Messages(n.Log.Stored),
	}
	for i, d := range n.today.Definitions {
		if d.Decision != "" {
			manifest.Decisions[d.Name] = d.Decision
		}
		keys, pictures := d.Keys(), n.pictures[&n.facts.Definitions[i]]
		if standIn, found := n.standInEntry(pictures[0]); found {
			// An older version's entry has no sway, and stays as it is unless its definition gives another.
			if standIn.Sway != nil || d.Sway != 1 {
				standIn.Sway = &d.Sway
			}
			manifest.Billboards[d.Name] = standIn
		} else if keys[0] != "" {
			entry := n.entry(pictures[0])
			frame := entry.Frames[0]
			entry.Distance = cmp.Or(d.Distance, (frame.Quad[3]-frame.Quad[1])/float64(frame.Rect[3])*d.DistanceInTexels)
			entry.Scale, entry.Quality, entry.ExpectedError = d.Scale, d.Quality, cmp.Or(d.ExpectedError, entry.Variation)
			entry.Triangles, entry.Sway = pictures[0].Box.Triangles, &d.Sway
			manifest.Billboards[d.Name] = entry
		}
		if standIn, found := n.standInEntry(pictures[1]); found {
			manifest.Icons[d.Name] = standIn
		} else if keys[1] != "" {
			manifest.Icons[d.Name] = n.entry(pictures[1])
		}
	}
	n.fitSides(manifest)
	manifest.Format = spritepages.OldestFormat(manifest)
	return manifest
}

func (n *Next) entry(p *plan.Picture) cache.Entry {
	entry := n.Layout().Entry(n.sprites[p.Key].Pixels)
	entry.Model, entry.Sources, entry.Bounds = p.Model, map[string]string{}, [6]float64(p.Box.Values)
	entry.Views, entry.Top, entry.Grid, entry.Shading = cmp.Or(p.Recipe.Views, defs.Single), p.Recipe.Top, p.Recipe.Grid, "lit"
	entry.Rows = p.Recipe.Rows.Counts()
	if p.Recipe.Relit {
		entry.Shading = "relit"
	}
	for _, s := range slices.Concat(n.today.Model[p.Model].Sources, p.Textures) {
		entry.Sources[s.Name] = s.Sum
	}
	return entry
}
