package glb

import (
	"slices"

	"github.com/qmuntal/gltf"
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

// mesh returns the primitives of a mesh that have triangles.
func (l *loader) mesh(index int) ([]*Primitive, error) {
	return l.meshes.get(index, func() ([]*Primitive, error) {
		mesh := &l.doc.Meshes[index]
		var primitives []*Primitive
		for _, source := range mesh.Primitives {
			switch source.Mode {
			case gltf.PrimitiveTriangles:
			case gltf.PrimitiveTriangleStrip, gltf.PrimitiveTriangleFan:
				l.warn("%s has triangle strips or fans, which Godot may not draw: export it as triangles", label("mesh", mesh.Name, index))
			default:
				l.warn("%s has points or lines, which are left out", label("mesh", mesh.Name, index))
			}
			if count, _ := l.triangleCount(source); count == 0 {
				continue
			}
			primitive, err := l.primitive(source)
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
	return gather(all, v.used), nil
}

// gather returns the elements at the given places, or nil for an attribute that is nil.
func gather[V vector](all []V, places []uint32) []V {
	if all == nil {
		return nil
	}
	picked := make([]V, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

func (l *loader) primitive(source *gltf.Primitive) (*Primitive, error) {
	p := new(Primitive)
	var v vertices
	var err error
	if p.Indices, v, err = l.triangles(source); err != nil {
		return nil, err
	}
	if p.Material, err = l.material(source.Material); err != nil {
		return nil, err
	}
	if p.Positions, err = attribute[[3]float32](l, source.Attributes, gltf.POSITION, v); err != nil {
		return nil, err
	}
	if p.Normals, err = attribute[[3]float32](l, source.Attributes, gltf.NORMAL, v); err != nil {
		return nil, err
	}
	if p.Normals == nil {
		if err := l.spend(len(p.Positions), 3*wordSize); err != nil {
			return nil, err
		}
		p.Normals = slices.Repeat([][3]float32{engineNormal()}, len(p.Positions))
	}
	if p.Material.textures() != [5]*Texture{} {
		if p.UVs[0], err = attribute[[2]float32](l, source.Attributes, gltf.TEXCOORD_0, v); err != nil {
			return nil, err
		}
	}
	if p.Colors, err = l.colors(source, v); err != nil {
		return nil, err
	}
	if p.Material.NormalTexture != nil {
		if p.Tangents, err = attribute[[4]float32](l, source.Attributes, gltf.TANGENT, v); err != nil {
			return nil, err
		}
		if p.Tangents == nil {
			p.Tangents = slices.Repeat([][4]float32{{1, 0, 0, 1}}, len(p.Positions))
		}
	}
	return p, nil
}

// colors returns a primitive's vertex colours, which are stored with or without alpha.
func (l *loader) colors(source *gltf.Primitive, v vertices) ([][4]float32, error) {
	index, ok := source.Attributes[gltf.COLOR_0]
	if !ok {
		return nil, nil
	}
	if _, err := l.shaped(index, gltf.COLOR_0, 3); err != nil {
		return attribute[[4]float32](l, source.Attributes, gltf.COLOR_0, v)
	}
	opaque, err := attribute[[3]float32](l, source.Attributes, gltf.COLOR_0, v)
	if err != nil {
		return nil, err
	}
	if err := l.spend(len(opaque), 4*wordSize); err != nil {
		return nil, err
	}
	colors := make([][4]float32, len(opaque))
	for i, c := range opaque {
		colors[i] = [4]float32{c[0], c[1], c[2], 1}
	}
	return colors, nil
}
