package glb

// This file holds every rule by which Godot 4.6 parts from the glTF specification, and by which we follow
// it. docs/reference/models.md lists the common ones, and the integration tests hold them all against the engine.

import (
	"image"
	"slices"

	"github.com/qmuntal/gltf"
)

// engineMaterial builds the StandardMaterial3D that the engine makes of a material.
func (l *loader) engineMaterial(source *materialSource) *Material {
	_, unlit := source.Extensions["KHR_materials_unlit"]
	m := &Material{
		Name:        source.Name,
		AlphaCutoff: valueOr(source.AlphaCutoff, 0.5),
		DoubleSided: source.DoubleSided,
		Unlit:       unlit,
		// Without pbrMetallicRoughness a material is not metal.
		Metallic:    0,
		Roughness:   1,
		NormalScale: 1,
		Specular:    UsualSpecular,
	}
	switch source.AlphaMode {
	case gltf.AlphaMask:
		m.Alpha = Mask
	case gltf.AlphaBlend:
		m.Alpha = Blend
	case gltf.AlphaOpaque:
	}
	if l.settings.nameSuffixes && hasSuffix(m.Name, "alpha") {
		m.Alpha = Blend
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

	sampling := l.engineSampling(base, source.specGloss == nil)
	// Close up the engine blurs these texels too. But the importer gives them mip levels and bleeds colour
	// into the clear ones, so far away their density and colour show, which blending full-size texels loses.
	// That stands in for the mip levels of a model whose import settings are not known yet.
	if l.settings.imported && !l.settings.hasFile && m.Alpha != Opaque && l.sampler(base).MagFilter == gltf.MagNearest {
		sampling.Nearest = true
	}
	m.BaseColorTexture = l.texture(textureIndex(base), sampling)
	if source.specGloss != nil && m.BaseColorTexture != nil {
		// Only a material with both of the extension's textures is converted.
		l.convertSpecGloss(m, source.specGloss)
	}
	l.snapshotMaterial(m, source, sampling)
	if m.Unlit {
		m.MetallicRoughnessTexture = nil
		return m
	}
	if metallicRoughness != nil {
		m.MetallicRoughnessTexture = l.texture(&metallicRoughness.Index, sampling)
	}
	if normal := source.NormalTexture; normal != nil {
		m.NormalScale = valueOr(normal.Scale, 1)
		m.NormalTexture = l.texture(normal.Index, sampling)
	}
	if occlusion := source.OcclusionTexture; occlusion != nil {
		// Its strength is ignored.
		m.OcclusionTexture = l.texture(occlusion.Index, sampling)
	}
	l.engineEmission(m, source, sampling)
	return m
}

// engineSampling returns the one way in which all maps of a material are read. It comes from the base
// colour's slot alone, and always uses the first UV set.
func (l *loader) engineSampling(base *gltf.TextureInfo, transformed bool) Texture {
	sampler := l.sampler(base)
	// The transform's rotation and UV set are ignored.
	transform := struct{ Offset, Scale [2]float32 }{Scale: [2]float32{1, 1}}
	if base != nil && transformed {
		l.extension(base.Extensions, "KHR_texture_transform", &transform)
	}
	return Texture{
		Scale:  transform.Scale,
		Offset: transform.Offset,
		// The vertical axis decides for both, and a mirrored repeat clamps.
		Clamp: sampler.WrapT != gltf.WrapRepeat,
		// The filter for minification also magnifies.
		Nearest: sampler.MinFilter == gltf.MinNearest || sampler.MinFilter == gltf.MinNearestMipMapNearest ||
			sampler.MinFilter == gltf.MinNearestMipMapLinear,
		NoMipmaps: sampler.MinFilter == gltf.MinNearest || sampler.MinFilter == gltf.MinLinear,
	}
}

func (l *loader) engineEmission(m *Material, source *materialSource, sampling Texture) {
	factor := source.EmissiveFactor
	if source.EmissiveTexture != nil {
		if !source.hasEmissive {
			factor = [3]float64{1, 1, 1}
		}
		// A texture that is missing reads as black.
		if m.EmissionTexture = l.texture(&source.EmissiveTexture.Index, sampling); m.EmissionTexture == nil {
			return
		}
	}
	for i, c := range factor {
		m.Emission[i] = float32(c * source.emissive.EmissiveStrength)
	}
}

// engineNormal is the normal, in its mesh's space, of every vertex of a primitive that has none.
func engineNormal() [3]float32 { return [3]float32{0, 0, 1} }

// engineTangents returns tangents for a primitive that has a normal map and no tangents of its own. Only
// the importer derives them from the texture coordinates.
func (l *loader) engineTangents(p *Primitive) [][4]float32 {
	if l.settings.ensureTangents && p.UVs != nil {
		return generateTangents(p)
	}
	tangents := make([][4]float32, len(p.Normals))
	for i, normal := range p.Normals {
		tangents[i] = arbitraryTangent(widen(normal))
	}
	return tangents
}

// arbitraryTangent is the tangent that the engine's renderer gives a vertex that has none.
func arbitraryTangent(n vec3) [4]float32 {
	t, ok := vec3{n.z, -n.x, n.y}.cross(n).unit()
	if !ok {
		t, _ = vec3{1, 0, 0}.cross(n).unit()
	}
	return t.tangent(1)
}

// engineColor returns a channel of a vertex colour as the engine stores it: cut, not rounded, to a byte.
func engineColor(channel float32) uint8 {
	return uint8(min(max(float64(channel)*255, 0), 255))
}

// engineConstantMaps finishes a map that was converted from specular and glossiness. The engine drops a
// channel that holds only its neutral value, and the factor of 1 then makes it fully rough or metal.
func engineConstantMaps(metallicRoughness *image.NRGBA, glossVaries, hasMetal bool) {
	for texel := range slices.Chunk(metallicRoughness.Pix, 4) {
		if !glossVaries {
			texel[1] = 255
		}
		if !hasMetal {
			texel[2] = 255
		}
	}
}

// engineRoots returns the nodes at the top of the scene that the engine builds.
func (l *loader) engineRoots(parents []int) []int {
	if l.singleRoot() {
		return []int{0}
	}
	if len(l.doc.Scenes) > 0 && !l.settings.everyScene {
		scene := element(l.doc.Scenes, l.doc.Scene, "scene")
		return scene.Nodes
	}
	var roots []int
	for index, parent := range parents {
		if parent == noNode {
			roots = append(roots, index)
		}
	}
	if len(roots) > 0 && !l.settings.everyScene {
		l.warn("the file has no scene, so Godot draws nothing of it: export it again. All its nodes are drawn")
	}
	return roots
}

// singleRoot reports whether node 0 is the engine's scene itself, as in a file that Godot exported.
func (l *loader) singleRoot() bool {
	return slices.Contains(l.doc.ExtensionsUsed, "GODOT_single_root")
}

// engineIgnores warns of what a node with a mesh asks for, and the engine leaves out.
func (l *loader) engineIgnores(index int, mesh *gltf.Mesh) {
	node := &l.doc.Nodes[index]
	weights := mesh.Weights
	if node.Weights != nil {
		weights = node.Weights
	}
	l.spend(len(weights), 1)
	if slices.ContainsFunc(weights, func(weight float64) bool { return weight != 0 }) {
		l.warn("%s has default morph weights, which Godot starts at 0, so it is drawn in its basic shape: apply the shape keys",
			label("node", node.Name, index))
	}
	if _, ok := node.Extensions["EXT_mesh_gpu_instancing"]; ok {
		l.warn("%s has GPU instances, of which Godot draws one: export them as real nodes", label("node", node.Name, index))
	}
}
