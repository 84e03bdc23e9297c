package raster

import (
	"fmt"
	"image"
	"sync"
	"sync/atomic"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/pixels"
)

// pass says when and how a material's triangles are drawn.
type pass uint8

const (
	solidPass pass = iota
	maskedPass
	blendedPass
)

// The roles that a material's textures have.
const (
	baseColorMap = iota
	metalRoughMap
	normalMap
	occlusionMap
	emissionMap
	mapCount
)

// paint is a material with its images, which are decoded when a triangle first shows them.
type paint struct {
	*glb.Material
	pass     pass
	textures [mapCount]*glb.Texture
	images   [mapCount]*lazyImage
}

// lazyImage holds no lock while it is decoded: Options.Decode may have better work for a goroutine that
// would wait.
type lazyImage struct {
	source  *glb.Image
	decode  func() (*image.NRGBA, error)
	claimed atomic.Bool
	result  atomic.Pointer[decoded]
}

type decoded struct {
	pixels *image.NRGBA
	err    error
}

// get returns nil for an image that cannot be decoded.
func (l *lazyImage) get() *image.NRGBA {
	if known := l.result.Load(); known != nil {
		return known.pixels
	}
	l.claimed.Store(true)
	pixels, err := l.decode()
	if err != nil || pixels.Rect.Empty() {
		pixels = nil
	}
	l.result.Store(&decoded{pixels, err})
	return pixels
}

func newLazyImage(source *glb.Image, decode func(*glb.Image) (*image.NRGBA, error)) *lazyImage {
	if decode == nil {
		return &lazyImage{source: source, decode: sync.OnceValues(func() (*image.NRGBA, error) { return pixels.Decode(source.Data) })}
	}
	return &lazyImage{source: source, decode: func() (*image.NRGBA, error) { return decode(source) }}
}

// decodeUnclaimed lets goroutines that need the same material each decode another of its images,
// where they would otherwise all wait for the first.
func (p *paint) decodeUnclaimed() {
	for _, image := range p.images {
		if image != nil && !image.claimed.Load() && !image.claimed.Swap(true) {
			image.get()
		}
	}
}

// palette is the images of one sprite, in the order of their first use.
type palette []*lazyImage

// paintParts gives every part its paint.
func paintParts(s *scene, decode func(*glb.Image) (*image.NRGBA, error)) palette {
	var all palette
	paints, images := map[*glb.Material]*paint{}, map[*glb.Image]*lazyImage{}
	for i := range s.parts {
		material := s.parts[i].Material
		if paints[material] == nil {
			p := newPaint(material)
			for role, texture := range p.textures {
				if texture == nil {
					continue
				}
				if images[texture.Image] == nil {
					images[texture.Image] = newLazyImage(texture.Image, decode)
					all = append(all, images[texture.Image])
				}
				p.images[role] = images[texture.Image]
			}
			paints[material] = p
		}
		s.parts[i].paint = paints[material]
	}
	return all
}

func newPaint(m *glb.Material) *paint {
	p := &paint{Material: m}
	switch m.Alpha {
	case glb.Mask:
		p.pass = maskedPass
	case glb.Blend:
		p.pass = blendedPass
	case glb.Opaque:
	}
	p.textures[baseColorMap] = m.BaseColorTexture
	if m.Unlit {
		return p
	}
	p.textures[metalRoughMap] = m.MetallicRoughnessTexture
	p.textures[normalMap] = m.NormalTexture
	p.textures[occlusionMap] = m.OcclusionTexture
	if m.Emission != [3]float32{} {
		p.textures[emissionMap] = m.EmissionTexture
	}
	return p
}

func (p *paint) glows() bool { return p.Unlit || p.Emission != [3]float32{} }

func (p palette) warnings() []string {
	var warnings []string
	for _, image := range p {
		if result := image.result.Load(); result != nil && result.err != nil {
			warnings = append(warnings, fmt.Sprintf("texture %q is left out: %v", image.source.Name, result.err))
		}
	}
	return warnings
}
