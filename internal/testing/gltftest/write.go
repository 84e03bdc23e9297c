package gltftest

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

// GLB returns a binary model with the given roots.
func GLB(roots ...Node) []byte { return Encode(Document(roots...)) }

// Encode returns a document as a binary model.
func Encode(doc *gltf.Document) []byte {
	var file bytes.Buffer
	must(gltf.NewEncoder(&file).Encode(doc))
	return file.Bytes()
}

// GLTF returns a .gltf model, and the buffer that it expects at bufferURI. With an empty bufferURI the
// model holds its buffer as a data URI.
func GLTF(bufferURI string, roots ...Node) (model, buffer []byte) {
	return EncodeText(Document(roots...), bufferURI)
}

// EncodeText is [GLTF] for a document.
func EncodeText(doc *gltf.Document, bufferURI string) (model, buffer []byte) {
	text := *doc
	if len(doc.Buffers) > 0 {
		first := *doc.Buffers[0]
		buffer, first.URI = first.Data, bufferURI
		if bufferURI == "" {
			first.EmbeddedResource()
		}
		text.Buffers = append([]*gltf.Buffer{&first}, doc.Buffers[1:]...)
	}
	model, err := json.MarshalIndent(&text, "", " ")
	must(err)
	return model, buffer
}

// Document returns a model for a test to change before it is encoded. Nodes, meshes and materials are
// numbered in the order given, each node before its children, and each shape has its own material.
func Document(roots ...Node) *gltf.Document {
	doc := gltf.NewDocument()
	doc.Scenes[0].Nodes = addNodes(doc, roots)
	return doc
}

func addNodes(doc *gltf.Document, nodes []Node) (indices []int) {
	for _, n := range nodes {
		node := &gltf.Node{Name: n.Name, Translation: n.Translation, Rotation: n.Rotation, Scale: n.Scale}
		indices = append(indices, len(doc.Nodes))
		doc.Nodes = append(doc.Nodes, node)
		if n.Hidden {
			node.Extensions = use(doc, "KHR_node_visibility", map[string]bool{"visible": false})
		}
		if len(n.Mesh) > 0 {
			mesh := &gltf.Mesh{Name: n.Name}
			for _, shape := range n.Mesh {
				mesh.Primitives = append(mesh.Primitives, addShape(doc, shape))
			}
			node.Mesh = new(len(doc.Meshes))
			doc.Meshes = append(doc.Meshes, mesh)
		}
		node.Children = addNodes(doc, n.Children)
	}
	return indices
}

func addShape(doc *gltf.Document, s Shape) *gltf.Primitive {
	p := &gltf.Primitive{Attributes: gltf.PrimitiveAttributes{gltf.POSITION: modeler.WritePosition(doc, s.Positions)}}
	if s.Indices != nil {
		p.Indices = new(modeler.WriteIndices(doc, s.Indices))
	}
	if s.Normals != nil {
		p.Attributes[gltf.NORMAL] = modeler.WriteNormal(doc, s.Normals)
	}
	if s.UVs != nil {
		p.Attributes[gltf.TEXCOORD_0] = modeler.WriteTextureCoord(doc, s.UVs)
	}
	if s.Colors != nil {
		p.Attributes[gltf.COLOR_0] = modeler.WriteAccessor(doc, gltf.TargetArrayBuffer, s.Colors)
	}
	p.Material = new(addMaterial(doc, s.Material))
	return p
}

func addMaterial(doc *gltf.Document, m Material) int {
	pbr := &gltf.PBRMetallicRoughness{MetallicFactor: &m.Metallic, RoughnessFactor: new(1 - m.Smoothness)}
	if m.Color != [4]float64{} {
		pbr.BaseColorFactor = &m.Color
	}
	material := &gltf.Material{
		Name: m.Name, PBRMetallicRoughness: pbr, EmissiveFactor: m.Emission, AlphaMode: m.Alpha, DoubleSided: m.DoubleSided,
	}
	if m.Texture != nil || m.TextureURI != "" {
		pbr.BaseColorTexture = &gltf.TextureInfo{Index: addTexture(doc, m, m.Texture, m.TextureURI)}
	}
	if m.NormalMap != nil {
		material.NormalTexture = &gltf.NormalTexture{Index: new(addTexture(doc, m, m.NormalMap, ""))}
	}
	if m.Unlit {
		material.Extensions = use(doc, "KHR_materials_unlit", struct{}{})
	}
	doc.Materials = append(doc.Materials, material)
	return len(doc.Materials) - 1
}

func addTexture(doc *gltf.Document, m Material, embedded []byte, uri string) int {
	image := &gltf.Image{URI: uri}
	if uri == "" {
		image.MimeType, image.BufferView = "image/png", new(modeler.WriteBufferView(doc, gltf.TargetNone, embedded))
	}
	sampler := new(gltf.Sampler)
	if m.Nearest {
		sampler.MagFilter, sampler.MinFilter = gltf.MagNearest, gltf.MinNearest
	}
	if m.Clamp {
		sampler.WrapS, sampler.WrapT = gltf.WrapClampToEdge, gltf.WrapClampToEdge
	}
	doc.Textures = append(doc.Textures, &gltf.Texture{Source: new(len(doc.Images)), Sampler: new(len(doc.Samplers))})
	doc.Images, doc.Samplers = append(doc.Images, image), append(doc.Samplers, sampler)
	return len(doc.Textures) - 1
}

func use(doc *gltf.Document, extension string, value any) gltf.Extensions {
	if !slices.Contains(doc.ExtensionsUsed, extension) {
		doc.ExtensionsUsed = append(doc.ExtensionsUsed, extension)
	}
	return gltf.Extensions{extension: value}
}
