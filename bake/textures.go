package bake

import (
	"hash/maphash"
	"image"

	"github.com/bakeatlas/bakeatlas/internal/pixels"
)

// textureBytes is the memory for decoded textures that later models may use again.
const textureBytes = 96 << 20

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
