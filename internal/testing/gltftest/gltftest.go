// Package gltftest builds small glTF models for tests.
//
//	card := gltftest.Quad(-1, 0, 1, 2, gltftest.Material{Color: gltftest.RGB(1, 0, 0), Unlit: true})
//	data := gltftest.GLB(gltftest.Node{Name: "card", Mesh: []gltftest.Shape{card}})
//
// Its functions panic on a model that cannot be written, which is a fault of the test.
package gltftest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"

	"github.com/qmuntal/gltf"
)

// Node is a part of a model. A zero Rotation or Scale means none.
type Node struct {
	Name        string
	Translation [3]float64
	// Rotation is a quaternion: x, y, z, w.
	Rotation [4]float64
	Scale    [3]float64
	// Hidden uses KHR_node_visibility.
	Hidden   bool
	Mesh     []Shape
	Children []Node
}

// Shape is a primitive. Attributes that are nil are left out of the file.
type Shape struct {
	Indices   []uint32
	Positions [][3]float32
	Normals   [][3]float32
	UVs       [][2]float32
	// Colors are linear.
	Colors   [][4]float32
	Material Material
}

// Material's zero value is white, opaque, single-sided, fully rough and not metal.
type Material struct {
	Name string
	// Color is linear, with straight alpha. All zeros means white.
	Color    [4]float64
	Metallic float64
	// Smoothness is 1 minus the roughness.
	Smoothness float64
	Emission   [3]float64
	// Alpha is gltf.AlphaOpaque, gltf.AlphaMask (at 0.5) or gltf.AlphaBlend.
	Alpha       gltf.AlphaMode
	DoubleSided bool
	Unlit       bool

	// Texture is an encoded image for the base colour, which is embedded. TextureURI names a file instead.
	Texture    []byte
	TextureURI string
	// NormalMap is an encoded image, which is embedded.
	NormalMap      []byte
	Nearest, Clamp bool
}

// RGB returns an opaque linear colour.
func RGB(r, g, b float64) [4]float64 { return [4]float64{r, g, b, 1} }

// Quad returns a rectangle at z = 0 that faces +Z, with its texture upright. Its corners are the bottom
// left, bottom right, top right and top left.
func Quad(left, bottom, right, top float32, material Material) Shape {
	s := Shape{Material: material}
	s.addFace([3]float32{0, 0, 1}, [4][3]float32{{left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}})
	return s
}

// Box returns a closed box between two corners, with the whole texture on each face.
func Box(least, greatest [3]float32, material Material) Shape {
	s := Shape{Material: material}
	x0, y0, z0, x1, y1, z1 := least[0], least[1], least[2], greatest[0], greatest[1], greatest[2]
	s.addFace([3]float32{0, 0, 1}, [4][3]float32{{x0, y0, z1}, {x1, y0, z1}, {x1, y1, z1}, {x0, y1, z1}})
	s.addFace([3]float32{0, 0, -1}, [4][3]float32{{x1, y0, z0}, {x0, y0, z0}, {x0, y1, z0}, {x1, y1, z0}})
	s.addFace([3]float32{1, 0, 0}, [4][3]float32{{x1, y0, z1}, {x1, y0, z0}, {x1, y1, z0}, {x1, y1, z1}})
	s.addFace([3]float32{-1, 0, 0}, [4][3]float32{{x0, y0, z0}, {x0, y0, z1}, {x0, y1, z1}, {x0, y1, z0}})
	s.addFace([3]float32{0, 1, 0}, [4][3]float32{{x0, y1, z1}, {x1, y1, z1}, {x1, y1, z0}, {x0, y1, z0}})
	s.addFace([3]float32{0, -1, 0}, [4][3]float32{{x0, y0, z0}, {x1, y0, z0}, {x1, y0, z1}, {x0, y0, z1}})
	return s
}

func (s *Shape) addFace(normal [3]float32, corners [4][3]float32) {
	first := uint32(len(s.Positions))
	s.Indices = append(s.Indices, first, first+1, first+2, first, first+2, first+3)
	s.Positions = append(s.Positions, corners[:]...)
	s.Normals = append(s.Normals, normal, normal, normal, normal)
	s.UVs = append(s.UVs, [2]float32{0, 1}, [2]float32{1, 1}, [2]float32{1, 0}, [2]float32{0, 0})
}

// Part returns a node with a name and a mesh.
func Part(name string, mesh ...Shape) Node { return Node{Name: name, Mesh: mesh} }

// PNG returns an image that is width texels wide, from its texels row by row, the top row first.
func PNG(width int, texels ...color.NRGBA) []byte {
	picture := image.NewNRGBA(image.Rect(0, 0, width, len(texels)/width))
	for i, texel := range texels {
		picture.SetNRGBA(i%width, i/width, texel)
	}
	var file bytes.Buffer
	must(png.Encode(&file, picture))
	return file.Bytes()
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
