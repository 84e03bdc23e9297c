package export

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	"github.com/qmuntal/gltf"
	"github.com/qmuntal/gltf/modeler"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const unlitExtension = "KHR_materials_unlit"

// flatPitch is the pitch in degrees above which a card lies more than it stands.
const flatPitch = 60

// cardsGLB returns a model that shows the entry with no shader of ours: one card for each chosen
// frame, facing that frame's camera.
func cardsGLB(id string, entry *cache.Entry, page *image.NRGBA) []byte {
	doc := gltf.NewDocument()
	doc.Asset.Generator = "bakeatlas"
	doc.Samplers = []*gltf.Sampler{{
		MagFilter: gltf.MagLinear, MinFilter: gltf.MinLinearMipMapLinear, WrapS: gltf.WrapClampToEdge, WrapT: gltf.WrapClampToEdge,
	}}
	mesh := &gltf.Mesh{Name: id}
	frames := chooseFrames(entry)
	for i, frame := range frames {
		source := abort.Must(modeler.WriteImage(doc, "", "image/png", bytes.NewReader(framePNG(page, frame))))
		doc.Textures = append(doc.Textures, &gltf.Texture{Sampler: new(0), Source: &source})
		material := &gltf.Material{
			AlphaMode: gltf.AlphaMask, AlphaCutoff: new(max(frame.Cutoff, 0)),
			// Among several cards, the back of one is where the opposite view's picture belongs.
			DoubleSided: len(frames) == 1 || entry.Top && len(frames) == 2,
			PBRMetallicRoughness: &gltf.PBRMetallicRoughness{
				BaseColorTexture: &gltf.TextureInfo{Index: i}, MetallicFactor: new(0.0),
			},
		}
		if entry.Shading != "relit" { // the light is in the picture already
			material.Extensions = gltf.Extensions{unlitExtension: struct{}{}}
			doc.ExtensionsUsed = []string{unlitExtension}
		}
		doc.Materials = append(doc.Materials, material)
		mesh.Primitives = append(mesh.Primitives, card(doc, entry.Bounds, frame, i))
	}
	doc.Meshes = []*gltf.Mesh{mesh}
	doc.Nodes = []*gltf.Node{{Name: id, Mesh: new(0)}}
	doc.Scenes[0].Nodes = []int{0}

	var file bytes.Buffer
	if err := gltf.NewEncoder(&file).Encode(doc); err != nil {
		abort.With(fmt.Errorf("%q: %w", id, err))
	}
	return file.Bytes()
}

// chooseFrames takes at most eight views around the upright axis, and the top and bottom if there are
// any. More cards would only thicken the crown.
func chooseFrames(entry *cache.Entry) []*cache.Frame {
	const mostAround, aroundOctahedral = 8, 4
	var wanted []cache.Frame
	spread := func(row []cache.Frame) {
		for i := range min(len(row), mostAround) {
			wanted = append(wanted, row[i*len(row)/min(len(row), mostAround)])
		}
	}
	switch around := len(entry.Frames); {
	case entry.Grid > 0:
		for i := range aroundOctahedral {
			wanted = append(wanted, cache.Frame{Yaw: float64(i) * 360 / aroundOctahedral})
		}
		wanted = append(wanted, cache.Frame{Pitch: 90})
		if entry.Views == "sphere" {
			wanted = append(wanted, cache.Frame{Pitch: -90})
		}
	case entry.Views == "rows":
		spread(levelRow(entry))
		if last := entry.Frames[around-1]; last.Pitch > flatPitch {
			wanted = append(wanted, last)
		}
	default:
		if entry.Top {
			around--
		}
		spread(entry.Frames[:around])
		wanted = append(wanted, entry.Frames[around:]...)
	}
	var chosen []*cache.Frame
	for i := range wanted {
		direction := towardsCamera(&wanted[i])
		nearest, nearness := &entry.Frames[0], math.Inf(-1)
		for f := range entry.Frames {
			if cosine := portable.Dot(towardsCamera(&entry.Frames[f]), direction); cosine > nearness {
				nearest, nearness = &entry.Frames[f], cosine
			}
		}
		if !slices.Contains(chosen, nearest) {
			chosen = append(chosen, nearest)
		}
	}
	return chosen
}

// levelRow returns the row of frames that is nearest to the horizon.
func levelRow(entry *cache.Entry) []cache.Frame {
	level := slices.MinFunc(entry.Frames, func(a, b cache.Frame) int { return cmp.Compare(math.Abs(a.Pitch), math.Abs(b.Pitch)) })
	return slices.DeleteFunc(slices.Clone(entry.Frames), func(frame cache.Frame) bool { return frame.Pitch != level.Pitch })
}

// camera has the frame's right, up and direction to the camera as its columns.
func camera(frame *cache.Frame) mgl64.Mat4 {
	return portable.Euler(mgl64.Vec3{-frame.Pitch, frame.Yaw, 0})
}

func towardsCamera(frame *cache.Frame) mgl64.Vec3 {
	return camera(frame).Col(2).Vec3()
}

func card(doc *gltf.Document, bounds [6]float64, frame *cache.Frame, material int) *gltf.Primitive {
	basis, forward := camera(frame), towardsCamera(frame)
	depth := portable.Dot(crossing(bounds, frame), forward)
	left, bottom, right, top := frame.Quad[0], frame.Quad[1], frame.Quad[2], frame.Quad[3]
	var positions, normals [][3]float32
	for _, corner := range []mgl64.Vec3{{left, bottom, depth}, {right, bottom, depth}, {right, top, depth}, {left, top, depth}} {
		positions, normals = append(positions, narrow(portable.Point(basis, corner))), append(normals, narrow(forward))
	}
	return &gltf.Primitive{
		Material: &material,
		Indices:  new(modeler.WriteIndices(doc, []uint16{0, 1, 2, 0, 2, 3})),
		Attributes: gltf.PrimitiveAttributes{
			gltf.POSITION:   modeler.WritePosition(doc, positions),
			gltf.NORMAL:     modeler.WriteNormal(doc, normals),
			gltf.TEXCOORD_0: modeler.WriteTextureCoord(doc, [][2]float32{{0, 1}, {1, 1}, {1, 0}, {0, 0}}),
		},
	}
}

// crossing is a point on the card. Cards cross at the origin, where a trunk stands, unless the model is
// elsewhere. One that lies flat goes half-way up, and not on the ground.
func crossing(bounds [6]float64, frame *cache.Frame) (point mgl64.Vec3) {
	for axis := range point {
		least, most := bounds[axis], bounds[axis+3]
		if least > 0 || most < 0 || axis == 1 && math.Abs(frame.Pitch) > flatPitch {
			point[axis] = (least + most) / 2
		}
	}
	return point
}

func narrow(v mgl64.Vec3) [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }
