package raster

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

func TestBacklightIsAShareOfWhatTheFrontDoesNotReflect(t *testing.T) {
	leaf := modeltest.Matte(0.5, 0.5, 0.5)
	leaf.Specular, leaf.Backlight, leaf.BacklightTexture = 0, [3]float32{0.4, 0.2, 0}, modeltest.FlatTexture(0, 102, 0)
	wantLinear(t, middleOf(t, leaf, Light{Yaw: 180, Sun: grey(1)}), 0.5*0.4, 0.5*0.6, 0)
	wantLinear(t, middleOf(t, leaf, Light{Sun: grey(1)}), 0.5, 0.5, 0.5)
	wantLinear(t, middleOf(t, leaf, Light{Sky: grey(1)}), 0.5, 0.5, 0.5)
	// From 60 degrees off, Burley's term is a half, times 1 + 1/32.
	const front = 0.5 * (1 + 1.0/32)
	wantLinear(t, middleOf(t, leaf, Light{Yaw: 60, Sun: grey(1)}), 0.5*(front+0.4*(1-front)), 0.5*(front+0.6*(1-front)), 0.5*front)
}

func TestReflectanceGrowsWithTheSquareOfTheSpecularStrength(t *testing.T) {
	for _, strength := range []float64{0, 0.25, 1} {
		black := modeltest.Matte(0, 0, 0)
		black.Specular = float32(strength)
		f0 := 0.16 * strength * strength
		want := 4 * f0 / 4 * (1 + f0*(1/roughAlbedo-1))
		wantLinear(t, middleOf(t, black, Light{Sun: grey(4)}), want, want, want)
	}
}

func TestOnlyAModelThatNeedsItHasABacklightMap(t *testing.T) {
	leaf, bark := modeltest.Matte(0.5, 0.5, 0.5), modeltest.Matte(1, 1, 1)
	model := modeltest.Model(modeltest.Card(0, 0, 1, 1, 0, leaf), modeltest.Card(1, 0, 2, 1, 0, bark))
	if frameOf(t, model, Options{Relit: true}).Backlight != nil {
		t.Error("glTF's materials have one")
	}
	leaf.Specular, leaf.Backlight = 0.2, [3]float32{1, 0.5, 0}
	f := frameOf(t, model, Options{Relit: true})
	ofLeaf, ofBark := f.at(f.Backlight, 0.5, 0.5), f.at(f.Backlight, 1.5, 0.5)
	wantLinear(t, ofLeaf, 0.5, 0.25, 0)
	wantLinear(t, ofBark, 0, 0, 0)
	if ofLeaf.A != 153 || ofBark.A != 191 {
		t.Errorf("the specular strengths 0.2 and 0.5 are stored as %d and %d", ofLeaf.A, ofBark.A)
	}
}

// layers is one mesh of cards, 1 m square, that are drawn in the order of their depths.
func layers(mode glb.AlphaMode, alpha float32, depths ...float32) *glb.Model {
	var cards []*glb.Primitive
	for i, z := range depths {
		m := modeltest.Matte(float32(1-i%2), float32(i%2), 0)
		m.Alpha, m.BaseColor[3] = mode, alpha
		cards = append(cards, modeltest.Card(0, 0, 1, 1, z, m))
	}
	return modeltest.Model(cards...)
}

func TestALeafThatIsDrawnOverANearerOneIsBuriedInItsShadow(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		alpha, farFirst := rapid.Float64Range(0.11, 0.98).Draw(r, "alpha"), rapid.Bool().Draw(r, "far first")
		// The later card has alpha of the colour, and the earlier one what that leaves of its own alpha.
		depths, near := []float32{1, 0}, alpha*(1-alpha)
		if farFirst {
			slices.Reverse(depths)
			near = alpha
		}
		f := frameOf(t, layers(glb.Blend, float32(alpha), depths...), Options{Relit: true})
		if got, want := float64(f.at(f.Normal, 0.5, 0.5).A)/127.5-1, near/(alpha*(2-alpha)); math.Abs(got-want) > 0.005 {
			r.Fatalf("the exposure is %v, want %v", got, want)
		}
	})
	for name, model := range map[string]*glb.Model{"too faint to cast a shadow": layers(glb.Blend, 0.09, 1, 0), "opaque": layers(glb.Blend, 1, 1, 0)} {
		if f := frameOf(t, model, Options{Relit: true}); f.at(f.Normal, 0.5, 0.5).A != 255 {
			t.Errorf("leaves that are %s bury something", name)
		}
	}
}

func TestWithoutAPrepassTheLastCardHidesNearerOnes(t *testing.T) {
	model := layers(glb.Blend, 1, 1, 0)
	f := frameOf(t, model, Options{Relit: true})
	wantLinear(t, f.at(f.Color, 0.5, 0.5), 1, 0, 0)
	model.Roots[0].Mesh[0].Material.NoPrepass = true
	f = frameOf(t, model, Options{Relit: true})
	wantLinear(t, f.at(f.Color, 0.5, 0.5), 0, 1, 0)
}

func TestHashedLayersCoverAsBlendedOnesDoWithTheNearestOnTop(t *testing.T) {
	f := frameOf(t, layers(glb.Hash, 0.4, 1, 0), Options{Relit: true, Size: 8})
	modeltest.WantAbout(t, "the area", f.area(), 1-0.6*0.6, 0.01)
	if c := f.at(f.Color, 0.5, 0.5); c.R <= c.G {
		t.Errorf("the near card is red and the far one green, and they give %v", c)
	}
}

func TestWhichLeavesCastShadows(t *testing.T) {
	for name, c := range map[string]struct {
		alpha    float32
		noShadow bool
		want     float64
	}{"faint": {0.09, false, 1}, "half clear": {0.11, false, 0}, "set to cast none": {1, true, 1}} {
		leaf, ground := modeltest.Matte(0, 0, 0), modeltest.Matte(0.5, 0.5, 0.5)
		leaf.Alpha, leaf.BaseColor[3], leaf.NoShadow, ground.Specular = glb.Blend, c.alpha, c.noShadow, 0
		// From 45 degrees, the shadow falls beside the leaf.
		model, light := modeltest.Model(modeltest.Card(0, 0, 2, 1, 0, ground), modeltest.Card(1, 0, 2, 1, 1, leaf)), Light{Yaw: 45, Sun: grey(1)}
		open := frameOf(t, model, Options{Light: light})
		light.Shadows = true
		shaded := frameOf(t, model, Options{Light: light})
		if got := float64(shaded.at(shaded.Color, 0.5, 0.5).R) / float64(open.at(open.Color, 0.5, 0.5).R); got != c.want {
			t.Errorf("a leaf that is %s leaves %v of the sun, want %v", name, got, c.want)
		}
	}
}
