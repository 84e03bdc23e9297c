package glb_test

import (
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// files hands out the same bytes to every reader, as the baker's file system does.
type files map[string][]byte

func (f files) Open(name string) (fs.File, error) { return fstest.MapFS{}.Open(name) }

func (f files) ReadFile(name string) ([]byte, error) {
	if data, ok := f[name]; ok {
		return data, nil
	}
	return nil, fs.ErrNotExist
}

func load(t *testing.T, fsys fs.FS, name string, imported bool) *glb.Model {
	t.Helper()
	model, err := glb.Load(fsys, name, glb.Options{Imported: imported})
	if err != nil {
		t.Fatal(err)
	}
	return model
}

func loadDocument(t *testing.T, doc *gltf.Document) *glb.Model {
	t.Helper()
	return load(t, files{"m.glb": gltftest.Encode(doc)}, "m.glb", false)
}

// corner is everything that shapes the picture at one corner of a triangle, in the world's space.
// testdata/describe.gd writes the same of the engine's scene.
type corner map[string][]float64

// differences names the values of want that c lacks or has otherwise.
func (c corner) differences(want corner) (found []string) {
	const tolerance = 0.002
	for _, key := range slices.Sorted(maps.Keys(want)) {
		if !slices.EqualFunc(c[key], want[key], func(a, b float64) bool { return math.Abs(a-b) <= tolerance }) {
			found = append(found, fmt.Sprintf("%s is %.4g, want %.4g", key, c[key], want[key]))
		}
	}
	return found
}

// nearest returns how the corner that is most like want differs from it.
func nearest(corners []corner, want corner) []string {
	best := []string{"nothing is drawn"}
	for i, c := range corners {
		if found := c.differences(want); i == 0 || len(found) < len(best) {
			best = found
		}
	}
	return best
}

func drawn(t *testing.T, nodes []*glb.Node, parent mgl64.Mat4) (corners []corner) {
	t.Helper()
	for _, node := range nodes {
		if node.Hidden {
			continue
		}
		world := parent.Mul4(node.Transform)
		direction := func(v []float32) []float64 {
			turned := world.Mat3().Mul3x1(mgl64.Vec3(wide(v[:3]...))).Normalize()
			return turned[:]
		}
		for _, p := range node.Mesh {
			material, sampling := describeMaterial(t, p.Material)
			for _, i := range p.Indices {
				c := maps.Clone(material)
				position := mgl64.TransformCoordinate(mgl64.Vec3(wide(p.Positions[i][:]...)), world)
				c["position"], c["normal"], c["color"] = position[:], direction(p.Normals[i][:]), wide(1, 1, 1, 1)
				if p.Colors != nil {
					c["color"] = wide(p.Colors[i][:]...)
				}
				if sampling != nil {
					uv := p.UVs[i]
					c["uv"] = wide(uv[0]*sampling.Scale[0]+sampling.Offset[0], uv[1]*sampling.Scale[1]+sampling.Offset[1], 0)
				}
				if p.Tangents != nil {
					c["tangent"] = append(direction(p.Tangents[i][:]), float64(p.Tangents[i][3]))
				}
				corners = append(corners, c)
			}
		}
		corners = append(corners, drawn(t, node.Children, world)...)
	}
	return corners
}

// describeMaterial gives each map as its factor times its first texel.
func describeMaterial(t *testing.T, m *glb.Material) (c corner, sampling *glb.Texture) {
	t.Helper()
	texel := func(texture *glb.Texture) []uint8 {
		if texture == nil {
			return []uint8{255, 255, 255, 255}
		}
		picture, err := pixels.Decode(texture.Image.Data)
		if err != nil {
			t.Fatal(err)
		}
		sampling = texture
		return picture.Pix
	}
	tinted := func(factor []float32, texture *glb.Texture) []float64 {
		levels := texel(texture)
		return wide(factor[0]*srgb.Decode(levels[0]), factor[1]*srgb.Decode(levels[1]), factor[2]*srgb.Decode(levels[2]))
	}
	linear := func(factor float32, texture *glb.Texture, channel int) []float64 {
		return wide(factor * float32(texel(texture)[channel]) / 255)
	}
	c = corner{
		"base":     append(tinted(m.BaseColor[:], m.BaseColorTexture), linear(m.BaseColor[3], m.BaseColorTexture, 3)...),
		"alpha":    {bit(m.Alpha == glb.Mask), bit(m.Alpha == glb.Blend), bit(m.Alpha == glb.Mask) * float64(m.AlphaCutoff)},
		"switches": {bit(m.Unlit), bit(m.DoubleSided)},
	}
	if !m.Unlit {
		c["metallic"] = linear(m.Metallic, m.MetallicRoughnessTexture, 2)
		c["roughness"] = linear(m.Roughness, m.MetallicRoughnessTexture, 1)
		c["occlusion"] = linear(1, m.OcclusionTexture, 0)
		c["emission"] = tinted(m.Emission[:], m.EmissionTexture)
	}
	if m.NormalTexture != nil {
		c["normal map"], sampling = wide(m.NormalScale), m.NormalTexture
	}
	if sampling != nil {
		const uvSet = 0
		c["sampling"] = []float64{bit(sampling.Nearest), bit(sampling.Clamp), uvSet}
	}
	return c, sampling
}

func wide(numbers ...float32) []float64 {
	out := make([]float64, len(numbers))
	for i, n := range numbers {
		out[i] = float64(n)
	}
	return out
}

func bit(on bool) float64 {
	if on {
		return 1
	}
	return 0
}
