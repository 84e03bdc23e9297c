package pck

import (
	"debug/pe"
	"encoding/binary"
	"errors"
	"io"
)

const (
	// trailerBytes follow a pack inside an executable: its size and the magic.
	trailerBytes = 12
	// sectionSlack is how far into its section the engine looks for a pack, which is aligned by itself.
	sectionSlack = 8
)

// locate finds the first byte of the pack, in the engine's order: at the start, in the executable's
// section, or by the trailer at its end. A Windows program's signature comes after that trailer.
func locate(r io.ReaderAt, size int64) (int64, error) {
	if hasMagic(r, 0) {
		return 0, nil
	}
	if section, found := packSection(r, size); found {
		for start := section; start < section+sectionSlack; start++ {
			if hasMagic(r, start) {
				return start, nil
			}
		}
	}
	end := size - trailerBytes
	if end < 0 || !hasMagic(r, size-int64(len(magic))) {
		return 0, ErrNotPack
	}
	var trailer [8]byte
	if _, err := r.ReadAt(trailer[:], end); err != nil {
		return 0, cutShort(err)
	}
	length := binary.LittleEndian.Uint64(trailer[:])
	if length > uint64(end) || !hasMagic(r, end-int64(length)) {
		return 0, errors.New("the pack inside the executable is damaged")
	}
	return end - int64(length), nil
}

func hasMagic(r io.ReaderAt, offset int64) bool {
	var found [len(magic)]byte
	n, _ := r.ReadAt(found[:], offset)
	return string(found[:n]) == magic
}

// packSection finds the section "pck" of a Windows program. It reads only the headers, since
// pe.NewFile also parses symbols and is not meant for untrusted files.
func packSection(r io.ReaderAt, size int64) (offset int64, found bool) {
	read := func(at int64, header any) bool {
		return binary.Read(io.NewSectionReader(r, at, size-at), binary.LittleEndian, header) == nil
	}
	var dos struct {
		Magic  [2]byte
		_      [58]byte
		Header uint32
	}
	var program struct {
		Magic [4]byte
		pe.FileHeader
	}
	if !read(0, &dos) || string(dos.Magic[:]) != "MZ" || !read(int64(dos.Header), &program) || string(program.Magic[:]) != "PE\x00\x00" {
		return 0, false
	}
	sections := make([]pe.SectionHeader32, program.NumberOfSections)
	if read(int64(dos.Header)+int64(binary.Size(program))+int64(program.SizeOfOptionalHeader), sections) {
		for _, section := range sections {
			if string(section.Name[:4]) == "pck\x00" {
				return int64(section.PointerToRawData), true
			}
		}
	}
	return 0, false
}
