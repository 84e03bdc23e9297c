package measure

import (
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/raster"
)

// proxy is a simplified copy of a model's triangles, centred and scaled so that its longest side is 1.
type proxy struct {
	scene     *raster.Scene
	triangles []triangle
	// blocks has the same triangles, eight at a time.
	blocks []triangleBlock
	// spans has the triangles of each of the scene's parts.
	spans  []span
	pruner pruner
	// A point p of the proxy is centre + p·metres in model space.
	centre f32.Vec
	metres float32
	// half is half the size of the model's box.
	half f32.Vec
}

type span struct{ first, end int }

// triangle is a triangle of the proxy. Its point at the barycentric coordinates u, v is origin + u·edgeU + v·edgeV.
type triangle struct {
	origin, edgeU, edgeV f32.Vec
	// normal is the unit normal of the front face.
	normal      f32.Vec
	ref         raster.Triangle
	doubleSided bool
}

// project returns a triangle as a depth map's camera sees it.
func (mesh *proxy) project(tri *triangle, dm *depthMap) raster.Projected {
	metres := func(edge f32.Vec) [2]float32 {
		return [2]float32{mesh.metres * edge.Dot(dm.right), mesh.metres * edge.Dot(dm.up)}
	}
	return raster.Projected{Triangle: tri.ref, U: metres(tri.edgeU), V: metres(tri.edgeV)}
}

// spareProxies lets the next model reuse the large slices, which saves page faults.
var spareProxies = sync.Pool{New: func() any { return new(proxy) }}

// Release ends the use of the proxy, and lets go of its model.
func (mesh *proxy) Release() {
	mesh.scene = nil
	spareProxies.Put(mesh)
}

func newProxy(scene *raster.Scene) *proxy {
	centre, longest := scene.Box.Centre(), scene.Box.LongestSide()
	mesh := spareProxies.Get().(*proxy)
	*mesh = proxy{
		scene: scene, triangles: mesh.triangles, blocks: mesh.blocks,
		centre: f32.From64(centre), metres: float32(longest), half: f32.From64(scene.Box.High.Sub(scene.Box.Low).Mul(0.5 / longest)),
	}
	count := 0
	for i := range scene.Parts {
		count += len(scene.Parts[i].Indices) / 3
	}
	clusters := newClusterer(count, mesh.half)
	mesh.triangles = slices.Grow(mesh.triangles[:0], min(count, maxTriangles))
	var points []f32.Vec
	for i := range scene.Parts {
		p := &scene.Parts[i]
		points = slices.Grow(points[:0], len(p.Positions))
		for j := range p.Positions {
			x, y, z := p.Position(uint32(j))
			points = append(points, f32.V(float32((x-centre[0])/longest), float32((y-centre[1])/longest), float32((z-centre[2])/longest)))
		}
		for first := 0; first+2 < len(p.Indices); first += 3 {
			a, b, c := points[p.Indices[first]], points[p.Indices[first+1]], points[p.Indices[first+2]]
			if clusters != nil && !clusters.survives(&a, &b, &c) {
				continue
			}
			mesh.add(raster.Triangle{Part: uint32(i), First: uint32(first)}, a, b, c)
		}
	}
	mesh.pruner.compensate(mesh.triangles)
	mesh.spans = make([]span, len(scene.Parts))
	for i := range mesh.triangles {
		own := &mesh.spans[mesh.triangles[i].ref.Part]
		if own.end == 0 {
			own.first = i
		}
		own.end = i + 1
	}
	mesh.blocks = append(mesh.blocks[:0], make([]triangleBlock, (len(mesh.triangles)+laneCount-1)/laneCount)...)
	for i := range mesh.triangles {
		mesh.blocks[i/laneCount].put(i%laneCount, &mesh.triangles[i])
	}
	return mesh
}

// castsAsSeen reports whether the sun's shadow map has what a camera in its place would see.
func (mesh *proxy) castsAsSeen() bool {
	return !slices.ContainsFunc(mesh.scene.Parts, func(p raster.Part) bool { return p.Material.Alpha == glb.Blend || p.Material.NoShadow })
}

func (mesh *proxy) add(ref raster.Triangle, a, b, c f32.Vec) {
	p := &mesh.scene.Parts[ref.Part]
	tri := triangle{origin: a, edgeU: b.Sub(a), edgeV: c.Sub(a), ref: ref, doubleSided: p.Material.DoubleSided}
	if tri.normal = tri.edgeU.Cross(tri.edgeV).Normalize(); tri.normal == (f32.Vec{}) {
		return
	}
	if p.Mirrored {
		tri.normal = tri.normal.Scale(-1)
	}
	mesh.triangles = mesh.pruner.add(mesh.triangles, tri)
}
