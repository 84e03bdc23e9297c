package bake

import (
	"errors"
	"io/fs"
)

// recorder is the file system that one model is loaded from. It lists what was asked of it.
type recorder struct {
	files   *files
	root    *root
	sources []source
	bytes   int64
	passing error
}

// Open makes a recorder an fs.FS. Whatever shapes a sprite has to come through ReadFile.
func (r *recorder) Open(path string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: path, Err: errors.ErrUnsupported}
}

func (r *recorder) ReadFile(path string) ([]byte, error) {
	name := r.root.prefix + path
	var found content
	if r.bytes += r.files.size(name); r.bytes > maxFileBytes {
		found = r.files.hash(name)
	} else {
		found = r.files.read(name, len(r.sources) > 0)
	}
	r.sources = append(r.sources, found.source)
	switch {
	case found.passing != nil:
		r.passing = found.passing
		return nil, found.passing
	case found.Sum == missing:
		return nil, fs.ErrNotExist
	case !found.exists():
		return nil, errors.New(found.Sum)
	case r.bytes > maxFileBytes:
		return nil, errFileTooLarge
	}
	return found.data, nil
}
