package cachezip

import (
	"bytes"

	"github.com/klauspost/compress/flate"
)

// Deflater keeps its memory from one use to the next.
type Deflater struct {
	// Level is one of package flate's.
	Level      int
	packed     bytes.Buffer
	compressor *flate.Writer
}

// Deflate returns bytes that are valid until the next call. They end on a whole byte, and with last they end the stream.
func (d *Deflater) Deflate(content []byte, last bool) []byte {
	// The library fails only for a wrong level, or if its writer does, and a buffer cannot.
	if d.compressor == nil {
		d.compressor, _ = flate.NewWriter(nil, d.Level)
	}
	d.packed.Reset()
	d.compressor.Reset(&d.packed)
	if _, _ = d.compressor.Write(content); last {
		_ = d.compressor.Close()
	} else {
		_ = d.compressor.Flush()
	}
	return d.packed.Bytes()
}
