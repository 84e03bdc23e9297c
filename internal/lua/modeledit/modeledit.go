// Package modeledit describes a model's nodes and materials to an onBake hook. It applies the hook's edits
// to the model, and picks its level of detail.
package modeledit

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
)

// Tree lists a model's nodes depth first, each before its children. It survives JSON unchanged.
type Tree struct {
	Nodes []Node `json:"nodes"`
	// Materials are in the order in which the nodes first use them.
	Materials []Material `json:"materials,omitempty"`
}

// Node is one part of a model, without its mesh.
type Node struct {
	Name string `json:"name,omitempty"`
	// Parent is an index in Tree.Nodes, or -1 for a root.
	Parent int  `json:"parent"`
	Hidden bool `json:"hidden,omitempty"`
	// Position, Rotation and Scale are relative to the parent. Rotation is Godot's rotation_degrees.
	Position [3]float64 `json:"position,omitzero"`
	Rotation [3]float64 `json:"rotation,omitzero"`
	Scale    [3]float64 `json:"scale"`
}

// Edit is what a hook changed of one node. A nil field is unchanged.
type Edit struct {
	// Node is an index in Tree.Nodes.
	Node int `json:"node"`
	// Remove drops the node with its children.
	Remove   bool        `json:"remove,omitempty"`
	Position *[3]float64 `json:"position,omitempty"`
	Rotation *[3]float64 `json:"rotation,omitempty"`
	Scale    *[3]float64 `json:"scale,omitempty"`
	Hidden   *bool       `json:"hidden,omitempty"`
	// Material, if set, makes this the edit of a material and of no node.
	Material *MaterialEdit `json:"material,omitempty"`
}

// TreeOf describes a model. prefix turns the path of one of its files into the name that a hook would write.
func TreeOf(model *glb.Model, prefix string) Tree {
	tree := Tree{Materials: describeMaterials(model, prefix)}
	var add func(nodes []*glb.Node, parent int)
	add = func(nodes []*glb.Node, parent int) {
		for _, node := range nodes {
			position, rotation, scale := decompose(node.Transform)
			tree.Nodes = append(tree.Nodes, Node{
				Name: node.Name, Parent: parent, Hidden: node.Hidden,
				Position: position, Rotation: rotation, Scale: scale,
			})
			add(node.Children, len(tree.Nodes)-1)
		}
	}
	add(model.Roots, -1)
	return tree
}

// Draft is a tree as a hook changes it. It copies only the nodes and materials that are asked for.
type Draft struct {
	before    Tree
	nodes     map[int]*Node
	materials map[int]*Material
}

// NewDraft does not change the tree.
func NewDraft(tree Tree) Draft { return Draft{tree, map[int]*Node{}, map[int]*Material{}} }

// Node gives a node to read or change.
func (d Draft) Node(index int) *Node { return copyOf(d.before.Nodes, d.nodes, index) }

// Material gives a material to read or change.
func (d Draft) Material(index int) *Material { return copyOf(d.before.Materials, d.materials, index) }

func copyOf[T any](originals []T, copies map[int]*T, index int) *T {
	if copies[index] == nil {
		copies[index] = new(originals[index])
	}
	return copies[index]
}

// Edits gives what was changed. isGone says which nodes were removed, with all below them, and must be
// true only of those that Node was asked for and their descendants. The list depends only on the outcome,
// so its JSON can be hashed.
func (d Draft) Edits(isGone func(node int) bool) (edits []Edit) {
	for _, i := range slices.Sorted(maps.Keys(d.nodes)) {
		old, node := d.before.Nodes[i], d.nodes[i]
		edit := Edit{
			Node:     i,
			Position: changed(old.Position, node.Position),
			Rotation: changed(old.Rotation, node.Rotation),
			Scale:    changed(old.Scale, node.Scale),
			Hidden:   changed(old.Hidden, node.Hidden),
		}
		switch {
		case old.Parent >= 0 && isGone(old.Parent):
		case isGone(i):
			edits = append(edits, Edit{Node: i, Remove: true})
		case edit != (Edit{Node: i}):
			edits = append(edits, edit)
		}
	}
	return append(edits, diffMaterials(d.before.Materials, d.materials)...)
}

func changed[T comparable](before, after T) *T {
	if before == after {
		return nil
	}
	return &after
}

// Apply gives the model as the edits leave it. The model itself, whose meshes the result shares, is
// not changed, and is the result if there are no edits.
func Apply(model *glb.Model, edits []Edit) *glb.Model {
	if len(edits) == 0 {
		return model
	}
	byNode := make(map[int]Edit, len(edits))
	for _, edit := range edits {
		if edit.Material == nil {
			byNode[edit.Node] = edit
		}
	}
	index, repaint := 0, newRepainter(model, edits)
	return rewritten(model, func(node *glb.Node) bool {
		edit := byNode[index]
		index++
		node.Mesh, node.Transform, node.Hidden = repaint.mesh(node.Mesh), moved(node.Transform, edit), *cmp.Or(edit.Hidden, &node.Hidden)
		return !edit.Remove
	})
}

// rewritten copies a model's tree. change gets each copy in the order of a Tree, and says whether to keep it.
func rewritten(model *glb.Model, change func(*glb.Node) (keep bool)) *glb.Model {
	var rewrite func(nodes []*glb.Node) []*glb.Node
	rewrite = func(nodes []*glb.Node) (kept []*glb.Node) {
		for _, original := range nodes {
			node := *original
			keep := change(&node)
			if node.Children = rewrite(node.Children); keep {
				kept = append(kept, &node)
			}
		}
		return kept
	}
	edited := *model
	edited.Roots = rewrite(model.Roots)
	return &edited
}
