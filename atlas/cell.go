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

	"github.com/bakeatlas/bakeatlas/internal/cachefile/blocks"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritemap"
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
	return Gutter * blocks.Side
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
	// Compact puts depth in BC4 blocks, unless Encoding is PNG. With BC3 it also puts normal, material
	// and emission in BC1 blocks.
	Compact bool
	// PartlyUnlit says that the material needs its alpha, and so stays BC3 in a compact cell.
	PartlyUnlit bool
}

// Cell is one frame, ready to be copied onto a page.
type Cell struct {
	// Size is that of the whole cell, in pixels.
	Size image.Point
	// Cutoff is the test on bilinearly filtered alpha that keeps the frame's covered area.
	Cutoff float64
	// Maps holds the levels of "color", and of "depth", "normal", "material" and "emission" if the frame
	// has them. Rows run from the top. Depth has one byte a pixel unless it is compact, and the others have
	// 4×4 blocks or, for PNG, RGBA bytes.
	Maps map[string][Levels][]byte
}

// NewCell makes the cell of a frame, which it only reads.
func NewCell(frame *raster.Frame, options CellOptions) (*Cell, error) {
	switch options.Encoding {
	case "":
		options.Encoding = PNG
	case PNG, BC3, BC7:
	default:
		return nil, fmt.Errorf("unknown encoding %q", options.Encoding)
	}
	maps, err := mapsOf(frame)
	if err != nil {
		return nil, err
	}
	cell := &Cell{Size: options.Encoding.CellSize(frame.Color.Rect.Size()), Maps: map[string][Levels][]byte{}}
	cover := newCoverage(frame.Color, cell.Size)
	for _, source := range maps {
		levels := source.mips(cover)
		if source.ID == spritemap.Color {
			cell.Cutoff = finishColor(&levels, cover, options.Encoding, options.Blended)
		} else {
			small := options.Compact && spritemap.Small(string(options.Encoding), options.PartlyUnlit).Has(source.ID)
			for level, pix := range levels {
				levels[level] = cover[level].encode(Encoding(source.Encoding(string(options.Encoding), small)), pix, nil)
			}
		}
		cell.Maps[source.Name] = levels
	}
	return cell, nil
}

func mapsOf(frame *raster.Frame) ([]sourceMap, error) {
	if frame.Color == nil || frame.Color.Rect.Empty() {
		return nil, errors.New("the frame has no pixels")
	}
	var maps []sourceMap
	rgba := map[spritemap.Set]*image.NRGBA{
		spritemap.Color: frame.Color, spritemap.Normal: frame.Normal, spritemap.Material: frame.Material, spritemap.Emission: frame.Emission,
	}
	for _, m := range spritemap.All.Maps() {
		if picture := rgba[m.ID]; picture != nil {
			maps = append(maps, sourceMap{m, picture.Pix, picture.Stride, picture.Rect.Size()})
		} else if depth := frame.Depth; m.ID == spritemap.Depth && depth != nil {
			maps = append(maps, sourceMap{m, depth.Pix, depth.Stride, depth.Rect.Size()})
		}
	}
	for _, other := range maps {
		if other.size != maps[0].size {
			return nil, fmt.Errorf("the frame's %s map is %v, but its colour is %v", other.Name, other.size, maps[0].size)
		}
	}
	return maps, nil
}
