package glb

import (
	"bytes"
	"image"
	"image/png"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/input/pixels"
	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// convertSpecGloss replaces a material's diffuse and specular-glossiness textures with base colour and
// metallic-roughness ones. This is the one place where loading has to decode images.
func (l *loader) convertSpecGloss(m *Material, source *specGloss) {
	specular := l.texture(textureIndex(source.SpecularGlossinessTexture), *m.BaseColorTexture)
	if specular == nil {
		return
	}
	var pictures [2]*image.NRGBA
	for i, encoded := range []*Image{m.BaseColorTexture.Image, specular.Image} {
		width, height, err := pixels.Size(encoded.Data)
		// Each is held decoded, resized and encoded again. Resizing can take as long as a square would.
		const bytesPerTexel = 3 * 4
		side := max(width, height)
		l.spend(len(encoded.Data)+width*height*bytesPerTexel+side*side, 1)
		if err == nil {
			pictures[i], err = largestLevel(encoded)
		}
		if err != nil {
			l.warn("texture %.200q cannot be read (%v)"+drawnWithout, encoded.Name, err)
			if i == 0 {
				m.BaseColorTexture = nil
			}
			return
		}
	}
	base, metallicRoughness := resized(pictures[0], pictures[1].Rect), pictures[1]
	convertTexels(base, metallicRoughness, source)
	m.BaseColorTexture.Image = l.encodeImage(m.BaseColorTexture.Image.Name, base)
	specular.Image = l.encodeImage(specular.Image.Name, metallicRoughness)
	m.Metallic, m.Roughness, m.MetallicRoughnessTexture = 1, 1, specular
}

// convertTexels turns diffuse into base colour and specular into metallic-roughness, in place.
func convertTexels(diffuse, specular *image.NRGBA, source *specGloss) {
	gloss := float64(min(max(valueOr(source.GlossinessFactor, 1), 0), 1))
	glossVaries, hasMetal := false, false
	for i := 0; i < len(diffuse.Pix); i += 4 {
		d, s := diffuse.Pix[i:i+4], specular.Pix[i:i+4]
		var diffuseColor, specularColor mgl64.Vec3
		for c := range 3 {
			diffuseColor[c] = float64(srgb.Decode(d[c]))
			specularColor[c] = float64(float64(srgb.Decode(s[c])) * min(max(source.SpecularFactor[c], 0), 1))
		}
		base, metallic := metalAndBase(diffuseColor, specularColor)
		for c := range 3 {
			// The engine rounds down.
			if d[c] = srgb.Encode(float32(base[c])); d[c] > 0 && srgb.Decode(d[c]) > float32(base[c]) {
				d[c]--
			}
		}
		glossVaries, hasMetal = glossVaries || s[3] != 255, hasMetal || metallic > 1e-5
		s[0], s[1], s[2], s[3] = 255, uint8(255-float64(float64(s[3])*gloss)), uint8(255*metallic), 255
	}
	engineConstantMaps(specular, glossVaries, hasMetal)
}

// metalAndBase solves for the metal and base colour that reflect as much as a diffuse and a specular colour.
func metalAndBase(diffuse, specular mgl64.Vec3) (base mgl64.Vec3, metallic float64) {
	const dielectric, tiny = 0.04, 1e-5
	diffuseShare := (1 - max(specular[0], specular[1], specular[2])) / (1 - dielectric)
	if shine := brightness(specular); shine > dielectric {
		b := float64(brightness(diffuse)*diffuseShare) + shine - 2*dielectric
		root := math.Sqrt(float64(b*b) + float64(4*dielectric*(shine-dielectric)))
		metallic = min((root-b)/(2*dielectric), 1)
	}
	share := float64(metallic * metallic)
	for c := range base {
		fromDiffuse := diffuse[c] * diffuseShare / max(1-metallic, tiny)
		fromSpecular := (specular[c] - float64(dielectric*(1-metallic))) / max(metallic, tiny)
		base[c] = fromDiffuse + float64((fromSpecular-fromDiffuse)*share)
	}
	return base, metallic
}

// brightness weighs the squared channels as BT.601 does.
func brightness(c mgl64.Vec3) float64 {
	return math.Sqrt(portable.Dot(mgl64.Vec3{0.299, 0.587, 0.114}, mgl64.Vec3{c[0] * c[0], c[1] * c[1], c[2] * c[2]}))
}

// resized averages the texels that each new one covers. It uses integers, to be the same on every processor.
func resized(from *image.NRGBA, size image.Rectangle) *image.NRGBA {
	if from.Rect == size {
		return from
	}
	to := image.NewNRGBA(size)
	covered := func(i, toSide, fromSide int) (first, end int) {
		first = i * fromSide / toSide
		return first, max((i+1)*fromSide/toSide, first+1)
	}
	for y := range size.Dy() {
		top, bottom := covered(y, size.Dy(), from.Rect.Dy())
		for x := range size.Dx() {
			left, right := covered(x, size.Dx(), from.Rect.Dx())
			var sums [4]int64
			for row := top; row < bottom; row++ {
				for i, level := range from.Pix[from.PixOffset(left, row):from.PixOffset(right, row)] {
					sums[i%4] += int64(level)
				}
			}
			count := int64((bottom - top) * (right - left))
			for c, sum := range sums {
				to.Pix[to.PixOffset(x, y)+c] = uint8((sum + count/2) / count)
			}
		}
	}
	return to
}

func largestLevel(encoded *Image) (*image.NRGBA, error) {
	steps := encoded.Import
	steps.Mipmaps = false
	levels, err := steps.Levels(encoded.Data)
	if err != nil {
		return nil, err
	}
	return levels[0], nil
}

// encodeImage holds a converted picture, to which the engine gives mip levels.
func (l *loader) encodeImage(name string, picture *image.NRGBA) *Image {
	const roomForHeaders = 1 << 10
	file := bytes.NewBuffer(make([]byte, 0, len(picture.Pix)+len(picture.Pix)/100+roomForHeaders))
	abort.If((&png.Encoder{CompressionLevel: png.NoCompression}).Encode(file, picture))
	return &Image{Name: name, Data: file.Bytes(), Import: pixels.Import{Mipmaps: l.settings.hasFile}}
}
