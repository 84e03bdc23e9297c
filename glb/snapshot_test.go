package glb_test

import (
	"encoding/json"
	"testing"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func TestOnlyASnapshotsMaterialSaysMoreThanGLTF(t *testing.T) {
	doc := gltftest.Document(gltftest.Part("card", card(gltftest.Material{Alpha: gltf.AlphaBlend, Texture: texel(1, 2, 3, 255)})))
	doc.Materials[0].Extensions = gltf.Extensions{"BAKEATLAS_material": json.RawMessage(
		`{"specular": 0.25, "backlight": [0.5, 7, -1], "backlightTexture": {"index": 0}, "hash": true, "noShadow": true}`)}
	file := files{"m.glb": gltftest.Encode(doc)}
	m := load(t, file, "m.glb", true).Roots[0].Mesh[0].Material
	if m.Specular != 0.25 || m.Backlight != [3]float32{0.5, 1, 0} || m.BacklightTexture == nil || m.Alpha != glb.Hash || !m.NoShadow || m.NoPrepass {
		t.Errorf("a snapshot has %+v", m)
	}
	// Godot ignores the extension, so a mod's model must not get it.
	m = load(t, file, "m.glb", false).Roots[0].Mesh[0].Material
	if m.Specular != glb.UsualSpecular || m.Backlight != [3]float32{} || m.BacklightTexture != nil || m.Alpha != glb.Blend || m.NoShadow {
		t.Errorf("a mod's model has %+v", m)
	}
}
