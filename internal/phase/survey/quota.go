package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/input/textures"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// A mod's drawing is estimated from counts, before any is done, so that the same mod passes or fails
// on every machine and whatever the cache holds. A unit of work is about a nanosecond of one core.
const (
	maxModWork = 120e9

	pixelWork    = 250
	frameWork    = 1_000_000
	triangleWork = 40
	partWork     = 500
	layerWork    = 1
	texelWork    = 5
	byteWork     = 1
	// blockWork is for each pixel of a sprite in BC7.
	blockWork = 1000

	// raster refuses a sprite past these without drawing it.
	maxSpritePixels, maxSpriteOverdraw = 1 << 25, 1 << 33
)

// The most that things take in the manifest, in bytes, without their names.
const entryBytes, frameBytes, sourceBytes, messageBytes = cachezip.EntryBytes, cachezip.FrameBytes, 80, 400

// Estimate is a rough idea of a request's sprite.
type Estimate struct {
	// Recipe is equal for requests that share a sprite. Its Size is 0 if there will be none.
	Recipe state.Recipe
	// Frames are stored. Trials are drawn only to measure the model.
	Frames, Trials int
}

// cause is a kind of work.
type cause int

const (
	byPixels cause = iota
	byTriangles
	byOverdraw
	byModels
	causes
)

func (c cause) remedy() string {
	return [causes]string{
		"its sprites' pixels: use fewer or smaller sprites, or fewer views",
		"triangles, which count in each view: use simpler models, fewer views, or fewer different sprites of one model",
		"triangles that lie over each other (overdraw): use smaller sizes, fewer views or simpler models",
		"reading its models and their textures: use fewer or smaller ones",
	}[c]
}

// share is what a mod, or the game, asks of one model.
type share struct {
	model    int
	requests []*Request
}

// sharesOf lists each mod's shares in the order of the models. The game's are under "".
func sharesOf(models []Model) map[string][]share {
	shares := map[string][]share{}
	for i, m := range models {
		for j, r := range m.Requests {
			own := shares[r.Definition.Mod]
			if len(own) == 0 || own[len(own)-1].model != i {
				own = append(own, share{model: i})
			}
			own[len(own)-1].requests = append(own[len(own)-1].requests, &m.Requests[j])
			shares[r.Definition.Mod] = own
		}
	}
	return shares
}

// demand adds up a mod's shares.
type demand struct {
	// counted is how many shares it covers. It ends with the first that passes the limit, or before the
	// first whose model has to be loaded.
	counted int
	work    [causes]float64
	sprites int
	// dearest is the definition that asks for most work.
	dearest     *defs.Definition
	dearestWork float64
	// text is its part of the manifest and of the bake's records, in bytes.
	text int
	// decoded has the sets of textures that other models have paid for.
	decoded map[uint32]bool
}

func sum(work [causes]float64) (total float64) {
	for _, part := range work {
		total += part
	}
	return total
}

func (d *demand) isTooMuch() bool { return sum(d.work) > maxModWork }

func (m Model) isWeighed() bool { return m.Record.Sources != nil || !m.Loadable() }

// addShare counts the model once, and each different sprite once.
func (d *demand) addShare(m Model, requests []*Request, settings defs.Settings, estimate func(*Request, float64) Estimate) {
	bulk, drawn := m.Record.Bulk, map[Estimate]bool{}
	entry := entryBytes + len(m.Name) + sourcesBytes(m.Record.Sources)
	if m.Record.Failure.Failed() {
		entry = messageBytes + len(m.Name) + len(m.Record.Failure.Text)
	}
	if slices.ContainsFunc(requests, func(r *Request) bool { return r.Definition.HasHook }) {
		d.text += bulk.TreeBytes
	}
	for _, r := range requests {
		// A name is in the entries, the decisions and the records.
		d.text += 3*len(r.Definition.Name) + entry + sourcesBytes(r.Textures)
		if m.Record.Failure.Failed() || r.Cancelled {
			continue
		}
		s := estimate(r, bulk.Metres)
		if d.text += s.Frames * frameBytes; drawn[s] || m.Unshipped != "" {
			continue
		}
		drawn[s] = true
		work := spriteWork(s, bulk, settings)
		for i := range work {
			d.work[i] += work[i]
		}
		if d.sprites++; sum(work) > d.dearestWork {
			d.dearest, d.dearestWork = r.Definition, sum(work)
		}
	}
	if d.counted++; m.Unshipped != "" {
		return
	}
	d.work[byModels] += float64(byteWork * bulk.FileBytes)
	if !d.decoded[bulk.Textures] || bulk.TexturePixels > textures.KeptPixels {
		d.work[byModels] += float64(texelWork * bulk.TexturePixels)
	}
	d.decoded[bulk.Textures] = true
}

func sourcesBytes(list []sources.Source) (bytes int) {
	for _, source := range list {
		bytes += sourceBytes + len(source.Name)
	}
	return bytes
}

func spriteWork(s Estimate, bulk state.Bulk, settings defs.Settings) (work [causes]float64) {
	views, pixels := s.Frames+s.Trials, s.Recipe.Size*s.Recipe.Size*s.Frames
	if pixels > maxSpritePixels {
		views, pixels = 0, 0
	}
	work[byPixels] = float64(pixelWork*pixels + frameWork*views)
	if settings.Compress == "bc7" {
		work[byPixels] += float64(blockWork * pixels)
	}
	// Measuring the box is one more pass.
	work[byTriangles] = float64((triangleWork*bulk.Triangles + partWork*bulk.Parts) * (views + 1))
	work[byOverdraw] = float64(layerWork * min(float64(pixels)*bulk.Layers, maxSpriteOverdraw))
	return work
}

// refusal words why a mod that asks for too much work is left out.
func (d *demand) refusal(mod string) diag.Message {
	worst := cause(slices.Index(d.work[:], slices.Max(d.work[:])))
	text := fmt.Sprintf("it asks for more drawing than the limit for one mod, which is about %.0f s of one core. Its first %d sprites pass that, mostly by %s",
		maxModWork/1e9, d.sprites, worst.remedy())
	if d.dearest != nil && worst != byModels {
		// A definition from JSON has no line.
		text += strings.TrimSuffix(fmt.Sprintf(". The dearest is that of %s, at %s:%d", d.dearest.Name, d.dearest.File, d.dearest.Line), ":0")
	}
	return diag.Message{Level: diag.Error, File: sources.ModFolder(mod), Text: text}
}

// refuseForText picks the mods with the largest parts of the manifest, until the rest fit beside the game's.
func refuseForText(bytes map[string]int) map[string]diag.Message {
	// The estimate is high, so a game that seems to fill the manifest still leaves mods some room.
	room, total := max(cachezip.MaxTextBytes-bytes[""], cachezip.MaxTextBytes/8), -bytes[""]
	for _, own := range bytes {
		total += own
	}
	refused := map[string]diag.Message{}
	if total <= room {
		return refused
	}
	largestFirst := func(a, b string) int { return cmp.Or(cmp.Compare(bytes[b], bytes[a]), cmp.Compare(a, b)) }
	for _, mod := range slices.SortedFunc(maps.Keys(bytes), largestFirst) {
		if mod != "" && total > room {
			total -= bytes[mod]
			refused[mod] = diag.Message{Level: diag.Error, File: sources.ModFolder(mod), Text: fmt.Sprintf(
				"the cache's manifest has a limit of %d MiB, and this mod would take the most, about %d MiB: "+
					"use fewer definitions or views, since each definition lists all its frames", cachezip.MaxTextBytes>>20, bytes[mod]>>20)}
		}
	}
	return refused
}
