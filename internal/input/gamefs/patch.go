package gamefs

import (
	"bytes"
	"io"
	"io/fs"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/input/pck"
)

const errNothingToPatch refusal = "stored only as a patch to another pack: name that pack before this one"

// overlay makes one folder of several. As in Godot, a later file replaces, patches or removes the one
// with exactly its name.
func overlay(layers []*node) *node {
	return &node{stored: layers[0].stored, name: layers[0].stored, list: func() ([]*node, error) {
		if len(layers) == 1 && !layers[0].patches && layers[0].pack == 0 {
			return layers[0].list()
		}
		versions := map[string][]*node{}
		for _, layer := range layers {
			children, err := layer.list()
			if err != nil {
				return nil, err
			}
			for _, child := range children {
				child.pack = layer.pack
				versions[child.stored] = append(versions[child.stored], child)
			}
		}
		merged := make([]*node, 0, len(versions))
		for _, all := range versions {
			if newest := newest(all); newest != nil {
				merged = append(merged, newest)
			}
		}
		return merged, nil
	}}
}

// newest returns what all versions of one name come to, or nil if it is removed.
func newest(versions []*node) *node {
	if len(versions) == 0 {
		return nil
	}
	last := versions[len(versions)-1]
	switch {
	case last.IsDir():
		return overlay(slices.DeleteFunc(versions, func(n *node) bool { return !n.IsDir() }))
	case last.change == pck.Removal:
		return nil
	}
	if last.replaced = newest(versions[:len(versions)-1]); last.change == pck.Delta && last.err == nil {
		return patched(last.replaced, last)
	}
	return last
}

func patched(old, delta *node) *node {
	file := &node{stored: delta.stored, err: errNothingToPatch, pack: delta.pack, replaced: old}
	if old == nil || old.IsDir() {
		return file
	}
	file.err = old.err
	file.open = func() (io.ReadCloser, fs.FileInfo, error) {
		before, err := readForDelta(old)
		if err != nil {
			return nil, nil, err
		}
		change, err := readForDelta(delta)
		if err != nil {
			return nil, nil, err
		}
		after, err := pck.ApplyDelta(before, change)
		if err != nil {
			return nil, nil, refusal(err.Error())
		}
		return io.NopCloser(bytes.NewReader(after)), fileInfo{node: file, size: int64(len(after))}, nil
	}
	return file
}

func readForDelta(file *node) ([]byte, error) {
	content, info, err := file.open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	if info.Size() > pck.MaxPatchedBytes {
		return nil, refusal(pck.ErrPatchTooLarge.Error())
	}
	data := make([]byte, info.Size())
	_, err = io.ReadFull(content, data)
	return data, err
}
