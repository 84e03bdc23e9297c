package glb_test

import (
	"math"
	"slices"
	"testing"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
	"pgregory.net/rapid"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
	_ "github.com/bakeatlas/bakeatlas/internal/testing/seeded"
)

// triangle returns a model of one triangle without indices, and its attributes.
func triangle() (*gltf.Document, gltf.PrimitiveAttributes) {
	doc := gltftest.Document(gltftest.Part("triangle", gltftest.Shape{
		Positions: [][3]float32{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
		Material:  gltftest.Material{Texture: texel(0, 0, 0, 0)},
	}))
	return doc, doc.Meshes[0].Primitives[0].Attributes
}

func onlyPrimitive(t *testing.T, doc *gltf.Document) *glb.Primitive {
	t.Helper()
	return loadDocument(t, doc).Roots[0].Mesh[0]
}

func TestEveryComponentTypeIsConverted(t *testing.T) {
	for name, c := range map[string]struct {
		data       any
		normalized bool
		want       [2]float32
	}{
		"bytes":                     {[][2]int8{{}, {}, {-128, 127}}, false, [2]float32{-128, 127}},
		"normalized bytes":          {[][2]int8{{}, {}, {-128, 127}}, true, [2]float32{-1, 1}},
		"normalized unsigned bytes": {[][2]uint8{{}, {}, {51, 255}}, true, [2]float32{0.2, 1}},
		"normalized shorts":         {[][2]int16{{}, {}, {-32767, 32767}}, true, [2]float32{-1, 1}},
		"unsigned shorts":           {[][2]uint16{{}, {}, {3, 65535}}, false, [2]float32{3, 65535}},
		"normalized unsigned ones":  {[][2]uint16{{}, {}, {13107, 65535}}, true, [2]float32{0.2, 1}},
	} {
		doc, attributes := triangle()
		attributes[gltf.TEXCOORD_0] = modeler.WriteAccessor(doc, gltf.TargetArrayBuffer, c.data)
		doc.Accessors[attributes[gltf.TEXCOORD_0]].Normalized = c.normalized
		if got := onlyPrimitive(t, doc).UVs[2]; got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestColoursWithoutAlphaAreOpaqueAndLinear(t *testing.T) {
	doc, attributes := triangle()
	attributes[gltf.COLOR_0] = modeler.WriteAccessor(doc, gltf.TargetArrayBuffer, [][3]uint16{{}, {}, {0x3333, 0x6666, 0xffff}})
	doc.Accessors[attributes[gltf.COLOR_0]].Normalized = true
	if got, want := onlyPrimitive(t, doc).Colors[2], [4]float32{0.2, 0.4, 1, 1}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestInterleavedAttributesAreTakenApart(t *testing.T) {
	doc, attributes := triangle()
	positions, uvs := [][3]float32{{1, 0, 0}, {0, 2, 0}, {0, 0, 3}}, [][2]float32{{4, 5}, {6, 7}, {8, 9}}
	indices, err := modeler.WriteAccessorsInterleaved(doc, uvs, positions)
	if err != nil {
		t.Fatal(err)
	}
	attributes[gltf.TEXCOORD_0], attributes[gltf.POSITION] = indices[0], indices[1]
	if p := onlyPrimitive(t, doc); !slices.Equal(p.Positions, positions) || !slices.Equal(p.UVs, uvs) {
		t.Errorf("got %v and %v", p.Positions, p.UVs)
	}
}

// sparseTriangle replaces the position at one index by 0, 0, -1.
func sparseTriangle(index uint8) *gltf.Document {
	doc, _ := triangle()
	doc.Accessors[0].Sparse = &gltf.Sparse{
		Count:   1,
		Indices: gltf.SparseIndices{BufferView: modeler.WriteBufferView(doc, gltf.TargetNone, []uint8{index, 0, 0, 0}), ComponentType: gltf.ComponentUbyte},
		Values:  gltf.SparseValues{BufferView: modeler.WriteBufferView(doc, gltf.TargetNone, [][3]float32{{0, 0, -1}})},
	}
	return doc
}

func TestSparseValuesReplaceStoredOnesOrZeros(t *testing.T) {
	doc := sparseTriangle(1)
	if got, want := onlyPrimitive(t, doc).Positions, [][3]float32{{1, 2, 3}, {0, 0, -1}, {7, 8, 9}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	doc.Accessors[0].BufferView = nil
	if got, want := onlyPrimitive(t, doc).Positions, [][3]float32{{}, {0, 0, -1}, {}}; !slices.Equal(got, want) {
		t.Errorf("without a view, got %v, want %v", got, want)
	}
}

func TestStripsAndFansKeepTheirWinding(t *testing.T) {
	for mode, want := range map[gltf.PrimitiveMode][]uint32{
		gltf.PrimitiveTriangleStrip: {0, 1, 2, 1, 3, 2, 2, 3, 4},
		gltf.PrimitiveTriangleFan:   {1, 2, 0, 2, 3, 0, 3, 4, 0},
	} {
		doc := gltftest.Document(gltftest.Part("", gltftest.Shape{Positions: make([][3]float32, 5)}))
		doc.Meshes[0].Primitives[0].Mode = mode
		model := loadDocument(t, doc)
		wantWarning(t, model, "strips or fans")
		if got := model.Roots[0].Mesh[0].Indices; !slices.Equal(got, want) {
			t.Errorf("%v: got %v, want %v", mode, got, want)
		}
	}
}

func TestPrimitivesThatShareVerticesKeepTheirOwnTrianglesAndNoMore(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		positions := make([][3]float32, rapid.IntRange(1, 12).Draw(r, "vertices"))
		for i := range positions {
			positions[i][0] = float32(i)
		}
		lists := rapid.SliceOfN(rapid.SliceOfN(rapid.Uint16Range(0, uint16(len(positions)-1)), 3, 12), 1, 4).Draw(r, "indices")
		doc := gltftest.Document(gltftest.Part("", gltftest.Shape{Positions: positions}))
		shared := doc.Meshes[0].Primitives[0].Attributes
		doc.Meshes[0].Primitives = nil
		for _, list := range lists {
			doc.Meshes[0].Primitives = append(doc.Meshes[0].Primitives, &gltf.Primitive{Attributes: shared, Indices: new(modeler.WriteIndices(doc, list))})
		}
		for i, p := range loadDocument(t, doc).Roots[0].Mesh {
			want := lists[i][:len(lists[i])/3*3]
			if !slices.EqualFunc(p.Indices, want, func(index uint32, vertex uint16) bool { return p.Positions[index][0] == float32(vertex) }) {
				r.Errorf("got %v of %v, want %v", p.Indices, p.Positions, want)
			}
			if used := slices.Compact(slices.Sorted(slices.Values(want))); len(p.Positions) != len(used) {
				r.Errorf("got %d vertices, want %d", len(p.Positions), len(used))
			}
		}
	})
}

func TestBrokenReferencesAndNumbersAreMalformed(t *testing.T) {
	for _, c := range []struct{ old, replacement, says string }{
		{`"count":4`, `"count":5`, "exceeds its 48 bytes"},
		{`"count":4`, `"count":9223372036854775807`, "exceeds"},
		{`"count":4`, `"count":-4`, "count of -4"},
		{`"count":4`, `"count":3`, "uses vertex 3"},
		{`"count":4`, `"count":4,"byteOffset":-4`, "offset -4"},
		{`"componentType":5126`, `"componentType":5130`, "component type 5130"},
		{`"componentType":5125`, `"componentType":5126`, "floats"},
		{`"type":"VEC3"`, `"type":"VEC2"`, "POSITION cannot be"},
		{`"byteLength":48`, `"byteLength":4800`, "exceeds its buffer"},
		{`"byteLength":48`, `"byteLength":48,"byteStride":4`, "stride of 4"},
		{`"buffer":0`, `"buffer":1`, "buffer 1"},
		{`"POSITION":0`, `"POSITION":40`, "accessor 40"},
		{`"material":0`, `"material":-1`, "material -1"},
		{`"mesh":0`, `"mesh":1`, "mesh 1"},
		{`"mesh":0`, `"mesh":0,"skin":0`, "skin 0"},
		{`"mesh":0`, `"children":[5]`, "node 5"},
		{`"mesh":0`, `"children":[0]`, "cycle"},
		{`"mesh":0`, `"scale":[1e39,1,1]`, "infinite transform"},
		{`"scene":0`, `"scene":1`, "scene 1"},
		{`"primitives":[`, `"primitives":[null,`, "null primitive"},
		{`"metallicFactor":0`, `"metallicFactor":1e39`, "infinite"},
		{`"metallicFactor":0`, `"metallicFactor":"none"`, "in material 0"},
	} {
		wantError[glb.FormatError](t, files{"m.glb": edited(t, gltftest.Document(cardAt(0, "card")), c.old, c.replacement)}, c.says)
	}
	wantError[glb.FormatError](t, files{"m.glb": gltftest.Encode(sparseTriangle(3))}, "sparse index 3")

	for _, value := range []float64{math.NaN(), math.Inf(-1)} {
		for _, name := range []string{gltf.POSITION, gltf.NORMAL, gltf.COLOR_0} {
			doc, attributes := triangle()
			attributes[name] = modeler.WriteAccessor(doc, gltf.TargetArrayBuffer, [][3]float32{{}, {}, {0, 0, float32(value)}})
			wantError[glb.FormatError](t, files{"m.glb": gltftest.Encode(doc)}, name+" has a NaN or infinite value")
		}
	}
	missingJoint := skinned()
	missingJoint.Skins[0].Joints = []int{1}
	wantError[glb.FormatError](t, files{"m.glb": gltftest.Encode(missingJoint)}, "joint 1")
}
