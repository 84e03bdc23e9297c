package raster

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
)

func TestViewsFollowTheDocumentedMappings(t *testing.T) {
	for name, c := range map[string]struct{ got, want []View }{
		"ring":       {Ring(3, View{10, 5}, true), []View{{10, 5}, {130, 5}, {250, 5}, {10, 90}}},
		"hemisphere": {Hemisphere(3), []View{{-90, 0}, {-135, 0}, {180, 0}, {-45, 0}, {0, 90}, {135, 0}, {0, 0}, {45, 0}, {90, 0}}},
		"sphere":     {Sphere(3), []View{{0, -90}, {180, 0}, {0, -90}, {-90, 0}, {0, 90}, {90, 0}, {0, -90}, {0, 0}, {0, -90}}},
	} {
		if !slices.Equal(c.got, c.want) {
			t.Errorf("%s is %v", name, c.got)
		}
	}
}

func TestBestYawShowsAWallFromNearlyInFront(t *testing.T) {
	for _, doubleSided := range []bool{false, true} {
		for facing := 0.0; facing < 360; facing += 50 {
			m := matte(1, 1, 1)
			m.DoubleSided = doubleSided
			wall := nodeOf(mgl64.HomogRotate3DY(mgl64.DegToRad(facing)), card(-4, 0, 4, 2, 0, m))
			yaw, err := BestYaw(&glb.Model{Roots: []*glb.Node{wall}}, 0)
			shown := math.Cos(mgl64.DegToRad(yaw - facing))
			if doubleSided {
				shown = math.Abs(shown)
			}
			if err != nil || shown < 0.6 {
				t.Errorf("a wall that faces %v gets yaw %v (%v)", facing, yaw, err)
			}
		}
	}
}

func TestRoundModelKeepsYawZeroAndVariesLessThanAWall(t *testing.T) {
	var tower glb.Model
	for side := range 48 {
		tower.Roots = append(tower.Roots, nodeOf(mgl64.HomogRotate3DY(float64(side)*math.Pi/24), card(-0.07, 0, 0.07, 3, 1, matte(1, 1, 1))))
	}
	if yaw, err := BestYaw(&tower, 0); yaw != 0 || err != nil {
		t.Errorf("yaw is %v (%v)", yaw, err)
	}
	round, flat := mustRender(t, &tower, Options{}).Variation, mustRender(t, modelOf(card(-4, 0, 4, 2, 0, matte(1, 1, 1))), Options{}).Variation
	// Four of the wall's five other sides are half as wide.
	if round > 0.2 || math.Abs(flat-0.4) > 0.08 {
		t.Errorf("a tower varies by %v and a wall by %v", round, flat)
	}
}

func TestBoundsHoldTheUsedVerticesOfVisibleNodes(t *testing.T) {
	mesh := card(0, 0, 1, 2, 0, matte(1, 1, 1))
	mesh.Positions = append(mesh.Positions, [3]float32{99, 99, 99})
	parent := &glb.Node{Transform: mgl64.Translate3D(10, 0, 5), Children: []*glb.Node{nodeOf(mgl64.Scale3D(-3, 2, 1), mesh)}}
	hidden := &glb.Node{Transform: mgl64.Ident4(), Hidden: true, Children: []*glb.Node{nodeOf(mgl64.Ident4(), mesh)}}
	if got, err := Bounds(&glb.Model{Roots: []*glb.Node{parent, hidden}}); err != nil || got != [6]float64{7, 0, 5, 10, 4, 5} {
		t.Errorf("got %v (%v)", got, err)
	}
}
