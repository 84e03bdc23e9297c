package glb

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// materialSource is a material as the file states it, with its extensions decoded.
type materialSource struct {
	gltf.Material
	emissive    struct{ EmissiveStrength float64 }
	hasEmissive bool
	specGloss   *specGloss
}

// specGloss is KHR_materials_pbrSpecularGlossiness.
type specGloss struct {
	DiffuseFactor             [4]float64
	DiffuseTexture            *gltf.TextureInfo
	SpecularFactor            [3]float64
	GlossinessFactor          *float64
	SpecularGlossinessTexture *gltf.TextureInfo
}

// noMaterial is the index that stands for a primitive without a material.
const noMaterial = math.MinInt

func (l *loader) material(reference *int) *Material {
	index := *cmp.Or(reference, new(noMaterial))
	return l.materials.get(index, func() *Material {
		source := l.materialSource(index)
		m := l.engineMaterial(source)
		if !finite(m.BaseColor[:]) || !finite(m.Emission[:]) || !finite([]float32{m.Metallic, m.Roughness, m.NormalScale, m.AlphaCutoff}) {
			abort.With(malformed("%s has an infinite value", label("material", m.Name, index)))
		}
		l.uvSets[m] = l.engineUVSets(m, source)
		return m
	})
}

func (l *loader) materialSource(index int) (source *materialSource) {
	text := []byte("{}")
	if index != noMaterial {
		raw := element(l.doc.Materials, index, "material")
		text = *raw
	}
	err := abort.Catch(func() { source = l.parseMaterial(text) })
	if invalid, ok := errors.AsType[formatError](err); ok {
		err = formatError(fmt.Sprintf("%v, in material %d", invalid, index))
	}
	abort.If(err)
	return source
}

func (l *loader) parseMaterial(text []byte) *materialSource {
	l.spend(len(text), jsonCost)
	source := new(materialSource)
	abort.If(decodeJSON(text, &source.Material))
	if source.EmissiveTexture != nil {
		// The library's type cannot tell a black factor from none.
		var stated struct{ EmissiveFactor []float64 }
		abort.If(decodeJSON(text, &stated))
		source.hasEmissive = stated.EmissiveFactor != nil
	}
	source.emissive.EmissiveStrength = 1
	l.extension(source.Extensions, "KHR_materials_emissive_strength", &source.emissive)

	glossy := &specGloss{DiffuseFactor: [4]float64{1, 1, 1, 1}, SpecularFactor: [3]float64{1, 1, 1}}
	if l.extension(source.Extensions, "KHR_materials_pbrSpecularGlossiness", glossy) {
		source.specGloss = glossy
	}
	return source
}

// valueOr returns the number that the file states, or else fallback.
func valueOr(stated *float64, fallback float32) float32 {
	if stated == nil {
		return fallback
	}
	return float32(*stated)
}
