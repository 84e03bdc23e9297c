package sample

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"
	"math"

	"github.com/klauspost/compress/zlib"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"
)

// snap rounds to steps far coarser than the last bits in which processors' arithmetic differs, so that
// every machine writes the same files.
func snap(value float64) float32 {
	const stepsPerUnit = 1 << 14
	return float32(int64(math.Round(value*stepsPerUnit))) / stepsPerUnit
}

func snapVec(v vec) [3]float32 { return [3]float32{snap(v[0]), snap(v[1]), snap(v[2])} }

func toByte(level float64) uint8 { return uint8(min(max(snap(level*255)+0.5, 0), 255)) }

// encodeGLB writes a scene with one node for each part.
func encodeGLB(parts []*part) ([]byte, error) {
	doc := gltf.NewDocument()
	doc.Asset.Generator = "bakeatlas sample"
	for i, p := range parts {
		material, err := addMaterial(doc, p)
		if err != nil {
			return nil, err
		}
		primitive := addPrimitive(doc, p)
		primitive.Material = new(i)
		doc.Materials = append(doc.Materials, material)
		doc.Meshes = append(doc.Meshes, &gltf.Mesh{Name: p.name, Primitives: []*gltf.Primitive{primitive}})
		doc.Nodes = append(doc.Nodes, &gltf.Node{Name: p.name, Mesh: new(i)})
		doc.Scenes[0].Nodes = append(doc.Scenes[0].Nodes, i)
	}
	var file bytes.Buffer
	err := gltf.NewEncoder(&file).Encode(doc)
	return file.Bytes(), err
}

func addMaterial(doc *gltf.Document, p *part) (*gltf.Material, error) {
	surface := &gltf.PBRMetallicRoughness{MetallicFactor: new(p.metallic), RoughnessFactor: new(p.roughness)}
	material := &gltf.Material{Name: p.name, DoubleSided: p.doubleSided, PBRMetallicRoughness: surface}
	if p.masked {
		material.AlphaMode = gltf.AlphaMask
	} else if p.blended {
		material.AlphaMode = gltf.AlphaBlend
	}
	if p.texture == nil || p.isBare {
		return material, nil
	}
	file, err := encodePNG(p.texture)
	if err != nil {
		return nil, err
	}
	source, err := modeler.WriteImage(doc, p.name, "image/png", bytes.NewReader(file))
	if err != nil {
		return nil, err
	}
	surface.BaseColorTexture = &gltf.TextureInfo{Index: len(doc.Textures)}
	doc.Textures = append(doc.Textures, &gltf.Texture{Source: new(source)})
	return material, nil
}

func addPrimitive(doc *gltf.Document, p *part) *gltf.Primitive {
	count := len(p.vertices)
	positions, normals := make([][3]float32, count), make([][3]float32, count)
	uvs, colors := make([][2]float32, count), make([][4]uint8, count)
	for i, normal := range p.normals() {
		v := p.vertices[i]
		positions[i], normals[i] = snapVec(v.position), snapVec(normal)
		uvs[i] = [2]float32{snap(v.uv[0]), snap(v.uv[1])}
		colors[i] = [4]uint8{toByte(v.color[0]), toByte(v.color[1]), toByte(v.color[2]), 255}
	}
	attributes := gltf.PrimitiveAttributes{
		gltf.POSITION: modeler.WritePosition(doc, positions),
		gltf.NORMAL:   modeler.WriteNormal(doc, normals),
		gltf.COLOR_0:  modeler.WriteColor(doc, colors),
	}
	if p.texture != nil {
		attributes[gltf.TEXCOORD_0] = modeler.WriteTextureCoord(doc, uvs)
	}
	return &gltf.Primitive{Attributes: attributes, Indices: new(modeler.WriteIndices(doc, p.indices))}
}

// encodePNG stands in for image/png, whose bytes may change with the Go release.
func encodePNG(img *image.NRGBA) ([]byte, error) {
	const bitsPerChannel, colorTypeRGBA, filterUp = 8, 6, 2
	rows := make([]byte, 0, len(img.Pix)+img.Rect.Dy())
	above := make([]byte, img.Stride)
	for y := range img.Rect.Dy() {
		row := img.Pix[y*img.Stride:][:img.Stride]
		rows = append(rows, filterUp)
		for x, value := range row {
			rows = append(rows, value-above[x])
		}
		above = row
	}
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	if _, err := packer.Write(rows); err != nil {
		return nil, err
	}
	if err := packer.Close(); err != nil {
		return nil, err
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(img.Rect.Dx()))
	header = binary.BigEndian.AppendUint32(header, uint32(img.Rect.Dy()))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, bitsPerChannel, colorTypeRGBA, 0, 0, 0))
	return appendChunk(appendChunk(file, "IDAT", packed.Bytes()), "IEND", nil), nil
}

func appendChunk(file []byte, kind string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, kind...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
