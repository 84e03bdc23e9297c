package store

import (
	"bytes"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
)

// Spool is scratch space, such as a temporary file, that several goroutines use at once.
type Spool interface {
	io.ReaderAt
	io.WriterAt
}

// shelfMemoryBytes holds about 500 sprites of size 128 with their page, so most runs need no spool.
const shelfMemoryBytes = 48 << 20

// shelf keeps cells and encoded pages until they are written: in memory at first, then in the spool.
type shelf struct {
	// spool is nil if there is none to be had.
	spool            func() (Spool, error)
	memoryLeft, next atomic.Int64
}

func newShelf(open func() (Spool, error)) *shelf {
	s := &shelf{}
	s.memoryLeft.Store(shelfMemoryBytes)
	if open != nil {
		s.spool = sync.OnceValues(open)
	}
	return s
}

// blob is bytes on the shelf.
type blob struct {
	memory   []byte
	spool    Spool
	at, size int64
}

// put takes content over.
func (s *shelf) put(content []byte) (blob, error) {
	size := int64(len(content))
	if s.spool == nil || s.memoryLeft.Add(-size) >= 0 {
		return blob{memory: content, size: size}, nil
	}
	spool, err := s.spool()
	if err != nil {
		return blob{}, err
	}
	at := s.next.Add(size) - size
	if _, err := spool.WriteAt(content, at); err != nil {
		return blob{}, fmt.Errorf("writing scratch space: %w", err)
	}
	return blob{spool: spool, at: at, size: size}, nil
}

// part returns some of the blob's bytes, only to be read. They may lie in buffer, which grows to fit.
func (b *blob) part(from, to int, buffer *[]byte) ([]byte, error) {
	if b.spool == nil {
		return b.memory[from:to], nil
	}
	if cap(*buffer) < to-from {
		*buffer = make([]byte, to-from)
	}
	part := (*buffer)[:to-from]
	if n, err := b.spool.ReadAt(part, b.at+int64(from)); n < len(part) {
		return nil, fmt.Errorf("reading scratch space: %w", err)
	}
	return part, nil
}

func joinBlobs(blobs []blob) io.Reader {
	readers := make([]io.Reader, len(blobs))
	for i, b := range blobs {
		if b.spool == nil {
			readers[i] = bytes.NewReader(b.memory)
		} else {
			readers[i] = io.NewSectionReader(b.spool, b.at, b.size)
		}
	}
	return io.MultiReader(readers...)
}
