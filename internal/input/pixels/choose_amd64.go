//go:build !purego

package pixels

import "golang.org/x/sys/cpu"

// Each function here checks the bounds that its vector code relies on, and has a twin, ending in Go,
// that says what it does.

// vectorPixels is how many pixels the vector code makes at once.
const vectorPixels = 8

func unfilter(filter byte, row, filtered, above []byte, step int) {
	if !cpu.X86.HasAVX2 || filter == filterNone {
		unfilterGo(filter, row, filtered, above, step)
		return
	}
	size := len(row)
	row, filtered, above = row[:size+rowSlackBytes], filtered[:size+rowSlackBytes], above[:size+rowSlackBytes]
	switch filter {
	case filterSub:
		unfilterSubAVX2(&row[0], &filtered[0], &above[0], size, step)
	case filterUp:
		unfilterUpAVX2(&row[0], &filtered[0], &above[0], size)
	case filterAverage:
		unfilterAverageAVX2(&row[0], &filtered[0], &above[0], size, step)
	case filterPaeth:
		unfilterPaethAVX2(&row[0], &filtered[0], &above[0], size, step)
	}
}

func expandRGB(dst, row []byte) {
	done := len(dst) / 4 &^ (vectorPixels - 1)
	if cpu.X86.HasAVX2 && done > 0 {
		expandRGBAVX2(&dst[0], &row[:3*done+rowSlackBytes][0], done)
		dst, row = dst[4*done:], row[3*done:]
	}
	expandRGBGo(dst, row)
}

func inverseDCT(dst []byte, stride int, block *[blockSize]int32) {
	if !cpu.X86.HasAVX2 {
		inverseDCTGo(dst, stride, block)
		return
	}
	inverseDCTAVX2(&dst[:(blockSide-1)*stride+blockSide][0], stride, block)
}

func convertRow(dst, luma, cb, cr []byte, chromaShift uint, m *colorMatrix) {
	// The vector code loads vectorPixels of chroma, however few of them it uses.
	chromaLoads := min(len(cb), len(cr)) - vectorPixels
	done := min(len(dst)/4, len(luma), chromaLoads<<chromaShift) &^ (vectorPixels - 1)
	if cpu.X86.HasAVX2 && done > 0 {
		convertRowAVX2(&dst[0], &luma[0], &cb[0], &cr[0], done, chromaShift, &m.black)
		dst, luma, cb, cr = dst[4*done:], luma[done:], cb[done>>chromaShift:], cr[done>>chromaShift:]
	}
	convertRowGo(dst, luma, cb, cr, chromaShift, m)
}
