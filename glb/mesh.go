package glb

import (
	"cmp"
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// triangleCount tells from the document alone how many triangles a primitive has.
func (l *loader) triangleCount(source *gltf.Primitive) int {
	if source == nil {
		abort.With(malformed("a mesh has a null primitive"))
	}
	index, ok := source.Attributes[gltf.POSITION]
	if !ok {
		return 0
	}
	index = *cmp.Or(source.Indices, &index)
	corners := element(l.doc.Accessors, index, "accessor")
	if corners.Count < 0 {
		abort.With(malformed("accessor %d has a count of %d", index, corners.Count))
	}
	switch source.Mode {
	case gltf.PrimitiveTriangles:
		return corners.Count / 3
	case gltf.PrimitiveTriangleStrip, gltf.PrimitiveTriangleFan:
		return max(corners.Count-2, 0)
	default:
		return 0
	}
}

// posedMesh is a mesh with the skin that poses it, or noSkin.
type posedMesh struct{ mesh, skin int }

const noSkin = -1

// mesh returns the primitives of a mesh that have triangles.
func (l *loader) mesh(key posedMesh) []*Primitive {
	return l.meshes.get(key, func() []*Primitive {
		mesh := &l.doc.Meshes[key.mesh]
		var primitives []*Primitive
		for _, source := range mesh.Primitives {
			switch source.Mode {
			case gltf.PrimitiveTriangles:
			case gltf.PrimitiveTriangleStrip, gltf.PrimitiveTriangleFan:
				l.warn("%s has triangle strips or fans, which Godot may not draw: export it as triangles", label("mesh", mesh.Name, key.mesh))
			default:
				l.warn("%s has points or lines, which are left out", label("mesh", mesh.Name, key.mesh))
			}
			if l.triangleCount(source) == 0 {
				continue
			}
			primitive, used := l.primitive(source)
			if key.skin != noSkin {
				l.pose(primitive, source.Attributes, used, l.skeletons[key.skin])
			}
			primitives = append(primitives, primitive)
		}
		return primitives
	})
}

// vertices picks from a primitive's accessors the vertices that its triangles use.
type vertices struct {
	// stored is how many each accessor has.
	stored int
	// used lists the chosen ones. It is nil if all are used, so that accessors need no copy.
	used []uint32
}

// attribute returns the used elements of the named attribute, or nil if there is none. They may be shared.
func attribute[V vector](l *loader, attributes gltf.PrimitiveAttributes, name string, v vertices) []V {
	index, ok := attributes[name]
	if !ok {
		return nil
	}
	all := readVectors[V](l, index, name)
	if len(all) < v.stored {
		abort.With(malformed("%s has %d values for %d vertices, in accessor %d", name, len(all), v.stored, index))
	}
	if v.used == nil {
		return all[:v.stored]
	}
	var one V
	l.spend(len(v.used), len(one)*wordSize)
	picked := make([]V, len(v.used))
	for i, place := range v.used {
		picked[i] = all[place]
	}
	return picked
}

// primitive reads the attributes that a primitive's material needs.
func (l *loader) primitive(source *gltf.Primitive) (p *Primitive, v vertices) {
	p = new(Primitive)
	p.Indices, v = l.triangles(source)
	p.Material = l.material(source.Material)
	p.Positions = attribute[[3]float32](l, source.Attributes, gltf.POSITION, v)
	p.Normals = l.normals(source, v, len(p.Positions))
	p.Colors = l.colors(source, v, p.Material)
	l.readUVs(p, source, v)
	if p.Material.NormalTexture == nil {
		return p, v
	}
	if p.Tangents = attribute[[4]float32](l, source.Attributes, gltf.TANGENT, v); p.Tangents == nil {
		l.spend(len(p.Positions), tangentBytesPerVertex)
		p.Tangents = l.engineTangents(p)
	}
	return p, v
}

func (l *loader) readUVs(p *Primitive, source *gltf.Primitive, v vertices) {
	if p.Material.Textures() == [6]*Texture{} {
		if l.everyUV {
			// A fault in what the model itself does not use fails nothing.
			_ = abort.Catch(func() { p.UVs = attribute[[2]float32](l, source.Attributes, gltf.TEXCOORD_0, v) })
		}
		return
	}
	sets := l.uvSets[p.Material]
	if p.UVs = attribute[[2]float32](l, source.Attributes, uvAttribute(sets.first), v); sets.second != sets.first {
		p.SecondUVs = attribute[[2]float32](l, source.Attributes, uvAttribute(sets.second), v)
	}
}

// normals returns a unit normal for each of count vertices.
func (l *loader) normals(source *gltf.Primitive, v vertices, count int) [][3]float32 {
	stated := attribute[[3]float32](l, source.Attributes, gltf.NORMAL, v)
	if stated != nil && !slices.ContainsFunc(stated, notUnit) {
		return stated
	}
	l.spend(count, 3*wordSize)
	normals := slices.Repeat([][3]float32{engineNormal()}, count)
	for i, normal := range stated {
		if direction, ok := widen(normal).unit(); ok {
			normals[i] = direction.narrow()
		}
	}
	return normals
}

func notUnit(n [3]float32) bool {
	const tolerance = 1e-3
	squared := widen(n).dot(widen(n))
	return squared < 1-tolerance || squared > 1+tolerance
}

// colors returns a primitive's vertex colours, which are stored with or without alpha.
func (l *loader) colors(source *gltf.Primitive, v vertices, m *Material) [][4]float32 {
	index, ok := source.Attributes[gltf.COLOR_0]
	if !ok {
		return nil
	}
	l.spend(len(m.Name), nameCost)
	isSRGB := l.settings.nameSuffixes && hasSuffix(withoutSuffix(m.Name, "alpha"), "vcol")
	if has(l.doc.Accessors, index) && l.doc.Accessors[index].Type == gltf.AccessorVec3 {
		return readColors[[3]float32](l, source, v, isSRGB)
	}
	return readColors[[4]float32](l, source, v, isSRGB)
}

func readColors[V [3]float32 | [4]float32](l *loader, source *gltf.Primitive, v vertices, isSRGB bool) [][4]float32 {
	const alpha = 3
	stated := attribute[V](l, source.Attributes, gltf.COLOR_0, v)
	l.spend(len(stated), 4*wordSize)
	colors := make([][4]float32, len(stated))
	for i, color := range stated {
		colors[i][alpha] = 1
		for c := range len(color) {
			if level := engineColor(color[c]); isSRGB && c != alpha {
				colors[i][c] = srgb.Decode(level)
			} else {
				colors[i][c] = float32(level) / 255
			}
		}
	}
	return colors
}
