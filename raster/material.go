package raster

import (
	"image"
	"sync/atomic"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
)

// The texture slots of a material.
const (
	baseColorMap = iota
	// coarserColorMap is not a texture of its own: it is the second mip level of the trilinearly filtered base colour.
	coarserColorMap
	metalRoughMap
	normalMap
	occlusionMap
	emissionMap
	backlightMap
	mapCount
)

// material is a glTF material with its images, which are decoded when a visible triangle first needs them.
type material struct {
	*glb.Material
	textures [mapCount]*glb.Texture
	images   [mapCount]*lazyImage
}

// lazyImage is an image that is decoded on demand. It takes no lock, so that the Decoder, which sees every caller, can
// give a waiting goroutine's core to other work.
type lazyImage struct {
	source         *glb.Image
	decode         Decoder
	claimed        atomic.Bool
	levels         atomic.Pointer[[]*image.NRGBA]
	knownThumbnail atomic.Pointer[image.NRGBA]
}

// get returns the mip levels, the largest first, or nil for an image that cannot be decoded.
func (l *lazyImage) get() []*image.NRGBA {
	if known := l.levels.Load(); known != nil {
		return *known
	}
	l.claimed.Store(true)
	levels, err := l.decode(l.source)
	if err != nil || len(levels) == 0 || levels[0].Rect.Empty() {
		levels = nil
	}
	l.levels.Store(new(levels))
	return levels
}

// decodeUnclaimed decodes the images that no other goroutine has started on. Goroutines that meet a new material
// together then split its images between them, instead of all waiting for the first.
func (m *material) decodeUnclaimed() {
	for _, image := range m.images {
		if image != nil && !image.claimed.Load() && !image.claimed.Swap(true) {
			image.get()
		}
	}
}

// bindMaterials gives every part its material. Parts share materials, and materials share images.
func bindMaterials(s *Geometry, levels Decoder) {
	bound, images := map[*glb.Material]*material{}, map[*glb.Image]*lazyImage{}
	for i := range s.Parts {
		source := s.Parts[i].Material
		if bound[source] == nil {
			m := newMaterial(source)
			for slot, texture := range m.textures {
				if texture == nil {
					continue
				}
				if images[texture.Image] == nil {
					images[texture.Image] = &lazyImage{source: texture.Image, decode: levels}
				}
				m.images[slot] = images[texture.Image]
			}
			bound[source] = m
		}
		s.Parts[i].material = bound[source]
	}
}

func newMaterial(source *glb.Material) *material {
	m := &material{Material: source}
	m.textures[baseColorMap] = source.BaseColorTexture
	if source.Unlit {
		return m
	}
	m.textures[metalRoughMap] = source.MetallicRoughnessTexture
	m.textures[normalMap] = source.NormalTexture
	m.textures[occlusionMap] = source.OcclusionTexture
	m.textures[backlightMap] = source.BacklightTexture
	if source.Emission != [3]float32{} {
		m.textures[emissionMap] = source.EmissionTexture
	}
	return m
}

// optionalMaps returns those that a relit sprite has only if a material needs them.
func (m *material) optionalMaps() (maps spritemap.Set) {
	if m.Unlit || m.Emission != [3]float32{} {
		maps |= spritemap.Emission
	}
	if !m.Unlit && (m.Backlight != [3]float32{} || m.BacklightTexture != nil || m.Specular != glb.UsualSpecular) {
		maps |= spritemap.Backlight
	}
	return maps
}
