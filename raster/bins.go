package raster

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

const (
	// A tile is 32 × 32 cells. Its depths and triangle IDs take 128 KiB, which fits a core's L2 cache.
	tileBits  = 5
	tileSide  = 1 << tileBits
	tileCells = tileSide * tileSide

	// maxWork bounds the overdraw of one sprite, all views together. Its unit is one cell in the bounding box of an
	// opaque triangle. It allows 2,048 opaque layers over a whole sprite of 2048 pixels.
	maxWork = 1 << 33
	// A cell of a transparent triangle fetches a texture at every sample, and costs about this many opaque ones.
	cutoutWork = 16
)

var errOverdraw = errors.New("too many triangles lie over each other (overdraw): use a smaller size, fewer views or a simpler model")

// bins lists, for each tile, the triangles whose bounding boxes touch it, in draw order.
type bins struct {
	across, down int
	batches      []batch
}

// batchSize is how many triangles or vertices one goroutine takes at a time: about a millisecond's work.
const batchSize = 1 << 16

// batch is a range of the draw order. Batches are binned in parallel, each by a counting sort of its own.
type batch struct {
	runs []run
	work int64
	// Tile i has triangles[starts[i]:starts[i+1]].
	starts    []uint32
	triangles []Triangle
}

// run is the range first to end of one part's index buffer.
type run struct{ part, first, end uint32 }

// bin sorts the triangles into tiles. It counts first, so a picture that takes more than the given work is refused
// before the lists are allocated.
func bin(p *projection, work int64, each scheduler) (*bins, error) {
	b := &bins{across: (p.width + tileSide - 1) / tileSide, down: (p.height + tileSide - 1) / tileSide, batches: batchesOf(p)}
	each(len(b.batches), func(i int) {
		// Counts are stored two slots up. The prefix sum and the filling pass then leave each tile's start in its own slot.
		next := make([]uint32, b.across*b.down+2)
		b.batches[i].work = b.visit(p, b.batches[i].runs, work, func(_ Triangle, tile int) { next[tile+2]++ })
		b.batches[i].starts = next
	})
	for i := range b.batches {
		if work -= b.batches[i].work; work < 0 {
			return nil, errOverdraw
		}
	}
	each(len(b.batches), func(i int) {
		next := b.batches[i].starts
		for tile := 2; tile < len(next); tile++ {
			next[tile] += next[tile-1]
		}
		triangles := make([]Triangle, next[len(next)-1])
		b.visit(p, b.batches[i].runs, maxWork, func(ref Triangle, tile int) {
			triangles[next[tile+1]] = ref
			next[tile+1]++
		})
		b.batches[i].triangles = triangles
	})
	return b, nil
}

func batchesOf(p *projection) []batch {
	var batches []batch
	var room uint32
	for _, part := range p.scene.DrawingOrder(p.view) {
		indices := uint32(len(p.scene.Parts[part].Indices) / 3 * 3)
		for first := uint32(0); first < indices; {
			if room == 0 {
				batches, room = append(batches, batch{}), 3*batchSize
			}
			end, last := min(first+room, indices), &batches[len(batches)-1]
			last.runs = append(last.runs, run{part, first, end})
			first, room = end, room-(end-first)
		}
	}
	return batches
}

// visit calls touch for each tile under the bounding box of each triangle that is not culled. It returns the work of
// drawing them, and stops once that exceeds the limit.
func (b *bins) visit(p *projection, runs []run, limit int64, touch func(ref Triangle, tile int)) (work int64) {
	picture := rect{0, 0, int32(p.width - 1), int32(p.height - 1)}
	for _, r := range runs {
		part, perCell := &p.scene.Parts[r.part], int64(1)
		if part.Material.Alpha != glb.Opaque {
			perCell = cutoutWork
		}
		for first := r.first; first < r.end; first += 3 {
			var t screenTriangle
			t.set(p, part, first)
			if !part.passesCulling(t.doubleArea()) {
				continue
			}
			cells := t.bounds().cellsIn(picture)
			if cells.empty() {
				continue
			}
			if work += int64(cells.right-cells.left+1) * int64(cells.bottom-cells.top+1) * perCell; work > limit {
				return work
			}
			for row := cells.top >> tileBits; row <= cells.bottom>>tileBits; row++ {
				for column := cells.left >> tileBits; column <= cells.right>>tileBits; column++ {
					touch(Triangle{r.part, first}, int(row)*b.across+int(column))
				}
			}
		}
	}
	return work
}

// appendTile adds a tile's triangles to a list.
func (b *bins) appendTile(list []Triangle, tile int) []Triangle {
	for i := range b.batches {
		batch := &b.batches[i]
		list = append(list, batch.triangles[batch.starts[tile]:batch.starts[tile+1]]...)
	}
	return list
}

// DrawingOrder lists the indices of the parts. It relies on the order of glb.AlphaMode. It puts opaque parts first, so that the depth test spares hidden
// samples their alpha test. Blended parts come last, sorted from back to front by node, as Godot sorts them.
func (s *Scene) DrawingOrder(view View) []uint32 {
	parts, back := s.Parts, view.matrix().Col(2).Vec3()
	order := make([]uint32, len(parts))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortStableFunc(order, func(i, j uint32) int {
		a, b := &parts[i], &parts[j]
		if a.Material.Alpha != b.Material.Alpha || a.Material.Alpha != glb.Blend {
			return cmp.Compare(a.Material.Alpha, b.Material.Alpha)
		}
		return cmp.Compare(portable.Dot(a.nodeCentre, back), portable.Dot(b.nodeCentre, back))
	})
	return order
}
