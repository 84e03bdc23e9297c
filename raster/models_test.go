package raster

import (
	"bytes"
	"context"
	"image"
	"image/color"
	"image/png"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/glb"
)

func matte(r, g, b float32) *glb.Material {
	return &glb.Material{BaseColor: [4]float32{r, g, b, 1}, Roughness: 1, NormalScale: 1, AlphaCutoff: 0.5}
}

func unlit(r, g, b float32) *glb.Material {
	m := matte(r, g, b)
	m.Unlit = true
	return m
}

// card is a rectangle that faces +Z, with its texture upright.
func card(left, bottom, right, top, z float32, material *glb.Material) *glb.Primitive {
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

func nodeOf(transform mgl64.Mat4, mesh ...*glb.Primitive) *glb.Node {
	return &glb.Node{Transform: transform, Mesh: mesh}
}

func modelOf(mesh ...*glb.Primitive) *glb.Model {
	return &glb.Model{Roots: []*glb.Node{nodeOf(mgl64.Ident4(), mesh...)}}
}

func textureOf(width, height int, texel func(x, y int) color.NRGBA) *glb.Texture {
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

func flatTexture(r, g, b uint8) *glb.Texture {
	return textureOf(1, 1, func(_, _ int) color.NRGBA { return color.NRGBA{r, g, b, 255} })
}

// thicket is a heap of random triangles that uses every kind of material.
func thicket(seed uint64, triangles int) *glb.Model {
	random := rand.New(rand.NewPCG(seed, 1))
	signed := func() float32 { return 2*random.Float32() - 1 }
	noise := func() *glb.Texture {
		t := textureOf(1+random.IntN(40), 1+random.IntN(40), func(_, _ int) color.NRGBA {
			n := random.Uint32()
			return color.NRGBA{uint8(n), uint8(n >> 8), uint8(n >> 16), uint8(n >> 24)}
		})
		t.Clamp, t.Nearest = random.IntN(2) == 0, random.IntN(3) == 0
		return t
	}
	var mesh []*glb.Primitive
	for kind := range 6 {
		m := matte(random.Float32(), random.Float32(), random.Float32())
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
	return modelOf(mesh...)
}

func grey(level float64) [3]float64 { return [3]float64{level, level, level} }

func daylight() Light { return Light{Yaw: 30, Pitch: 50, Sun: grey(0.8), Sky: grey(0.3)} }

func mustRender(t testing.TB, model *glb.Model, options Options) *Sprite {
	t.Helper()
	if options.Size == 0 {
		options.Size = 16
	}
	if options.Brightness == 0 {
		options.Brightness = 1
	}
	sprite, err := Render(context.Background(), model, options)
	if err != nil {
		t.Fatal(err)
	}
	return sprite
}

func frameOf(t testing.TB, model *glb.Model, options Options) Frame {
	t.Helper()
	return mustRender(t, model, options).Frames[0]
}

// at is the pixel of a map at a place in metres.
func (f Frame) at(m *image.NRGBA, across, up float64) color.NRGBA {
	texel := (f.Quad[2] - f.Quad[0]) / float64(m.Rect.Dx())
	return m.NRGBAAt(int((across-f.Quad[0])/texel), int((f.Quad[3]-up)/texel))
}

// area is what the frame covers, in square metres.
func (f Frame) area() float64 {
	var sum float64
	for i := 3; i < len(f.Color.Pix); i += 4 {
		sum += float64(f.Color.Pix[i]) / 255
	}
	return sum / float64(len(f.Color.Pix)/4) * (f.Quad[2] - f.Quad[0]) * (f.Quad[3] - f.Quad[1])
}

// wantLinear compares a pixel's colour with linear values, to within one step of sRGB.
func wantLinear(t *testing.T, got color.NRGBA, r, g, b float64) {
	t.Helper()
	for i, linear := range []float64{r, g, b} {
		want := 255 * min(12.92*linear, 1)
		if linear > 0.0031308 {
			want = 255 * min(1.055*math.Pow(linear, 1/2.4)-0.055, 1)
		}
		if channel := []uint8{got.R, got.G, got.B}[i]; math.Abs(float64(channel)-want) > 1 || got.A == 0 {
			t.Errorf("channel %d of %v should be %.1f", i, got, want)
		}
	}
}

func wantQuad(t *testing.T, f Frame, want [4]float64, tolerance float64) {
	t.Helper()
	for i := range want {
		if math.Abs(f.Quad[i]-want[i]) > tolerance {
			t.Fatalf("quad is %v, want %v", f.Quad, want)
		}
	}
}
