package pixels

import (
	"bytes"
	"testing"

	"pgregory.net/rapid"
)

func TestVectorCodeGivesTheBitsOfItsPlainTwins(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := drawSource(t)
		pixels := rapid.IntRange(1, 70).Draw(t, "pixels")
		randomRow := func(size int) []byte { return scramble(random, newRow(size)) }
		compare := func(name string, size int, chosen, plain func(dst []byte)) {
			got, want := newRow(size), newRow(size)
			chosen(got)
			plain(want)
			if !bytes.Equal(got, want) {
				t.Fatalf("%s gives\n%v, but its twin\n%v", name, got, want)
			}
		}

		for step := 1; step <= 8; step++ {
			for filter := range byte(filterPaeth + 1) {
				filtered, above := randomRow(pixels*step), randomRow(pixels*step)
				compare("unfilter", pixels*step,
					func(dst []byte) { unfilter(filter, dst, filtered, above, step) },
					func(dst []byte) { unfilterGo(filter, dst, filtered, above, step) })
			}
		}

		rgb := randomRow(3 * pixels)
		compare("expandRGB", 4*pixels, func(dst []byte) { expandRGB(dst, rgb) }, func(dst []byte) { expandRGBGo(dst, rgb) })

		for shift := range uint(3) {
			for _, matrix := range []*colorMatrix{fullRange(), videoRange()} {
				luma, cb, cr := randomRow(pixels), randomRow((pixels-1)>>shift+1), randomRow((pixels-1)>>shift+1)
				compare("convertRow", 4*pixels,
					func(dst []byte) { convertRow(dst, luma, cb, cr, shift, matrix) },
					func(dst []byte) { convertRowGo(dst, luma, cb, cr, shift, matrix) })
			}
		}

		// A damaged file has coefficients that overflow, and must still look the same everywhere.
		for _, unusedBits := range []int{0, 16, 24} {
			var block [blockSize]int32
			for i := range block {
				block[i] = int32(random.Uint32()) >> unusedBits
			}
			same, stride := block, blockSide+pixels
			compare("inverseDCT", blockSide*stride,
				func(dst []byte) { inverseDCT(dst, stride, &block) },
				func(dst []byte) { inverseDCTGo(dst, stride, &same) })
		}
	})
}
