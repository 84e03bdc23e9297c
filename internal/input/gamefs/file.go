package gamefs

import (
	"errors"
	"io"
	"io/fs"
	"time"
)

// fileInfo has no time stamp, since nothing may depend on one.
type fileInfo struct {
	node *node
	size int64
}

func (i fileInfo) Name() string     { return i.node.name }
func (i fileInfo) Size() int64      { return i.size }
func (i fileInfo) IsDir() bool      { return i.node.IsDir() }
func (fileInfo) ModTime() time.Time { return time.Time{} }
func (fileInfo) Sys() any           { return nil }

func (i fileInfo) Mode() fs.FileMode {
	if i.IsDir() {
		return fs.ModeDir | 0o555
	}
	return 0o444
}

type openedFile struct {
	content io.ReadCloser
	info    fs.FileInfo
	name    string
}

func (f *openedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *openedFile) Close() error               { return WithoutPath(f.content.Close()) }

func (f *openedFile) Read(p []byte) (int, error) {
	n, err := f.content.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = pathError("read", f.name, err)
	}
	return n, err
}
