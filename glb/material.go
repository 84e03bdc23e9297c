package glb

import (
	"errors"
	"fmt"
	"math"

	"github.com/qmuntal/gltf"
)

// materialSource is a material as the file states it, with its extensions decoded.
type materialSource struct {
	gltf.Material
	unlit            bool
	emissiveStrength float64
	hasEmissive      bool
	specGloss        *specGloss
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

func (l *loader) material(reference *int) (*Material, error) {
	index := noMaterial
	if reference != nil {
		index = *reference
	}
	return l.materials.get(index, func() (*Material, error) {
		source, err := l.materialSource(index)
		if err != nil {
			return nil, err
		}
		m, err := l.engineMaterial(source)
		if err != nil {
			return nil, err
		}
		if !finite(m.BaseColor[:]) || !finite(m.Emission[:]) || !finite([]float32{m.Metallic, m.Roughness, m.NormalScale, m.AlphaCutoff}) {
			return nil, malformed("%s has an infinite value", label("material", m.Name, index))
		}
		l.uvSets[m] = l.engineUVSets(m, source)
		return m, nil
	})
}

func (l *loader) materialSource(index int) (*materialSource, error) {
	text := []byte("{}")
	if index != noMaterial {
		raw, err := element(l.doc.Materials, index, "material")
		if err != nil {
			return nil, err
		}
		text = *raw
	}
	source, err := l.parseMaterial(text)
	if invalid, ok := errors.AsType[formatError](err); ok {
		return nil, formatError(fmt.Sprintf("%v, in material %d", invalid, index))
	}
	return source, err
}

func (l *loader) parseMaterial(text []byte) (*materialSource, error) {
	if err := l.spend(len(text), jsonCost); err != nil {
		return nil, err
	}
	source := new(materialSource)
	if err := decodeJSON(text, &source.Material); err != nil {
		return nil, err
	}
	if source.EmissiveTexture != nil {
		// The library's type cannot tell a black factor from none.
		var stated struct{ EmissiveFactor []float64 }
		if err := decodeJSON(text, &stated); err != nil {
			return nil, err
		}
		source.hasEmissive = stated.EmissiveFactor != nil
	}
	_, source.unlit = source.Extensions["KHR_materials_unlit"]

	strength := struct{ EmissiveStrength float64 }{1}
	if _, err := l.extension(source.Extensions, "KHR_materials_emissive_strength", &strength); err != nil {
		return nil, err
	}
	source.emissiveStrength = strength.EmissiveStrength

	glossy := &specGloss{DiffuseFactor: [4]float64{1, 1, 1, 1}, SpecularFactor: [3]float64{1, 1, 1}}
	found, err := l.extension(source.Extensions, "KHR_materials_pbrSpecularGlossiness", glossy)
	if found {
		source.specGloss = glossy
	}
	return source, err
}

// valueOr returns the number that the file states, or else fallback.
func valueOr(stated *float64, fallback float32) float32 {
	if stated == nil {
		return fallback
	}
	return float32(*stated)
}
