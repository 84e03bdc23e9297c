// Package gamefs shows a game or mod folder, a Godot pack or an exported ZIP as an fs.FS that no
// name can lead out of, and in which a name means the same file on every operating system.
//
// Names are forgiving: backslashes, "./", doubled slashes, ".." that stays inside, the wrong letter
// case and either Unicode form all work. Errors are *fs.PathError and hold no absolute path.
package gamefs

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// ErrRefused matches, by errors.Is, every error that follows from what the folder or pack holds,
// other than fs.ErrNotExist: a path or link that leads outside, a pipe or device, an ambiguous
// name, an encrypted file. Its text is the same on every system. An error that matches neither is
// the operating system's, and may pass.
var ErrRefused = errors.New("refused")

type refusal string

func (r refusal) Error() string      { return string(r) }
func (refusal) Is(target error) bool { return target == ErrRefused }

const (
	errOutside    refusal = "the path leads outside the game and its mods"
	errNotRegular refusal = "not a regular file"
	errIsFolder   refusal = "a folder, not a file"
)

// FS is an fs.FS, fs.StatFS and fs.ReadDirFS that is safe for concurrent use. Each folder is listed
// once, so an FS serves one run: a file that arrives later may not be seen. Content is never cached.
type FS struct {
	top *node
}

// Open opens a regular file. Its Stat gives the size to check before reading it.
func (f *FS) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	if err == nil && found.IsDir() {
		err = errIsFolder
	}
	if err != nil {
		return nil, pathError("open", name, err)
	}
	content, info, err := found.open()
	if err != nil {
		return nil, pathError("open", name, err)
	}
	return &openedFile{content: content, info: info, name: name}, nil
}

// Stat describes a file or folder, after following links.
func (f *FS) Stat(name string) (fs.FileInfo, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, pathError("stat", name, err)
	}
	return found.Info()
}

// ReadDir lists a folder by canonical names, sorted. A link is listed as what it leads to; one that
// is refused is listed as a file that cannot be opened. Walking the tree always ends.
func (f *FS) ReadDir(name string) (entries []fs.DirEntry, err error) {
	found, err := f.find(name)
	if err == nil {
		err = found.load()
	}
	if err != nil {
		return nil, pathError("readdir", name, err)
	}
	for _, child := range found.children {
		entries = append(entries, child)
	}
	return entries, nil
}

// Canonical gives the one name of the file that name means: slashes, the letter case that it is
// stored with, and composed accents (NFC).
func (f *FS) Canonical(name string) (string, error) {
	found, err := f.find(name)
	if err != nil {
		return "", pathError("open", name, err)
	}
	return found.path(), nil
}

// Clash gives the text of a warning if the file that name means, or a folder above it, has a twin
// whose name differs only in letter case or Unicode form.
func (f *FS) Clash(name string) (warning string, clashes bool) {
	found, err := f.find(name)
	if err != nil {
		return "", false
	}
	for ; found.parent != nil; found = found.parent {
		if found.twins != nil {
			return describeTwins(found.twins), true
		}
	}
	return "", false
}

// Clean turns a path as people write it into a valid fs.FS name, without looking at any file. It
// reports false for an absolute path, and for one that climbs out.
func Clean(name string) (string, bool) {
	cleaned := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	hasDrive := len(cleaned) >= 2 && cleaned[1] == ':'
	if hasDrive || path.IsAbs(cleaned) || cleaned == ".." || strings.HasPrefix(cleaned, "../") {
		return "", false
	}
	return cleaned, true
}

func (f *FS) find(name string) (*node, error) {
	cleaned, inside := Clean(name)
	if !inside {
		return nil, errOutside
	}
	at := f.top
	if cleaned == "." {
		return at, nil
	}
	for part := range strings.SplitSeq(cleaned, "/") {
		var err error
		if at, err = at.child(part); err != nil {
			return nil, err
		}
	}
	return at, nil
}

func pathError(op, name string, err error) error {
	return &fs.PathError{Op: op, Path: name, Err: WithoutPath(err)}
}

// WithoutPath drops the operating system's paths from err.
func WithoutPath(err error) error {
	for {
		inner, hasPath := errors.AsType[*fs.PathError](err)
		if !hasPath {
			return err
		}
		err = inner.Err
	}
}
