package pixels

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// chunkOverhead is the bytes of a chunk's length, name and checksum.
	chunkOverhead = 12
)

// The colour types of PNG.
const (
	pngGrey      = 0
	pngRGB       = 2
	pngPaletted  = 3
	pngGreyAlpha = 4
	pngRGBA      = 6
)

type pngHeader struct {
	width, height int
	// depth is the bits of one sample.
	depth, channels int
	colorType       byte
	interlaced      bool
}

// pngFile holds the chunks that shape the pixels.
type pngFile struct {
	pngHeader
	palette, transparency []byte
	// gamma is the file's encoding exponent times 100,000, or 0 for sRGB.
	gamma      uint32
	compressed [][]byte
}

type chunk struct {
	name  string
	data  []byte
	whole bool
}

// critical says that the image cannot be shown without the chunk.
func (c chunk) critical() bool { return c.name[0]&0x20 == 0 }

func cutChunk(data []byte) (c chunk, rest []byte, err error) {
	if len(data) < chunkOverhead || int64(binary.BigEndian.Uint32(data)) > int64(len(data)-chunkOverhead) {
		return chunk{}, nil, errCutShort
	}
	end := 8 + int(binary.BigEndian.Uint32(data))
	c = chunk{string(data[4:8]), data[8:end], crc32.ChecksumIEEE(data[4:end]) == binary.BigEndian.Uint32(data[end:])}
	if c.critical() && !c.whole {
		return chunk{}, nil, fmt.Errorf("its %q chunk is damaged", c.name)
	}
	return c, data[end+4:], nil
}

func pngSize(data []byte) (width, height int, err error) {
	header, _, err := cutPNGHeader(data)
	return header.width, header.height, err
}

func cutPNGHeader(data []byte) (h pngHeader, rest []byte, err error) {
	if len(data) < len(pngSignature) {
		return h, nil, errCutShort
	}
	if !has(data, 0, pngSignature) {
		return h, nil, errors.New("its line ends were converted, as if it were text")
	}
	c, rest, err := cutChunk(data[len(pngSignature):])
	if err != nil {
		return h, nil, err
	}
	if c.name != "IHDR" || len(c.data) != 13 {
		return h, nil, errors.New("it does not start with a header")
	}
	side := func(field []byte) int { return int(min(binary.BigEndian.Uint32(field), math.MaxInt32)) }
	h = pngHeader{width: side(c.data), height: side(c.data[4:]), depth: int(c.data[8]), colorType: c.data[9], interlaced: c.data[12] == 1}
	depths := []int{8, 16}
	switch h.colorType {
	case pngGrey:
		h.channels, depths = 1, []int{1, 2, 4, 8, 16}
	case pngPaletted:
		h.channels, depths = 1, []int{1, 2, 4, 8}
	case pngGreyAlpha:
		h.channels = 2
	case pngRGB:
		h.channels = 3
	case pngRGBA:
		h.channels = 4
	}
	if h.channels == 0 || !slices.Contains(depths, h.depth) || c.data[10] != 0 || c.data[11] != 0 || c.data[12] > 1 {
		return h, nil, errors.New("its header describes no kind of PNG")
	}
	return h, rest, nil
}

// parsePNG is as lenient as the engine's libpng: it passes over an optional chunk that is damaged, and
// reads nothing after the pixels.
func parsePNG(data []byte) (*pngFile, error) {
	header, data, err := cutPNGHeader(data)
	if err != nil {
		return nil, err
	}
	file := &pngFile{pngHeader: header}
	isSRGB := false
	for file.compressed == nil || has(data, 4, "IDAT") {
		var c chunk
		if c, data, err = cutChunk(data); err != nil {
			return nil, err
		}
		switch {
		case !c.whole:
		case c.name == "IDAT":
			file.compressed = append(file.compressed, c.data)
		case c.name == "PLTE":
			file.palette = c.data
		case c.name == "tRNS":
			file.transparency = c.data
		case c.name == "gAMA" && len(c.data) == 4:
			file.gamma = binary.BigEndian.Uint32(c.data)
		case c.name == "sRGB":
			isSRGB = true
		case c.critical():
			return nil, fmt.Errorf("it has a %q chunk where its pixels should be", c.name)
		}
	}
	if isSRGB {
		file.gamma = 0
	}
	if file.colorType == pngPaletted && (len(file.palette) == 0 || len(file.palette)%3 != 0 || len(file.palette) > 3*256) {
		return nil, errors.New("its palette is missing or malformed")
	}
	return file, nil
}
