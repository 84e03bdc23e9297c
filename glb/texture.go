package glb

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

// drawnWithout ends the warning about a texture that cannot be had.
const drawnWithout = "; the model is drawn without it"

// texture returns a texture that is read in the way of sampling, or nil with a warning if it has no image.
func (l *loader) texture(index *int, sampling Texture) *Texture {
	if index == nil {
		return nil
	}
	if !has(l.doc.Textures, *index) {
		l.warn("a material uses texture %d, which the file does not have"+drawnWithout, *index)
		return nil
	}
	source := &l.doc.Textures[*index]
	var webP struct{ Source *int }
	l.extension(source.Extensions, "EXT_texture_webp", &webP)
	image := cmp.Or(webP.Source, source.Source)
	if _, isBasis := source.Extensions["KHR_texture_basisu"]; isBasis && image == nil && l.settings.imported {
		l.needEngine("%s has only a KTX2 image"+drawnWithout, label("texture", source.Name, *index))
		return nil
	}
	if image == nil || !has(l.doc.Images, *image) {
		l.warn("%s has no PNG, JPEG or WebP image"+drawnWithout, label("texture", source.Name, *index))
		return nil
	}
	if sampling.Image = l.image(*image); sampling.Image == nil {
		return nil
	}
	return &sampling
}

// textureIndex returns the texture that a material's slot names, if any.
func textureIndex(slot *gltf.TextureInfo) *int {
	if slot == nil {
		return nil
	}
	return &slot.Index
}

// sampler returns the sampler of a material's slot, or the default.
func (l *loader) sampler(slot *gltf.TextureInfo) gltf.Sampler {
	if slot != nil && has(l.doc.Textures, slot.Index) {
		if index := l.doc.Textures[slot.Index].Sampler; index != nil && has(l.doc.Samplers, *index) {
			return l.doc.Samplers[*index]
		}
	}
	return gltf.Sampler{}
}

// image returns nil, with a warning, for an image that is missing or of a kind that cannot be drawn.
func (l *loader) image(index int) *Image {
	return l.images.get(index, func() *Image {
		source := &l.doc.Images[index]
		image := &Image{Name: cmp.Or(source.Name, fmt.Sprintf("image %d", index))}
		var absent error
		switch {
		case source.URI != "":
			image.Data, image.Path, absent = l.readURI(source.URI)
		case source.BufferView != nil:
			image.Data, _ = l.view(*source.BufferView)
		}
		if absent != nil {
			l.warn("texture %s"+drawnWithout, absent)
			return nil
		}
		image.Name = cmp.Or(image.Path, image.Name)
		if l.settings.hasFile {
			if image = l.importImage(index, image); image == nil {
				return nil
			}
		}
		if l.settings.imported && extra(source.Extras, "mipmaps") == true {
			image.Import.Mipmaps = true // A snapshot's image, which the editor has imported already.
		}
		if !l.canDraw(image) {
			return nil
		}
		return image
	})
}

// canDraw warns if it returns false. The editor imports more kinds of image than glTF allows, and knows
// them by their files' names.
func (l *loader) canDraw(image *Image) bool {
	if isImage(image.Data) {
		return true
	}
	warn := l.warn
	if extension := strings.ToLower(path.Ext(image.Path)); l.settings.imported && len(image.Data) > 0 {
		switch extension {
		case ".tga":
			return true
		case ".bmp":
			if _, _, err := pixels.Size(image.Data); err != nil {
				l.needEngine("texture %.200q: %v"+drawnWithout, image.Name, err)
				return false
			}
			return true
		case ".dds", ".ktx", ".ktx2", ".svg", ".exr", ".hdr", ".tres", ".res":
			warn = l.needEngine
		}
	}
	warn("texture %.200q is %s"+drawnWithout, image.Name, describeNonImage(image.Data))
	return false
}

func describeNonImage(data []byte) string {
	if len(data) == 0 {
		return "empty"
	}
	if what := identify(data); what != "" {
		return "not a PNG, JPEG or WebP file but " + what
	}
	return "not a PNG, JPEG or WebP file"
}
