// Package gamefs shows a game or mod folder, a Godot pack or an exported ZIP as an fs.FS that no
// name can lead out of, and in which a name means the same file on every operating system.
//
// Names are forgiving: backslashes, "./", doubled slashes, ".." that stays inside, the wrong letter
// case and either Unicode form all work. Errors are *fs.PathError and hold no absolute path.
package gamefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/diag"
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
	top     *node
	storage io.Closer
}

// Open opens a folder, a .pck, an executable that ends in one, or a ZIP. In a folder, symbolic links
// work if they end inside it or inside one of neighbours: the folders of the game and its other
// mods. Neighbours that are not folders are ignored. Open's own errors name location as given.
func Open(location string, neighbours ...string) (*FS, error) {
	info, err := os.Stat(location)
	var opened *FS
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = absent{}
	case err != nil:
	case info.IsDir():
		opened, err = openFolder(location, neighbours)
	case isSpecial(info.Mode()):
		err = errNotRegular
	default:
		opened, err = openArchive(location, info.Size())
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, withoutPath(err))
	}
	return opened, nil
}

// absent is fs.ErrNotExist in words that fit a game or a mod.
type absent struct{}

func (absent) Error() string { return "there is no such folder or pack" }

func (absent) Is(target error) bool { return target == fs.ErrNotExist }

// Close releases the folder or pack.
func (f *FS) Close() error { return f.storage.Close() }

// Open opens a regular file or a folder. A file's Stat gives the size to check before reading it.
func (f *FS) Open(name string) (fs.File, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, pathError("open", name, err)
	}
	if found.IsDir() {
		return &openedFolder{node: found}, nil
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
func (f *FS) ReadDir(name string) ([]fs.DirEntry, error) {
	found, err := f.find(name)
	if err != nil {
		return nil, pathError("readdir", name, err)
	}
	return (&openedFolder{node: found}).ReadDir(-1)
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

// Near suggests, for a name that is not found, the canonical path of a file that may have been
// meant: one with a similar path, or with the same name in another folder.
func (f *FS) Near(name string) (string, bool) {
	cleaned, inside := Clean(name)
	if !inside {
		return "", false
	}
	if similar := f.top.similar(strings.Split(cleaned, "/")); similar != nil {
		return similar.path(), true
	}
	if moved := f.top.search(fold(path.Base(cleaned))); moved != nil {
		return moved.path(), true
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

// similar follows parts from n, and takes the nearest name wherever there is no match.
func (n *node) similar(parts []string) *node {
	for i, part := range parts {
		next, err := n.child(part)
		if err != nil {
			next = n.nearestChild(part, i < len(parts)-1)
		}
		if next == nil {
			return nil
		}
		n = next
	}
	if n.IsDir() {
		return nil
	}
	return n
}

func (n *node) nearestChild(name string, wantFolder bool) *node {
	if n.load() != nil {
		return nil
	}
	var names []string
	for _, child := range n.children {
		if child.IsDir() == wantFolder && child.err == nil {
			names = append(names, child.name)
		}
	}
	nearest, ok := diag.Nearest(name, names)
	if !ok {
		// The extension may be what is wrong, or missing.
		stem := fold(strings.TrimSuffix(name, path.Ext(name)))
		for _, candidate := range names {
			if ext := fold(path.Ext(candidate)); (ext == ".glb" || ext == ".gltf") && fold(candidate) == stem+ext {
				nearest = candidate
			}
		}
	}
	found, _ := n.child(nearest)
	return found
}

// maxSearchedFolders keeps a suggestion cheap in a huge game.
const maxSearchedFolders = 500

// search finds the shallowest file below n with the given folded name.
func (n *node) search(folded string) *node {
	queue := []*node{n}
	for i := 0; i < len(queue); i++ {
		if queue[i].load() != nil {
			continue
		}
		if same := queue[i].byFold[folded]; len(same) > 0 && !same[0].IsDir() && same[0].err == nil {
			return same[0]
		}
		for _, folder := range queue[i].subfolders {
			if len(queue) < maxSearchedFolders && !strings.HasPrefix(folder.name, ".") {
				queue = append(queue, folder)
			}
		}
	}
	return nil
}

func pathError(op, name string, err error) error {
	return &fs.PathError{Op: op, Path: name, Err: withoutPath(err)}
}

// withoutPath drops the operating system's paths from err.
func withoutPath(err error) error {
	for {
		inner, hasPath := errors.AsType[*fs.PathError](err)
		if !hasPath {
			return err
		}
		err = inner.Err
	}
}
