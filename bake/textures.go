package bake

import (
	"fmt"
	"hash/maphash"
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/pixels"
)

const (
	// textureBytes is the memory for decoded textures that later models may use again.
	textureBytes = 96 << 20
	// maxTexturePixels bounds all the textures of one model: eight of 4096 by 4096, or 512 MiB decoded.
	maxTexturePixels = 1 << 27
	bytesPerPixel    = 4
)

// textures decodes equal bytes once, whether they are one file or are embedded in many models.
type textures struct {
	// Two hashes with seeds that no mod can know tell images apart, several times faster than SHA-256.
	seeds   [2]maphash.Seed
	decoded *shared[[2]uint64, texture]
}

type texture struct {
	pixels *image.NRGBA
	err    error
}

func newTextures(cores *cores) *textures {
	return &textures{
		seeds:   [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()},
		decoded: newShared[[2]uint64, texture](cores, textureBytes),
	}
}

func (t *textures) decode(data []byte) texture {
	key := [2]uint64{maphash.Bytes(t.seeds[0], data), maphash.Bytes(t.seeds[1], data)}
	return t.decoded.get(key, func() (texture, int) {
		decoded, err := pixels.Decode(data)
		if err != nil {
			return texture{err: err}, 0
		}
		return texture{pixels: decoded}, len(decoded.Pix)
	})
}

// texturePixels adds up, from their headers, the images that drawing a model may decode.
func texturePixels(model *glb.Model) (sum int64) {
	counted := map[*glb.Image]bool{}
	for nodes := slices.Clone(model.Roots); len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		for _, primitive := range nodes[0].Mesh {
			m := primitive.Material
			for _, t := range [...]*glb.Texture{
				m.BaseColorTexture, m.MetallicRoughnessTexture, m.NormalTexture, m.OcclusionTexture, m.EmissionTexture,
			} {
				if t == nil || counted[t.Image] {
					continue
				}
				counted[t.Image] = true
				if width, height, err := pixels.Size(t.Image.Data); err == nil {
					sum += int64(width) * int64(height)
				}
			}
		}
	}
	return sum
}

var errTooManyTexels = fmt.Errorf("its textures together are past the limit of %d megapixels", maxTexturePixels>>20)
