package gamefs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// maxIdle is how many folders and packs stay open between uses. It leaves most of a process's open
// files to the others, however many mods there are.
const maxIdle = 64

// Group is a game and its mods: the folders that links may lead into. Its file systems share a few
// open folders and packs, and open the rest when they are needed.
type Group struct {
	// areas has the group's folders by their folded real paths. Only links need it.
	areas func() map[string][]*area

	mu     sync.Mutex
	closed bool
	// idle has the last used at its end.
	idle []handle
}

// handle is an open folder or pack, and key says which.
type handle struct {
	key  any
	open io.Closer
}

// NewGroup reads nothing yet. Locations that are not folders are ignored.
func NewGroup(locations ...string) *Group {
	return &Group{areas: sync.OnceValue(func() map[string][]*area {
		areas := map[string][]*area{}
		for _, location := range locations {
			if info, err := os.Stat(location); err == nil && info.IsDir() {
				a := newArea(location, info)
				areas[Fold(a.path())] = append(areas[Fold(a.path())], a)
			}
		}
		return areas
	})}
}

// Open opens a folder, a .pck, an executable with one inside, or a ZIP. Each of patches is another of
// those, and is laid over the ones before it as Godot loads packs. In a folder, symbolic links work if
// they end inside it or inside one of the group's. Errors name the location as given.
func (g *Group) Open(location string, patches ...string) (*FS, error) {
	var layers []*node
	for pack, location := range append([]string{location}, patches...) {
		layer, err := g.openLayer(location)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", location, WithoutPath(err))
		}
		layer.pack, layers = pack, append(layers, layer)
	}
	return &FS{overlay(layers)}, nil
}

func (g *Group) openLayer(location string) (*node, error) {
	info, err := os.Stat(location)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, diag.Reworded("there is no such folder or pack", fs.ErrNotExist)
	case err != nil:
		return nil, err
	case info.IsDir():
		return g.openFolder(newArea(location, info))
	case isSpecial(info.Mode()):
		return nil, errNotRegular
	}
	return readArchive(&archiveFile{g, location, info}, info.Size())
}

// Close releases the folders and packs.
func (g *Group) Close() {
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, h := range g.idle {
		_ = h.open.Close() // It was only read.
	}
	g.idle, g.closed = nil, true
}

var errReplaced = errors.New("its folder or pack was replaced during the run")

// with lends use the folder or pack that key stands for, and calls open only if none is idle.
func with[T io.Closer](g *Group, key any, open func() (T, error), use func(T) error) (err error) {
	opened, isIdle := g.take(key).(T)
	if !isIdle {
		if opened, err = open(); err != nil {
			return err
		}
	}
	defer g.giveBack(handle{key, opened})
	return use(opened)
}

func (g *Group) take(key any) io.Closer {
	g.mu.Lock()
	defer g.mu.Unlock()
	for i, h := range slices.Backward(g.idle) {
		if h.key == key {
			g.idle = slices.Delete(g.idle, i, i+1)
			return h.open
		}
	}
	return nil
}

func (g *Group) giveBack(h handle) {
	var surplus io.Closer
	g.mu.Lock()
	if g.idle = append(g.idle, h); g.closed || len(g.idle) > maxIdle {
		surplus = g.idle[0].open
		g.idle = slices.Delete(g.idle, 0, 1)
	}
	g.mu.Unlock()
	if surplus != nil {
		_ = surplus.Close() // It was only read.
	}
}

// area is a folder that links may lead into. Every file is opened through its area's os.Root, so even
// a link that is swapped after it was checked cannot lead out.
type area struct {
	location string
	info     fs.FileInfo
	// path is absolute, and free of links.
	path func() string
}

func newArea(location string, info fs.FileInfo) *area {
	return &area{location, info, sync.OnceValue(func() string {
		absolute, _ := filepath.Abs(location) // Without a path, no link ends in the area.
		// Some Windows drives cannot be resolved.
		if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
			return resolved
		}
		return absolute
	})}
}

// open refuses another folder that has since taken the area's place.
func (a *area) open() (*os.Root, error) {
	root, err := os.OpenRoot(a.location + onlyAFolder)
	if err != nil {
		return nil, err
	}
	info, err := root.Stat(".")
	if err == nil && !os.SameFile(info, a.info) {
		err = errReplaced
	}
	if err != nil {
		_ = root.Close()
		return nil, err
	}
	return root, nil
}

// place returns nil for a path outside the area.
func (a *area) place(absolute string) *place {
	if name, err := filepath.Rel(a.path(), absolute); err == nil && filepath.IsLocal(name) {
		return &place{area: a, name: name}
	}
	return nil
}

// archiveFile is a pack or ZIP that is open only while there is room.
type archiveFile struct {
	group    *Group
	location string
	info     fs.FileInfo
}

func (a *archiveFile) ReadAt(p []byte, offset int64) (n int, err error) {
	err = with(a.group, a, a.open, func(file *os.File) (err error) {
		n, err = file.ReadAt(p, offset)
		return err
	})
	return n, err
}

// open refuses a file that has changed, because its directory was read from the earlier one.
func (a *archiveFile) open() (*os.File, error) {
	file, err := os.OpenFile(a.location, withoutWaiting, 0)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err == nil && (!os.SameFile(info, a.info) || info.Size() != a.info.Size() || !info.ModTime().Equal(a.info.ModTime())) {
		err = errReplaced
	}
	if err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
