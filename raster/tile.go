package raster

import (
	"math"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
)

// tile draws one square of a picture at a time. Each goroutine has its own.
type tile struct {
	visibilityBuffer
	projection *projection
	// area is the tile's cells in the frame.
	area      rect
	triangles []Triangle
	// reference is set if fauxgl computes the coverage.
	reference *reference

	// The triangle that cover last set up, and scratch space.
	corners screenTriangle
	edges   edges
	opacity opacity
	alphas  perSample
	queue   []uint64

	shading
}

// idleTiles saves each sprite the page faults of a new tile. No state carries over from one use to the next.
var idleTiles = sync.Pool{New: func() any { return new(tile) }}

func acquireTile(useFauxgl bool) *tile {
	t := idleTiles.Get().(*tile)
	if !useFauxgl {
		t.reference = nil
	} else if t.reference == nil {
		t.reference = newReference()
	}
	return t
}

// release returns the tile to the pool, without its references to the model and the textures.
func (t *tile) release() {
	t.projection, t.frame, t.opacity = nil, nil, opacity{}
	for i := range t.interpolators {
		if t.interpolators[i].id != 0 {
			t.interpolators[i] = interpolator{}
		}
	}
	idleTiles.Put(t)
}

// start clears the tile, and loads the triangles of the bin with that index.
func (t *tile) start(p *projection, b *bins, index int) {
	left, top := index%b.across*tileSide, index/b.across*tileSide
	t.projection, t.triangles = p, b.appendTile(t.triangles[:0], index)
	t.area = rect{int32(left), int32(top), int32(min(left+tileSide, p.width) - 1), int32(min(top+tileSide, p.height) - 1)}
	t.clear()
}

func (t *tile) clear() {
	for s := range samplesPerCell {
		t.depth[0][s] = -math.MaxFloat32
	}
	used := t.height() * tileSide
	for filled := 1; filled < used; filled *= 2 {
		copy(t.depth[filled:used], t.depth[:filled])
	}
	clear(t.ids[:used])
}

func (t *tile) width() int  { return int(t.area.right-t.area.left) + 1 }
func (t *tile) height() int { return int(t.area.bottom-t.area.top) + 1 }

func (t *tile) partOf(id uint32) (*Part, uint32) {
	ref := t.triangles[id-1]
	return &t.projection.scene.Parts[ref.Part], ref.First
}

// cover rasterizes a triangle, and writes its depth and ID. With ID 0 it returns its fragments instead.
func (t *tile) cover(p *Part, first, id uint32) []fragment {
	t.corners.set(t.projection, p, first)
	t.edges.set(&t.corners, t.area)
	if t.reference != nil {
		return t.fragments[:t.reference.cover(&t.corners, t.area, &t.edges, &t.visibilityBuffer, id)]
	}
	return t.fragments[:cover(&t.edges, &t.visibilityBuffer, id)]
}

// coverTransparent returns a triangle's fragments, and sets up t.opacity to test them.
func (t *tile) coverTransparent(p *Part, first uint32) []fragment {
	frags := t.cover(p, first, 0)
	if len(frags) > 0 {
		g := t.corners.gradients(t.area.left, t.area.top)
		g.pixelCells, g.thumbnails = t.projection.pixelCells(), t.projection.thumbnails
		t.opacity.set(p, first, &g)
	}
	return frags
}

// findVisible fills the visibility buffer. Blended triangles may write depth, but no ID: resolve composites them afterwards.
func (t *tile) findVisible(pass Pass) {
	// Transparent triangles go last and from front to back, so that the depth test saves most of their texture fetches.
	queue := t.queue[:0]
	for i := range t.triangles {
		id := uint32(i + 1)
		p, first := t.partOf(id)
		if !pass.Draws(p.Material) {
			continue
		}
		if p.Material.Alpha == glb.Opaque {
			t.cover(p, first, id)
			continue
		}
		c := &t.corners
		c.set(t.projection, p, first)
		queue = append(queue, uint64(nearestFirst(c.a.z+c.b.z+c.c.z))<<32|uint64(id))
	}
	slices.Sort(queue)
	for _, entry := range queue {
		id := uint32(entry)
		p, first := t.partOf(id)
		if p.Material.Alpha == glb.Blend {
			id = 0
		}
		cutoff := pass.cutoff(p.Material)
		for _, frag := range t.coverTransparent(p, first) {
			if t.alphas = (perSample{}); p.Material.Alpha == glb.Hash {
				hashCutoffs(uint32(frag.cell)+uint32(entry)*tileCells, &t.alphas)
			}
			if frag.mask = t.opacity.test(cutoff, frag, &t.alphas); frag.mask != 0 {
				write(&t.edges, &t.visibilityBuffer, frag, id)
			}
		}
	}
	t.queue = queue
}

// nearestFirst turns a depth into an integer sort key that puts the nearest first.
func nearestFirst(depth float32) uint32 {
	if depth < 0 {
		return math.Float32bits(depth)
	}
	return math.MaxInt32 - math.Float32bits(f32.Abs(depth))
}

// writePlain writes the triangle's depth and ID to a fragment's samples.
func writePlain(e *edges, tile *visibilityBuffer, frag fragment, id uint32) {
	corner := e.depth.at(frag.corner())
	for left := frag.mask; left != 0; left = left.withoutFirst() {
		s := left.first()
		tile.depth[frag.cell][s] = corner + (float32(e.depth.perX*sampleX[s]) + float32(e.depth.perY*sampleY[s]))
		tile.ids[frag.cell][s] = id
	}
}
