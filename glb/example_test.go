package glb_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func ExampleLoad() {
	wood := gltftest.Material{Name: "wood", TextureURI: "../textures/wood.png"}
	crate := gltftest.Part("crate", gltftest.Box([3]float32{0, 0, 0}, [3]float32{1, 1, 1}, wood))
	game := fstest.MapFS{"models/crate.glb": {Data: gltftest.GLB(crate)}}

	model, err := glb.Load(game, "models/crate.glb", glb.Options{})
	if err != nil {
		log.Fatal(err)
	}
	node := model.Roots[0]
	fmt.Println(node.Name, "has", len(node.Mesh[0].Indices)/3, "triangles of", node.Mesh[0].Material.Name)
	fmt.Println(model.Warnings[0])
	// Output:
	// crate has 12 triangles of wood
	// texture "textures/wood.png" was not found; the model is drawn without it
}
