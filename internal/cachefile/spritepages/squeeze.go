package spritepages

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// pieceBytes is how much of a cell is compressed by itself, so that a band can read a few of its rows.
const pieceBytes = 32 << 10

// squeezer compresses cells about as their pages will be: each byte less the one a pixel before it,
// and then deflate.
type squeezer struct {
	writers, readers sync.Pool
}

// squeezed says how to get a cell back from its compressed pieces.
type squeezed struct {
	by        *squeezer
	unitBytes int
	// starts has where each piece starts in the blob, and where the last one ends.
	starts []int
}

// squeeze overwrites content.
func (s *squeezer) squeeze(content []byte, unitBytes int) ([]byte, *squeezed) {
	writer, _ := s.writers.Get().(*flate.Writer)
	if writer == nil {
		writer, _ = flate.NewWriter(nil, flate.BestSpeed) // The level is valid.
	}
	defer s.writers.Put(writer)
	var packed bytes.Buffer
	q := &squeezed{by: s, unitBytes: unitBytes, starts: []int{0}}
	for piece := range slices.Chunk(content, pieceBytes) {
		for i := len(piece) - 1; i >= unitBytes; i-- {
			piece[i] -= piece[i-unitBytes]
		}
		// Writing to memory cannot fail.
		writer.Reset(&packed)
		_, _ = writer.Write(piece)
		_ = writer.Close()
		q.starts = append(q.starts, packed.Len())
	}
	return packed.Bytes(), q
}

// part is blob.part for a cell that is squeezed.
func (q *squeezed) part(b *blob, from, to int, buffer *[]byte) ([]byte, error) {
	first, end := from/pieceBytes, (to+pieceBytes-1)/pieceBytes
	offset, room := first*pieceBytes, to-first*pieceBytes
	*buffer = slices.Grow((*buffer)[:0], room+q.starts[end]-q.starts[first])
	plain, packed := (*buffer)[:room], (*buffer)[room:room+q.starts[end]-q.starts[first]]
	if err := b.read(packed, q.starts[first]); err != nil {
		return nil, err
	}
	reader, _ := q.by.readers.Get().(io.ReadCloser)
	if reader == nil {
		reader = flate.NewReader(nil)
	}
	defer q.by.readers.Put(reader)
	next := first
	for piece := range slices.Chunk(plain, pieceBytes) {
		err := reader.(flate.Resetter).Reset(bytes.NewReader(packed[q.starts[next]-q.starts[first]:]), nil)
		if err == nil {
			_, err = io.ReadFull(reader, piece)
		}
		if next++; err != nil {
			return nil, fmt.Errorf("reading scratch space: %w", err)
		}
		for i := q.unitBytes; i < len(piece); i++ {
			piece[i] += piece[i-q.unitBytes]
		}
	}
	return plain[from-offset:], nil
}
