package cachezip

import (
	"archive/zip"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/klauspost/compress/flate"
)

// PageFile is a page's file, ready to be copied into a cache.
type PageFile struct {
	// Size and Checksum are those of the unpacked file.
	Size     int64
	Checksum uint32
	// Open gives PackedSize bytes, which are a deflate stream if Deflated.
	Open       func() io.Reader
	PackedSize int64
	Deflated   bool
	// suspect says that the bytes lie in a file that another program may change.
	suspect bool
}

// PageFile returns the member as it lies in its archive.
func (m Member) PageFile() PageFile {
	open := func() io.Reader { return io.NewSectionReader(m.packed, 0, m.packed.Size()) }
	return PageFile{m.Size, m.Checksum, open, m.packed.Size(), m.deflated, true}
}

// Add copies a page's file in. It is unpacked if it would make the cache grow by more than readers allow.
func (w *Writer) Add(name string, file PageFile) error {
	if !file.Deflated {
		return w.Store(name, file.Size, file.Checksum, file.Open())
	}
	growth := file.Size - file.PackedSize
	if w.format > 1 {
		growth = file.Size - unpackedFactor*file.PackedSize
	}
	if w.growth+growth > maxGrowthBytes {
		return w.Store(name, file.Size, file.Checksum, io.LimitReader(flate.NewReader(file.Open()), file.Size))
	}
	w.growth += growth
	to, err := w.create(name, zip.Deflate, file.PackedSize, file.Size, file.Checksum)
	if err != nil {
		return err
	}
	// Unpacking proves the very bytes that are written. What it leaves unread is copied afterwards.
	rest := &io.LimitedReader{R: file.Open(), N: file.PackedSize}
	sum := crc32.NewIEEE()
	if file.suspect {
		if _, err := io.CopyN(sum, flate.NewReader(io.TeeReader(rest, to)), file.Size); err != nil {
			return fmt.Errorf("copying %s: %w", name, err)
		}
	}
	_, err = io.Copy(to, rest)
	if err == nil && (rest.N != 0 || file.suspect && sum.Sum32() != file.Checksum) {
		return fmt.Errorf("%s changed while it was copied", name)
	}
	return err
}
