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
	Name string
	// Asked is how a model spells it, if that differs.
	Asked string
	Sum   string
	// Clash warns of a twin whose name differs only in letter case.
	Clash string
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
	source
	data []byte
	// passing is a fault of the moment, such as a lock. There is then no Sum.
	passing error
}

func summed(sum string, data []byte) content { return content{source: source{Sum: sum}, data: data} }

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
		sums:     newShared[string, content](cores, math.MaxInt),
		contents: newShared[string, content](cores, sharedFileBytes),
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
func (f *files) hash(asked string) content { return f.identify(asked, false, f.sums) }

// read gives a file's bytes with the checksum of those very bytes. A file that other models may name
// too stays in memory for a while.
func (f *files) read(asked string, share bool) content {
	if share {
		return f.identify(asked, true, f.contents)
	}
	return f.identify(asked, true, nil)
}

// identify finds the file that a name means. With known, all spellings of a name share one reading.
func (f *files) identify(asked string, keep bool, known *shared[string, content]) content {
	find := func() (content, int) {
		name := f.canonical(asked)
		if name != asked && f.canonical(name) == name {
			found := f.identify(name, keep, known)
			found.Asked = asked
			return found, len(found.data)
		}
		found := f.scan(asked, keep)
		if found.Name = asked; found.exists() {
			root, path := f.roots.split(asked)
			found.Clash, _ = root.Clash(path)
		}
		return found, len(found.data)
	}
	if known != nil {
		return known.get(asked, find)
	}
	found, _ := find()
	return found
}

func (f *files) scan(name string, keep bool) content {
	root, path := f.roots.split(name)
	if root == nil {
		return summed(missing, nil)
	}
	if !root.imported() || !strings.HasSuffix(strings.ToLower(path), importSuffix) {
		return f.scanFile(root, path, keep)
	}
	if original := f.scanFile(root, path+originalSuffix, keep); original.Sum != missing {
		return original
	}
	found := f.scanFile(root, path, true)
	if bytes.Contains(found.data, []byte("[remap]")) && !bytes.Contains(found.data, []byte("[params]")) {
		return summed(missing, nil)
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
		return summed(hashed+hex.EncodeToString(sum), data)
	case errors.Is(err, fs.ErrNotExist):
		return summed(missing, nil)
	case errors.Is(err, gamefs.ErrRefused), errors.Is(err, errFileTooLarge), errors.Is(err, errFolder):
		return summed(cause(err).Error(), nil)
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
