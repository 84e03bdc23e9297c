package glb

import (
	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// part is one instance of a node, before any geometry is read. The importer's rules and the limits
// work on parts, so that nothing is read for a model that is refused or a mesh that is dropped.
type part struct {
	index           int
	transform       mgl64.Mat4
	hidden          bool
	noShadow        bool
	visibilityRange [2]float64
	mesh            *posedMesh
	children        []*part
}

func (l *loader) scene() []*Node {
	h := newHierarchy(l.doc)
	roots := l.engineRoots(h.parents)
	o := outliner{loader: l, hierarchy: h, open: make([]bool, len(l.doc.Nodes))}
	parts := o.outline(roots)
	parts = l.applyImporter(parts, h)
	l.measure(parts, new(totals))
	return l.nodes(parts, mgl64.Ident4())
}

// outliner turns nodes into parts.
type outliner struct {
	*loader
	*hierarchy
	// open marks the ancestors of the node in hand.
	open  []bool
	count int
	// placed has the first part of each node, if the file has skins.
	placed  map[int]*part
	skinned []*part
}

func (o *outliner) outline(roots []int) []*part {
	if len(o.doc.Skins) > 0 {
		o.placed = map[int]*part{}
	}
	parts := o.parts(roots, 1)
	// A skinned mesh ignores its own node's place. As in the engine, it moves beside its joints.
	for _, mesh := range o.skinned {
		holder := o.skeletons[mesh.mesh.skin].holder
		if parent := o.placed[holder]; parent != nil {
			parent.children = append(parent.children, mesh)
			continue
		}
		o.spend(o.depth(holder), matrixBytes)
		mesh.transform = o.transformWithin(noNode, holder, o.hierarchy)
		parts = append(parts, mesh)
	}
	return parts
}

func (o *outliner) parts(indices []int, depth int) []*part {
	var parts []*part
	for _, index := range indices {
		p := o.part(index, depth)
		if p.mesh != nil && p.mesh.skin != noSkin {
			o.skinned = append(o.skinned, &part{index: index, transform: mgl64.Ident4(), hidden: p.hidden, visibilityRange: p.visibilityRange, mesh: p.mesh})
			if p.mesh = nil; len(p.children) == 0 && !o.joints[index] {
				continue
			}
		}
		if o.placed != nil && o.placed[index] == nil {
			o.placed[index] = p
		}
		parts = append(parts, p)
	}
	return parts
}

func (o *outliner) part(index, depth int) *part {
	node := element(o.doc.Nodes, index, "node")
	switch o.count++; {
	case o.open[index]:
		abort.With(cycle(o.doc, index))
	case depth > maxDepth:
		abort.With(errTooDeep())
	case o.count > maxNodes:
		abort.With(tooLarge(maxNodes, "nodes"))
	}
	// Names are searched for suffixes once for each instance.
	o.spend(len(node.Name), nameCost)
	visibility := struct{ Visible bool }{true}
	o.extension(node.Extensions, "KHR_node_visibility", &visibility)
	p := &part{index: index, transform: localTransform(node), hidden: !visibility.Visible}
	// A snapshot of a Godot scene has its levels of detail in this way.
	if ends, _ := extra(node.Extras, "visibility_range").([]any); len(ends) == 2 && o.settings.imported {
		for i, end := range ends {
			metres, _ := end.(float64)
			p.visibilityRange[i] = max(metres, 0)
		}
	}
	if node.Mesh != nil {
		element(o.doc.Meshes, *node.Mesh, "mesh")
		p.mesh = &posedMesh{mesh: *node.Mesh, skin: noSkin}
		if node.Skin != nil {
			o.skeleton(*node.Skin, o.hierarchy)
			p.mesh.skin = *node.Skin
		}
	}
	o.open[index] = true
	p.children = o.parts(node.Children, depth+1)
	o.open[index] = false
	return p
}

type totals struct{ triangles, primitives int }

// measure refuses parts that, with each instance counted, are too much to draw.
func (l *loader) measure(parts []*part, sum *totals) {
	for _, p := range parts {
		l.measure(p.children, sum)
		if p.mesh == nil {
			continue
		}
		for _, primitive := range l.doc.Meshes[p.mesh.mesh].Primitives {
			count := l.triangleCount(primitive)
			if count > maxTriangles-sum.triangles {
				abort.With(tooLarge(maxTriangles, "triangles, with each instance counted"))
			}
			sum.triangles += count
			if sum.primitives++; sum.primitives > maxPrimitives {
				abort.With(tooLarge(maxPrimitives, "primitives, with each instance counted"))
			}
		}
	}
}

// nodes reads the parts' geometry.
func (l *loader) nodes(parts []*part, parentWorld mgl64.Mat4) []*Node {
	var nodes []*Node
	for _, p := range parts {
		node := &Node{Name: l.doc.Nodes[p.index].Name, Transform: p.transform, Hidden: p.hidden, VisibilityRange: p.visibilityRange}
		world := portable.Mul4(parentWorld, p.transform)
		if !fitsFloat32(p.transform[:]...) || !fitsFloat32(world[:]...) {
			abort.With(malformed("%s has a NaN or infinite transform", label("node", node.Name, p.index)))
		}
		if p.mesh != nil {
			l.engineIgnores(p.index, &l.doc.Meshes[p.mesh.mesh])
			node.Mesh = l.mesh(*p.mesh)
			if p.noShadow {
				node.Mesh = withoutShadow(node.Mesh)
			}
		}
		node.Children = l.nodes(p.children, world)
		nodes = append(nodes, node)
	}
	return nodes
}

// withoutShadow copies a mesh and its materials, since other nodes may share them.
func withoutShadow(mesh []*Primitive) (copies []*Primitive) {
	for _, shared := range mesh {
		p, material := *shared, *shared.Material
		p.Material, material.NoShadow = &material, true
		copies = append(copies, &p)
	}
	return copies
}
