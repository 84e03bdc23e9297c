// Package modeltest builds small models in memory, for the tests of drawing and measuring.
package modeltest

import (
	"bytes"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
)

func Matte(r, g, b float32) *glb.Material {
	return &glb.Material{BaseColor: [4]float32{r, g, b, 1}, Roughness: 1, NormalScale: 1, AlphaCutoff: 0.5, Specular: glb.UsualSpecular}
}

func Unlit(r, g, b float32) *glb.Material {
	m := Matte(r, g, b)
	m.Unlit = true
	return m
}

// Card is a rectangle that faces +Z, with its texture upright.
func Card(left, bottom, right, top, z float32, material *glb.Material) *glb.Primitive {
	front, along := [3]float32{0, 0, 1}, [4]float32{1, 0, 0, 1}
	return &glb.Primitive{
		Indices:   []uint32{0, 1, 2, 0, 2, 3},
		Positions: [][3]float32{{left, bottom, z}, {right, bottom, z}, {right, top, z}, {left, top, z}},
		Normals:   [][3]float32{front, front, front, front},
		Tangents:  [][4]float32{along, along, along, along},
		UVs:       [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}},
		Material:  material,
	}
}

func Node(transform mgl64.Mat4, mesh ...*glb.Primitive) *glb.Node {
	return &glb.Node{Transform: transform, Mesh: mesh}
}

func Model(mesh ...*glb.Primitive) *glb.Model {
	return &glb.Model{Roots: []*glb.Node{Node(mgl64.Ident4(), mesh...)}}
}

func Texture(width, height int, texel func(x, y int) color.NRGBA) *glb.Texture {
	pixels := image.NewNRGBA(image.Rect(0, 0, width, height))
	for i := range width * height {
		pixels.SetNRGBA(i%width, i/width, texel(i%width, i/width))
	}
	var file bytes.Buffer
	if err := png.Encode(&file, pixels); err != nil {
		panic(err)
	}
	return &glb.Texture{Image: &glb.Image{Name: "test.png", Data: file.Bytes()}, Scale: [2]float32{1, 1}}
}

func FlatTexture(r, g, b uint8) *glb.Texture {
	return Texture(1, 1, func(_, _ int) color.NRGBA { return color.NRGBA{r, g, b, 255} })
}

// Thicket is a heap of random triangles that uses every kind of material.
func Thicket(seed uint64, triangles int) *glb.Model {
	random := rand.New(rand.NewPCG(seed, 1))
	signed := func() float32 { return 2*random.Float32() - 1 }
	noise := func() *glb.Texture {
		t := Texture(1+random.IntN(40), 1+random.IntN(40), func(_, _ int) color.NRGBA {
			n := random.Uint32()
			return color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), uint8(n >> 24)}
		})
		t.Clamp, t.Nearest = random.IntN(2) == 0, random.IntN(3) == 0
		return t
	}
	var mesh []*glb.Primitive
	for kind := range 6 {
		m := Matte(random.Float32(), random.Float32(), random.Float32())
		m.Alpha, m.DoubleSided, m.Roughness, m.Metallic = glb.AlphaMode(kind%3), kind%2 == 0, random.Float32(), random.Float32()
		if kind > 0 {
			m.BaseColorTexture = noise()
		}
		if kind == 3 {
			m.NormalTexture, m.MetallicRoughnessTexture, m.OcclusionTexture = noise(), noise(), noise()
			m.Emission, m.EmissionTexture = [3]float32{0.1, 0, 0.2}, noise()
		}
		p := &glb.Primitive{Material: m}
		for i := range uint32(triangles / 6 * 3) {
			p.Indices, p.Positions = append(p.Indices, i), append(p.Positions, [3]float32{signed(), signed(), signed()})
			p.Normals, p.Tangents = append(p.Normals, [3]float32{signed(), signed(), 1}), append(p.Tangents, [4]float32{1, signed(), 0, 1})
			p.UVs, p.Colors = append(p.UVs, [2]float32{2 * signed(), 2 * signed()}), append(p.Colors, [4]float32{1, random.Float32(), 1, 1 - random.Float32()/4})
		}
		mesh = append(mesh, p)
	}
	return Model(mesh...)
}

// WantAbout fails the test unless got is within the tolerance of want.
func WantAbout(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %.3f, want %.3f within %v", what, got, want, tolerance)
	}
}

// FinePatterns returns cards of 2 by 2 metres with textures of 1024 texels. A quarter of those are opaque and
// green, in patterns that a careless subsampling would miss, and the rest are transparent and red.
func FinePatterns() map[string]*glb.Model {
	models := map[string]*glb.Model{}
	random := rand.New(rand.NewPCG(1, 2))
	for name, isSolid := range map[string]func(x, y int) bool{
		"leaves": func(int, int) bool { return random.IntN(4) == 0 },
		"bars":   func(x, _ int) bool { return x%4 == 2 },
		"slats":  func(_, y int) bool { return y%4 == 0 },
	} {
		material := Matte(1, 1, 1)
		material.Alpha, material.AlphaCutoff = glb.Mask, 0.5
		material.BaseColorTexture = Texture(1024, 1024, func(x, y int) color.NRGBA {
			if isSolid(x, y) {
				return color.NRGBA{G: 255, A: 255}
			}
			return color.NRGBA{R: 255}
		})
		models[name] = Model(Card(-1, 0, 1, 2, 0, material))
	}
	return models
}

// Stripes is a card of 1 m with a texture of 256 texels, of which every fourth column is opaque white and
// the rest clear black. From mip level 2 on, each texel is a quarter of that.
func Stripes(alpha glb.AlphaMode, cutoff float32) *glb.Model {
	m := Unlit(1, 1, 1)
	m.Alpha, m.AlphaCutoff = alpha, cutoff
	m.BaseColorTexture = Texture(256, 256, func(x, _ int) color.NRGBA {
		level := uint8(255 * (x % 4 / 3))
		return color.NRGBA{level, level, level, level}
	})
	m.BaseColorTexture.Image.Import.Mipmaps = true
	return Model(Card(0, 0, 1, 1, 0, m))
}

// Levels is a raster.Decoder.
func Levels(img *glb.Image) ([]*image.NRGBA, error) { return img.Import.Levels(img.Data) }
