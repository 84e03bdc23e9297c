package pixels

import "github.com/bakeatlas/bakeatlas/internal/input/pixels/dct"

// inverseDCTGo writes the 8 by 8 samples of a block that is stored column by column, and spoils block.
func inverseDCTGo(dst []byte, stride int, block *[blockSize]int32) {
	var half [blockSize]int32
	transformAndTranspose(&half, block, dct.FirstBias, dct.FirstShift)
	transformAndTranspose(block, &half, dct.SecondBias, dct.SecondShift)
	for y := range blockSide {
		row := dst[y*stride:][:blockSide]
		for x := range row {
			row[x] = clampByte(block[x*blockSide+y])
		}
	}
}

// transformAndTranspose turns each column of frequencies in src into a row of samples in dst. Even
// frequencies are symmetric about the middle and odd ones are opposite, which halves the products.
func transformAndTranspose(dst, src *[blockSize]int32, bias int32, shift uint) {
	shift &= 31
	for i := range blockSide {
		f0, f1, f2, f3, f4, f5, f6, f7 := src[i], src[8+i], src[16+i], src[24+i], src[32+i], src[40+i], src[48+i], src[56+i]
		sum, difference := (f0+f4)*dct.Cos4+bias, (f0-f4)*dct.Cos4+bias
		outer, inner := f2*dct.Cos2+f6*dct.Cos6, f2*dct.Cos6-f6*dct.Cos2
		even0, even1, even2, even3 := sum+outer, difference+inner, difference-inner, sum-outer
		odd0 := f1*dct.Cos1 + f3*dct.Cos3 + f5*dct.Cos5 + f7*dct.Cos7
		odd1 := f1*dct.Cos3 - f3*dct.Cos7 - f5*dct.Cos1 - f7*dct.Cos5
		odd2 := f1*dct.Cos5 - f3*dct.Cos1 + f5*dct.Cos7 + f7*dct.Cos3
		odd3 := f1*dct.Cos7 - f3*dct.Cos5 + f5*dct.Cos3 - f7*dct.Cos1
		row := (*[blockSide]int32)(dst[i*blockSide:])
		row[0], row[7] = (even0+odd0)>>shift, (even0-odd0)>>shift
		row[1], row[6] = (even1+odd1)>>shift, (even1-odd1)>>shift
		row[2], row[5] = (even2+odd2)>>shift, (even2-odd2)>>shift
		row[3], row[4] = (even3+odd3)>>shift, (even3-odd3)>>shift
	}
}
