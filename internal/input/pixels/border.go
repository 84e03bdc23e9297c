package pixels

import (
	"cmp"
	"encoding/binary"
	"image"
	"math/bits"
	"slices"
)

const (
	// A pixel with less alpha than leastSolid takes the colour of the nearest other one, if that is at
	// most borderReach pixels away along both axes.
	leastSolid  = 20
	borderReach = 4
)

// fixBorder is the importer's fix_alpha_border. It works on 64 pixels of a row at once, so that only
// those that change cost more than a look at their alpha.
func fixBorder(img *image.NRGBA) {
	solid, steps := solidPixels(img), stepsByDistance()
	width := img.Rect.Dx()
	for y := range img.Rect.Dy() {
		for left := 0; left < width; left += 64 {
			waiting := ^solid.at(left, y)
			if width-left < 64 {
				waiting &= 1<<(width-left) - 1
			}
			if waiting != 0 {
				waiting &= solid.near(left, y)
			}
			for i := 0; waiting != 0; i++ {
				step := steps[i]
				found := waiting & solid.at(left+step.X, y+step.Y)
				for waiting &^= found; found != 0; found &= found - 1 {
					x := left + bits.TrailingZeros64(found)
					*(*[3]byte)(rowOf(img, y)[4*x:]) = [3]byte(rowOf(img, y+step.Y)[4*(x+step.X):])
				}
			}
		}
	}
}

// stepsByDistance lists the ways to a pixel's neighbours. Of two equally near, the engine takes the
// first in reading order.
func stepsByDistance() []image.Point {
	var steps []image.Point
	for y := -borderReach; y <= borderReach; y++ {
		for x := -borderReach; x <= borderReach; x++ {
			steps = append(steps, image.Pt(x, y))
		}
	}
	slices.SortStableFunc(steps, func(a, b image.Point) int { return cmp.Compare(a.X*a.X+a.Y*a.Y, b.X*b.X+b.Y*b.Y) })
	return steps
}

// bitmap has one bit for each pixel, and zeros around them: a word to each side, and borderReach rows.
type bitmap struct {
	words  []uint64
	stride int
}

func solidPixels(img *image.NRGBA) *bitmap {
	b := &bitmap{stride: (img.Rect.Dx()+63)/64 + 2}
	b.words = make([]uint64, b.stride*(img.Rect.Dy()+2*borderReach))
	for y := range img.Rect.Dy() {
		word := b.index(0, y)
		for run := range slices.Chunk(rowOf(img, y), 4*64) {
			b.words[word] = solidBits(run)
			word++
		}
	}
	return b
}

// solidBits has a bit for each of up to 64 pixels, the first one lowest.
func solidBits(run []byte) (set uint64) {
	// Most runs are all clear or all opaque, which is quicker to see than each pixel's bit.
	const alphas = 0xff000000_ff000000
	if len(run) == 4*64 {
		some, all := uint64(0), ^uint64(0)
		for rest := run; len(rest) >= 16; rest = rest[16:] {
			a, b := binary.LittleEndian.Uint64(rest), binary.LittleEndian.Uint64(rest[8:])
			some, all = some|a|b, all&a&b
		}
		if some&alphas == 0 {
			return 0
		}
		if all&alphas == alphas {
			return ^uint64(0)
		}
	}
	for i := len(run) - 1; i >= 0; i -= 4 {
		set = set<<1 | (uint64(run[i])+256-leastSolid)>>8
	}
	return set
}

func (b *bitmap) index(x, y int) int { return (y+borderReach)*b.stride + 1 + x>>6 }

// at gives the bits of the 64 pixels from (x, y) on.
func (b *bitmap) at(x, y int) uint64 {
	i, shift := b.index(x, y), uint(x&63)
	return b.words[i]>>shift | b.words[i+1]<<(64-shift)
}

// near says which of the 64 pixels of a word have a set one within borderReach.
func (b *bitmap) near(left, y int) uint64 {
	var before, own, after uint64
	for row := y - borderReach; row <= y+borderReach; row++ {
		i := b.index(left, row)
		before, own, after = before|b.words[i-1], own|b.words[i], after|b.words[i+1]
	}
	near := own
	for x := 1; x <= borderReach; x++ {
		near |= own<<x | before>>(64-x) | own>>x | after<<(64-x)
	}
	return near
}
