package glb_test

import (
	"encoding/json"
	"image/color"
	"math"
	"strings"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// A specimen shows one rule of the engine. Its expectations are checked against Load in every run, and
// all that it draws is checked against Godot in the integration tests.
type specimen struct {
	doc *gltf.Document
	// params is the [params] section of its .import file, if it has one.
	params string
	// atRunTime is one of its corners. imported is too, where the importer makes a difference.
	atRunTime, imported corner
	// cards counts the quads that are drawn at run time and imported, if that is not all of them.
	cards [2]int
}

func (s specimen) files(name string) files {
	f := files{name: gltftest.Encode(s.doc)}
	if s.params != "" {
		f[name+".import"] = []byte("[remap]\n\nimporter=\"scene\"\nimporter_version=1\n\n[params]\n\n" + s.params + "\n")
	}
	return f
}

func card(material gltftest.Material) gltftest.Shape { return gltftest.Quad(0, 0, 1, 1, material) }

// cardAt is a named quad that a test can tell by its place.
func cardAt(x float64, name string, children ...gltftest.Node) gltftest.Node {
	return gltftest.Node{Name: name, Translation: [3]float64{x, 0, 0}, Mesh: []gltftest.Shape{card(gltftest.Material{})}, Children: children}
}

func texel(r, g, b, a uint8) []byte { return gltftest.PNG(1, color.NRGBA{R: r, G: g, B: b, A: a}) }

func mustUnmarshal(text string, value any) {
	if err := json.Unmarshal([]byte(text), value); err != nil {
		panic(err)
	}
}

// withMaterial returns a card with a material given as JSON. Texture 0 is sRGB 188, 188, 255 with the
// given sampler, texture 1 is 51, 102, 153 at an alpha of 204, and texture 2 is dark grey.
func withMaterial(material, sampler string) *gltf.Document {
	doc := gltftest.Document(gltftest.Part("card",
		card(gltftest.Material{Texture: texel(188, 188, 255, 255)}),
		card(gltftest.Material{Texture: texel(51, 102, 153, 204)}),
		card(gltftest.Material{Texture: texel(20, 20, 20, 255)})))
	doc.Meshes[0].Primitives = doc.Meshes[0].Primitives[:1]
	doc.Meshes[0].Primitives[0].Attributes[gltf.TEXCOORD_1] = modeler.WriteTextureCoord(doc, [][2]float32{{7, 7}, {7, 8}, {8, 8}, {8, 7}})
	doc.Materials = []*gltf.Material{{}}
	mustUnmarshal(material, doc.Materials[0])
	mustUnmarshal(sampler, doc.Samplers[0])
	return doc
}

func materialSpecimens() map[string]specimen {
	const textured = `{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}`
	of := func(material string, want corner) specimen {
		return specimen{doc: withMaterial(material, "{}"), atRunTime: want}
	}
	sampled := func(sampler string, nearest, clamp float64) specimen {
		return specimen{doc: withMaterial(textured, sampler), atRunTime: corner{"sampling": {nearest, clamp, 0}}}
	}
	glossy := func(fields string, want corner) specimen {
		return of(`{"extensions": {"KHR_materials_pbrSpecularGlossiness": {`+fields+`}}}`, want)
	}
	none := gltftest.Document(cardAt(0, "card"))
	none.Meshes[0].Primitives[0].Material = nil
	return map[string]specimen{
		"no material is not metal":     {doc: none, atRunTime: corner{"metallic": {0}, "roughness": {1}, "base": {1, 1, 1, 1}}},
		"no pbr block is not metal":    of(`{}`, corner{"metallic": {0}}),
		"an empty pbr block is metal":  of(`{"pbrMetallicRoughness": {}}`, corner{"metallic": {1}, "roughness": {1}}),
		"a mask has its cutoff":        of(`{"alphaMode": "MASK", "alphaCutoff": 0.25, "doubleSided": true}`, corner{"alpha": {1, 0, 0.25}, "switches": {0, 1}}),
		"blending is kept":             of(`{"alphaMode": "BLEND"}`, corner{"alpha": {0, 1, 0}}),
		"unlit is kept":                of(`{"extensions": {"KHR_materials_unlit": {}}, "normalTexture": {"index": 1}}`, corner{"switches": {1, 0}, "normal map": nil}),
		"a dangling texture is white":  of(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": 9}}}`, corner{"base": {1, 1, 1, 1}}),
		"occlusion has no strength":    of(`{"occlusionTexture": {"index": 1, "strength": 0.5, "texCoord": 1}}`, corner{"occlusion": {0.2}, "uv": {0, 1, 0}}),
		"emission needs no factor":     of(`{"emissiveTexture": {"index": 0, "texCoord": 1}}`, corner{"emission": {0.503, 0.503, 1}, "uv": {0, 1, 0}}),
		"a dangling emission is black": of(`{"emissiveTexture": {"index": 9}, "emissiveFactor": [1, 1, 1]}`, corner{"emission": {0, 0, 0}}),
		"emission multiplies": of(`{"emissiveTexture": {"index": 0}, "emissiveFactor": [1, 0.5, 0.25],
			"extensions": {"KHR_materials_emissive_strength": {"emissiveStrength": 2}}}`, corner{"emission": {1.006, 0.503, 0.5}}),
		"factors multiply maps": of(`{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0.25, 0.5], "baseColorTexture": {"index": 0},
			"metallicFactor": 0.5, "roughnessFactor": 0.25, "metallicRoughnessTexture": {"index": 1}}}`,
			corner{"base": {0.503, 0.251, 0.25, 0.5}, "metallic": {0.3}, "roughness": {0.1}}),
		"the base transform counts without rotation or UV set": of(`{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0, "texCoord": 1,
			"extensions": {"KHR_texture_transform": {"offset": [0.5, 0.25], "scale": [2, 3], "rotation": 1, "texCoord": 1}}}},
			"occlusionTexture": {"index": 1}}`, corner{"uv": {2.5, 3.25, 0}}),
		"another map's transform is ignored": of(`{"occlusionTexture": {"index": 1,
			"extensions": {"KHR_texture_transform": {"offset": [5, 5]}}}}`, corner{"uv": {1, 1, 0}}),
		"another map's sampler is ignored": {
			doc: withMaterial(`{"occlusionTexture": {"index": 0}}`, `{"minFilter": 9728, "wrapS": 33071}`), atRunTime: corner{"sampling": {0, 0, 0}},
		},
		"clamping s alone repeats":       sampled(`{"wrapS": 33071}`, 0, 0),
		"clamping t clamps both":         sampled(`{"wrapT": 33071}`, 0, 1),
		"clamping both clamps":           sampled(`{"wrapS": 33071, "wrapT": 33071}`, 0, 1),
		"mirroring s alone repeats":      sampled(`{"wrapS": 33648}`, 0, 0),
		"mirroring both clamps":          sampled(`{"wrapS": 33648, "wrapT": 33648}`, 0, 1),
		"mirroring with clamping":        sampled(`{"wrapS": 33648, "wrapT": 33071}`, 0, 1),
		"the mag filter alone is moot":   sampled(`{"magFilter": 9728}`, 0, 0),
		"the mag filter is ignored":      sampled(`{"magFilter": 9728, "minFilter": 9987}`, 0, 0),
		"nearest minification":           sampled(`{"magFilter": 9729, "minFilter": 9728}`, 1, 0),
		"nearest with nearest levels":    sampled(`{"magFilter": 9728, "minFilter": 9984}`, 1, 0),
		"nearest with blended levels":    sampled(`{"magFilter": 9729, "minFilter": 9986}`, 1, 0),
		"linear with nearest levels":     sampled(`{"minFilter": 9985}`, 0, 0),
		"no glossiness is rough":         glossy(`"diffuseFactor": [0.5, 0.25, 1, 1]`, corner{"base": {0.5, 0.25, 1, 1}, "metallic": {0}, "roughness": {1}}),
		"a specular factor is not metal": glossy(`"specularFactor": [1, 1, 1], "glossinessFactor": 0.75`, corner{"metallic": {0}, "roughness": {0.25}}),
		"a specular map alone is unused": glossy(`"specularGlossinessTexture": {"index": 1}`, corner{"metallic": {0}, "sampling": nil}),
		"a diffuse map has no transform": glossy(`"diffuseTexture": {"index": 0, "extensions": {"KHR_texture_transform": {"offset": [5, 5]}}}`,
			corner{"uv": {1, 1, 0}, "base": {0.503, 0.503, 1, 1}}),
		"diffuse and specular maps are converted": glossy(`"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 1}, "glossinessFactor": 0.5`,
			corner{"roughness": {0.6}}),
		"a dull specular map is rough metal": glossy(`"diffuseTexture": {"index": 0}, "specularGlossinessTexture": {"index": 2}`,
			corner{"metallic": {1}, "roughness": {1}}),
	}
}

// dome is a curved patch whose texture is sheared, and mirrored on one half if seam is set.
func dome(seam bool) gltftest.Shape {
	const side = 5
	s := gltftest.Shape{Material: gltftest.Material{NormalMap: texel(128, 128, 255, 255)}}
	for i := range uint32(side * side) {
		x, y := float32(i%side)/4-0.5, float32(i/side)/4-0.5
		z := float32(math.Sqrt(float64(1 - x*x - y*y)))
		u := x
		if seam {
			u = max(x, -x)
		}
		s.Positions, s.Normals = append(s.Positions, [3]float32{x, y, z}), append(s.Normals, [3]float32{x, y, z})
		s.UVs = append(s.UVs, [2]float32{u + y*y/4, 0.5 - y + u*u/2})
		if i%side > 0 && i >= side {
			s.Indices = append(s.Indices, i-side-1, i-side, i, i-side-1, i, i-1)
		}
	}
	return s
}

// skinned has a card whose top hangs on an elbow that is 2 m up and turned a quarter about Z. All of it
// is in a rig at x = 10, and the card's own node is far away.
func skinned() *gltf.Document {
	doc := gltftest.Document(
		gltftest.Node{Name: "rig", Translation: [3]float64{10, 0, 0}, Children: []gltftest.Node{{Name: "hip", Children: []gltftest.Node{
			{Name: "elbow", Translation: [3]float64{0, 2, 0}, Rotation: [4]float64{0, 0, math.Sqrt2 / 2, math.Sqrt2 / 2}, Children: []gltftest.Node{cardAt(5, "torch")}},
		}}}},
		gltftest.Node{Name: "body", Translation: [3]float64{0, 0, 99}, Scale: [3]float64{-3, 3, 3}, Mesh: []gltftest.Shape{card(gltftest.Material{})}})
	binds := [][4][4]float32{{{1}, {0, 1}, {0, 0, 1}, {0, 0, 0, 1}}, {{1}, {0, 1, 0, -1}, {0, 0, 1}, {0, 0, 0, 1}}}
	doc.Skins = []*gltf.Skin{{Joints: []int{1, 2}, InverseBindMatrices: new(modeler.WriteAccessor(doc, gltf.TargetNone, binds))}}
	doc.Nodes[4].Skin = new(0)
	attributes := doc.Meshes[1].Primitives[0].Attributes
	attributes[gltf.JOINTS_0] = modeler.WriteJoints(doc, [][4]uint8{{0, 1}, {0, 1}, {0, 1}, {0, 1}})
	attributes[gltf.WEIGHTS_0] = modeler.WriteWeights(doc, [][4]float32{{1}, {1, 1}, {0, 1}, {0, 2}})
	return doc
}

func meshSpecimens() map[string]specimen {
	painted := func(material string) *gltf.Document {
		shape := card(gltftest.Material{Name: material})
		shape.Colors = [][4]float32{{0.5, 0.01, 1, 0.2}, {2, -1, 0, 1}, {0, 0, 0, 1}, {1, 1, 1, 1}}
		return gltftest.Document(gltftest.Part("card", shape))
	}
	morphed := gltftest.Document(cardAt(0, "card"))
	morphed.Meshes[0].Weights = []float64{1}
	morphed.Meshes[0].Primitives[0].Targets = []gltf.PrimitiveAttributes{
		{gltf.POSITION: modeler.WritePosition(morphed, [][3]float32{{0, 0, 5}, {0, 0, 5}, {0, 0, 5}, {0, 0, 5}})},
	}
	bumpy := gltftest.Document(gltftest.Part("card", card(gltftest.Material{NormalMap: texel(128, 128, 255, 255)})))
	long := card(gltftest.Material{})
	long.Normals = [][3]float32{{0, 3, 4}, {0, 3, 4}, {0, 3, 4}, {0, 3, 4}}
	linear := corner{"color": {127.0 / 255, 2.0 / 255, 1, 0.2}}
	return map[string]specimen{
		"vertex colours are cut to bytes": {doc: painted(""), atRunTime: linear},
		"vcol reads them as sRGB":         {doc: painted("bark-vcol-alpha"), atRunTime: linear, imported: corner{"color": {0.212, 0.0006, 1, 0.2}, "alpha": {0, 1, 0}}},
		"a material's dot hides a suffix": {doc: painted("bark-alpha.001"), atRunTime: corner{"alpha": {0, 0, 0}}},
		"morph weights start at zero":     {doc: morphed, atRunTime: corner{"position": {1, 1, 0}}},
		"normals are made unit":           {doc: gltftest.Document(gltftest.Part("card", long)), atRunTime: corner{"normal": {0, 0.6, 0.8}}},
		"a skin ignores its node":         {doc: skinned(), atRunTime: corner{"position": {10, 3, 0}, "normal": {0, 0, 1}}},
		"skin weights are made to sum":    {doc: skinned(), atRunTime: corner{"position": {11, 1.5, 0}}},
		"only the importer makes tangents": {
			doc: bumpy, atRunTime: corner{"tangent": {0, -1, 0, 1}}, imported: corner{"tangent": {1, 0, 0, 1}},
		},
		"tangents can be turned off": {doc: bumpy, params: "meshes/ensure_tangents=false", atRunTime: corner{"tangent": {0, -1, 0, 1}}},
		"tangents follow a curve":    {doc: gltftest.Document(gltftest.Part("dome", dome(false))), atRunTime: corner{"position": {0, 0, 1}}},
		"a mirrored texture flips its tangents": {
			doc: gltftest.Document(gltftest.Part("dome", dome(true))), atRunTime: corner{"position": {0, 0, 1}},
		},
	}
}

func sceneSpecimens() map[string]specimen {
	at := func(x float64) corner { return corner{"position": {x, 0, 0}} }
	skip := func(paths ...string) string {
		return "gltf/naming_version=2\n_subresources={\n\"nodes\": {\n\"PATH:" +
			strings.Join(paths, "\": {\n\"import/skip_import\": true\n},\n\"PATH:") + "\": {\n\"import/skip_import\": true\n}\n}\n}"
	}
	family := func(name string) *gltf.Document {
		return gltftest.Document(cardAt(0, "tree"), cardAt(10, name, cardAt(10, "child")))
	}
	twoScenes := gltftest.Document(cardAt(0, "first"), cardAt(10, "second"))
	twoScenes.Scene, twoScenes.Scenes = new(1), []*gltf.Scene{{Nodes: []int{0}}, {Nodes: []int{1}}}
	hidden := cardAt(10, "hidden", cardAt(10, "child"))
	hidden.Hidden = true
	single := gltftest.Document(cardAt(10, "root-colonly", cardAt(10, "a"), cardAt(20, "b")))
	single.ExtensionsUsed = []string{"GODOT_single_root"}
	empty := func(name string) gltftest.Node {
		return gltftest.Node{Name: name, Children: []gltftest.Node{cardAt(10, "card")}}
	}
	all := map[string]specimen{
		"transforms nest": {
			doc: gltftest.Document(gltftest.Node{
				Translation: [3]float64{1, 2, 3}, Rotation: [4]float64{0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}, Scale: [3]float64{2, 2, 2},
				Children: []gltftest.Node{cardAt(5, "")},
			}),
			atRunTime: corner{"position": {1, 4, -9}, "normal": {1, 0, 0}},
		},
		"only the default scene is drawn":    {doc: twoScenes, atRunTime: at(10), cards: [2]int{1, 1}},
		"an old import draws every scene":    {doc: twoScenes, params: "gltf/naming_version=1", atRunTime: at(10), cards: [2]int{1, 2}},
		"a hidden node hides its children":   {doc: gltftest.Document(cardAt(0, "tree"), hidden), atRunTime: at(0), cards: [2]int{1, 1}},
		"the root scale applies":             {doc: family("b"), params: "nodes/root_scale=3.0", atRunTime: at(21), imported: at(63)},
		"the root scale applies to the root": {doc: family("b"), params: "nodes/apply_root_scale=false\nnodes/root_scale=3.0", atRunTime: at(21), imported: at(63)},
		"the root scale applies to a skin":   {doc: skinned(), params: "nodes/root_scale=2.0", atRunTime: at(10), imported: at(20)},
		"suffixes can be turned off":         {doc: family("b-noimp"), params: "nodes/use_name_suffixes=false", atRunTime: at(20)},
		"type suffixes can be turned off":    {doc: family("b-colonly"), params: "nodes/use_node_type_suffixes=false", atRunTime: at(10)},
		"noimp is no type suffix":            {doc: family("b-noimp"), params: "nodes/use_node_type_suffixes=false", atRunTime: at(0), cards: [2]int{3, 1}},
		"only noimp drops a node without mesh": {
			doc: gltftest.Document(empty("a-occonly"), empty("b-colonly"), empty("c-noimp")), atRunTime: at(10), cards: [2]int{3, 2},
		},
		"a skipped node takes its children": {doc: family("b.001"), params: skip("b_001"), atRunTime: at(0), cards: [2]int{3, 1}},
		"a path has no suffixes":            {doc: family("b-col"), params: skip("b/child"), atRunTime: at(10), cards: [2]int{3, 2}},
		"a path has unique names": {
			doc:    gltftest.Document(cardAt(0, "a"), cardAt(10, "a", cardAt(10, "a")), cardAt(30, ""), cardAt(40, "")),
			params: skip("a2/a3", "Mesh2"), atRunTime: at(30), cards: [2]int{5, 3},
		},
		"a path leads through a skeleton": {doc: skinned(), params: skip("rig/Skeleton3D/body"), atRunTime: corner{"position": {10, 7, 0}}, cards: [2]int{2, 1}},
		"a path leads through a bone":     {doc: skinned(), params: skip("rig/Skeleton3D/elbow/torch"), atRunTime: at(10), cards: [2]int{2, 1}},
		"a single root is in no path":     {doc: single, params: skip("a"), atRunTime: at(30), cards: [2]int{3, 2}},
	}
	for name, cards := range map[string]int{
		"b-noimp": 1, "b_NoImp.002": 1, "b$noimp more": 1, "b-occonly": 1,
		"b-colonly": 2, "b_convcolonly 12": 2, "b-navmesh": 2,
		"b-col": 3, "b-convcol": 3, "b-occ": 3, "b-rigid": 3, "b-wheel": 3, "bcolonly": 3, "b-colonly-x": 3,
	} {
		all["the name "+name] = specimen{doc: family(name), atRunTime: at(20), imported: at(0), cards: [2]int{3, cards}}
	}
	return all
}
