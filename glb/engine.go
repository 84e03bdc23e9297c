package glb

// This file holds every rule by which Godot 4.6 parts from the glTF specification, and by which we follow
// it. docs/models.md lists them, and the integration tests hold them against the engine.

import "github.com/qmuntal/gltf"

// engineMaterial builds the StandardMaterial3D that the engine makes of a material.
func (l *loader) engineMaterial(source *materialSource) (*Material, error) {
	m := &Material{
		Name:        source.Name,
		AlphaCutoff: valueOr(source.AlphaCutoff, 0.5),
		DoubleSided: source.DoubleSided,
		Unlit:       source.unlit,
		// Without pbrMetallicRoughness a material is not metal.
		Metallic:    0,
		Roughness:   1,
		NormalScale: 1,
	}
	switch source.AlphaMode {
	case gltf.AlphaMask:
		m.Alpha = Mask
	case gltf.AlphaBlend:
		m.Alpha = Blend
	case gltf.AlphaOpaque:
	}

	var base, metallicRoughness *gltf.TextureInfo
	color := [4]float64{1, 1, 1, 1}
	if glossy := source.specGloss; glossy != nil {
		// Specular colour counts only in textures, and no glossiness is rough.
		color, base = glossy.DiffuseFactor, glossy.DiffuseTexture
		m.Roughness = 1 - min(max(valueOr(glossy.GlossinessFactor, 0), 0), 1)
	} else if pbr := source.PBRMetallicRoughness; pbr != nil {
		color, base, metallicRoughness = pbr.BaseColorFactorOrDefault(), pbr.BaseColorTexture, pbr.MetallicRoughnessTexture
		m.Metallic, m.Roughness = valueOr(pbr.MetallicFactor, 1), valueOr(pbr.RoughnessFactor, 1)
	}
	for i, c := range color {
		m.BaseColor[i] = float32(c)
	}

	sampling, err := l.engineSampling(base, source.specGloss == nil)
	if err != nil {
		return nil, err
	}
	if m.BaseColorTexture, err = l.texture(textureIndex(base), sampling); err != nil || m.Unlit {
		// An unlit material shows its base colour and nothing else.
		return m, err
	}
	if m.MetallicRoughnessTexture, err = l.texture(textureIndex(metallicRoughness), sampling); err != nil {
		return nil, err
	}
	if normal := source.NormalTexture; normal != nil {
		m.NormalScale = valueOr(normal.Scale, 1)
		if m.NormalTexture, err = l.texture(normal.Index, sampling); err != nil {
			return nil, err
		}
	}
	if occlusion := source.OcclusionTexture; occlusion != nil {
		// Its strength is ignored.
		if m.OcclusionTexture, err = l.texture(occlusion.Index, sampling); err != nil {
			return nil, err
		}
	}
	return m, l.engineEmission(m, source, sampling)
}

// engineSampling returns the one way in which all maps of a material are read. It comes from the base
// colour's slot alone, and always uses the first UV set.
func (l *loader) engineSampling(base *gltf.TextureInfo, transformed bool) (Texture, error) {
	sampler := l.sampler(base)
	// The transform's rotation and UV set are ignored.
	transform := struct{ Offset, Scale [2]float32 }{Scale: [2]float32{1, 1}}
	if base != nil && transformed {
		if _, err := extension(base.Extensions, "KHR_texture_transform", &transform); err != nil {
			return Texture{}, err
		}
	}
	return Texture{
		Scale:  transform.Scale,
		Offset: transform.Offset,
		// There is one switch for both axes, and no mirrored repeat.
		Clamp: sampler.WrapS != gltf.WrapRepeat || sampler.WrapT != gltf.WrapRepeat,
		// The filter for minification also magnifies.
		Nearest: sampler.MinFilter == gltf.MinNearest || sampler.MinFilter == gltf.MinNearestMipMapNearest ||
			sampler.MinFilter == gltf.MinNearestMipMapLinear,
	}, nil
}

func (l *loader) engineEmission(m *Material, source *materialSource, sampling Texture) (err error) {
	factor := source.EmissiveFactor
	if source.EmissiveTexture != nil {
		if !source.hasEmissive {
			factor = [3]float64{1, 1, 1}
		}
		// A texture that is missing reads as black.
		if m.EmissionTexture, err = l.texture(&source.EmissiveTexture.Index, sampling); m.EmissionTexture == nil {
			return err
		}
	}
	for i, c := range factor {
		m.Emission[i] = float32(c * source.emissiveStrength)
	}
	return nil
}

// engineNormal is the normal, in its mesh's space, of every vertex of a primitive that has none.
func engineNormal() [3]float32 { return [3]float32{0, 0, 1} }
