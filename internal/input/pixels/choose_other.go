//go:build !amd64 || purego

package pixels

func unfilter(filter byte, row, filtered, above []byte, step int) {
	unfilterGo(filter, row, filtered, above, step)
}

func expandRGB(dst, row []byte) { expandRGBGo(dst, row) }

func inverseDCT(dst []byte, stride int, block *[blockSize]int32) { inverseDCTGo(dst, stride, block) }

func convertRow(dst, luma, cb, cr []byte, chromaShift uint, m *colorMatrix) {
	convertRowGo(dst, luma, cb, cr, chromaShift, m)
}
