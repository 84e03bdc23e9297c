package gamefs

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"syscall"
)

const (
	// maxLinkedEntries bounds what is listed behind links to folders: a few dozen of them can
	// spell billions of paths.
	maxLinkedEntries = 100_000
	// entriesPerLink is what a link among those counts as, since following it is that much slower.
	entriesPerLink = 10
	// maxShortcuts leaves most of a process's open files to the others, even with many mods.
	maxShortcuts = 128
	// minShortcutEntries saves those for the folders that gain from one.
	minShortcutEntries = 8

	errLoop         refusal = "a link to a folder that holds the link"
	errTooManyLinks refusal = "too many files behind links to folders"
)

// disk holds the folders that links may lead into. Every file is opened through one of these roots,
// so even a link that is swapped after it was checked cannot lead out.
type disk struct {
	roots         []*os.Root
	linkedEntries atomic.Int64

	mu        sync.Mutex
	shortcuts []*os.Root
}

func (d *disk) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	var errs []error
	for _, root := range slices.Concat(d.roots, d.shortcuts) {
		errs = append(errs, root.Close())
	}
	return errors.Join(errs...)
}

// shortcut keeps a folder open, if there is room, so that opening its files need not walk down to it.
func (d *disk) shortcut(folder *place) *os.Root {
	if folder.name == "." {
		return nil
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.shortcuts) == maxShortcuts {
		return nil
	}
	root, err := folder.root.OpenRoot(folder.name)
	if err != nil {
		return nil
	}
	d.shortcuts = append(d.shortcuts, root)
	return root
}

// place is a path, free of links, below one of a disk's roots.
type place struct {
	root *os.Root
	name string
	// from is the folder through which it was reached, and linked says that a link lay on the way.
	from   *place
	linked bool
}

func (p *place) absolute() string { return filepath.Join(p.root.Name(), p.name) }

func openFolder(location string, neighbours []string) (*FS, error) {
	own, err := openRoot(location)
	if err != nil {
		return nil, err
	}
	d := &disk{roots: []*os.Root{own}}
	opened := &FS{top: d.folder(".", &place{root: own, name: "."}), storage: d}
	opened.top.name = "."
	for _, neighbour := range neighbours {
		if info, err := os.Stat(neighbour); err != nil || !info.IsDir() {
			continue
		}
		if root, err := openRoot(neighbour); err == nil {
			d.roots = append(d.roots, root)
		}
	}
	return opened, nil
}

func openRoot(location string) (*os.Root, error) {
	absolute, err := filepath.Abs(location)
	if err != nil {
		return nil, err
	}
	// Some Windows drives cannot be resolved; only links need it.
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	return os.OpenRoot(absolute)
}

func (d *disk) folder(stored string, at *place) *node {
	return &node{stored: stored, list: func() ([]*node, error) {
		folder, err := at.open()
		if err != nil {
			return nil, err
		}
		defer folder.Close()
		entries, err := folder.ReadDir(-1)
		if err != nil {
			return nil, err
		}
		if at.linked && d.linkedEntries.Add(int64(len(entries))) > maxLinkedEntries {
			return nil, errTooManyLinks
		}
		children := make([]*node, len(entries))
		var shortcut *os.Root
		if len(entries) >= minShortcutEntries {
			shortcut = d.shortcut(at)
		}
		for i, entry := range entries {
			if shortcut != nil && entry.Type().IsRegular() {
				children[i] = fileAt(entry.Name(), &place{root: shortcut, name: entry.Name()})
			} else {
				children[i] = d.entry(entry, at)
			}
		}
		return children, nil
	}}
}

func (d *disk) entry(entry fs.DirEntry, parent *place) *node {
	at := &place{root: parent.root, name: filepath.Join(parent.name, entry.Name()), from: parent, linked: parent.linked}
	mode := entry.Type()
	// Windows calls a junction irregular, but also a file that a cloud drive manages.
	if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		if target, err := at.root.Readlink(at.name); err == nil {
			if at, mode, err = d.follow(target, parent); err != nil {
				return &node{stored: entry.Name(), err: err}
			}
		}
	}
	switch {
	case mode.IsDir():
		return d.folder(entry.Name(), at)
	case isSpecial(mode):
		return &node{stored: entry.Name(), err: errNotRegular}
	}
	return fileAt(entry.Name(), at)
}

func fileAt(stored string, at *place) *node {
	file := &node{stored: stored}
	file.open = func() (io.ReadCloser, fs.FileInfo, error) {
		content, size, err := at.openRegular()
		return content, fileInfo{node: file, size: size}, err
	}
	return file
}

// follow finds where a link in the folder parent ends.
func (d *disk) follow(target string, parent *place) (*place, fs.FileMode, error) {
	if parent.linked {
		d.linkedEntries.Add(entriesPerLink)
	}
	// A network path that is none of ours would be fetched merely by resolving it.
	if volume := filepath.VolumeName(target); len(volume) > len("C:") && d.placeOf(target) == nil {
		return nil, 0, errOutside
	}
	if !filepath.IsAbs(target) {
		target = parent.absolute() + string(filepath.Separator) + target
	}
	resolved, err := filepath.EvalSymlinks(target)
	if err != nil {
		// Whether something exists outside is none of a mod's business.
		if d.placeOf(target) == nil {
			return nil, 0, errOutside
		}
		return nil, 0, fs.ErrNotExist
	}
	at := d.placeOf(resolved)
	if at == nil {
		return nil, 0, errOutside
	}
	for above := parent; above != nil; above = above.from {
		if above.absolute() == at.absolute() {
			return nil, 0, errLoop
		}
	}
	at.from, at.linked = parent, true
	info, err := at.root.Stat(at.name)
	if err != nil {
		return nil, 0, err
	}
	return at, info.Mode(), nil
}

func (d *disk) placeOf(absolute string) *place {
	for _, root := range d.roots {
		if name, err := filepath.Rel(root.Name(), absolute); err == nil && filepath.IsLocal(name) {
			return &place{root: root, name: name}
		}
	}
	return nil
}

// open does not wait, should a pipe have taken the place of what was listed.
func (p *place) open() (*os.File, error) {
	return p.root.OpenFile(p.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
}

func (p *place) openRegular() (io.ReadCloser, int64, error) {
	file, err := p.open()
	if err != nil {
		return nil, 0, err
	}
	info, err := file.Stat()
	if err == nil && (info.IsDir() || isSpecial(info.Mode())) {
		err = errNotRegular
	}
	if err != nil {
		_ = file.Close()
		return nil, 0, err
	}
	return file, info.Size(), nil
}

func isSpecial(mode fs.FileMode) bool {
	return mode&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice|fs.ModeCharDevice) != 0
}
