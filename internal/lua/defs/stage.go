package defs

import (
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

// maxSearches is how many names that a model lacks get a search of all that it has for a likely one.
const maxSearches = 64

// Stage is a model's tree, ready for hooks. All that takes time by the size of the tree is done here,
// once, so that each hook costs only what it touches.
type Stage struct {
	tree modeledit.Tree
	// removals says, for each node that the running hook has removed, which remove() took it.
	removals []*removal
	// names has those of all nodes under anObject, and of all materials under aMaterial.
	names map[string][]string
	// byName has the nodes of each name, also as Godot spells it.
	byName map[string][]int
	// near has the index of the node or material that a wrong name most likely means, or -1.
	near map[[2]string]int
}

// NewStage does not change the tree, and nor does any hook.
func NewStage(tree modeledit.Tree) *Stage {
	s := &Stage{tree: tree, removals: make([]*removal, len(tree.Nodes)), names: map[string][]string{}, near: map[[2]string]int{}}
	for _, node := range tree.Nodes {
		s.names[anObject] = append(s.names[anObject], node.Name)
	}
	for _, material := range tree.Materials {
		s.names[aMaterial] = append(s.names[aMaterial], material.Name)
	}
	return s
}

// named gives the nodes that a name may mean, those that have exactly that name first.
func (s *Stage) named(name string) []int {
	if s.byName == nil {
		s.byName = map[string][]int{}
		for _, spell := range []func(string) string{func(name string) string { return name }, glb.EngineName} {
			for i, node := range s.tree.Nodes {
				spelt := spell(norm.NFC.String(node.Name))
				s.byName[spelt] = append(s.byName[spelt], i)
			}
		}
	}
	return s.byName[norm.NFC.String(name)]
}

// nearest gives the index of the node or material that a wrong name most likely means, or -1.
func (s *Stage) nearest(part, name string) int {
	key := [2]string{part, name}
	if _, known := s.near[key]; !known {
		if len(s.near) == maxSearches {
			return -1
		}
		s.near[key] = -1
		if near, found := nearest(name, s.names[part]); found {
			s.near[key] = slices.Index(s.names[part], near)
		}
	}
	return s.near[key]
}
