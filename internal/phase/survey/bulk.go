package survey

import (
	"hash/crc32"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

// What a model takes, in bytes: in memory, and for each node or material of its tree in the cache.
const vertexBytes, indexBytes, nodeBytes, treeItemBytes = 64, 4, 256, 250

// extent is what is needed of a primitive wherever it is placed.
type extent struct {
	low, high mgl64.Vec3
	// area adds up its triangles' boxes, seen along the axis that gives most.
	area float64
}

func extentOf(p *glb.Primitive) (o extent) {
	low, high := [3]float32{math.MaxFloat32, math.MaxFloat32, math.MaxFloat32}, [3]float32{-math.MaxFloat32, -math.MaxFloat32, -math.MaxFloat32}
	for i := range p.Positions {
		// Comparing is several times faster than min and max, which also look for NaN.
		for axis, value := range &p.Positions[i] {
			if value < low[axis] {
				low[axis] = value
			}
			if value > high[axis] {
				high[axis] = value
			}
		}
	}
	for axis := range 3 {
		o.low[axis], o.high[axis] = float64(low[axis]), float64(high[axis])
	}
	// A sample is enough for a large mesh, whose drawing must not wait for this.
	const mostTriangles = 1 << 16
	stride := len(p.Indices)/3/mostTriangles + 1
	var areas [3]float64
	for i := 0; i+2 < len(p.Indices); i += 3 * stride {
		a, b, c := &p.Positions[p.Indices[i]], &p.Positions[p.Indices[i+1]], &p.Positions[p.Indices[i+2]]
		side := func(axis int) float64 {
			return float64(max(a[axis], b[axis], c[axis])) - float64(min(a[axis], b[axis], c[axis]))
		}
		x, y, z := side(0), side(1), side(2)
		areas[0], areas[1], areas[2] = areas[0]+float64(y*z), areas[1]+float64(x*z), areas[2]+float64(x*y)
	}
	o.area = max(areas[0], areas[1], areas[2]) * float64(stride)
	return o
}

// weigher weighs one model.
type weigher struct {
	state.Bulk
	memory    int64
	low, high mgl64.Vec3
	area      float64
	extents   map[*glb.Primitive]extent
	materials map[*glb.Material]bool
	images    map[*glb.Image]bool
}

// weigh takes time by a model's data, not by its instances. Hidden nodes count, since a hook may show
// them. memory is about what the model's meshes and nodes take.
func weigh(model *glb.Model) (bulk state.Bulk, memory int64) {
	inf := math.Inf(1)
	w := weigher{
		low: mgl64.Vec3{inf, inf, inf}, high: mgl64.Vec3{-inf, -inf, -inf},
		extents: map[*glb.Primitive]extent{}, materials: map[*glb.Material]bool{}, images: map[*glb.Image]bool{},
	}
	w.addNodes(model.Roots, mgl64.Ident4())
	w.TreeBytes = min(w.TreeBytes, math.MaxInt32)
	size := w.high.Sub(w.low)
	if metres := max(size[0], size[1], size[2]); metres > 0 {
		// A model whose numbers overflow fails before it is drawn.
		if layers := w.area / float64(metres*metres); !math.IsInf(metres+layers, 0) && !math.IsNaN(layers) {
			w.Metres, w.Layers = metres, layers
		}
	}
	return w.Bulk, w.memory
}

func (w *weigher) addNodes(nodes []*glb.Node, parent mgl64.Mat4) {
	for _, node := range nodes {
		w.Parts, w.TreeBytes, w.memory = w.Parts+1+len(node.Mesh), w.TreeBytes+treeItemBytes+len(node.Name), w.memory+nodeBytes
		toModel := portable.Mul4(parent, node.Transform)
		for _, p := range node.Mesh {
			w.addPrimitive(p, toModel)
		}
		w.addNodes(node.Children, toModel)
	}
}

func (w *weigher) addPrimitive(p *glb.Primitive, toModel mgl64.Mat4) {
	// raster's limit on overdraw counts a see-through triangle so many times.
	const seeThrough = 16
	o, known := w.extents[p]
	if !known {
		o = extentOf(p)
		w.extents[p], w.memory = o, w.memory+int64(len(p.Positions)*vertexBytes+len(p.Indices)*indexBytes)
		w.addMaterial(p.Material)
	}
	w.Triangles += len(p.Indices) / 3
	for corner := range 8 {
		pick := func(axis int) float64 { return [2]float64{o.low[axis], o.high[axis]}[corner>>axis&1] }
		for axis, value := range portable.Point(toModel, mgl64.Vec3{pick(0), pick(1), pick(2)}) {
			w.low[axis], w.high[axis] = min(w.low[axis], value), max(w.high[axis], value)
		}
	}
	x, y, z := toModel.Col(0).Vec3(), toModel.Col(1).Vec3(), toModel.Col(2).Vec3()
	xx, yy, zz := portable.Dot(x, x), portable.Dot(y, y), portable.Dot(z, z)
	stretch := math.Sqrt(max(xx*yy, xx*zz, yy*zz))
	if p.Material.Alpha != glb.Opaque {
		stretch *= seeThrough
	}
	w.area += float64(o.area * stretch)
}

func (w *weigher) addMaterial(m *glb.Material) {
	if w.materials[m] {
		return
	}
	w.materials[m], w.TreeBytes = true, w.TreeBytes+treeItemBytes+len(m.Name)
	for _, t := range [...]*glb.Texture{m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.OcclusionTexture, m.EmissionTexture} {
		if t == nil || w.images[t.Image] {
			continue
		}
		w.images[t.Image] = true
		if width, height, err := pixels.Size(t.Image.Data); err == nil {
			w.TexturePixels, w.Textures = w.TexturePixels+width*height, crc32.Update(w.Textures, crc32.IEEETable, t.Image.Data)
		}
	}
}
