// Package atlas turns the frames of sprites into cells, and finds each cell a place on a page.
//
// A cell holds one frame with its own gutter and mip levels, compressed if the page is. A page is
// nothing but its cells, copied side by side, so a sprite's pixels never depend on its neighbours and
// can move to another page as they are.
package atlas

import (
	"errors"
	"fmt"
	"image"

	"github.com/bakeatlas/bakeatlas/raster"
)

const (
	// Levels counts a cell's mip levels, the full size included.
	Levels = 3
	// Gutter is the pixels between a cell's top left and its frame's: one texel of the smallest level.
	Gutter = 1 << (Levels - 1)
)

// Encoding says how a cell's pixels are stored.
type Encoding string

// The encodings. PNG cells are plain pixels, which become a PNG only as part of a page.
const (
	PNG Encoding = "png"
	BC3 Encoding = "bc3"
	BC7 Encoding = "bc7"
)

// Align is the number of pixels that a cell's size and place are multiples of, so that no texel or
// block of any level spans two cells.
func (e Encoding) Align() int {
	if e == PNG {
		return Gutter
	}
	return Gutter * blockSide
}

// CellSize is the size of the cell around a frame.
func (e Encoding) CellSize(frame image.Point) image.Point {
	align := e.Align()
	padded := frame.Add(image.Pt(2*Gutter+align-1, 2*Gutter+align-1))
	return padded.Div(align).Mul(align)
}

// CellOptions say how a cell will be stored and drawn.
type CellOptions struct {
	// Encoding is PNG if empty.
	Encoding Encoding
	// Blended says that the frame is drawn with blending, as an icon is, and not with an alpha test.
	// Its smaller levels then keep the true coverage.
	Blended bool
}

// Cell is one frame, ready to be copied onto a page.
type Cell struct {
	// Size is that of the whole cell, in pixels.
	Size image.Point
	// Cutoff is the test on bilinearly filtered alpha that keeps the frame's covered area.
	Cutoff float64
	// Maps holds the levels of "color", and of "depth", "normal", "material" and "emission" if the frame
	// has them. Rows run from the top. Depth has one byte a pixel, and the others have 4×4 blocks or,
	// for PNG, RGBA bytes.
	Maps map[string][Levels][]byte
}

// NewCell makes the cell of a frame, which it only reads.
func NewCell(frame *raster.Frame, options CellOptions) (*Cell, error) {
	if options.Encoding == "" {
		options.Encoding = PNG
	}
	encoder, err := newEncoder(options.Encoding)
	if err != nil {
		return nil, err
	}
	maps, err := mapsOf(frame)
	if err != nil {
		return nil, err
	}
	cell := &Cell{Size: options.Encoding.CellSize(frame.Color.Rect.Size()), Maps: map[string][Levels][]byte{}}
	cover := newCoverage(frame.Color, cell.Size)
	for _, source := range maps {
		levels := source.mips(cover)
		switch source.name {
		case "color":
			cell.Cutoff, err = finishColor(&levels, cover, encoder, options.Blended)
		case "depth": // a block's few shades would tear a trunk from its crown
		default:
			err = encoder.encodeLevels(&levels, cover)
		}
		if err != nil {
			return nil, fmt.Errorf("compressing the %s map: %w", source.name, err)
		}
		cell.Maps[source.name] = levels
	}
	return cell, nil
}

func mapsOf(frame *raster.Frame) ([]sourceMap, error) {
	if frame.Color == nil || frame.Color.Rect.Empty() {
		return nil, errors.New("the frame has no pixels")
	}
	var maps []sourceMap
	addRGBA := func(name string, picture *image.NRGBA, isSRGB bool) {
		if picture != nil {
			maps = append(maps, sourceMap{name, picture.Pix, picture.Stride, picture.Rect.Size(), rgbaBytes, isSRGB})
		}
	}
	addRGBA("color", frame.Color, true)
	addRGBA("normal", frame.Normal, false)
	addRGBA("material", frame.Material, false)
	addRGBA("emission", frame.Emission, true)
	if depth := frame.Depth; depth != nil {
		maps = append(maps, sourceMap{"depth", depth.Pix, depth.Stride, depth.Rect.Size(), 1, false})
	}
	for _, other := range maps {
		if other.size != maps[0].size {
			return nil, fmt.Errorf("the frame's %s map is %v, but its colour is %v", other.name, other.size, maps[0].size)
		}
	}
	return maps, nil
}
