package impostor

import (
	"bytes"
	"math"
	"sync"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
	"github.com/bakeatlas/bakeatlas/raster"
)

// block is a closed box that stands on the origin.
func block(width, height, depth float64, material *glb.Material) *glb.Node {
	const quarter = math.Pi / 2
	box := modeltest.Node(mgl64.Scale3D(width/2, height/2, depth/2).Mul4(mgl64.Translate3D(0, 1, 0)))
	for _, turn := range []mgl64.Mat4{
		mgl64.Ident4(), mgl64.HomogRotate3DY(quarter), mgl64.HomogRotate3DY(2 * quarter), mgl64.HomogRotate3DY(-quarter),
		mgl64.HomogRotate3DX(quarter), mgl64.HomogRotate3DX(-quarter),
	} {
		box.Children = append(box.Children, modeltest.Node(turn, modeltest.Card(-1, -1, 1, 1, 1, material)))
	}
	return box
}

func moved(node *glb.Node, by mgl64.Mat4) *glb.Node {
	return &glb.Node{Transform: by, Children: []*glb.Node{node}}
}

func sidesOf(t *testing.T, light raster.Light, roots ...*glb.Node) *sides.Table {
	t.Helper()
	table := sides.Unpack(mustRender(t, &glb.Model{Roots: roots}, raster.Options{Size: 64, Light: light}, false).Sides)
	if table == nil {
		t.Fatal("the sprite has no sides")
	}
	return table
}

// placed maps a point of the picture from the front to another direction.
func placed(table *sides.Table, x, y, yaw, pitch float64) [2]float64 {
	return table.Shape(0, 0).Move([2]float64{x, y}, table.Shape(yaw, pitch))
}

func TestACardHasTheAreaOfItsBoxFromEverySide(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		length := rapid.Float64Range(1, 4)
		x, y, z := length.Draw(r, "x"), length.Draw(r, "y"), length.Draw(r, "z")
		yaw, pitch := rapid.Float64Range(-360, 360).Draw(r, "yaw"), rapid.Float64Range(0, 30).Draw(r, "pitch")
		table := sidesOf(t, daylight(), block(x, y, z, modeltest.Matte(1, 1, 1)))
		area := func(s sides.Shape) float64 { return s.Size[0] * s.Size[1] }
		sinYaw, cosYaw := math.Sincos(mgl64.DegToRad(yaw))
		sinPitch, cosPitch := math.Sincos(mgl64.DegToRad(pitch))
		want := (x*math.Abs(cosYaw)+z*math.Abs(sinYaw))*y*cosPitch + x*z*sinPitch
		if got := x * y * area(table.Shape(yaw, pitch)) / area(table.Shape(0, 0)); math.Abs(got/want-1) > 0.12 {
			r.Fatalf("the area is %.3f, want %.3f", got, want)
		}
	})
}

func TestALeaningPoleKeepsItsShapeAndItsFootFromEverySide(t *testing.T) {
	// Its foot is at x = 3 and z = 1, and its tip 2 m further along x.
	leaning := mgl64.Translate3D(3, 0, 1)
	leaning.Set(0, 1, 0.25)
	table := sidesOf(t, daylight(), moved(block(0.4, 8, 0.4, modeltest.Matte(1, 1, 1)), leaning))
	for _, c := range []struct{ yaw, foot, tip float64 }{{0, 3, 5}, {90, -1, 1}, {180, -3, -1}, {270, 1, 3}} {
		foot, tip := placed(table, 3, 0, c.yaw, 0), placed(table, 5, 8, c.yaw, 0)
		modeltest.WantAbout(t, "the foot's x", foot[0], c.foot, 0.2)
		modeltest.WantAbout(t, "the foot's y", foot[1], 0, 0.2)
		modeltest.WantAbout(t, "the tip's x", tip[0], c.tip, 0.3)
		modeltest.WantAbout(t, "the tip's y", tip[1], 8, 0.3)
	}
}

func TestAFlatCrownIsNotStretchedWideFromAbove(t *testing.T) {
	white := modeltest.Matte(1, 1, 1)
	table := sidesOf(t, daylight(), block(0.4, 8, 0.4, white), moved(block(4, 0.5, 4, white), mgl64.Translate3D(0, 8, 0)))
	// From above it has three times the area.
	for pitch := 30.0; pitch <= 90; pitch += 30 {
		modeltest.WantAbout(t, "the crown's width", placed(table, 2, 8, 0, pitch)[0]-placed(table, -2, 8, 0, pitch)[0], 4, 1.5)
	}
}

func TestABedOfFernsIsAsWideFromAboveAsFromTheSide(t *testing.T) {
	table := sidesOf(t, daylight(), block(4, 0.6, 4, modeltest.Matte(1, 1, 1)))
	for pitch := 15.0; pitch <= 60; pitch += 15 {
		modeltest.WantAbout(t, "its width", placed(table, 2, 0, 0, pitch)[0]-placed(table, -2, 0, 0, pitch)[0], 4, 0.6)
	}
}

func TestATowersPictureIsNotPulledApartToHaveTheAreaOfItsLegs(t *testing.T) {
	var legs []*glb.Node
	for i := range 6 {
		// Each row of three hides itself from the front.
		legs = append(legs, moved(block(0.4, 6, 0.4, modeltest.Matte(1, 1, 1)), mgl64.Translate3D(float64(i%2*4-2), 0, float64(i/2*2-2))))
	}
	table := sidesOf(t, daylight(), legs...)
	// From a corner they have four times the area, and the outer ones are 4 times the root of 2 apart.
	modeltest.WantAbout(t, "the legs' distance", placed(table, 2, 3, 45, 0)[0]-placed(table, -2, 3, 45, 0)[0], 4*math.Sqrt2, 0.6)
}

func TestAModelIsAsTallFromEverySide(t *testing.T) {
	// From the front the low wall has most of the area, and from the side the mast has.
	white := modeltest.Matte(1, 1, 1)
	table := sidesOf(t, daylight(), block(0.5, 8, 0.5, white), block(6, 2, 0.5, white))
	for yaw := 0.0; yaw < 360; yaw += 30 {
		modeltest.WantAbout(t, "the mast's top", placed(table, 0, 8, yaw, 0)[1], 8, 0.3)
	}
}

func TestEachSideHasItsOwnColourAndGlow(t *testing.T) {
	behind := modeltest.Node(mgl64.HomogRotate3DY(math.Pi), modeltest.Card(-1, 0, 1, 2, 0.1, modeltest.Unlit(0, 0, 0.25)))
	sky := raster.Light{Sky: grey(1)}
	table := sidesOf(t, sky, modeltest.Node(mgl64.Ident4(), modeltest.Card(-1, 0, 1, 2, 0.1, modeltest.Matte(0.5, 0, 0))), behind)
	// A rough surface also reflects about 1% of the sky.
	unit := table.Color(0, 0, sky)[0] / 0.51
	for _, c := range []struct {
		yaw   float64
		light raster.Light
		want  [3]float64
	}{
		{0, raster.Light{Sky: grey(0.5)}, [3]float64{0.255, 0.005, 0.005}},
		{0, raster.Light{}, [3]float64{}},
		{180, sky, [3]float64{0, 0, 0.25}},
		{180, raster.Light{}, [3]float64{0, 0, 0.25}},
	} {
		for i, got := range table.Color(c.yaw, 0, c.light) {
			modeltest.WantAbout(t, "a channel", got/unit, c.want[i], 0.01)
		}
	}
}

// sunOverSky is a side's colour under a sun of 1, as a multiple of that under a sky of 1.
func sunOverSky(table *sides.Table, yaw, pitch float64, sun brdf.Light) float64 {
	sun.Sun = grey(1)
	return table.Color(yaw, pitch, sun)[1] / table.Color(yaw, pitch, brdf.Light{Sky: grey(1)})[1]
}

func TestAFlatFaceRespondsToLightByItsCosine(t *testing.T) {
	table := sidesOf(t, daylight(), block(2, 2, 2, modeltest.Matte(0.8, 0.8, 0.8)))
	for _, c := range []struct{ yaw, pitch, sunYaw, sunPitch, cosine float64 }{
		{0, 0, 0, 0, 1}, {0, 0, 0, 60, 0.5}, {0, 0, 60, 0, 0.5}, {0, 0, 180, 30, 0},
		{90, 0, 135, 45, 0.5}, {90, 0, 270, 10, 0}, {135, 90, 20, 30, 0.5}, {135, 90, 0, 90, 1},
	} {
		modeltest.WantAbout(t, "the response", sunOverSky(table, c.yaw, c.pitch, brdf.Light{Yaw: c.sunYaw, Pitch: c.sunPitch}), c.cosine, 0.14)
	}
}

func TestFromAboveARoofsBrightSideDoesNotTurnWithTheCamera(t *testing.T) {
	// It slopes by 45 degrees towards +Z.
	table := sidesOf(t, daylight(), modeltest.Node(mgl64.HomogRotate3DX(-math.Pi/4), modeltest.Card(-1, -1, 1, 1, 0, modeltest.Matte(0.8, 0.8, 0.8))))
	for yaw := 0.0; yaw < 360; yaw += 45 {
		modeltest.WantAbout(t, "the response to a sun that faces it", sunOverSky(table, yaw, 90, brdf.Light{Pitch: 45}), 1, 0.14)
		modeltest.WantAbout(t, "the response to one that grazes it", sunOverSky(table, yaw, 90, brdf.Light{Yaw: 180, Pitch: 45}), 0, 0.14)
	}
}

func TestAModelShadesItselfOnlyFromALightWithShadows(t *testing.T) {
	// The wide roof is seen edge-on, and keeps a high sun off the whole wall.
	white := modeltest.Matte(0.8, 0.8, 0.8)
	table := sidesOf(t, daylight(), block(2, 1, 2, white), moved(block(8, 0.01, 8, white), mgl64.Translate3D(0, 1, 0)))
	modeltest.WantAbout(t, "the response with no shadows", sunOverSky(table, 0, 0, brdf.Light{Pitch: 60}), 0.5, 0.1)
	modeltest.WantAbout(t, "the response with shadows", sunOverSky(table, 0, 0, brdf.Light{Pitch: 60, Shadows: true}), 0, 0.1)
}

func TestRoughMetalFadesFasterThanADimSky(t *testing.T) {
	// The engine keeps 8 times the sky's luminance of a rough reflection, and 10 times more of a smooth metal's.
	for roughness, want := range map[float32]float64{1: 0.025 * 0.2, 0.3: 0.025} {
		metal := modeltest.Matte(0.8, 0.8, 0.8)
		metal.Metallic, metal.Roughness = 1, roughness
		table := sidesOf(t, daylight(), block(2, 2, 2, metal))
		dim, bright := table.Color(45, 0, brdf.Light{Sky: grey(0.025)}), table.Color(45, 0, brdf.Light{Sky: grey(1)})
		modeltest.WantAbout(t, "the dim colour's share", dim[1]/bright[1], want, 0.001)
	}
}

func TestOnlyAModelThatIsSeenEdgeOnIsBakedFromAnotherSide(t *testing.T) {
	white := modeltest.Matte(1, 1, 1)
	for name, c := range map[string]struct {
		root   *glb.Node
		anyYaw bool
		want   float64
	}{
		"a fence along z":         {block(0.2, 1, 4, white), true, 90},
		"the same with yaw given": {block(0.2, 1, 4, white), false, 0},
		"a long house":            {block(3, 2, 5, white), true, 0},
		"a sign that faces away":  {modeltest.Node(mgl64.HomogRotate3DY(math.Pi), modeltest.Card(-1, 0, 1, 2, 0, white)), true, 180},
	} {
		frame := mustRender(t, &glb.Model{Roots: []*glb.Node{c.root}}, raster.Options{Size: 16}, c.anyYaw).Frames[0]
		if frame.View.Yaw != c.want {
			t.Errorf("%s is baked from %v, want %v", name, frame.View.Yaw, c.want)
		}
	}
}

func TestFineTrianglesAreMergedWithoutChangingTheSides(t *testing.T) {
	const tiles = 100
	white := modeltest.Matte(1, 1, 1)
	var fine []*glb.Primitive
	for i := range tiles * tiles {
		left, bottom := float32(i%tiles)*2/tiles-1, float32(i/tiles)*2/tiles
		fine = append(fine, modeltest.Card(left, bottom, left+2.0/tiles, bottom+2.0/tiles, 0, white))
	}
	table := sidesOf(t, daylight(), modeltest.Node(mgl64.Ident4(), fine...))
	corner := placed(table, 1, 2, 45, 0)
	modeltest.WantAbout(t, "the corner's x", corner[0], math.Sqrt(0.5), 0.06)
	modeltest.WantAbout(t, "the corner's y", corner[1], 2, 0.06)
}

func TestSidesAreTheSameBytesOnAnyNumberOfCores(t *testing.T) {
	model := modeltest.Thicket(1, 500)
	atOnce := func(n int, task func(int)) {
		var all sync.WaitGroup
		for i := range n {
			all.Go(func() { task(i) })
		}
		all.Wait()
	}
	alone := mustRender(t, model, raster.Options{Size: 16, Light: daylight()}, false)
	shared := mustRender(t, model, raster.Options{Size: 16, Light: daylight(), Parallel: atOnce}, false)
	if len(alone.Sides) != sides.Bytes || !bytes.Equal(alone.Sides, shared.Sides) {
		t.Error("the sides differ")
	}
}
