package gamefs

import (
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/input/pck"
)

// node is a file or folder, wherever it is stored. It is its own fs.DirEntry.
type node struct {
	parent *node
	// stored is the name as the folder or pack has it, and name is the canonical one.
	stored, name string
	// err is why the node cannot be used, if it cannot.
	err error

	// A file has open, and a folder has list.
	open func() (io.ReadCloser, fs.FileInfo, error)
	list func() ([]*node, error)
	// change is what a pack's file does to that of an earlier pack. patches marks a folder that may hold such.
	change  pck.Change
	patches bool
	// pack is as in Version. replaced is the file that the earlier packs have under this name.
	pack     int
	replaced *node

	once       sync.Once
	listErr    error
	children   []*node
	subfolders []*node
	byName     map[string]*node
	byFold     map[string][]*node
	// twins holds this node and those beside it whose names differ only in case or Unicode form.
	twins []*node
	// compared counts the children that suggestions have asked to be compared with.
	compared atomic.Int64
}

func (n *node) Name() string      { return n.name }
func (n *node) IsDir() bool       { return n.list != nil }
func (n *node) Type() fs.FileMode { return fileInfo{node: n}.Mode().Type() }

func (n *node) Info() (fs.FileInfo, error) {
	if n.err != nil {
		return nil, pathError("stat", n.path(), n.err)
	}
	if n.IsDir() {
		return fileInfo{node: n}, nil
	}
	content, info, err := n.open()
	if err != nil {
		return nil, pathError("stat", n.path(), err)
	}
	return info, content.Close()
}

func (n *node) path() string {
	if n.parent == nil || n.parent.parent == nil {
		return n.name
	}
	return n.parent.path() + "/" + n.name
}

// load lists and indexes a folder, once.
func (n *node) load() error {
	if !n.IsDir() {
		return fs.ErrNotExist
	}
	n.once.Do(func() {
		n.children, n.listErr = n.list()
		n.byFold = make(map[string][]*node, len(n.children))
		slices.SortFunc(n.children, func(a, b *node) int { return strings.Compare(a.stored, b.stored) })
		for _, child := range n.children {
			child.parent, child.name = n, norm.NFC.String(child.stored)
			key := Fold(child.name)
			n.byFold[key] = append(n.byFold[key], child)
		}
		for _, twins := range n.byFold {
			markTwins(twins)
		}
		slices.SortFunc(n.children, func(a, b *node) int { return strings.Compare(a.name, b.name) })
		n.byName = make(map[string]*node, len(n.children))
		for _, child := range n.children {
			n.byName[child.name] = child
			if child.IsDir() {
				n.subfolders = append(n.subfolders, child)
			}
		}
	})
	return n.listErr
}

// markTwins also gives their stored names back to twins that differ only in Unicode form.
func markTwins(twins []*node) {
	if len(twins) < 2 {
		return
	}
	uses := map[string]int{}
	for _, twin := range twins {
		twin.twins = twins
		uses[twin.name]++
	}
	for _, twin := range twins {
		if uses[twin.name] > 1 {
			twin.name = twin.stored
		}
	}
}

// child finds a name in the folder's own listing, so that the system's rules for names play no part.
func (n *node) child(name string) (*node, error) {
	if err := n.load(); err != nil {
		return nil, err
	}
	if exact := n.byName[name]; exact != nil {
		return exact, exact.err
	}
	matches := n.byFold[Fold(name)]
	switch len(matches) {
	case 0:
		return nil, fs.ErrNotExist
	case 1:
		return matches[0], matches[0].err
	}
	if composed := n.byName[norm.NFC.String(name)]; composed != nil {
		return composed, composed.err
	}
	return nil, refusal(describeTwins(matches))
}

func describeTwins(twins []*node) string {
	return fmt.Sprintf("%q and %q differ only in letter case or in how an accent is stored, "+
		"which Windows or macOS cannot tell apart: rename one", twins[0].path(), twins[1].path())
}

// Fold gives one spelling to all names that differ only in letter case or Unicode form.
func Fold(name string) string {
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	return strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, norm.NFC.String(name))
}
