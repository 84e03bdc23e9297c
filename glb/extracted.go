package glb

import (
	"bytes"
	"path"
	"strconv"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
)

// The values of the import setting gltf/embedded_image_handling.
const (
	discardImages = "0"
	extractImages = "1"
	basisImages   = "2"
)

// importImage makes an image what the game draws after the editor has imported it. It returns nil for
// one that the importer discards.
func (l *loader) importImage(index int, image *Image) *Image {
	if image.Path != "" {
		s, _ := l.readImageSettings(image.Path)
		image.Import = s.Import
		return image
	}
	switch l.settings.embeddedImages {
	case discardImages:
		l.warn("the import setting gltf/embedded_image_handling=0 discards the model's textures, so it is drawn without them")
		return nil
	case extractImages:
		l.useExtracted(index, image)
	case basisImages:
		image.Import.Mipmaps = true
	}
	return image
}

// readImageSettings gives the defaults for an image whose .import file is not found, or is damaged.
func (l *loader) readImageSettings(file string) (s pixels.Settings, found bool) {
	name := file + ".import"
	text, found := l.readFile(name)
	if !found {
		return pixels.DefaultSettings(), false
	}
	s, err := pixels.ParseSettings(text)
	if err != nil {
		l.warn("%q is damaged (%v); the texture is drawn with the default settings", name, err)
	}
	return s, err == nil
}

// useExtracted follows the importer, which writes an embedded image to a file beside the model and draws
// that. It keeps the file, repainted or not, until the model comes with other pixels.
func (l *loader) useExtracted(index int, image *Image) {
	file := l.extractedFile(index, image.Data)
	s, found := l.readImageSettings(file)
	if image.Import = s.Import; !found {
		return
	}
	data, found := l.readFile(file)
	if !found || bytes.Equal(data, image.Data) {
		return
	}
	if s.EmbeddedSum != "" {
		// An image that is too large to decode is not decoded, so it costs nothing.
		width, height, _ := pixels.Size(image.Data)
		l.spend(width*height, 1)
		if pixels.DiffersFromSum(image.Data, s.EmbeddedSum) {
			image.Import.Mipmaps = true // The import that overwrites the file also turns these on.
			return
		}
	}
	image.Name, image.Path, image.Data = file, file, data
}

// extractedFile is the path that the importer gives an embedded image.
func (l *loader) extractedFile(index int, data []byte) string {
	if l.imageNames == nil {
		l.imageNames = engineImageNames(l.doc.Images)
	}
	source, extension := &l.doc.Images[index], ".png"
	kind := source.MimeType
	if header, _, found := strings.Cut(source.URI[:min(len(source.URI), maxPathBytes)], ";base64"); found && kind == "" {
		kind = strings.TrimPrefix(header, "data:")
	}
	switch {
	case kind == "image/jpeg":
		extension = ".jpg"
	case kind == "image/webp" && bytes.HasPrefix(data, []byte("RIFF")):
		extension = ".webp"
	}
	// The engine takes an extension off twice, so "oak.v2.glb" gives "oak".
	model := withoutExtension(withoutExtension(path.Base(l.name)))
	return path.Join(path.Dir(l.name), model+"_"+l.imageNames[index]+extension)
}

// engineImageNames makes the images' names fit for files, and unique.
func engineImageNames(images []gltf.Image) []string {
	// No file system takes a longer name, so there is no such file whatever the rest of the name is.
	const maxNameBytes = 255
	names, taken := make([]string, len(images)), map[string]bool{}
	for i, image := range images {
		if image.URI == "" && image.BufferView == nil {
			continue
		}
		name := withoutExtension(image.Name[strings.LastIndexAny(image.Name, `/\`)+1:])
		name = strings.Map(func(r rune) rune {
			if r < ' ' || strings.ContainsRune(`:?*"|%<>`, r) {
				return '_'
			}
			return r
		}, strings.TrimFunc(name, func(r rune) bool { return r <= ' ' }))
		if name == "" || len(name) > maxNameBytes {
			name = strconv.Itoa(i)
		}
		for taken[name] {
			name += "_" + strconv.Itoa(i)
		}
		names[i], taken[name] = name, true
	}
	return names
}

func withoutExtension(name string) string { return strings.TrimSuffix(name, path.Ext(name)) }
