package spritepages

import (
	"bytes"
	"hash/crc32"

	"github.com/klauspost/compress/flate"
)

// Each band of a plane is deflated by itself and ends on a whole byte, so that the bands in a row, with
// lastEmptyBlock after them, are one deflate stream.
const (
	deflateLevel   = 1
	lastEmptyBlock = "\x01\x00\x00\xff\xff"
)

// deflater keeps its memory from one band to the next.
type deflater struct {
	packed     bytes.Buffer
	compressor *flate.Writer
}

// deflate returns bytes that are valid until the next call.
func (d *deflater) deflate(band []byte) (_ []byte, err error) {
	if d.compressor == nil {
		if d.compressor, err = flate.NewWriter(nil, deflateLevel); err != nil {
			return nil, err
		}
	}
	d.packed.Reset()
	d.compressor.Reset(&d.packed)
	if _, err := d.compressor.Write(band); err != nil {
		return nil, err
	}
	err = d.compressor.Flush()
	return d.packed.Bytes(), err
}

// joinChecksums returns the CRC-32 of two stretches in a row, given as many zeros as the second has bytes.
// A CRC is affine, so what the first stretch adds to it does not depend on the second's values.
func joinChecksums(first, second uint32, zeros []byte) uint32 {
	return second ^ crc32.Update(first, crc32.IEEETable, zeros) ^ crc32.ChecksumIEEE(zeros)
}
