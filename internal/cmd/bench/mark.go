package main

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// marked returns a file that looks the same as the given one, but whose bytes, and those of the images
// in it, depend on number. A model's also depend on its name.
func marked(name string, data []byte, number int) []byte {
	tail := binary.LittleEndian.AppendUint32(nil, uint32(number))
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".webp", ".bin":
		return slices.Concat(data, tail)
	case ".gltf":
		var fields map[string]any
		abort.If(json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &fields))
		fields["extras"] = fmt.Sprint(name, number)
		return abort.Must(json.Marshal(fields))
	case ".glb":
		doc, file := gltf.Document{}, bytes.Buffer{}
		abort.If(gltf.NewDecoder(bytes.NewReader(data)).Decode(&doc))
		doc.Extras = fmt.Sprint(name, number)
		for _, image := range doc.Images {
			if image.BufferView != nil {
				extend(&doc, doc.BufferViews[*image.BufferView], tail)
			}
		}
		abort.If(gltf.NewEncoder(&file).Encode(&doc))
		return file.Bytes()
	}
	return data
}

// extend puts tail at the end of a view, and moves the views behind it.
func extend(doc *gltf.Document, view *gltf.BufferView, tail []byte) {
	buffer, end := doc.Buffers[view.Buffer], view.ByteOffset+view.ByteLength
	for _, later := range doc.BufferViews {
		if later.Buffer == view.Buffer && later.ByteOffset >= end {
			later.ByteOffset += len(tail)
		}
	}
	buffer.Data = slices.Insert(buffer.Data, end, tail...)
	view.ByteLength, buffer.ByteLength = view.ByteLength+len(tail), len(buffer.Data)
}
