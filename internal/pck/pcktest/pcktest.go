// Package pcktest builds Godot packs for tests.
package pcktest

import "encoding/binary"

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
