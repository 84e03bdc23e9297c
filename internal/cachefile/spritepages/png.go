package spritepages

import (
	"encoding/binary"
	"hash/adler32"
	"hash/crc32"
	"image"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
)

// Pages are not written with image/png: it is four times as slow, works on one core, and may give other
// bytes in another version of Go. Each band is a chunk of its own.

func pngStart(size image.Point, pixelBytes int) []byte {
	const (
		signature  = "\x89PNG\r\n\x1a\n"
		bitDepth   = 8
		grey, rgba = 0, 6
		zlibHeader = "\x78\x01"
	)
	colorType := byte(rgba)
	if pixelBytes == 1 {
		colorType = grey
	}
	header := binary.BigEndian.AppendUint32(nil, uint32(size.X))
	header = binary.BigEndian.AppendUint32(header, uint32(size.Y))
	header = append(header, bitDepth, colorType, 0, 0, 0)
	return appendChunk(appendChunk([]byte(signature), "IHDR", header), "IDAT", []byte(zlibHeader))
}

func pngEnd(sum adler) []byte {
	end := binary.BigEndian.AppendUint32([]byte(lastEmptyBlock), sum.value)
	return appendChunk(appendChunk(nil, "IDAT", end), "IEND", nil)
}

func appendChunk(to []byte, name string, content []byte) []byte {
	to = binary.BigEndian.AppendUint32(to, uint32(len(content)))
	start := len(to)
	to = append(append(to, name...), content...)
	return binary.BigEndian.AppendUint32(to, crc32.ChecksumIEEE(to[start:]))
}

// pngEncoder keeps its memory from one band to the next.
type pngEncoder struct {
	filtered, chunk []byte
	cachezip.Deflater
}

// band returns the chunk for some rows, which is valid until the next call.
func (e *pngEncoder) band(pix []byte, stride, pixelBytes int) (chunk []byte, sum adler) {
	const subFilter = 1
	rows := len(pix) / stride
	e.filtered = slices.Grow(e.filtered[:0], len(pix)+rows)
	filtered := e.filtered[:len(pix)+rows]
	for y := range rows {
		line := filtered[y*(stride+1):][:stride+1]
		line[0] = subFilter
		subtractLeft(line[1:], pix[y*stride:][:stride], pixelBytes)
	}

	e.chunk = appendChunk(e.chunk[:0], "IDAT", e.Deflate(filtered, false))
	return e.chunk, adler{adler32.Checksum(filtered), len(filtered)}
}

// subtractLeft takes from each byte that of the pixel to its left, eight bytes at a time.
func subtractLeft(to, row []byte, pixelBytes int) {
	// With its top bit set no byte borrows from the next, and the true top bits are put in afterwards.
	const tops = 0x8080808080808080
	i := copy(to, row[:pixelBytes])
	for ; i+8 <= len(row); i += 8 {
		here, left := binary.LittleEndian.Uint64(row[i:]), binary.LittleEndian.Uint64(row[i-pixelBytes:])
		binary.LittleEndian.PutUint64(to[i:], ((here|tops)-(left&^tops))^((here^^left)&tops))
	}
	for ; i < len(row); i++ {
		to[i] = row[i] - row[i-pixelBytes]
	}
}

// adler is the Adler-32 of some bytes, with their number.
type adler struct {
	value  uint32
	length int
}

// then returns the checksum of a's bytes followed by b's. The low half is one plus the sum of all
// bytes, and the high half the sum of the low half after each byte.
func (a adler) then(b adler) adler {
	const modulus = 65521
	carried := uint64(a.value&0xffff) + modulus - 1
	low := (carried + uint64(b.value&0xffff)) % modulus
	high := (uint64(a.value>>16) + uint64(b.value>>16) + carried*uint64(b.length)) % modulus
	return adler{uint32(high<<16 | low), a.length + b.length}
}
