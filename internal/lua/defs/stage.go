package defs

import (
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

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
	// byName has the nodes of each name, also as Godot spells it.
	byName map[string][]int
	// near has the index of the node or material that a wrong name most likely means, or -1.
	near map[[2]string]int
}

// NewStage does not change the tree, and nor does any hook.
func NewStage(tree modeledit.Tree) *Stage {
	return &Stage{tree: tree, removals: make([]*removal, len(tree.Nodes)), near: map[[2]string]int{}}
}

// named gives the nodes that a name may mean, those that have exactly that name first.
func (s *Stage) named(name string) []int {
	if s.byName == nil {
		s.byName = map[string][]int{}
		for _, spell := range []func(string) string{norm.NFC.String, godotName} {
			for i, node := range s.tree.Nodes {
				s.byName[spell(node.Name)] = append(s.byName[spell(node.Name)], i)
			}
		}
	}
	return s.byName[norm.NFC.String(name)]
}

// godotName is a node's name in the game, whose scripts know Blender's "Cube.001" as "Cube_001".
func godotName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`.:@/"%`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(name))
}

// count gives the number of materials for aMaterial, and else of nodes.
func (s *Stage) count(part string) int {
	if part == aMaterial {
		return len(s.tree.Materials)
	}
	return len(s.tree.Nodes)
}

func (s *Stage) name(part string, index int) string {
	if part == aMaterial {
		return s.tree.Materials[index].Name
	}
	return s.tree.Nodes[index].Name
}

func (s *Stage) names(part string, count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = s.name(part, i)
	}
	return names
}

// nearest gives the index of the node or material that a wrong name most likely means, or -1.
func (s *Stage) nearest(part, name string) int {
	key := [2]string{part, name}
	if _, known := s.near[key]; !known {
		if len(s.near) == maxSearches {
			return -1
		}
		names := s.names(part, s.count(part))
		s.near[key] = -1
		if near, found := nearest(name, names); found {
			s.near[key] = slices.Index(names, near)
		}
	}
	return s.near[key]
}
