package spritepages

import (
	"math"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/raster"
)

// The channels of a material.
const (
	occlusion = iota
	roughness
	metal
	litShare
	materialChannels
)

// materialStats sums a drawing's material bytes and their squares, each texel weighted by its coverage.
type materialStats struct {
	weight        int64
	sums, squares [materialChannels]int64
	// exposure sums the normal map's alpha.
	exposure int64
}

func materialStatsOf(frames []raster.Frame) (s materialStats) {
	for i := range frames {
		color, material := frames[i].Color, frames[i].Material
		if material == nil {
			return materialStats{}
		}
		for y := range color.Rect.Dy() {
			colors, materials := color.Pix[y*color.Stride:], material.Pix[y*material.Stride:]
			for at := 0; at < color.Rect.Dx()*materialChannels; at += materialChannels {
				weight := int64(colors[at+3])
				if weight == 0 {
					continue
				}
				s.weight += weight
				s.exposure += weight * int64(frames[i].Normal.Pix[y*frames[i].Normal.Stride+at+3])
				for channel, value := range materials[at:][:materialChannels] {
					weighted := weight * int64(value)
					s.sums[channel] += weighted
					s.squares[channel] += weighted * int64(value)
				}
			}
		}
	}
	return s
}

func (s *materialStats) mean(channel int) float64 {
	return float64(s.sums[channel]) / float64(s.weight*math.MaxUint8)
}

func (s *materialStats) deviation(channel int) float64 {
	meanSquare := float64(s.squares[channel]) / float64(s.weight*math.MaxUint8*math.MaxUint8)
	return math.Sqrt(max(meanSquare-float64(s.mean(channel)*s.mean(channel)), 0))
}

// withAlpha returns those of the material and the normal map that need their alpha.
func (s *materialStats) withAlpha() (maps spritemap.Set) {
	const nearlyAll = 0.99
	if s.sums[litShare] != s.weight*math.MaxUint8 {
		maps |= spritemap.Material
	}
	if float64(s.exposure) < nearlyAll*float64(s.weight*math.MaxUint8) {
		maps |= spritemap.Normal
	}
	return maps
}

// constant returns the material's mean if that can stand for its map, and otherwise nil.
func (s *materialStats) constant() []float64 {
	const (
		// Occlusion, metal and the lit share each scale a part of the light, so this is about the
		// greatest share by which a typical texel's brightness moves. BC1 rounds by half as much.
		tolerableDeviation = 0.02
		// Roughness only widens a highlight, and in proportion, so a matte surface may vary more.
		tolerableRoughnessShare = 0.12
		decimals                = 1e4
	)
	if s.weight == 0 {
		return nil
	}
	material := make([]float64, materialChannels)
	for channel := range material {
		tolerable := tolerableDeviation
		if channel == roughness {
			tolerable = max(tolerable, tolerableRoughnessShare*s.mean(roughness))
		}
		if s.deviation(channel) > tolerable {
			return nil
		}
		material[channel] = math.Round(s.mean(channel)*decimals) / decimals
	}
	return material
}

// NeedsMaterialMap reports whether a compact sprite of that relit drawing keeps its material map. A
// small drawing of the model tells nearly as well as the sprite's own.
func NeedsMaterialMap(frames []raster.Frame) bool {
	stats := materialStatsOf(frames)
	return stats.constant() == nil
}

// OldestFormat is the oldest cache format that can say all that the manifest does.
func OldestFormat(manifest *cache.Manifest) int {
	for _, page := range manifest.Pages {
		if kindOf(page).small != 0 {
			return 2
		}
	}
	for _, entry := range manifest.Billboards {
		if entry.Views == "rows" || entry.Material != nil {
			return 2
		}
	}
	return 1
}
