package atlas

import (
	"fmt"

	"github.com/woozymasta/bcn"
)

const (
	blockSide  = 4
	blockBytes = 16
	rowOfBlock = blockSide * rgbaBytes
)

// blockPixels is the RGBA bytes of one block, row by row.
type blockPixels [blockSide * rowOfBlock]byte

// encoder compresses the planes of one cell. Most of a cell's blocks are empty or flat, so it
// remembers each one that it has met.
type encoder struct {
	encoding Encoding
	known    map[blockPixels][blockBytes]byte
}

func newEncoder(encoding Encoding) (*encoder, error) {
	switch encoding {
	case PNG:
		return &encoder{encoding: encoding}, nil
	case BC3, BC7:
		return &encoder{encoding, map[blockPixels][blockBytes]byte{}}, nil
	}
	return nil, fmt.Errorf("unknown encoding %q", encoding)
}

func (e *encoder) lossless() bool {
	return e.encoding == PNG
}

func (e *encoder) encodeLevels(levels *[Levels][]byte, cover *coverage) (err error) {
	for level, pix := range levels {
		if levels[level], err = e.encode(pix, cover[level].width); err != nil {
			return err
		}
	}
	return nil
}

// encodeColor also returns what becomes of alpha, which is that of pix.
func (e *encoder) encodeColor(pix, alpha []byte, width int) (encoded, shownAlpha []byte, err error) {
	if encoded, err = e.encode(pix, width); err != nil || e.lossless() {
		return encoded, alpha, err
	}
	shown, err := e.decode(encoded, width, len(alpha)/width)
	if err != nil {
		return nil, nil, err
	}
	shownAlpha = make([]byte, len(alpha))
	for i := range shownAlpha {
		shownAlpha[i] = shown[i*rgbaBytes+alphaByte]
	}
	return encoded, shownAlpha, nil
}

func (e *encoder) encode(pix []byte, width int) ([]byte, error) {
	if e.lossless() {
		return pix, nil
	}
	stride := width * rgbaBytes
	encoded := make([]byte, 0, len(pix)/len(blockPixels{})*blockBytes)
	for top := 0; top < len(pix); top += blockSide * stride {
		for left := top; left < top+stride; left += rowOfBlock {
			var pixels blockPixels
			for y := range blockSide {
				copy(pixels[y*rowOfBlock:][:rowOfBlock], pix[left+y*stride:])
			}
			block, found := e.known[pixels]
			if !found {
				compressed, err := e.compress(pixels)
				if err != nil {
					return nil, err
				}
				block = [blockBytes]byte(compressed)
				e.known[pixels] = block
			}
			encoded = append(encoded, block[:]...)
		}
	}
	return encoded, nil
}

func (e *encoder) compress(pixels blockPixels) ([]byte, error) {
	if e.encoding == BC3 {
		// Without weights the library takes a block whose red is even for a normal map.
		options := &bcn.EncodeOptions{Workers: 1, RGBWeights: &bcn.DefaultRGBWeights}
		return bcn.EncodeBC3WithOptions(pixels[:], blockSide, blockSide, options)
	}
	// The quick level tries one of BC7's modes, and is twenty times as fast. It suits smooth blocks.
	const (
		quickLevel, thoroughLevel = 1, 2
		tolerableSquares          = 2 * len(pixels)
		// An error in alpha moves an edge.
		alphaWeight = 2
	)
	block, err := bcn.EncodeBC7WithOptions(pixels[:], blockSide, blockSide, &bcn.EncodeOptions{Workers: 1, QualityLevel: quickLevel})
	if err != nil {
		return nil, err
	}
	shown, err := e.decode(block, blockSide, blockSide)
	if err != nil {
		return nil, err
	}
	squares := 0
	for i, value := range shown {
		off := int(value) - int(pixels[i])
		if i%rgbaBytes == alphaByte {
			off *= alphaWeight
		}
		squares += off * off
	}
	if squares <= tolerableSquares {
		return block, nil
	}
	return bcn.EncodeBC7WithOptions(pixels[:], blockSide, blockSide, &bcn.EncodeOptions{Workers: 1, QualityLevel: thoroughLevel})
}

func (e *encoder) decode(blocks []byte, width, height int) ([]byte, error) {
	options := &bcn.DecodeOptions{Workers: 1}
	if e.encoding == BC3 {
		return bcn.DecodeBC3WithOptions(blocks, width, height, options)
	}
	return bcn.DecodeBC7WithOptions(blocks, width, height, options)
}
