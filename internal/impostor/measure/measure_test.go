package measure

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	"github.com/bakeatlas/bakeatlas/raster"
)

func sceneOf(t *testing.T, model *glb.Model) *raster.Scene {
	t.Helper()
	scene, err := raster.NewScene(model, raster.Options{Size: 16, Levels: modeltest.Levels})
	if err != nil {
		t.Fatal(err)
	}
	return scene
}

func TestBestYawShowsAWallFromNearlyInFront(t *testing.T) {
	for _, doubleSided := range []bool{false, true} {
		for facing := 0.0; facing < 360; facing += 50 {
			m := modeltest.Matte(1, 1, 1)
			m.DoubleSided = doubleSided
			wall := modeltest.Node(mgl64.HomogRotate3DY(mgl64.DegToRad(facing)), modeltest.Card(-4, 0, 4, 2, 0, m))
			yaw := NewOrbit(sceneOf(t, &glb.Model{Roots: []*glb.Node{wall}})).BestYaw(0)
			shown := math.Cos(mgl64.DegToRad(yaw - facing))
			if doubleSided {
				shown = math.Abs(shown)
			}
			if shown < 0.6 {
				t.Errorf("a wall that faces %v gets yaw %v", facing, yaw)
			}
		}
	}
}

func TestRoundModelKeepsYawZero(t *testing.T) {
	var tower glb.Model
	for side := range 48 {
		tower.Roots = append(tower.Roots, modeltest.Node(mgl64.HomogRotate3DY(float64(side)*math.Pi/24), modeltest.Card(-0.07, 0, 0.07, 3, 1, modeltest.Matte(1, 1, 1))))
	}
	if yaw := NewOrbit(sceneOf(t, &tower)).BestYaw(0); yaw != 0 {
		t.Errorf("yaw is %v", yaw)
	}
}

func TestAHeapOfLongTrianglesIsThinnedAndKeepsMostOfItsArea(t *testing.T) {
	const slats = 2 * maxTriangles
	white := modeltest.Matte(1, 1, 1)
	fence := &glb.Primitive{Material: white}
	for i := range uint32(slats) {
		slat := modeltest.Card(float32(i)*2/slats-1, 0, float32(i+1)*2/slats-1, 2, 0, white)
		fence.Positions, fence.Normals = append(fence.Positions, slat.Positions...), append(fence.Normals, slat.Normals...)
		for _, index := range slat.Indices {
			fence.Indices = append(fence.Indices, 4*i+index)
		}
	}
	mesh := newProxy(sceneOf(t, modeltest.Model(fence)))
	if len(mesh.triangles) >= maxTriangles {
		t.Errorf("%d triangles are left", len(mesh.triangles))
	}
	// The unit is the fence's side. What is left are wedges, whose wider halves overlap.
	modeltest.WantAbout(t, "the area", mesh.draw(raster.View{}, maxResolution).area(), 0.75, 0.05)
}

func TestFinePatternsOnALargeTextureKeepTheirDensityAndColour(t *testing.T) {
	for name, model := range modeltest.FinePatterns() {
		orbit := NewOrbit(sceneOf(t, model))
		modeltest.WantAbout(t, "the area of "+name, orbit.draw(raster.View{}, maxResolution).area(), 0.25, 0.05)
		// A rough surface also reflects about 1% of the sky.
		sky := orbit.lightSide(0, 0, pointsOfBakedSide).sky
		modeltest.WantAbout(t, "the red of "+name, float64(sky.X), 0.01, 0.01)
		modeltest.WantAbout(t, "the green of "+name, float64(sky.Y), 1.01, 0.01)
	}
}
