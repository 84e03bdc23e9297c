package glb

import (
	"iter"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

// Model is a file's default scene as Godot shows it standing still. Nothing in it is changed after
// loading, so primitives, materials and images are shared freely.
type Model struct {
	Roots []*Node
	// Warnings say what was left out or looks wrong, without naming the model's own file.
	Warnings []string
	// NeedsEngine says that one of the warnings is about what Godot's importer does and Load does not.
	NeedsEngine bool
}

// Nodes yields all the nodes, each before its children.
func (m *Model) Nodes(yield func(*Node) bool) { walk(m.Roots, true, yield) }

// ShownNodes is Nodes without the hidden ones and those below them.
func (m *Model) ShownNodes(yield func(*Node) bool) { walk(m.Roots, false, yield) }

func walk(nodes []*Node, withHidden bool, yield func(*Node) bool) (finished bool) {
	return !slices.ContainsFunc(nodes, func(n *Node) bool {
		return (withHidden || !n.Hidden) && (!yield(n) || !walk(n.Children, withHidden, yield))
	})
}

// Primitives lists the primitives of some nodes, once for each instance.
func Primitives(nodes iter.Seq[*Node]) (all []*Primitive) {
	for node := range nodes {
		all = append(all, node.Mesh...)
	}
	return all
}

// Node is one part of a model.
type Node struct {
	Name string
	// Transform leads from the node's space to its parent's.
	Transform mgl64.Mat4
	// Hidden hides the node with its children.
	Hidden bool
	// VisibilityRange is the least and the greatest distance in metres at which the game shows the node's
	// own mesh. Zero is no limit.
	VisibilityRange [2]float64
	Mesh            []*Primitive
	Children        []*Node
}

// Primitive is a list of triangles with one material, with its skin already applied.
// Every attribute is nil or as long as Positions, every value is finite, and every vertex is used.
type Primitive struct {
	// Indices has three valid indices for each triangle, counter-clockwise from the front.
	Indices   []uint32
	Positions [][3]float32
	// Normals is never nil, and has unit vectors.
	Normals [][3]float32
	// Tangents is set where the material has a normal map. The bitangent is cross(normal, xyz) * w.
	Tangents [][4]float32
	// UVs serve the material's textures. They read as zeros where nil.
	UVs [][2]float32
	// SecondUVs serve the textures that ask for them.
	SecondUVs [][2]float32
	// Colors are linear with straight alpha, and multiply the base colour. They may be nil.
	Colors [][4]float32
	// Material is never nil.
	Material *Material
}

// AlphaMode says what a material's alpha does.
type AlphaMode uint8

// The alpha modes of glTF, and Hash, which only a snapshot has. That is a mask with a random cutoff for each pixel.
const (
	Opaque AlphaMode = iota
	Mask
	Hash
	Blend
)

// UsualSpecular is the Specular of every material that Godot makes from glTF.
const UsualSpecular = 0.5

// Material is a metallic-roughness material. Its factors are linear, and its textures may be nil.
type Material struct {
	Name        string
	Alpha       AlphaMode
	AlphaCutoff float32
	DoubleSided bool
	Unlit       bool

	BaseColor [4]float32
	// BaseColorTexture is sRGB with straight alpha, and multiplies BaseColor.
	BaseColorTexture *Texture

	Metallic, Roughness float32
	// MetallicRoughnessTexture multiplies Roughness by its green and Metallic by its blue.
	MetallicRoughnessTexture *Texture

	NormalScale   float32
	NormalTexture *Texture

	// OcclusionTexture's red dims the light of the sky.
	OcclusionTexture *Texture

	// Emission includes its strength. EmissionTexture is sRGB and multiplies it.
	Emission        [3]float32
	EmissionTexture *Texture

	// The rest is Godot's own, and has other values than glTF's only in a snapshot or by an import setting.

	// Specular is the strength of a non-metal's reflection, from 0 to 1.
	Specular float32
	// Backlight is the share of a light that comes through from behind. BacklightTexture is linear, and is added to it.
	Backlight        [3]float32
	BacklightTexture *Texture
	// NoPrepass keeps even the opaque parts of a blended material from hiding what is drawn after them.
	NoPrepass bool
	NoShadow  bool
}

// Textures lists all that the material has. Some may be nil.
func (m *Material) Textures() [6]*Texture {
	return [...]*Texture{m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.OcclusionTexture, m.EmissionTexture, m.BacklightTexture}
}

// Texture is an image and the way to read it.
type Texture struct {
	Image *Image
	// The image is read at uv*Scale + Offset, with (0, 0) at its top left.
	Scale, Offset [2]float32
	// Clamp stops at the image's edges where the default repeats it.
	Clamp bool
	// Nearest takes the nearest texel where the default blends four.
	Nearest bool
	// NoMipmaps reads the full-size image from any distance, even if it has mip levels.
	NoMipmaps bool
	// SecondUVs reads the image at the primitive's SecondUVs.
	SecondUVs bool
}

// Image is a picture that is still encoded, so that one that nobody sees costs nothing.
type Image struct {
	// Name is for messages.
	Name string
	// Path is the file that Data came from, or empty for an embedded or converted image.
	Path string
	// Data is a PNG, JPEG, WebP, TGA or BMP file. It must not be changed.
	Data []byte
	// Import is what Godot's importer does to the pixels. It is zero unless the model has a .import file.
	Import pixels.Import
}
