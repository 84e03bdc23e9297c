package pixels

import "image"

// stripe is one component's samples for one row of units.
type stripe struct {
	samples []byte
	stride  int
	mean    int32
}

// decode makes the image one row of units at a time, which stays in the processor's cache. It reports
// false for a damaged scan.
func (f *baselineFile) decode() (img *image.NRGBA, ok bool) {
	luma := &f.components[0]
	unitHeight := blockSide * luma.down
	ok = f.readStripes(inverseDCT, func(row int, stripes *[3]stripe) {
		if row == 0 {
			img = newImage(image.Rect(0, 0, f.width, f.height))
		}
		for y := range min(unitHeight, f.height-row*unitHeight) {
			chroma := y / luma.down * stripes[1].stride
			convertRow(rowOf(img, row*unitHeight+y), stripes[0].samples[y*stripes[0].stride:],
				stripes[1].samples[chroma:], stripes[2].samples[chroma:], uint(luma.across/2), fullRange())
		}
	})
	return img, ok
}

// blockTransform writes the 8 by 8 samples of a block that is stored column by column.
type blockTransform func(dst []byte, stride int, block *[blockSize]int32)

// readStripes calls use with each row of units. It reports false for a damaged scan.
func (f *baselineFile) readStripes(transform blockTransform, use func(row int, stripes *[3]stripe)) bool {
	luma := &f.components[0]
	unitWidth, unitHeight := blockSide*luma.across, blockSide*luma.down
	columns, rows := (f.width+unitWidth-1)/unitWidth, (f.height+unitHeight-1)/unitHeight
	const leastBitsPerUnit = 6
	if 8*len(f.scan) < leastBitsPerUnit*columns*rows {
		return false
	}
	var stripes [3]stripe
	for i, c := range f.components {
		stride := columns * blockSide * c.across
		stripes[i] = stripe{samples: make([]byte, stride*blockSide*c.down), stride: stride}
	}
	reader := scanReader{data: make([]byte, 0, len(f.scan)+scanSlackBytes)}
	rest, block := reader.start(f.scan), new([blockSize]int32)
	for row := range rows {
		for column := range columns {
			if unit := row*columns + column; f.restartInterval > 0 && unit > 0 && unit%f.restartInterval == 0 {
				const markers = markerLastRestart - markerFirstRestart + 1
				if len(rest) < 2 || int(rest[1]) != markerFirstRestart+(unit/f.restartInterval-1)%markers {
					return false
				}
				rest = reader.start(rest[2:])
				stripes[0].mean, stripes[1].mean, stripes[2].mean = 0, 0, 0
			}
			if !f.readUnit(&reader, &stripes, column, transform, block) {
				return false
			}
		}
		use(row, &stripes)
	}
	return true
}

func (f *baselineFile) readUnit(reader *scanReader, stripes *[3]stripe, column int, transform blockTransform, block *[blockSize]int32) bool {
	for i := range f.components {
		c, s := &f.components[i], &stripes[i]
		for y := range c.down {
			for x := range c.across {
				clear(block[:])
				if !reader.readBlock(block, c, &s.mean) {
					return false
				}
				transform(s.samples[blockSide*(y*s.stride+column*c.across+x):], s.stride, block)
			}
		}
	}
	return true
}
