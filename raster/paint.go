package raster

import (
	"fmt"
	"image"
	"sync"
	"sync/atomic"

	"github.com/bakeatlas/bakeatlas/glb"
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
	// coarserColorMap is the next mip level of the base colour, and no texture of its own.
	coarserColorMap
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
	decode  func() ([]*image.NRGBA, error)
	claimed atomic.Bool
	result  atomic.Pointer[decoded]
	small   atomic.Pointer[image.NRGBA]
}

type decoded struct {
	levels []*image.NRGBA
	err    error
}

// get returns the mip levels, the largest first, or nil for an image that cannot be decoded.
func (l *lazyImage) get() []*image.NRGBA {
	if known := l.result.Load(); known != nil {
		return known.levels
	}
	l.claimed.Store(true)
	levels, err := l.decode()
	if err != nil || len(levels) == 0 || levels[0].Rect.Empty() {
		levels = nil
	}
	l.result.Store(&decoded{levels, err})
	return levels
}

func newLazyImage(source *glb.Image, options *Options) *lazyImage {
	l := &lazyImage{source: source}
	switch {
	case options.Levels != nil:
		l.decode = func() ([]*image.NRGBA, error) { return options.Levels(source) }
	case options.Decode != nil:
		l.decode = func() ([]*image.NRGBA, error) {
			plain, err := options.Decode(source)
			if err != nil {
				return nil, err
			}
			return source.Import.LevelsOf(plain, source.Data), nil
		}
	default:
		l.decode = sync.OnceValues(func() ([]*image.NRGBA, error) { return source.Import.Levels(source.Data) })
	}
	return l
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
func paintParts(s *scene, options *Options) palette {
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
					images[texture.Image] = newLazyImage(texture.Image, options)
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
