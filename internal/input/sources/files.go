package sources

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
)

const (
	// MaxFileBytes bounds one file, and all the files of one model together.
	MaxFileBytes = 512 << 20
	// sharedFileBytes is the memory for textures and buffers, as they are on disk, that several models name.
	sharedFileBytes = 24 << 20
	// hashBufferBytes fits the processor's cache.
	hashBufferBytes = 128 << 10

	hashed = "sha256:"
	// Missing is the Sum of a file that is not there.
	Missing = "missing"

	importSuffix = ".import"
	// An exported game's .import files have lost their settings, so the export plugin ships the
	// originals with this added to their names.
	originalSuffix = ".source"
)

// Source is what was found under a name.
type Source struct {
	// Name is the file's own spelling, with its root's prefix.
	Name string
	// Asked is how a model spells it, if that differs.
	Asked string
	// Sum is a checksum, or Missing, or else says why the file is refused. After a temporary fault it is empty.
	Sum string
	// Clash warns of a twin whose name differs only in letter case.
	Clash string
}

// Spelling is the name that the file was looked up by.
func (s Source) Spelling() string {
	return cmp.Or(s.Asked, s.Name)
}

// Exists says that the file was read.
func (s Source) Exists() bool { return strings.HasPrefix(s.Sum, hashed) }

// content is the outcome of reading a file.
type content struct {
	Source
	data []byte
	// temporary is a fault of the moment, such as a lock. There is then no Sum.
	temporary error
}

func summed(sum string, data []byte) content { return content{Source: Source{Sum: sum}, data: data} }

// Files reads and hashes the models and what they name.
type Files struct {
	Roots *Roots

	fault    func(operation string) error
	sums     *cores.Memo[string, content]
	contents *cores.Memo[string, content]
	// sizes spares the files that were read another opening.
	sizes   sync.Map
	buffers sync.Pool
}

// NewFiles reads from roots. fault, if set, lets a test watch or fail each reading.
func NewFiles(roots *Roots, pool *cores.Pool, fault func(string) error) *Files {
	return &Files{
		Roots: roots, fault: fault,
		sums:     cores.NewMemo[string, content](pool, math.MaxInt),
		contents: cores.NewMemo[string, content](pool, sharedFileBytes),
		buffers:  sync.Pool{New: func() any { return new([hashBufferBytes]byte) }},
	}
}

// Canonical gives a file's own spelling, or name itself if it means no file. It also finds the file of a uid.
func (f *Files) Canonical(name string) string {
	if IsUID(name) {
		if file, found := f.Roots.project.FileOf(name); found {
			name = resScheme + file
		}
	}
	root, path := f.Roots.split(name)
	if root == nil {
		return name
	}
	if stored, err := root.Canonical(path); err == nil && stored != path {
		return root.prefix + stored
	}
	return name
}

// Size is 0 for a file that cannot be found.
func (f *Files) Size(name string) int64 {
	if size, known := f.sizes.Load(name); known {
		return size.(int64)
	}
	if root, path := f.Roots.split(name); root != nil {
		if info, err := root.Stat(path); err == nil {
			return info.Size()
		}
	}
	return 0
}

// Hash reads a file at most once in a run, and keeps only its checksum.
func (f *Files) Hash(asked string) Source { return f.identify(asked, false, f.sums).Source }

// identify finds the file that a name means. With keep, it gives the very bytes of its checksum. With known,
// all spellings of a name share one reading.
func (f *Files) identify(asked string, keep bool, known *cores.Memo[string, content]) content {
	find := func() (content, int) {
		name := f.Canonical(asked)
		if name != asked && f.Canonical(name) == name {
			found := f.identify(name, keep, known)
			found.Asked = asked
			return found, len(found.data)
		}
		found := f.scan(asked, keep)
		if found.Name = asked; found.Exists() {
			root, path := f.Roots.split(asked)
			found.Clash, _ = root.Clash(path)
		}
		return found, len(found.data)
	}
	if known != nil {
		return known.Get(asked, find)
	}
	found, _ := find()
	return found
}

func (f *Files) scan(name string, keep bool) content {
	root, path := f.Roots.split(name)
	if root == nil {
		return summed(Missing, nil)
	}
	if !IsImported(name) || !strings.HasSuffix(strings.ToLower(path), importSuffix) {
		return f.scanFile(root, path, keep)
	}
	if original := f.scanFile(root, path+originalSuffix, keep); original.Sum != Missing {
		return original
	}
	found := f.scanFile(root, path, true)
	if bytes.Contains(found.data, []byte("[remap]")) && !bytes.Contains(found.data, []byte("[params]")) {
		return summed(Missing, nil)
	}
	if !keep {
		found.data = nil
	}
	return found
}

var errFileTooLarge = fmt.Errorf("past the limit of %d MiB for a model's files", MaxFileBytes>>20)

func (f *Files) scanFile(root *root, path string, keep bool) content {
	sum, data, err := f.digest(root, path, keep)
	switch {
	case err == nil:
		return summed(hashed+hex.EncodeToString(sum), data)
	case errors.Is(err, fs.ErrNotExist):
		return summed(Missing, nil)
	case errors.Is(err, gamefs.ErrRefused), errors.Is(err, errFileTooLarge):
		return summed(gamefs.WithoutPath(err).Error(), nil)
	}
	return content{temporary: fmt.Errorf("%s%s cannot be read now: %w", root.prefix, path, gamefs.WithoutPath(err))}
}

func (f *Files) digest(root *root, path string, keep bool) (sum, data []byte, err error) {
	file, err := root.Open(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.Size() > MaxFileBytes:
		err = errFileTooLarge
	case f.fault != nil:
		err = f.fault("source " + root.prefix + path)
	}
	if err != nil {
		return nil, nil, err
	}
	f.sizes.Store(root.prefix+path, info.Size())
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
