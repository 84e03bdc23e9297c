package glb

import (
	"slices"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
)

// triangleCount tells from the document alone how many triangles a primitive has.
func (l *loader) triangleCount(source *gltf.Primitive) (int, error) {
	if source == nil {
		return 0, malformed("a mesh has a null primitive")
	}
	index, ok := source.Attributes[gltf.POSITION]
	if !ok {
		return 0, nil
	}
	if source.Indices != nil {
		index = *source.Indices
	}
	corners, err := element(l.doc.Accessors, index, "accessor")
	if err != nil {
		return 0, err
	}
	if corners.Count < 0 {
		return 0, malformed("accessor %d has a count of %d", index, corners.Count)
	}
	switch source.Mode {
	case gltf.PrimitiveTriangles:
		return corners.Count / 3, nil
	case gltf.PrimitiveTriangleStrip, gltf.PrimitiveTriangleFan:
		return max(corners.Count-2, 0), nil
	default:
		return 0, nil
	}
}

// posedMesh is a mesh with the skin that poses it, or noSkin.
type posedMesh struct{ mesh, skin int }

const noSkin = -1

// mesh returns the primitives of a mesh that have triangles.
func (l *loader) mesh(key posedMesh) ([]*Primitive, error) {
	return l.meshes.get(key, func() ([]*Primitive, error) {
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
			if count, _ := l.triangleCount(source); count == 0 {
				continue
			}
			primitive, used, err := l.primitive(source)
			if err == nil && key.skin != noSkin {
				err = l.pose(primitive, source.Attributes, used, l.skeletons[key.skin])
			}
			if err != nil {
				return nil, err
			}
			primitives = append(primitives, primitive)
		}
		return primitives, nil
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
func attribute[V vector](l *loader, attributes gltf.PrimitiveAttributes, name string, v vertices) ([]V, error) {
	index, ok := attributes[name]
	if !ok {
		return nil, nil
	}
	all, err := readVectors[V](l, index, name)
	if err != nil {
		return nil, err
	}
	if len(all) < v.stored {
		return nil, malformed("%s has %d values for %d vertices, in accessor %d", name, len(all), v.stored, index)
	}
	if v.used == nil {
		return all[:v.stored], nil
	}
	var one V
	if err := l.spend(len(v.used), len(one)*wordSize); err != nil {
		return nil, err
	}
	picked := make([]V, len(v.used))
	for i, place := range v.used {
		picked[i] = all[place]
	}
	return picked, nil
}

// primitive reads the attributes that a primitive's material needs.
func (l *loader) primitive(source *gltf.Primitive) (p *Primitive, v vertices, err error) {
	p = new(Primitive)
	if p.Indices, v, err = l.triangles(source); err != nil {
		return nil, v, err
	}
	if p.Material, err = l.material(source.Material); err != nil {
		return nil, v, err
	}
	if p.Positions, err = attribute[[3]float32](l, source.Attributes, gltf.POSITION, v); err != nil {
		return nil, v, err
	}
	if p.Normals, err = l.normals(source, v, len(p.Positions)); err != nil {
		return nil, v, err
	}
	if p.Colors, err = l.colors(source, v, p.Material); err != nil {
		return nil, v, err
	}
	if err := l.readUVs(p, source, v); err != nil {
		return nil, v, err
	}
	if p.Material.NormalTexture == nil {
		return p, v, nil
	}
	if p.Tangents, err = attribute[[4]float32](l, source.Attributes, gltf.TANGENT, v); err != nil || p.Tangents != nil {
		return p, v, err
	}
	if err := l.spend(len(p.Positions), tangentBytesPerVertex); err != nil {
		return nil, v, err
	}
	p.Tangents = l.engineTangents(p)
	return p, v, nil
}

func (l *loader) readUVs(p *Primitive, source *gltf.Primitive, v vertices) (err error) {
	if p.Material.Textures() == [6]*Texture{} {
		if l.everyUV {
			// A fault in what the model itself does not use fails nothing.
			p.UVs, _ = attribute[[2]float32](l, source.Attributes, gltf.TEXCOORD_0, v)
		}
		return nil
	}
	sets := l.uvSets[p.Material]
	if p.UVs, err = attribute[[2]float32](l, source.Attributes, uvAttribute(sets.first), v); err == nil && sets.second != sets.first {
		p.SecondUVs, err = attribute[[2]float32](l, source.Attributes, uvAttribute(sets.second), v)
	}
	return err
}

// normals returns a unit normal for each of count vertices.
func (l *loader) normals(source *gltf.Primitive, v vertices, count int) ([][3]float32, error) {
	stated, err := attribute[[3]float32](l, source.Attributes, gltf.NORMAL, v)
	if err != nil || stated != nil && !slices.ContainsFunc(stated, notUnit) {
		return stated, err
	}
	if err := l.spend(count, 3*wordSize); err != nil {
		return nil, err
	}
	normals := slices.Repeat([][3]float32{engineNormal()}, count)
	for i, normal := range stated {
		if direction, ok := widen(normal).unit(); ok {
			normals[i] = direction.narrow()
		}
	}
	return normals, nil
}

func notUnit(n [3]float32) bool {
	const tolerance = 1e-3
	squared := widen(n).dot(widen(n))
	return squared < 1-tolerance || squared > 1+tolerance
}

// colors returns a primitive's vertex colours, which are stored with or without alpha.
func (l *loader) colors(source *gltf.Primitive, v vertices, m *Material) ([][4]float32, error) {
	index, ok := source.Attributes[gltf.COLOR_0]
	if !ok {
		return nil, nil
	}
	if err := l.spend(len(m.Name), nameCost); err != nil {
		return nil, err
	}
	isSRGB := l.settings.nameSuffixes && hasSuffix(withoutSuffix(m.Name, "alpha"), "vcol")
	if stored, err := element(l.doc.Accessors, index, "accessor"); err == nil && stored.Type == gltf.AccessorVec3 {
		return readColors[[3]float32](l, source, v, isSRGB)
	}
	return readColors[[4]float32](l, source, v, isSRGB)
}

func readColors[V [3]float32 | [4]float32](l *loader, source *gltf.Primitive, v vertices, isSRGB bool) ([][4]float32, error) {
	const alpha = 3
	stated, err := attribute[V](l, source.Attributes, gltf.COLOR_0, v)
	if err == nil {
		err = l.spend(len(stated), 4*wordSize)
	}
	if err != nil {
		return nil, err
	}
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
	return colors, nil
}
