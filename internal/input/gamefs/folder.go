package gamefs

import (
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
)

const (
	// maxLinkedEntries bounds what is listed behind links to folders: a few dozen of them can
	// spell billions of paths.
	maxLinkedEntries = 100_000
	// entriesPerLink is what a link among those counts as, since following it is that much slower.
	entriesPerLink = 10
	// withoutWaiting opens a file for reading, even should a pipe have taken the place of what was listed.
	withoutWaiting = os.O_RDONLY | syscall.O_NONBLOCK
	// onlyAFolder does the same at the end of a path for OpenRoot, which takes no flags.
	onlyAFolder = string(filepath.Separator) + "."

	errLoop         refusal = "a link to a folder that holds the link"
	errTooManyLinks refusal = "too many files behind links to folders"
)

// disk is one folder of a group, with all that its links lead to.
type disk struct {
	group         *Group
	own           *area
	linkedEntries atomic.Int64
}

// place is a path, free of links, in an area.
type place struct {
	area *area
	name string
	// from is the folder through which it was reached, and linked says that a link lay on the way.
	from   *place
	linked bool
}

func (p *place) absolute() string { return filepath.Join(p.area.path(), p.name) }

func (g *Group) openFolder(own *area) (*node, error) {
	d, top := &disk{group: g, own: own}, &place{area: own, name: "."}
	return d.folder(".", top), d.in(top, func(*os.Root) error { return nil })
}

// in lends use the open folder, so that opening its files need not walk down to it.
func (d *disk) in(folder *place, use func(*os.Root) error) error {
	if folder.name == "." {
		return with(d.group, folder.area, folder.area.open, use)
	}
	return with(d.group, folder, func() (opened *os.Root, err error) {
		err = with(d.group, folder.area, folder.area.open, func(top *os.Root) (err error) {
			opened, err = top.OpenRoot(folder.name + onlyAFolder)
			return err
		})
		return opened, err
	}, use)
}

func (d *disk) folder(stored string, at *place) *node {
	return &node{stored: stored, list: func() (children []*node, err error) {
		err = d.in(at, func(root *os.Root) error {
			folder, err := root.OpenFile(".", withoutWaiting, 0)
			if err != nil {
				return err
			}
			defer folder.Close()
			entries, err := folder.ReadDir(-1)
			if err != nil {
				return err
			}
			if at.linked && d.linkedEntries.Add(int64(len(entries))) > maxLinkedEntries {
				return errTooManyLinks
			}
			children = make([]*node, len(entries))
			for i, entry := range entries {
				children[i] = d.entry(entry, at, root)
			}
			return nil
		})
		return children, err
	}}
}

func (d *disk) entry(entry fs.DirEntry, parent *place, opened *os.Root) *node {
	stored, mode := entry.Name(), entry.Type()
	var end *place
	// Windows calls a junction irregular, but also a file that a cloud drive manages.
	if mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
		if target, err := opened.Readlink(stored); err == nil {
			if end, mode, err = d.follow(target, parent); err != nil {
				return &node{stored: stored, err: err}
			}
		}
	}
	switch {
	case isSpecial(mode):
		return &node{stored: stored, err: errNotRegular}
	case mode.IsDir() && end != nil:
		return d.folder(stored, end)
	case mode.IsDir():
		return d.folder(stored, &place{area: parent.area, name: filepath.Join(parent.name, stored), from: parent, linked: parent.linked})
	case end != nil:
		return d.file(stored, &place{area: end.area, name: "."}, end.name)
	}
	return d.file(stored, parent, stored)
}

func (d *disk) file(stored string, folder *place, name string) *node {
	file := &node{stored: stored}
	file.open = func() (content io.ReadCloser, _ fs.FileInfo, err error) {
		var size int64
		err = d.in(folder, func(root *os.Root) (err error) {
			content, size, err = openRegular(root, name)
			return err
		})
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
	var mode fs.FileMode
	err = with(d.group, at.area, at.area.open, func(top *os.Root) error {
		info, err := top.Stat(at.name)
		if err == nil {
			mode = info.Mode()
		}
		return err
	})
	return at, mode, err
}

// placeOf returns nil for a path that is in none of the group's folders.
func (d *disk) placeOf(absolute string) *place {
	if at := d.own.place(absolute); at != nil {
		return at
	}
	for above, below := filepath.Clean(absolute), ""; above != below; above, below = filepath.Dir(above), above {
		for _, a := range d.group.areas()[Fold(above)] {
			if at := a.place(absolute); at != nil {
				return at
			}
		}
	}
	return nil
}

func openRegular(root *os.Root, name string) (io.ReadCloser, int64, error) {
	file, err := root.OpenFile(name, withoutWaiting, 0)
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
