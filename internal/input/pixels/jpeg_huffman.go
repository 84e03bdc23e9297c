package pixels

import (
	"bytes"
	"encoding/binary"
)

const (
	longestCodeBits = 16
	// quickBits is the length of the codes that one small table decodes; longer ones are rare.
	quickBits = 11
)

// huffmanCode says what the next bits mean: the code's symbol, and how many bits the code and the
// coefficient after it take together. Zero bits means no code.
type huffmanCode struct{ bits, symbol uint8 }

// smallCoefficient is a coefficient whose code and value fit in quickBits together, as most do, with the
// number of zeros before it. Zero bits means that something else comes next.
type smallCoefficient struct {
	bits, zeros uint8
	value       int16
}

type huffmanTable struct {
	small [1 << quickBits]smallCoefficient
	quick [1 << quickBits]huffmanCode
	// long has the other codes, by their first longestCodeBits less longStart.
	long      []huffmanCode
	longStart int
}

// cutHuffmanTable reads the counts of codes by length, then their symbols. It returns nil if they are
// no code.
func cutHuffmanTable(data []byte) (table *huffmanTable, rest []byte) {
	// mostLongCodes keeps a file of many odd tables from costing time: T.81's own tables need 320.
	const mostLongCodes = 1 << 12
	if len(data) < longestCodeBits {
		return nil, nil
	}
	table, rest = &huffmanTable{}, data[longestCodeBits:]
	next := 0 // the next code, padded to longestCodeBits
	for i, count := range data[:longestCodeBits] {
		length := i + 1
		span := 1 << (longestCodeBits - length)
		if int(count) > len(rest) || next+int(count)*span > 1<<longestCodeBits || len(table.long) > mostLongCodes {
			return nil, nil
		}
		for _, symbol := range rest[:count] {
			code := huffmanCode{uint8(length) + symbol&15, symbol}
			if length <= quickBits {
				const shift = longestCodeBits - quickBits
				for slot := next >> shift; slot < (next+span)>>shift; slot++ {
					table.setQuick(slot, code)
				}
				table.longStart = next + span
			} else {
				for range span {
					table.long = append(table.long, code)
				}
			}
			next += span
		}
		rest = rest[count:]
	}
	return table, rest
}

func (t *huffmanTable) setQuick(slot int, code huffmanCode) {
	t.quick[slot] = code
	if code.bits <= quickBits && code.symbol&15 != 0 {
		t.small[slot] = smallCoefficient{code.bits, code.symbol >> 4, int16(code.coefficient(uint64(slot) << (64 - quickBits)))}
	}
}

func (t *huffmanTable) lookUp(bits uint64) huffmanCode {
	code := t.quick[bits>>(64-quickBits)]
	if code.bits == 0 {
		if i := uint(int(bits>>(64-longestCodeBits)) - t.longStart); i < uint(len(t.long)) {
			return t.long[i]
		}
	}
	return code
}

// coefficient reads the number that follows the code at the top of bits. One that starts with a zero
// bit is negative.
func (c huffmanCode) coefficient(bits uint64) int32 {
	mask := int32(1)<<(c.symbol&15) - 1
	value := int32(bits>>(-c.bits&63)) & mask
	return value - mask&((2*value-mask-1)>>31)
}

// scanReader reads the bits between two markers.
type scanReader struct {
	// data has no stuffed bytes, and is followed by scanSlackBytes of zeros.
	data []byte
	// position counts the bits that were read.
	position uint
}

// scanSlackBytes is more than one block can read, so that a block need not look for the end.
const scanSlackBytes = blockSize*4 + 8

// start takes the bytes up to the next marker, and returns the rest from that marker on.
func (r *scanReader) start(scan []byte) (rest []byte) {
	r.data, r.position = r.data[:0], 0
	for {
		end := bytes.IndexByte(scan, 0xff)
		if end < 0 {
			end = len(scan)
		}
		if !has(scan, end, "\xff\x00") {
			r.data = append(append(r.data, scan[:end]...), make([]byte, scanSlackBytes)...)
			return scan[end:]
		}
		r.data, scan = append(r.data, scan[:end+1]...), scan[end+2:]
	}
}

// transposedZigzag gives the place of each coefficient in a block that is stored column by column.
const transposedZigzag = "\x00\x08\x01\x02\x09\x10\x18\x11\x0a\x03\x04\x0b\x12\x19\x20\x28" +
	"\x21\x1a\x13\x0c\x05\x06\x0d\x14\x1b\x22\x29\x30\x38\x31\x2a\x23" +
	"\x1c\x15\x0e\x07\x0f\x16\x1d\x24\x2b\x32\x39\x3a\x33\x2c\x25\x1e" +
	"\x17\x1f\x26\x2d\x34\x3b\x3c\x35\x2e\x27\x2f\x36\x3d\x3e\x37\x3f"

// readBlock puts the next block's coefficients in block, which must be all zeros. mean is the first
// coefficient of the component's previous block, and then of this one. It reports false for damage.
func (r *scanReader) readBlock(block *[blockSize]int32, c *component, mean *int32) bool {
	const endOfBlock, sixteenZeros = 0x00, 0xf0
	bits := r.peek()
	code := c.dc.lookUp(bits)
	if code.bits == 0 || code.symbol > 15 {
		return false
	}
	*mean += code.coefficient(bits)
	block[0] = *mean * c.quantization[0]
	r.position += uint(code.bits)

	for index := uint(1); ; index++ {
		if index = r.readSmall(block, index, c.ac, c.quantization); index >= blockSize {
			return index == blockSize && r.inFile()
		}
		bits = r.peek()
		code = c.ac.lookUp(bits)
		r.position += uint(code.bits)
		index += uint(code.symbol >> 4)
		if code.symbol&15 == 0 && code.symbol != sixteenZeros || index >= blockSize {
			return code.bits != 0 && code.symbol == endOfBlock && r.inFile()
		}
		block[transposedZigzag[index]] = code.coefficient(bits) * c.quantization[index]
	}
}

// readSmall reads small coefficients, from the one at index on, and returns the index after the last.
// This is where JPEG's time goes, and on its own the loop keeps all that it needs in registers.
func (r *scanReader) readSmall(block *[blockSize]int32, index uint, table *huffmanTable, steps *[blockSize]int32) uint {
	for index < blockSize {
		bits := r.peek()
		for range peekedBits / quickBits {
			next := table.small[bits>>(64-quickBits)]
			if next.bits == 0 || index >= blockSize {
				return index
			}
			bits <<= next.bits & 63
			r.position += uint(next.bits)
			index += uint(next.zeros)
			block[transposedZigzag[index%blockSize]%blockSize] = int32(next.value) * steps[index%blockSize]
			index++
		}
	}
	return index
}

// peekedBits is how many of peek's top bits are sure to be the next ones.
const peekedBits = 64 - 7

func (r *scanReader) peek() uint64 {
	return binary.BigEndian.Uint64(r.data[r.position/8:]) << (r.position % 8)
}

// inFile says that all bits that were read came before the marker.
func (r *scanReader) inFile() bool { return r.position <= 8*uint(len(r.data)-scanSlackBytes) }
