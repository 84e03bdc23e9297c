package impostor

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	"github.com/bakeatlas/bakeatlas/raster"
)

func veil(mode glb.AlphaMode, alpha float32) *glb.Material {
	m := modeltest.Matte(0.8, 0.8, 0.8)
	m.Alpha, m.BaseColor[3], m.Specular = mode, alpha, 0
	return m
}

func TestABacklitFaceRespondsToTheSunBehindIt(t *testing.T) {
	leaf := veil(glb.Opaque, 1)
	leaf.DoubleSided, leaf.Backlight = true, [3]float32{0.6, 0.6, 0.6}
	table := sidesOf(t, daylight(), modeltest.Node(mgl64.Ident4(), modeltest.Card(-1, 0, 1, 2, 0, leaf)))
	modeltest.WantAbout(t, "the response from behind", sunOverSky(table, 0, 0, brdf.Light{Yaw: 180, Pitch: 30}), 0.6, 0.08)
	modeltest.WantAbout(t, "the response from the front", sunOverSky(table, 0, 0, brdf.Light{Pitch: 60}), 0.5+0.5*0.6, 0.08)
}

func TestSidesSeeBlendedLeavesInTheOrderOfTheirMesh(t *testing.T) {
	// The near card shades the far one from any sun that reaches their fronts.
	near, far := modeltest.Card(-4, 0, 4, 8, 0.2, veil(glb.Blend, 0.8)), modeltest.Card(-4, 0, 4, 8, 0, veil(glb.Blend, 0.8))
	for want, cards := range map[float64][]*glb.Primitive{0.8 / 0.96: {far, near}, 0.16 / 0.96: {near, far}} {
		table := sidesOf(t, daylight(), modeltest.Node(mgl64.Ident4(), cards...))
		left := sunOverSky(table, 0, 0, brdf.Light{Pitch: 30, Shadows: true}) / sunOverSky(table, 0, 0, brdf.Light{Pitch: 30})
		modeltest.WantAbout(t, "the share of the sun that its own shadow leaves", left, want, 0.1)
	}
}

func TestOnlyASpriteOfHazeIsSoft(t *testing.T) {
	specks := modeltest.Node(mgl64.Ident4())
	for i := range 400 {
		x, y := float32(i%20), float32(i/20)
		specks.Mesh = append(specks.Mesh, modeltest.Card(x, y, x+0.3, y+0.3, 0, veil(glb.Opaque, 1)))
	}
	for name, c := range map[string]struct {
		root *glb.Node
		size int
		want bool
	}{
		"a wall": {block(2, 2, 2, veil(glb.Opaque, 1)), 32, false}, "a blended wall": {block(2, 2, 2, veil(glb.Blend, 1)), 32, false},
		"a veil":                 {block(2, 2, 2, veil(glb.Blend, 0.4)), 32, true},
		"leaves of half a texel": {specks, 32, true}, "leaves of four texels": {specks, 256, false},
	} {
		if got := mustRender(t, &glb.Model{Roots: []*glb.Node{c.root}}, raster.Options{Size: c.size}, false).Soft; got != c.want {
			t.Errorf("%s is soft: %v", name, got)
		}
	}
}

func TestAShadowHasTheAreaThatItsModelCasts(t *testing.T) {
	shadowOf := func(roots ...*glb.Node) float64 {
		return mustRender(t, &glb.Model{Roots: roots}, raster.Options{Size: 32}, false).Shadow
	}
	shadowless := veil(glb.Opaque, 1)
	shadowless.NoShadow = true
	modeltest.WantAbout(t, "the factor of a wall", shadowOf(block(2, 2, 2, veil(glb.Opaque, 1))), 0, 0)
	modeltest.WantAbout(t, "that of a veil, which casts as a wall does", shadowOf(block(2, 2, 2, veil(glb.Blend, 0.25))), 4.4, 0.5)
	modeltest.WantAbout(t, "that of a hashed veil", shadowOf(block(2, 2, 2, veil(glb.Hash, 0.25))), 0, 0)
	modeltest.WantAbout(t, "that of a pole whose upper half casts none",
		shadowOf(block(0.5, 4, 0.5, veil(glb.Opaque, 1)), moved(block(0.5, 4, 0.5, shadowless), mgl64.Translate3D(0, 4, 0))), 0.5, 0.06)
}
