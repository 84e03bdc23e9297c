package bake

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/gamefs"
)

const (
	// maxFileBytes bounds one file, and all the files of one model together.
	maxFileBytes = 512 << 20
	// sharedFileBytes is the memory for textures and buffers, as they are on disk, that several models name.
	sharedFileBytes = 24 << 20
	// hashBufferBytes fits the processor's cache.
	hashBufferBytes = 128 << 10

	// A source's Sum starts with hashed, or is missing, or else says why the file is refused.
	hashed  = "sha256:"
	missing = "missing"

	importSuffix = ".import"
	// An exported game's .import files have lost their settings, so the export plugin ships the
	// originals with this added to their names.
	originalSuffix = ".source"
)

// source is what was found under a name.
type source struct {
	// Name is the file's own spelling, with its root's prefix.
	Name string `json:"n"`
	// Asked is how a model spells it, if that differs.
	Asked string `json:"a,omitempty"`
	Sum   string `json:"s"`
	// Clash warns of a twin whose name differs only in letter case.
	Clash string `json:"c,omitempty"`
}

func (s source) asked() string {
	if s.Asked != "" {
		return s.Asked
	}
	return s.Name
}

func (s source) exists() bool { return strings.HasPrefix(s.Sum, hashed) }

// content is the outcome of reading a file.
type content struct {
	sum  string
	data []byte
	// passing is a fault of the moment, such as a lock. The other fields are then unset.
	passing error
}

// files reads and hashes the models and what they name.
type files struct {
	roots    *roots
	fault    func(operation string) error
	sums     *shared[string, content]
	contents *shared[string, content]
	buffers  sync.Pool
}

func newFiles(roots *roots, cores *cores, fault func(string) error) *files {
	return &files{
		roots: roots, fault: fault,
		sums:     newShared[string, content](cores.wait, math.MaxInt),
		contents: newShared[string, content](cores.wait, sharedFileBytes),
		buffers:  sync.Pool{New: func() any { return new([hashBufferBytes]byte) }},
	}
}

// canonical gives a file's own spelling, or name itself if it means no file.
func (f *files) canonical(name string) string {
	root, path := f.roots.split(name)
	if root == nil {
		return name
	}
	if stored, err := root.Canonical(path); err == nil && stored != path {
		return root.prefix + stored
	}
	return name
}

// size is 0 for a file that cannot be found.
func (f *files) size(name string) int64 {
	if root, path := f.roots.split(name); root != nil {
		if info, err := root.Stat(path); err == nil {
			return info.Size()
		}
	}
	return 0
}

// hash reads a file at most once in a run, and keeps only its checksum.
func (f *files) hash(asked string) (source, content) {
	return f.identify(asked, func(name string) content {
		return f.sums.get(name, func() (content, int) { return f.scan(name, false), 0 })
	})
}

// read gives a file's bytes with the checksum of those very bytes. A file that other models may name
// too stays in memory for a while.
func (f *files) read(asked string, share bool) (source, content) {
	return f.identify(asked, func(name string) content {
		if !share {
			return f.scan(name, true)
		}
		return f.contents.get(name, func() (content, int) {
			found := f.scan(name, true)
			return found, len(found.data)
		})
	})
}

func (f *files) identify(asked string, get func(name string) content) (source, content) {
	s := source{Name: f.canonical(asked)}
	if s.Name != asked {
		s.Asked = asked
	}
	found := get(s.Name)
	if s.Sum = found.sum; s.exists() {
		root, path := f.roots.split(s.Name)
		s.Clash, _ = root.Clash(path)
	}
	return s, found
}

func (f *files) scan(name string, keep bool) content {
	root, path := f.roots.split(name)
	if root == nil {
		return content{sum: missing}
	}
	if !root.imported() || !strings.HasSuffix(strings.ToLower(path), importSuffix) {
		return f.scanFile(root, path, keep)
	}
	if original := f.scanFile(root, path+originalSuffix, keep); original.sum != missing {
		return original
	}
	found := f.scanFile(root, path, true)
	if bytes.Contains(found.data, []byte("[remap]")) && !bytes.Contains(found.data, []byte("[params]")) {
		return content{sum: missing}
	}
	if !keep {
		found.data = nil
	}
	return found
}

var errFileTooLarge = fmt.Errorf("past the limit of %d MiB for a model's files", maxFileBytes>>20)

func (f *files) scanFile(root *root, path string, keep bool) content {
	sum, data, err := f.digest(root, path, keep)
	switch {
	case err == nil:
		return content{sum: hashed + hex.EncodeToString(sum), data: data}
	case errors.Is(err, fs.ErrNotExist):
		return content{sum: missing}
	case errors.Is(err, gamefs.ErrRefused), errors.Is(err, errFileTooLarge), errors.Is(err, errFolder):
		return content{sum: cause(err).Error()}
	}
	return content{passing: fmt.Errorf("%s%s cannot be read now: %w", root.prefix, path, cause(err))}
}

var errFolder = errors.New("a folder, not a file")

func (f *files) digest(root *root, path string, keep bool) (sum, data []byte, err error) {
	file, err := root.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer closeReader(file)
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.IsDir():
		err = errFolder
	case info.Size() > maxFileBytes:
		err = errFileTooLarge
	case f.fault != nil:
		err = f.fault("source " + root.prefix + path)
	}
	if err != nil {
		return nil, nil, err
	}
	hash := sha256.New()
	if keep {
		data = make([]byte, info.Size())
		_, err = io.ReadFull(file, data)
		hash.Write(data)
	} else {
		buffer := f.buffers.Get().(*[hashBufferBytes]byte)
		defer f.buffers.Put(buffer)
		_, err = io.CopyBuffer(hash, io.LimitReader(file, info.Size()), buffer[:])
	}
	return hash.Sum(nil), data, err
}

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
	var s source
	var found content
	if r.bytes += r.files.size(name); r.bytes > maxFileBytes {
		s, found = r.files.hash(name)
	} else {
		s, found = r.files.read(name, len(r.sources) > 0)
	}
	r.sources = append(r.sources, s)
	switch {
	case found.passing != nil:
		r.passing = found.passing
		return nil, found.passing
	case s.Sum == missing:
		return nil, fs.ErrNotExist
	case !s.exists():
		return nil, errors.New(s.Sum)
	case r.bytes > maxFileBytes:
		return nil, errFileTooLarge
	}
	return found.data, nil
}
