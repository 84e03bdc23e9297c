package modeledit_test

import (
	"encoding/json"
	"math"
	"reflect"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

// placed is Godot's transform for a position, rotation_degrees and a scale.
func placed(position, degrees, scale [3]float64) mgl64.Mat4 {
	turn := mgl64.AnglesToQuat(mgl64.DegToRad(degrees[1]), mgl64.DegToRad(degrees[0]), mgl64.DegToRad(degrees[2]), mgl64.YXZ)
	return mgl64.Translate3D(position[0], position[1], position[2]).Mul4(turn.Mat4()).Mul4(mgl64.Scale3D(scale[0], scale[1], scale[2]))
}

func single(transform mgl64.Mat4) *glb.Model {
	return &glb.Model{Roots: []*glb.Node{{Transform: transform}}}
}

func near(a, b []float64) bool {
	for i := range a {
		if !(math.Abs(a[i]-b[i]) < 1e-6) {
			return false
		}
	}
	return true
}

func TestANodeReadsAsInGodot(t *testing.T) {
	position, degrees, scale := [3]float64{1, 2, 3}, [3]float64{20, -130, 45}, [3]float64{2, 3, 4}
	node := modeledit.TreeOf(single(placed(position, degrees, scale)), "").Nodes[0]
	if node.Position != position || !near(node.Rotation[:], degrees[:]) || !near(node.Scale[:], scale[:]) {
		t.Errorf("got %+v", node)
	}
}

func TestWritingBackWhatWasReadKeepsTheTransform(t *testing.T) {
	angle := rapid.OneOf(rapid.SampledFrom([]float64{0, 90, -90, 180}), rapid.Float64Range(-180, 180))
	factor := rapid.SampledFrom([]float64{1, -1, 0.01, 2.5})
	rapid.Check(t, func(t *rapid.T) {
		degrees := [3]float64{angle.Draw(t, "x"), angle.Draw(t, "y"), angle.Draw(t, "z")}
		scale := [3]float64{factor.Draw(t, "x"), factor.Draw(t, "y"), factor.Draw(t, "z")}
		if rapid.Bool().Draw(t, "flat") {
			scale[rapid.IntRange(0, 2).Draw(t, "axis")] = 0
		}
		model := single(placed([3]float64{1, 2, 3}, degrees, scale))
		node := modeledit.TreeOf(model, "").Nodes[0]
		got := modeledit.Apply(model, []modeledit.Edit{{Rotation: &node.Rotation, Scale: &node.Scale}}).Roots[0].Transform
		if !near(got[:], model.Roots[0].Transform[:]) {
			t.Fatalf("got\n%vwant\n%v", got, model.Roots[0].Transform)
		}
	})
}

func TestEditsReachACopyAndLeaveOtherMatricesExact(t *testing.T) {
	sheared := mgl64.ShearX3D(0.3, 0.7)
	build := func() *glb.Model {
		return &glb.Model{Roots: []*glb.Node{
			{Name: "gone", Children: []*glb.Node{{Name: "with it"}}},
			{Name: "kept", Transform: sheared, Children: []*glb.Node{{Name: "moved", Transform: sheared}}},
		}}
	}
	model, moved := build(), sheared
	moved[13] = 5
	got := modeledit.Apply(model, []modeledit.Edit{{Node: 0, Remove: true}, {Node: 3, Position: &[3]float64{0, 5, 0}, Hidden: new(true)}})
	want := &glb.Model{Roots: []*glb.Node{
		{Name: "kept", Transform: sheared, Children: []*glb.Node{{Name: "moved", Transform: moved, Hidden: true}}},
	}}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(model, build()) {
		t.Errorf("got %+v from %+v", got.Roots[0], model.Roots)
	}
}

func TestATreeSurvivesJSONWhateverItsMatrices(t *testing.T) {
	for _, transform := range []mgl64.Mat4{{}, mgl64.Scale3D(1e300, 1e-300, -1), mgl64.HomogRotate3DX(1)} {
		tree := modeledit.TreeOf(single(transform), "")
		var back modeledit.Tree
		text, err := json.Marshal(tree)
		if err == nil {
			err = json.Unmarshal(text, &back)
		}
		if err != nil || !reflect.DeepEqual(back, tree) {
			t.Errorf("%s: %v", text, err)
		}
	}
}
