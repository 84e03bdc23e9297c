package glb

import (
	"fmt"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

func (l *loader) buffer(index int) []byte {
	return l.buffers.get(index, func() []byte {
		buffer := element(l.doc.Buffers, index, "buffer")
		if buffer.URI == "" {
			if index != 0 || l.bin == nil {
				abort.With(malformed("buffer %d has no data", index))
			}
			return l.bin
		}
		data, file, absent := l.readURI(buffer.URI)
		if absent != nil {
			abort.With(formatError("the model's buffer " + absent.Error()))
		}
		if file == "" || len(data) >= buffer.ByteLength {
			return data
		}
		problem := fmt.Sprintf("truncated: it has %d of %d bytes", len(data), buffer.ByteLength)
		if what := identify(data); len(data) > 0 && data[0] != 0 && what != "" {
			problem = what
		}
		abort.With(formatError(fmt.Sprintf("the model's buffer %q is %s", file, problem)))
		return nil
	})
}

// view returns a buffer view's bytes, and its stride or 0.
func (l *loader) view(index int) (data []byte, stride int) {
	// The specification allows 252.
	const maxStride = 1 << 16
	view := element(l.doc.BufferViews, index, "buffer view")
	buffer := l.buffer(view.Buffer)
	if view.ByteOffset < 0 || view.ByteLength < 0 || view.ByteLength > len(buffer)-view.ByteOffset {
		abort.With(malformed("buffer view %d has %d bytes at %d, which exceeds its buffer of %d",
			index, view.ByteLength, view.ByteOffset, len(buffer)))
	}
	if view.ByteStride < 0 || view.ByteStride > maxStride {
		abort.With(malformed("buffer view %d has a stride of %d", index, view.ByteStride))
	}
	return buffer[view.ByteOffset:][:view.ByteLength], view.ByteStride
}
