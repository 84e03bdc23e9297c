package safefile

import (
	"errors"
	"io"
	"os"
	"sync/atomic"
)

// File is a temporary file: an unbuffered io.Writer, io.WriterAt and io.ReaderAt. WriteAt and ReadAt
// may be called from several goroutines at once.
type File struct {
	target *Target
	file   *os.File
	// failed holds the first failed write, so that such a file never replaces a good one.
	failed atomic.Pointer[error]
}

// Write adds p after what Write has written before.
func (f *File) Write(p []byte) (int, error) {
	return f.write(p, f.file.Write)
}

// WriteAt writes p at offset.
func (f *File) WriteAt(p []byte, offset int64) (int, error) {
	return f.write(p, func(p []byte) (int, error) { return f.file.WriteAt(p, offset) })
}

func (f *File) write(p []byte, write func([]byte) (int, error)) (n int, err error) {
	if err = f.target.injected("write"); err != nil {
		n, _ = write(p[:len(p)/2])
	} else if n, err = write(p); err == nil {
		return n, nil
	}
	explained := f.target.explain(err)
	f.failed.CompareAndSwap(nil, &explained)
	return n, explained
}

// ReadAt reads back what was written.
func (f *File) ReadAt(p []byte, offset int64) (n int, err error) {
	err = f.target.do("read", func() (err error) {
		n, err = f.file.ReadAt(p, offset)
		return err
	})
	if err != nil && !errors.Is(err, io.EOF) {
		err = f.target.explain(err)
	}
	return n, err
}
