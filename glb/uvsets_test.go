package glb_test

import (
	"testing"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

func TestAMaterialChoosesItsUVSetOnlyWhereTheImporterLetsIt(t *testing.T) {
	doc := gltftest.Document(gltftest.Part("card", card(gltftest.Material{Texture: texel(1, 2, 3, 255)})))
	second := [2]float32{7, 7}
	doc.Meshes[0].Primitives[0].Attributes[gltf.TEXCOORD_1] = modeler.WriteTextureCoord(doc, [][2]float32{second, second, second, second})
	doc.Materials[0].PBRMetallicRoughness.BaseColorTexture.TexCoord = 1
	doc.Materials[0].OcclusionTexture = &gltf.OcclusionTexture{Index: gltf.Index(0)}
	for setting, remapped := range map[string]bool{"": false, "gltf/texture_map_mode=0": false, "gltf/texture_map_mode=1": true} {
		p := load(t, files{"m.glb": gltftest.Encode(doc), "m.glb.import": []byte("[params]\n" + setting)}, "m.glb", true).Roots[0].Mesh[0]
		if (p.UVs[0] == second) != remapped || p.Material.BaseColorTexture.SecondUVs {
			t.Errorf("%q: the colour is read at %v", setting, p.UVs[0])
		}
		if p.Material.OcclusionTexture.SecondUVs != remapped || remapped && p.SecondUVs[0] == second {
			t.Errorf("%q: the occlusion is read at %v", setting, p.SecondUVs)
		}
	}
}
