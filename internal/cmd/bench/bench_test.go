package main

import (
	"bytes"
	"image/color"
	"reflect"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func TestAMarkedModelDiffersOnlyInWhatFollowsItsImages(t *testing.T) {
	card := func(red uint8) gltftest.Shape {
		return gltftest.Quad(0, 0, float32(red), 1, gltftest.Material{Texture: gltftest.PNG(1, color.NRGBA{R: red, A: 255})})
	}
	load := func(data []byte) []*glb.Primitive {
		model, err := glb.Load(fstest.MapFS{"a.glb": {Data: data}}, "a.glb", glb.Options{})
		if err != nil {
			t.Fatal(err)
		}
		return model.Roots[0].Mesh
	}
	original := gltftest.GLB(gltftest.Part("cards", card(1), card(2)))
	changed := marked("a.glb", original, 7)
	want := load(original)
	for _, primitive := range want {
		image := primitive.Material.BaseColorTexture.Image
		image.Data = append(bytes.Clone(image.Data), 7, 0, 0, 0)
	}
	if !reflect.DeepEqual(load(changed), want) {
		t.Error("the marked model is not the original with 7 after each image")
	}
}

func TestNoTwoMarkedModelsHaveTheSameBytes(t *testing.T) {
	node := gltftest.Part("card", gltftest.Quad(0, 0, 1, 1, gltftest.Material{}))
	text, _ := gltftest.GLTF("", node)
	seen := map[string]bool{}
	for name, data := range map[string][]byte{"a.glb": gltftest.GLB(node), "b.GLB": gltftest.GLB(node), "a.gltf": text, "b.gltf": text} {
		for number := range 3 {
			file := marked(name, data, number)
			if seen[string(file)] {
				t.Errorf("copy %d of %s is not new", number, name)
			}
			seen[string(file)] = true
		}
	}
}

func TestAForestHasTheLivingTreesOfAFolderOrElseAnyModels(t *testing.T) {
	others := []string{"trees/rock.glb", "DeadTree.glb", "tree_stump.glb"}
	if got, want := chooseTrees(append([]string{"a/Pine_1.gltf"}, others...)), []string{"a/Pine_1.gltf"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := chooseTrees(others); !reflect.DeepEqual(got, others) {
		t.Errorf("got %q, want %q", got, others)
	}
}
