package modeledit_test

import (
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

func TestTheLevelJustShortOfADistanceIsShown(t *testing.T) {
	type ranges = [][2]float64
	for name, c := range map[string]struct {
		ranges ranges
		metres float64
		want   []int
	}{
		"inside a level":            {ranges{{0, 20}, {20, 60}, {60, 0}}, 40, []int{1}},
		"where one level ends":      {ranges{{0, 20}, {20, 60}, {60, 0}}, 60, []int{1}},
		"with a part for all":       {ranges{{0, 0}, {0, 20}, {20, 0}}, 40, []int{0, 2}},
		"without a near detail":     {ranges{{0, 0}, {0, 20}}, 40, []int{0}},
		"past the last level":       {ranges{{0, 10}, {10, 30}}, 40, []int{1}},
		"past it, with a trunk":     {ranges{{0, 0}, {0, 10}, {10, 30}}, 40, []int{0, 2}},
		"short of the first level":  {ranges{{50, 80}, {80, 0}}, 40, []int{0}},
		"short of a far stand-in":   {ranges{{0, 0}, {5000, 0}}, 40, []int{0}},
		"in a gap between two such": {ranges{{0, 30}, {50, 0}}, 40, []int{0}},
	} {
		model := &glb.Model{}
		for _, r := range c.ranges {
			model.Roots = append(model.Roots, &glb.Node{VisibilityRange: r, Mesh: []*glb.Primitive{{}}})
		}
		var shown []int
		for i, node := range modeledit.AtDistance(model, c.metres).Roots {
			if node.Mesh != nil {
				shown = append(shown, i)
			}
		}
		if !slices.Equal(shown, c.want) {
			t.Errorf("%s: got %v, want %v", name, shown, c.want)
		}
	}
}
