package raster

import (
	"cmp"
	"errors"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/portable"
)

const (
	// A tile's depths and triangle numbers take 128 KiB, which stays in a core's own cache.
	tileBits  = 5
	tileSide  = 1 << tileBits
	tileCells = tileSide * tileSide

	// maxWork bounds the overdraw of one sprite, all views together. Its unit is one cell of an opaque
	// triangle's box. A dense tree takes a third of it at 2048 pixels.
	maxWork = 1 << 33
	// A cell whose samples each read a texture costs about this many opaque ones.
	cutoutWork = 16
)

var errOverdraw = errors.New("too many triangles lie over each other (overdraw): use a smaller size, fewer views or a simpler model")

// bins lists, for each tile, the triangles that may touch it, in the order of drawing.
type bins struct {
	across, down int
	// Tile i has triangles[starts[i]:starts[i+1]].
	starts    []uint32
	triangles []triangleRef
}

// bin refuses a picture that takes more than the given work, before it takes memory for the lists.
func bin(p *projection, work int64) (*bins, error) {
	b := &bins{across: (p.width + tileSide - 1) / tileSide, down: (p.height + tileSide - 1) / tileSide}
	order := drawingOrder(p)
	// Counts go in two places up, so that filling the lists leaves each start where it belongs.
	next := make([]uint32, b.across*b.down+2)
	b.visit(p, order, func(_ triangleRef, tile int) { next[tile+2]++ }, &work)
	if work < 0 {
		return nil, errOverdraw
	}
	for i := 2; i < len(next); i++ {
		next[i] += next[i-1]
	}
	b.triangles, work = make([]triangleRef, next[len(next)-1]), maxWork
	b.visit(p, order, func(ref triangleRef, tile int) {
		b.triangles[next[tile+1]] = ref
		next[tile+1]++
	}, &work)
	b.starts = next
	return b, nil
}

// visit calls touch for each tile under each drawn triangle's box, until the work is used up.
func (b *bins) visit(p *projection, order []uint32, touch func(ref triangleRef, tile int), work *int64) {
	picture := span{0, 0, int32(p.width - 1), int32(p.height - 1)}
	for _, index := range order {
		part, perCell := &p.scene.parts[index], int64(1)
		if part.paint.pass != solidPass {
			perCell = cutoutWork
		}
		for first := uint32(0); int(first)+2 < len(part.Indices); first += 3 {
			t := p.triangle(part, first)
			if !part.shows(t.doubleArea()) {
				continue
			}
			cells := t.span().cellsIn(picture)
			if cells.empty() {
				continue
			}
			if *work -= int64(cells.right-cells.left+1) * int64(cells.bottom-cells.top+1) * perCell; *work < 0 {
				return
			}
			for row := cells.top >> tileBits; row <= cells.bottom>>tileBits; row++ {
				for column := cells.left >> tileBits; column <= cells.right>>tileBits; column++ {
					touch(triangleRef{index, first}, int(row)*b.across+int(column))
				}
			}
		}
	}
}

// drawingOrder puts solid parts first, since what they hide needs no alpha test. Blended parts come
// last and from back to front, as in the engine.
func drawingOrder(p *projection) []uint32 {
	parts, back := p.scene.parts, p.view.axes().Col(2).Vec3()
	order := make([]uint32, len(parts))
	for i := range order {
		order[i] = uint32(i)
	}
	slices.SortStableFunc(order, func(i, j uint32) int {
		a, b := &parts[i], &parts[j]
		if a.paint.pass != b.paint.pass || a.Material.Alpha != glb.Blend {
			return cmp.Compare(a.paint.pass, b.paint.pass)
		}
		return cmp.Compare(portable.Dot(a.nodeCentre, back), portable.Dot(b.nodeCentre, back))
	})
	return order
}
