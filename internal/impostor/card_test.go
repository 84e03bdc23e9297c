package impostor

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/internal/testing/modeltest"
	"github.com/bakeatlas/bakeatlas/raster"
)

func cardError(t *testing.T, size int, view raster.View, roots ...*glb.Node) float64 {
	t.Helper()
	return mustRender(t, &glb.Model{Roots: roots}, raster.Options{Size: size, Views: []raster.View{view}}, false).Variation
}

func TestAStretchedPictureFitsWhatIsARectangleFromEverySide(t *testing.T) {
	white := modeltest.Matte(1, 1, 1)
	var column []*glb.Node
	for i := range 6 {
		column = append(column, moved(block(1, 8, 1, white), mgl64.HomogRotate3DY(float64(i)*math.Pi/12)))
	}
	// Unstretched, the cube's picture would miss a fifth of it, and the plank's a third.
	for name, roots := range map[string][]*glb.Node{
		"column": column, "cube": {block(2, 2, 2, white)}, "plank": {block(1, 8, 0.2, white)},
		"cube far from its origin": {moved(block(2, 2, 2, white), mgl64.Translate3D(30, 5, -9))},
	} {
		for _, view := range []raster.View{{}, {Yaw: 90}} {
			if got := cardError(t, 512, view, roots...); got <= 0 || got > 0.07 {
				t.Errorf("a %s from %v has an error of %v", name, view, got)
			}
		}
	}
}

func TestAPictureIsWrongFromBehindWhereItDiffersFromItsMirrorImage(t *testing.T) {
	solid := modeltest.Matte(1, 1, 1)
	solid.DoubleSided = true
	cutOut := *solid
	cutOut.Alpha, cutOut.AlphaCutoff = glb.Mask, 0.5
	cutOut.BaseColorTexture = modeltest.Texture(64, 640, func(x, y int) color.NRGBA {
		if y >= 512 || (x < 32) == (y >= 256) {
			return color.NRGBA{255, 255, 255, 255}
		}
		return color.NRGBA{255, 255, 255, 0}
	})
	// A foot of 2 m² carries 2 m² on the left, and above that 2 m² on the right. It shares only the foot with its
	// mirror image, which is 2 m² of 10. So the 4 of the 7 views that are behind it have an error of 0.8, and the others none.
	for name, mesh := range map[string][]*glb.Primitive{
		"boards":    {modeltest.Card(-0.5, 0, 0.5, 2, 0, solid), modeltest.Card(-0.5, 2, 0, 6, 0, solid), modeltest.Card(0, 6, 0.5, 10, 0, solid)},
		"a cut-out": {modeltest.Card(-0.5, 0, 0.5, 10, 0, &cutOut)},
	} {
		turned := modeltest.Node(mgl64.HomogRotate3DY(math.Pi/8), mesh...)
		modeltest.WantAbout(t, "the error of "+name, cardError(t, 512, raster.View{Yaw: 22.5}, turned), 0.8*4/7, 0.05)
	}
}

func TestAFlatModelKeepsItsHeightAsItTurnsEdgeOn(t *testing.T) {
	for _, isDoubleSided := range []bool{true, false} {
		material := modeltest.Matte(1, 1, 1)
		material.DoubleSided = isDoubleSided
		table := sides.Unpack(mustRender(t, modeltest.Model(modeltest.Card(-2, 0, 2, 4, 0, material)), raster.Options{Size: 64}, false).Sides)
		for _, yaw := range []float64{60, 75, -85} {
			top := table.Shape(0, 0).Move([2]float64{0, 4}, table.Shape(yaw, 0))[1]
			modeltest.WantAbout(t, fmt.Sprint("its top from ", yaw), top, 4, 0.15)
		}
	}
}

func TestAFlatModelWhoseEdgeHitsSamplesKeepsItsColour(t *testing.T) {
	for _, name := range []string{"hut", "rock1", "palm1"} {
		model, err := glb.Load(os.DirFS("../../testdata/game/models"), name+".glb", glb.Options{})
		if err != nil {
			t.Fatal(err)
		}
		flat := &glb.Model{Roots: []*glb.Node{{Transform: mgl64.Scale3D(1, 1, 0), Children: model.Roots}}}
		// The table's brightest colour is 1, and a flat model has about that from every side that shows it.
		if color := sides.Unpack(mustRender(t, flat, raster.Options{Size: 32}, false).Sides).Sides[0][0].Color; slices.Max(color[:]) < 0.5 {
			t.Errorf("the flat %s has the colour %v from the front", name, color)
		}
	}
}

func TestTooFewTexelsRaiseTheError(t *testing.T) {
	// The pole is a quarter of a texel wide. Three quarters of its coverage then lie beside it.
	pole := block(0.25, 8, 0.25, modeltest.Matte(1, 1, 1))
	if coarse, fine := cardError(t, 8, raster.View{}, pole), cardError(t, 512, raster.View{}, pole); coarse < 0.5 || fine > 0.07 {
		t.Errorf("the error is %v at 8 texels, and %v at 512", coarse, fine)
	}
}
