package raster

import "github.com/fogleman/fauxgl"

// reference finds a triangle's samples with fauxgl. It draws the triangle once for each of a cell's
// samples, moved so that the sample lies where fauxgl looks: in the middle of a pixel.
type reference struct {
	context *fauxgl.Context
	// sample is the one being drawn, and inside has what was found so far.
	sample int
	inside [tileCells]sampleSet
}

func newReference() *reference {
	r := &reference{context: fauxgl.NewContext(tileSide, tileSide)}
	r.context.Shader, r.context.Cull = r, fauxgl.CullNone
	r.context.ReadDepth, r.context.WriteDepth = false, false
	return r
}

// Vertex takes positions that are already in fauxgl's clip space.
func (r *reference) Vertex(v fauxgl.Vertex) fauxgl.Vertex {
	v.Output = fauxgl.VectorW{X: v.Position.X, Y: v.Position.Y, W: 1}
	return v
}

// Fragment notes the sample, and keeps it out of fauxgl's 8-bit buffers.
func (r *reference) Fragment(v fauxgl.Vertex) fauxgl.Color {
	if x, y := (v.Output.X+1)*tileSide/2, (1-v.Output.Y)*tileSide/2; x >= 0 && x < tileSide && y >= 0 && y < tileSide {
		r.inside[int(y)*tileSide+int(x)] |= 1 << r.sample
	}
	return fauxgl.Discard
}

// cover does what coverPlain does, using only the depth and the cells of e.
func (r *reference) cover(t *triangle, area span, e *edges, tile *samples, owner uint32) (hits int) {
	// fauxgl has no fill rule, and would give a sample on a shared edge to both sides. Moving it far less
	// than a vertex snaps, to the right and still less down, decides as the top-left rule does.
	const nudgeX, nudgeY = 1e-6, 1e-9
	for r.sample = range samplesPerCell {
		corner := func(v vertex) fauxgl.Vertex {
			x := float64(v.x)/subsPerCell - float64(area.left) + 0.5 - float64(sampleX[r.sample]) - nudgeX
			y := float64(v.y)/subsPerCell - float64(area.top) + 0.5 - float64(sampleY[r.sample]) - nudgeY
			return fauxgl.Vertex{Position: fauxgl.Vector{X: 2*x/tileSide - 1, Y: 1 - 2*y/tileSide}}
		}
		r.context.DrawTriangle(&fauxgl.Triangle{V1: corner(t.a), V2: corner(t.b), V3: corner(t.c)})
	}
	depths := e.sampleDepths()
	for y := e.cells.top; y <= e.cells.bottom; y++ {
		for x := e.cells.left; x <= e.cells.right; x++ {
			cell := uint16(y*tileSide + x)
			hits += tile.meet(hit{cell, r.inside[cell]}, e.depth, &depths, owner, hits)
		}
	}
	clear(r.inside[:])
	return hits
}
