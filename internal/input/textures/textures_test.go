package textures_test

import (
	"image/color"
	"testing"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/input/textures"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func TestEqualBytesAreDecodedOnceWhateverTheyAreCalled(t *testing.T) {
	decoder := textures.NewDecoder(cores.New(1))
	pixel := func(name string, red uint8) *uint8 {
		levels, err := decoder.Levels(&glb.Image{Name: name, Data: gltftest.PNG(1, color.NRGBA{R: red, A: 255})})
		if err != nil {
			t.Fatal(err)
		}
		return &levels[0].Pix[0]
	}
	if first, copied, other := pixel("a", 1), pixel("b", 1), pixel("a", 2); first != copied || *first != 1 || *other != 2 {
		t.Errorf("the copy is decoded again: %v; the reds are %d and %d", first != copied, *first, *other)
	}
}
