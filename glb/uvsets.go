package glb

import "strconv"

// uvSets names the sets of texture coordinates that serve as a material's first and second.
type uvSets struct{ first, second int }

func uvAttribute(set int) string { return "TEXCOORD_" + strconv.Itoa(set) }

// engineUVSets follows the importer of Godot 4.7 and later. A material there reads one set, which its
// first map chooses. Only occlusion and emission may read a second.
func (l *loader) engineUVSets(m *Material, source *materialSource) (sets uvSets) {
	if !l.settings.remapUVs {
		return sets
	}
	var wanted []int
	if glossy := source.specGloss; glossy != nil && glossy.DiffuseTexture != nil {
		wanted = append(wanted, glossy.DiffuseTexture.TexCoord)
	}
	if pbr := source.PBRMetallicRoughness; pbr != nil && pbr.BaseColorTexture != nil {
		wanted = append(wanted, pbr.BaseColorTexture.TexCoord)
	} else if pbr != nil && pbr.MetallicRoughnessTexture != nil {
		wanted = append(wanted, pbr.MetallicRoughnessTexture.TexCoord)
	}
	if source.NormalTexture != nil {
		wanted = append(wanted, source.NormalTexture.TexCoord)
	}
	chosen := len(wanted) > 0
	if chosen {
		sets = uvSets{wanted[0], wanted[0]}
	}
	maySecond := func(texture *Texture, set int) {
		if !chosen {
			sets, chosen = uvSets{set, set}, true
		}
		if set != sets.first && (sets.second == sets.first || sets.second == set) {
			sets.second, texture.SecondUVs = set, true
			texture.Scale, texture.Offset = [2]float32{1, 1}, [2]float32{}
		}
	}
	if m.OcclusionTexture != nil {
		maySecond(m.OcclusionTexture, source.OcclusionTexture.TexCoord)
	}
	if m.EmissionTexture != nil {
		maySecond(m.EmissionTexture, source.EmissiveTexture.TexCoord)
	}
	return sets
}
