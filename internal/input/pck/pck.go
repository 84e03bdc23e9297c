// Package pck reads the directory of a Godot 4 pack: the bytes of a .pck file, or of an executable
// with one inside, go in, and the name and place of each file come out.
package pck

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

var (
	// ErrNotPack says that the bytes neither are a pack nor hold one.
	ErrNotPack = errors.New("not a Godot pack")
	// ErrEncrypted says that the pack, or one file in it, needs the game's key.
	ErrEncrypted = errors.New("encrypted, and bakeatlas has no key: export the models and Lua files without encryption")
)

const (
	magic        = "GDPC"
	oldestFormat = 2
	newestFormat = 4

	// MaxFiles is several times what the largest games ship.
	MaxFiles = 500_000
	// MaxPathBytes is the longest path that Linux allows.
	MaxPathBytes = 4096
	// MaxDirectoryBytes bounds the memory that all names take together.
	MaxDirectoryBytes = 64 << 20

	packEncrypted    = 1
	packRelativeBase = 2
	packSparse       = 4

	fileEncrypted = 1
	fileRemoved   = 2
	filePatch     = 4

	// headerBytes covers the magic, the format, the engine's version, the flags and the file base.
	headerBytes = 32
	// reservedBytes lie between the header and the directory in format 2.
	reservedBytes = 64
	// recordBytes follow each path: offset, size, MD5 and flags.
	recordBytes = 36
)

// Change is what a pack's file does to the one of its name in the packs that were loaded before.
type Change uint8

// The changes. The content of a Delta is for ApplyDelta, and a Removal has none.
const (
	Whole Change = iota
	Delta
	Removal
)

// File is one file in a pack.
type File struct {
	Change Change
	// Name is the path below res://, as the pack gives it. It may hold anything.
	Name string
	// Offset and Size, in bytes, lie within what Read was given, unless Err is set.
	Offset, Size int64
	// Err says why the file's content cannot be had, if it cannot.
	Err error
}

// Read lists the files of the pack in r, which is size bytes long.
func Read(r io.ReaderAt, size int64) (files []File, err error) {
	start, err := locate(r, size)
	if err != nil {
		return nil, err
	}
	var header [headerBytes + 8]byte
	if _, err := r.ReadAt(header[:], start); err != nil {
		return nil, cutShort(err)
	}
	format := binary.LittleEndian.Uint32(header[4:])
	flags := binary.LittleEndian.Uint32(header[20:])
	base := binary.LittleEndian.Uint64(header[24:])
	switch {
	case format < oldestFormat:
		return nil, fmt.Errorf("the pack has format %d, from Godot 3 or older; formats %d to %d can be read", format, oldestFormat, newestFormat)
	case format > newestFormat:
		return nil, fmt.Errorf("the pack has format %d, which is newer than this bakeatlas; formats %d to %d can be read", format, oldestFormat, newestFormat)
	case flags&packEncrypted != 0:
		return nil, fmt.Errorf("the pack is %w", ErrEncrypted)
	case flags&packSparse != 0:
		return nil, errors.New("the pack is sparse: it lists files that are stored beside it, so name their folder instead")
	}
	directory := uint64(headerBytes + reservedBytes)
	if format > oldestFormat {
		directory = binary.LittleEndian.Uint64(header[headerBytes:])
	}
	if base > uint64(size) || directory > uint64(size-start) {
		return nil, cutShort(io.EOF)
	}
	if format > oldestFormat || flags&packRelativeBase != 0 {
		base += uint64(start)
	}
	at := start + int64(directory)
	err = abort.Catch(func() {
		files = readDirectory(bufio.NewReader(io.NewSectionReader(r, at, size-at)), base, uint64(size))
	})
	return files, cutShort(err)
}

func readDirectory(r io.Reader, base, size uint64) (files []File) {
	buffer := make([]byte, MaxPathBytes+recordBytes)
	next := func(length uint32) []byte { return buffer[:abort.Must(io.ReadFull(r, buffer[:length]))] }
	count := binary.LittleEndian.Uint32(next(4))
	if count > MaxFiles {
		abort.With(fmt.Errorf("the pack claims %d files; the limit is %d", count, MaxFiles))
	}
	nameBytes := 0
	for range count {
		length := binary.LittleEndian.Uint32(next(4))
		if length > MaxPathBytes {
			abort.With(fmt.Errorf("the pack claims a path of %d bytes; the limit is %d", length, MaxPathBytes))
		}
		if nameBytes += int(length); nameBytes > MaxDirectoryBytes {
			abort.With(fmt.Errorf("the pack's paths take more than %d MiB", MaxDirectoryBytes>>20))
		}
		entry := next(length + recordBytes)
		name, _, _ := bytes.Cut(entry[:length], []byte{0})
		file := parseRecord(entry[length:], base, size)
		file.Name = strings.TrimPrefix(string(name), "res://")
		files = append(files, file)
	}
	return files
}

func parseRecord(record []byte, base, packSize uint64) File {
	offset := binary.LittleEndian.Uint64(record)
	size := binary.LittleEndian.Uint64(record[8:])
	flags := binary.LittleEndian.Uint32(record[32:])
	switch {
	case flags&fileRemoved != 0:
		return File{Change: Removal}
	case flags&fileEncrypted != 0:
		return File{Err: ErrEncrypted}
	case base > packSize || offset > packSize-base || size > packSize-base-offset:
		return File{Err: cutShort(io.EOF)}
	case flags&filePatch != 0:
		return File{Change: Delta, Offset: int64(base + offset), Size: int64(size)}
	}
	return File{Offset: int64(base + offset), Size: int64(size)}
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the pack is cut short or damaged")
	}
	return err
}
