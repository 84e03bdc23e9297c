package pck

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/klauspost/compress/zstd"
)

const (
	// deltaHeader is a magic and a version. A Zstandard frame follows, whose dictionary is the old file.
	deltaHeader = "GDDL\x01"
	// MaxPatchedBytes bounds a delta and the file before and after it, which are all in memory at once.
	MaxPatchedBytes = 256 << 20
)

// ErrPatchTooLarge says that a file is past MaxPatchedBytes.
var ErrPatchTooLarge = fmt.Errorf("past the limit of %d MiB for a file that a later pack patches", MaxPatchedBytes>>20)

// ApplyDelta returns what the content of a Delta makes of the earlier packs' file.
func ApplyDelta(old, delta []byte) ([]byte, error) {
	frame, known := bytes.CutPrefix(delta, []byte(deltaHeader))
	if !known {
		return nil, errors.New("its patch is damaged, or of a kind that is newer than this bakeatlas")
	}
	decoder, err := zstd.NewReader(nil,
		zstd.WithDecoderDictRaw(0, old), zstd.WithDecoderMaxMemory(MaxPatchedBytes), zstd.WithDecoderConcurrency(1))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	content, err := decoder.DecodeAll(frame, nil)
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, ErrPatchTooLarge
	case err != nil:
		return nil, errors.New("its patch does not fit the packs before it: are they all named, in load order?")
	}
	return content, nil
}
