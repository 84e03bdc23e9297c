// Package pcktest builds Godot packs for tests.
package pcktest

import (
	"debug/pe"
	"encoding/binary"
	"slices"

	"github.com/klauspost/compress/zstd"
)

// The flags of a File that changes an earlier pack's.
const (
	Removed = 2
	Patched = 4
)

// File is one file to pack, with the flags of its directory record.
type File struct {
	Name, Content string
	Flags         uint32
}

// Pack describes a pack, with the flags of its header.
type Pack struct {
	Format, Flags uint32
	// Executable, if not empty, is the program that the pack is appended to.
	Executable string
	Files      []File
}

// Bytes lays the pack out as Godot does: format 2 has its directory first, later ones have it last.
func (p Pack) Bytes() []byte {
	const headerBytes, relativeBase = 96, 2
	le := binary.LittleEndian
	var content []byte
	directory := le.AppendUint32(nil, uint32(len(p.Files)))
	for _, file := range p.Files {
		name := append([]byte(file.Name), make([]byte, -len(file.Name)&3)...)
		directory = append(le.AppendUint32(directory, uint32(len(name))), name...)
		directory = le.AppendUint64(le.AppendUint64(directory, uint64(len(content))), uint64(len(file.Content)))
		directory = le.AppendUint32(append(directory, make([]byte, 16)...), file.Flags)
		content = append(content, file.Content...)
	}
	pack := make([]byte, headerBytes)
	copy(pack, "GDPC")
	le.PutUint32(pack[4:], p.Format)
	le.PutUint32(pack[8:], 4)
	le.PutUint32(pack[20:], p.Flags)
	if p.Format == 2 {
		base := headerBytes + len(directory)
		if p.Flags&relativeBase == 0 {
			base += len(p.Executable)
		}
		le.PutUint64(pack[24:], uint64(base))
		pack = append(append(pack, directory...), content...)
	} else {
		le.PutUint64(pack[24:], headerBytes)
		le.PutUint64(pack[32:], uint64(headerBytes+len(content)))
		pack = append(append(pack, content...), directory...)
	}
	if p.Executable == "" {
		return pack
	}
	return append(le.AppendUint64(append([]byte(p.Executable), pack...), uint64(len(pack))), "GDPC"...)
}

// Delta is the content of a Patched file.
func Delta(before, after string) string {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderDictRaw(0, []byte(before))) // The options are valid.
	return string(encoder.EncodeAll([]byte(after), []byte("GDDL\x01")))
}

// WindowsProgram is the headers of a 64-bit program without code. Its section "pck" starts at its end.
func WindowsProgram() []byte {
	const headerAt, size = 64, 1024
	optional := pe.OptionalHeader64{Magic: 0x20b, SectionAlignment: 4096, FileAlignment: 512, SizeOfImage: 3 * 4096, NumberOfRvaAndSizes: 16}
	program := make([]byte, headerAt, size)
	copy(program, "MZ")
	program[headerAt-4] = headerAt
	for _, header := range []any{
		[4]byte{'P', 'E'},
		pe.FileHeader{Machine: pe.IMAGE_FILE_MACHINE_AMD64, NumberOfSections: 2, SizeOfOptionalHeader: uint16(binary.Size(optional))},
		optional,
		pe.SectionHeader32{Name: [8]byte{'.', 't', 'e', 'x', 't'}, VirtualAddress: 4096, VirtualSize: 512, SizeOfRawData: 512, PointerToRawData: 512},
		pe.SectionHeader32{Name: [8]byte{'p', 'c', 'k'}, VirtualAddress: 2 * 4096, VirtualSize: 8, PointerToRawData: size},
	} {
		program, _ = binary.Append(program, binary.LittleEndian, header) // Each has a fixed size.
	}
	return program[:size]
}

// Signed adds what signing adds to the end of a Windows program: padding, and a table of certificates.
func Signed(program []byte) []byte {
	const tableBytes, revision, signedData = 1024, 0x200, 2
	table := make([]byte, tableBytes)
	binary.LittleEndian.PutUint32(table, tableBytes)
	binary.LittleEndian.PutUint32(table[4:], signedData<<16|revision)
	return slices.Concat(program, make([]byte, -len(program)&7), table)
}
