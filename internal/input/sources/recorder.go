package sources

import (
	"errors"
	"io/fs"
	"slices"
)

// Recorder is the file system that one model is loaded from. It lists what was asked of it.
type Recorder struct {
	Sources []Source
	// Bytes is the size of all those files.
	Bytes int64
	// Temporary is set if a file could not be read at this moment.
	Temporary error
	// Prefix turns a path into a name.
	Prefix string

	files *Files
}

// Record returns a Recorder of the root that the name is in, and the name's path there.
func (f *Files) Record(name string) (recorder *Recorder, path string) {
	_, path = f.Roots.split(name)
	return &Recorder{files: f, Prefix: name[:len(name)-len(path)]}, path
}

// Open makes a Recorder an fs.FS. Whatever shapes a sprite has to come through ReadFile.
func (r *Recorder) Open(path string) (fs.File, error) {
	return nil, &fs.PathError{Op: "open", Path: path, Err: errors.ErrUnsupported}
}

// ReadFile returns bytes that may be shared, and must not be changed.
func (r *Recorder) ReadFile(path string) ([]byte, error) {
	name := r.Prefix + path
	var found content
	switch r.Bytes += r.files.Size(name); {
	case r.Bytes > MaxFileBytes:
		found = r.files.identify(name, false, r.files.sums)
	case len(r.Sources) > 0: // Other models may name it too, so it stays in memory for a while.
		found = r.files.identify(name, true, r.files.contents)
	default:
		found = r.files.identify(name, true, nil)
	}
	r.Sources = append(r.Sources, found.Source)
	switch {
	case found.temporary != nil:
		r.Temporary = found.temporary
		return nil, found.temporary
	case found.Sum == Missing:
		return nil, fs.ErrNotExist
	case !found.Exists():
		return nil, errors.New(found.Sum)
	case r.Bytes > MaxFileBytes:
		return nil, errFileTooLarge
	}
	return found.data, nil
}

// Index returns the place in Sources of the file that was read by that path, or -1.
func (r *Recorder) Index(path string) int {
	return slices.IndexFunc(r.Sources, func(s Source) bool { return s.Spelling() == r.Prefix+path })
}
