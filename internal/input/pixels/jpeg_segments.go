package pixels

import "encoding/binary"

// The second bytes of JPEG's markers, after 0xff.
const (
	markerBaselineFrame   = 0xc0
	markerExtendedFrame   = 0xc1
	markerHuffman         = 0xc4
	markerFirstRestart    = 0xd0
	markerLastRestart     = 0xd7
	markerScan            = 0xda
	markerQuantization    = 0xdb
	markerRestartInterval = 0xdd
	markerFirstApp        = 0xe0
	markerAdobe           = 0xee
	markerLastApp         = 0xef
	markerComment         = 0xfe
)

const (
	blockSide = 8
	blockSize = blockSide * blockSide
	// tableSlots is how many tables of each kind a file can define.
	tableSlots = 4
)

// baselineFile is a YCbCr JPEG with one sequential, Huffman-coded scan.
type baselineFile struct {
	width, height int
	components    [3]component
	// restartInterval is the number of units between restart markers, or 0. A unit (T.81's MCU) is one
	// block of each chroma with the luma blocks that it covers.
	restartInterval int
	scan            []byte

	// quantization is in the file's zigzag order.
	quantization [tableSlots][blockSize]int32
	dc, ac       [tableSlots]*huffmanTable
}

type component struct {
	id byte
	// across and down count its blocks in a unit.
	across, down int
	quantization *[blockSize]int32
	dc, ac       *huffmanTable
}

// parseBaseline reads the segments before the scan. It reports false for any other kind of file.
func parseBaseline(data []byte) (*baselineFile, bool) {
	file := &baselineFile{}
	for data = data[2:]; len(data) >= 4 && data[0] == 0xff; {
		marker, end := data[1], 2+int(binary.BigEndian.Uint16(data[2:]))
		if end < 4 || end > len(data) {
			break
		}
		segment := data[4:end]
		data = data[end:]
		if marker == markerScan {
			file.scan = data
			return file, file.readScanHeader(segment)
		}
		if !file.readSegment(marker, segment) {
			break
		}
	}
	return nil, false
}

func (f *baselineFile) readSegment(marker byte, segment []byte) bool {
	const adobeTransformOffset, adobeYCbCr = 11, "\x01"
	switch marker {
	case markerBaselineFrame, markerExtendedFrame:
		return f.readFrame(segment)
	case markerHuffman:
		return f.readHuffmanTables(segment)
	case markerQuantization:
		return f.readQuantization(segment)
	case markerRestartInterval:
		if len(segment) != 2 {
			return false
		}
		f.restartInterval = int(binary.BigEndian.Uint16(segment))
		return true
	case markerAdobe:
		return has(segment, adobeTransformOffset, adobeYCbCr)
	}
	return marker == markerComment || marker >= markerFirstApp && marker <= markerLastApp
}

func (f *baselineFile) readFrame(segment []byte) bool {
	if len(segment) != 6+3*len(f.components) || segment[0] != 8 || f.width != 0 {
		return false
	}
	f.height, f.width = int(binary.BigEndian.Uint16(segment[1:])), int(binary.BigEndian.Uint16(segment[3:]))
	for i := range f.components {
		id, sampling, slot := segment[6+3*i], segment[7+3*i], segment[8+3*i]
		c := component{id: id, across: int(sampling >> 4), down: int(sampling & 15)}
		most := 1
		if i == 0 {
			most = 2
		}
		if slot >= tableSlots || min(c.across, c.down) < 1 || max(c.across, c.down) > most {
			return false
		}
		c.quantization = &f.quantization[slot]
		f.components[i] = c
	}
	return f.components[0].id != 'R' // which marks a file that holds RGB
}

func (f *baselineFile) readQuantization(segment []byte) bool {
	for ; len(segment) > blockSize && segment[0] < tableSlots; segment = segment[1+blockSize:] {
		for i, step := range segment[1:][:blockSize] {
			f.quantization[segment[0]][i] = int32(step)
		}
	}
	return len(segment) == 0
}

func (f *baselineFile) readHuffmanTables(segment []byte) bool {
	for len(segment) > 0 {
		class, slot := segment[0]>>4, segment[0]&15
		table, rest := cutHuffmanTable(segment[1:])
		switch {
		case table == nil || class > 1 || slot >= tableSlots:
			return false
		case class == 0:
			f.dc[slot] = table
		default:
			f.ac[slot] = table
		}
		segment = rest
	}
	return true
}

func (f *baselineFile) readScanHeader(segment []byte) bool {
	if len(segment) != 4+2*len(f.components) || f.width == 0 {
		return false
	}
	for i := range f.components {
		c := &f.components[i]
		id, dc, ac := segment[1+2*i], segment[2+2*i]>>4, segment[2+2*i]&15
		if id != c.id || max(dc, ac) >= tableSlots || f.dc[dc] == nil || f.ac[ac] == nil {
			return false
		}
		c.dc, c.ac = f.dc[dc], f.ac[ac]
	}
	return true
}
