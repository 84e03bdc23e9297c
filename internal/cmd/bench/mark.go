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

// The layout of a GLB file: a header, then the JSON and the buffer, each after a chunk header.
const (
	glbLengthOffset  = 8
	glbHeaderBytes   = 12
	chunkHeaderBytes = 8
	glbJSONOffset    = glbHeaderBytes + chunkHeaderBytes
)

// marked returns a file that looks the same as the given one, but whose bytes, and those of the images
// in it, depend on number. A model's also depend on its name.
func marked(name string, data []byte, number int) []byte {
	tail := binary.LittleEndian.AppendUint32(nil, uint32(number))
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".webp", ".bin":
		return slices.Concat(data, tail)
	case ".gltf":
		return withFields(data, map[string]any{"extras": fmt.Sprint(name, number)})
	case ".glb":
		return markedGLB(data, tail, map[string]any{"extras": fmt.Sprint(name, number)})
	}
	return data
}

func withFields(document []byte, fields map[string]any) []byte {
	var old map[string]json.RawMessage
	abort.If(json.Unmarshal(bytes.TrimPrefix(document, []byte("\ufeff")), &old))
	for key, value := range old {
		if fields[key] == nil {
			fields[key] = value
		}
	}
	return abort.Must(json.Marshal(fields))
}

func markedGLB(data, tail []byte, fields map[string]any) []byte {
	if len(data) < glbJSONOffset || int(binary.LittleEndian.Uint32(data[glbHeaderBytes:])) > len(data)-glbJSONOffset {
		abort.With(fmt.Errorf("%d bytes are no whole GLB file", len(data)))
	}
	jsonEnd := glbJSONOffset + int(binary.LittleEndian.Uint32(data[glbHeaderBytes:]))
	document, buffer := data[glbJSONOffset:jsonEnd], bytes.Clone(data[min(jsonEnd+chunkHeaderBytes, len(data)):])
	var doc gltf.Document
	abort.If(json.Unmarshal(document, &doc))
	for _, image := range doc.Images {
		if image.BufferView == nil {
			continue
		}
		view := doc.BufferViews[*image.BufferView]
		end := view.ByteOffset + view.ByteLength
		buffer = slices.Insert(buffer, end, tail...)
		for _, later := range doc.BufferViews {
			if later.Buffer == view.Buffer && later.ByteOffset >= end {
				later.ByteOffset += len(tail)
			}
		}
		view.ByteLength += len(tail)
		doc.Buffers[view.Buffer].ByteLength += len(tail)
		fields["bufferViews"], fields["buffers"] = doc.BufferViews, doc.Buffers
	}
	document = withFields(document, fields)
	file := appendChunk(bytes.Clone(data[:glbHeaderBytes]), "JSON", append(document, "   "[:-len(document)&3]...))
	if len(buffer) > 0 {
		file = appendChunk(file, "BIN\x00", buffer)
	}
	binary.LittleEndian.PutUint32(file[glbLengthOffset:], uint32(len(file)))
	return file
}

func appendChunk(file []byte, name string, data []byte) []byte {
	return append(append(binary.LittleEndian.AppendUint32(file, uint32(len(data))), name...), data...)
}
