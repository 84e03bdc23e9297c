package sway_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/sway"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

func TestNamesDecideUnlessTheyAreUnclearOrTheModelIsBuilt(t *testing.T) {
	// The defaults for a model that is unclear, built, and a plant.
	plant, rigid, byLook := [3]float64{1, 0, 1}, [3]float64{}, [3]float64{0, 0, 1}
	for names, want := range map[[2]string][3]float64{
		{"object.oak", "res://a.glb"}:                    plant,
		{"object.a", "res://SM_PineTree02b.glb"}:         plant,
		{"object.a", "mod://m/rosebushes.tscn"}:          plant,
		{"object.a", "res://old-willow/scene.gltf"}:      plant,
		{"object.tree_house", "res://a.glb"}:             rigid,
		{"object.a", "res://TreeStump_Moss.glb"}:         rigid,
		{"object.a", "res://lighthouse.glb"}:             rigid,
		{"object.oak", "res://rocks.glb"}:                rigid,
		{"object.a", "res://trees/a.glb"}:                byLook,
		{"object.street", "res://alpine_fires.glb"}:      byLook,
		{"object.stone_pine", "res://fence_birch.glb"}:   byLook,
		{"object.Дерево", "res://\xff/\xfeütte.001.glb"}: byLook,
	} {
		for i, look := range []sway.Look{sway.Unclear, sway.Built, sway.Plant} {
			if got := sway.Default(names[0], names[1], look); got != want[i] {
				t.Errorf("%q with look %d sways by %v", names, look, got)
			}
		}
	}
}

// lathe turns a profile of radii and heights about the upright axis.
func lathe(material string, profile ...[2]float64) *glb.Primitive {
	const sides = 8
	p := &glb.Primitive{Material: modeltest.Matte(1, 1, 1)}
	p.Material.Name = material
	for ring, at := range profile {
		for side := range uint32(sides) {
			sin, cos := math.Sincos(2 * math.Pi * float64(side) / sides)
			p.Positions = append(p.Positions, [3]float32{float32(at[0] * cos), float32(at[1]), float32(at[0] * sin)})
			if a, b := uint32(ring)*sides+side, uint32(ring)*sides+(side+1)%sides; ring > 0 {
				p.Indices = append(p.Indices, a, b, a-sides, b, b-sides, a-sides)
			}
		}
	}
	return p
}

func cards(degrees ...float64) (nodes []*glb.Node) {
	material := modeltest.Matte(1, 1, 1)
	material.Alpha, material.BaseColorTexture = glb.Mask, modeltest.FlatTexture(0, 255, 0)
	for _, turn := range degrees {
		nodes = append(nodes, modeltest.Node(mgl64.HomogRotate3DY(mgl64.DegToRad(turn)), modeltest.Card(-1, 0, 1, 1, 0, material)))
	}
	return nodes
}

func TestALookHoldsAtAnySizeAndPlace(t *testing.T) {
	type profile = [][2]float64
	shape := func(node, material string, p profile) []*glb.Node {
		return []*glb.Node{{Name: node, Transform: mgl64.Ident4(), Mesh: []*glb.Primitive{lathe(material, p...)}}}
	}
	pine, lump := profile{{0.2, 0}, {0.2, 1}, {2, 1.3}, {0, 6}}, profile{{0, 0}, {1, 0.15}, {1.2, 0.6}, {0, 1.2}}
	cases := []struct {
		name  string
		nodes []*glb.Node
		want  sway.Look
	}{
		{"a pine", shape("", "", pine), sway.Plant},
		{"a tuft of cards", cards(0, 60, 120), sway.Plant},
		{"a lump of leaves", shape("", "Leaves.001", lump), sway.Plant},
		{"a lump on its tip", shape("", "", lump), sway.Unclear},
		{"a mossy rock", shape("Rock", "grass", lump), sway.Unclear},
		{"a mushroom", shape("Mushroom", "", pine), sway.Unclear},
		{"a railing", cards(0), sway.Unclear},
		{"a lamp", shape("", "", profile{{0.1, 0}, {0.1, 4}, {0.5, 4.2}, {0, 4.6}}), sway.Unclear},
		{"a hut of oak", shape("", "Oak", profile{{0, 0}, {2, 0}, {2, 3}, {0, 4}}), sway.Built},
		{"nothing", nil, sway.Unclear},
	}
	rapid.Check(t, func(t *rapid.T) {
		scale, offset := rapid.Float64Range(0.01, 100).Draw(t, "scale"), rapid.Float64Range(-100, 100).Draw(t, "offset")
		mirror := rapid.SampledFrom([]float64{1, -1}).Draw(t, "mirror")
		place := mgl64.Translate3D(offset, -offset, offset).Mul4(mgl64.Scale3D(mirror*scale, scale, scale))
		for _, c := range cases {
			if got := sway.Measure(&glb.Model{Roots: []*glb.Node{{Transform: place, Children: c.nodes}}}); got != c.want {
				t.Fatalf("%s has look %d, want %d", c.name, got, c.want)
			}
		}
	})
}
