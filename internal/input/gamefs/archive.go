package gamefs

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/pck"
)

const (
	// maxUnpackedBytes is the most that one file of a ZIP may claim to unpack to. The ZIP reader
	// holds the file to its claim.
	maxUnpackedBytes = 1 << 30
	// maxNodes bounds files and folders together, since one long path can name many folders.
	maxNodes = pck.MaxFiles
)

func readArchive(r io.ReaderAt, size int64) (*node, error) {
	t := &tree{nodes: map[string]*node{}, children: map[*node][]*node{}}
	top := t.folder(".")
	files, err := pck.Read(r, size)
	if errors.Is(err, pck.ErrNotPack) {
		err = t.addZip(r, size)
	}
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		t.add(file.Name, file.Size, file.Change, file.Err, func() (io.ReadCloser, error) {
			return section{io.NewSectionReader(r, file.Offset, file.Size)}, nil
		})
	}
	if len(t.nodes) > maxNodes {
		return nil, fmt.Errorf("it holds more than %d files and folders", maxNodes)
	}
	return top, nil
}

// tree turns an archive's flat list of paths into nodes.
type tree struct {
	nodes    map[string]*node
	children map[*node][]*node
}

func (t *tree) addZip(r io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(r, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return errors.New("not a folder, a Godot pack, an executable with a pack inside, or a ZIP")
	}
	for _, file := range archive.File {
		const encryptedFlag = 1
		var unusable error
		switch {
		case file.Mode().IsDir():
			continue
		case !file.Mode().IsRegular():
			unusable = errNotRegular
		case file.Flags&encryptedFlag != 0:
			unusable = pck.ErrEncrypted
		case file.UncompressedSize64 > maxUnpackedBytes:
			unusable = fmt.Errorf("unpacks to more than %d MiB", maxUnpackedBytes>>20)
		}
		t.add(file.Name, int64(file.UncompressedSize64), pck.Whole, unusable, file.Open)
	}
	return nil
}

// add leaves out a file that no name could reach. Of two files with one name the later wins, as in Godot.
func (t *tree) add(name string, size int64, change pck.Change, unusable error, open func() (io.ReadCloser, error)) {
	name, inside := Clean(strings.TrimPrefix(name, "res://"))
	if !inside || len(name) > pck.MaxPathBytes || len(t.nodes) > maxNodes {
		return
	}
	file := t.node(name)
	if file.IsDir() {
		return
	}
	file.err, file.change = nil, change
	if unusable != nil {
		file.err = refusal(unusable.Error())
	}
	file.open = func() (io.ReadCloser, fs.FileInfo, error) {
		content, err := open()
		return content, fileInfo{node: file, size: size}, err
	}
}

func (t *tree) folder(name string) *node {
	folder := t.node(name)
	if !folder.IsDir() {
		folder.err, folder.patches = nil, true
		folder.list = func() ([]*node, error) { return t.children[folder], nil }
	}
	return folder
}

func (t *tree) node(name string) *node {
	if known := t.nodes[name]; known != nil {
		return known
	}
	added := &node{stored: path.Base(name)}
	t.nodes[name] = added
	if name != "." {
		// Slicing shares the name's bytes between all the folders above it.
		above := "."
		if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
			above = name[:slash]
		}
		parent := t.folder(above)
		t.children[parent] = append(t.children[parent], added)
	}
	return added
}
