// Package stage describes a model's nodes to an onBake hook, and applies the hook's edits to the model.
package stage

import (
	"github.com/bakeatlas/bakeatlas/glb"
)

// Tree lists a model's nodes depth first, each before its children. It survives JSON unchanged.
type Tree struct {
	Nodes []Node `json:"nodes"`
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
}

// TreeOf describes a model's nodes.
func TreeOf(model *glb.Model) Tree {
	var tree Tree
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

// Diff gives the edits that turn before into after, which is a changed copy of it, less the nodes
// marked in removed. The list depends only on the outcome, so its JSON can be hashed.
func Diff(before, after Tree, removed []bool) []Edit {
	var edits []Edit
	gone := make([]bool, len(before.Nodes))
	for i, old := range before.Nodes {
		if old.Parent >= 0 && gone[old.Parent] {
			gone[i] = true
			continue
		}
		if removed[i] {
			gone[i] = true
			edits = append(edits, Edit{Node: i, Remove: true})
			continue
		}
		node := after.Nodes[i]
		edit := Edit{
			Node:     i,
			Position: changed(old.Position, node.Position),
			Rotation: changed(old.Rotation, node.Rotation),
			Scale:    changed(old.Scale, node.Scale),
			Hidden:   changed(old.Hidden, node.Hidden),
		}
		if edit != (Edit{Node: i}) {
			edits = append(edits, edit)
		}
	}
	return edits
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
		byNode[edit.Node] = edit
	}
	index := 0
	var apply func(nodes []*glb.Node) []*glb.Node
	apply = func(nodes []*glb.Node) []*glb.Node {
		var kept []*glb.Node
		for _, original := range nodes {
			edit, node := byNode[index], *original
			index++
			node.Children = apply(node.Children)
			node.Transform = moved(node.Transform, edit)
			if edit.Hidden != nil {
				node.Hidden = *edit.Hidden
			}
			if !edit.Remove {
				kept = append(kept, &node)
			}
		}
		return kept
	}
	edited := *model
	edited.Roots = apply(model.Roots)
	return &edited
}
