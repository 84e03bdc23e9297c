// Package cachezip is the ZIP around a cache. It writes one, tells one from other files, and finds
// whatever is whole in a damaged one.
package cachezip

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
)

// Format is the newest version that is written and read.
const Format = 2

// The members that every cache has.
const (
	markerName   = "bakeatlas"
	ManifestName = "manifest.json"
)

const (
	markerText = "bakeatlas cache, format %d\n"
	// The ZIP's comment seals it with the checksum of all bytes before. A ZIP's own checksums cover
	// only its members, and readers differ in which of its headers they trust.
	sealPrefix = "bakeatlas crc32 "
	sealBytes  = len(sealPrefix) + 8

	zipVersion = 20
	// firstDay is 1 January 1980, the earliest date that a ZIP can hold.
	firstDay = 1<<5 | 1
)

func seal(checksum uint32) []byte {
	return fmt.Appendf(nil, "%s%08x", sealPrefix, checksum)
}

// Writer writes a cache, member by member.
type Writer struct {
	zip      *zip.Writer
	out      *sealer
	deflater Deflater
	members  int
	format   int
	// growth counts against maxGrowthBytes.
	growth int64
}

// sealer passes bytes on and sums them, until it is told to hold the rest back.
type sealer struct {
	w        io.Writer
	checksum uint32
	held     *bytes.Buffer
}

func (s *sealer) Write(p []byte) (int, error) {
	if s.held != nil {
		return s.held.Write(p)
	}
	s.checksum = crc32.Update(s.checksum, crc32.IEEETable, p)
	return s.w.Write(p)
}

// NewWriter starts a cache of that format with its marker.
func NewWriter(w io.Writer, format int) (*Writer, error) {
	const level = 2
	out := &sealer{w: w}
	writer := &Writer{zip: zip.NewWriter(out), out: out, deflater: Deflater{Level: level}, format: format}
	marker := fmt.Appendf(nil, markerText, format)
	return writer, writer.Store(markerName, int64(len(marker)), crc32.ChecksumIEEE(marker), bytes.NewReader(marker))
}

// Store copies a member in as it is, and fails if its bytes are not the promised ones.
func (w *Writer) Store(name string, size int64, checksum uint32, content io.Reader) error {
	to, err := w.create(name, zip.Store, size, size, checksum)
	if err != nil {
		return err
	}
	sum := crc32.NewIEEE()
	copied, err := io.CopyBuffer(io.MultiWriter(to, sum), content, make([]byte, min(size+1, copyBytes)))
	if err == nil && (copied != size || sum.Sum32() != checksum) {
		return fmt.Errorf("%s changed while it was copied", name)
	}
	return err
}

// Deflate adds a compressed member.
func (w *Writer) Deflate(name string, content []byte) error {
	if len(content) > MaxTextBytes {
		return fmt.Errorf("%s would be over the limit of %d MiB: use fewer definitions or views", name, MaxTextBytes>>20)
	}
	packed := w.deflater.Deflate(content, true)
	w.growth += int64(len(content) - len(packed))
	to, err := w.create(name, zip.Deflate, int64(len(packed)), int64(len(content)), crc32.ChecksumIEEE(content))
	if err != nil {
		return err
	}
	_, err = to.Write(packed)
	return err
}

// create puts sizes and checksum in the member's own header, where they outlast the ZIP's directory.
func (w *Writer) create(name string, method uint16, packed, size int64, checksum uint32) (io.Writer, error) {
	if w.members++; w.members > maxMembers {
		return nil, fmt.Errorf("the cache would hold over %d files: raise pageSize", maxMembers)
	}
	return w.zip.CreateRaw(&zip.FileHeader{
		Name: name, Method: method, CreatorVersion: zipVersion, ReaderVersion: zipVersion,
		ModifiedDate: firstDay,
		CRC32:        checksum, CompressedSize64: uint64(packed), UncompressedSize64: uint64(size),
	})
}

// Close writes the directory and the seal.
func (w *Writer) Close() error {
	if err := w.zip.Flush(); err != nil {
		return err
	}
	w.out.held = &bytes.Buffer{}
	if err := w.zip.Close(); err != nil {
		return err
	}
	tail := w.out.held.Bytes()
	binary.LittleEndian.PutUint16(tail[len(tail)-2:], uint16(sealBytes)) // the comment's length
	_, err := w.out.w.Write(append(tail, seal(crc32.Update(w.out.checksum, crc32.IEEETable, tail))...))
	return err
}
