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
func marked(name string, data []byte, number int) ([]byte, error) {
	tail := binary.LittleEndian.AppendUint32(nil, uint32(number))
	switch strings.ToLower(path.Ext(name)) {
	case ".png", ".jpg", ".jpeg", ".webp", ".bin":
		return slices.Concat(data, tail), nil
	case ".gltf":
		return withFields(data, map[string]any{"extras": fmt.Sprint(name, number)})
	case ".glb":
		return markedGLB(data, tail, map[string]any{"extras": fmt.Sprint(name, number)})
	}
	return data, nil
}

func withFields(document []byte, fields map[string]any) ([]byte, error) {
	var old map[string]json.RawMessage
	if err := json.Unmarshal(bytes.TrimPrefix(document, []byte("\ufeff")), &old); err != nil {
		return nil, err
	}
	for key, value := range old {
		if fields[key] == nil {
			fields[key] = value
		}
	}
	return json.Marshal(fields)
}

func markedGLB(data, tail []byte, fields map[string]any) ([]byte, error) {
	if len(data) < glbJSONOffset || int(binary.LittleEndian.Uint32(data[glbHeaderBytes:])) > len(data)-glbJSONOffset {
		return nil, fmt.Errorf("%d bytes are no whole GLB file", len(data))
	}
	jsonEnd := glbJSONOffset + int(binary.LittleEndian.Uint32(data[glbHeaderBytes:]))
	document, buffer := data[glbJSONOffset:jsonEnd], bytes.Clone(data[min(jsonEnd+chunkHeaderBytes, len(data)):])
	var doc gltf.Document
	if err := json.Unmarshal(document, &doc); err != nil {
		return nil, err
	}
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
	document, err := withFields(document, fields)
	if err != nil {
		return nil, err
	}
	file := appendChunk(bytes.Clone(data[:glbHeaderBytes]), "JSON", append(document, "   "[:-len(document)&3]...))
	if len(buffer) > 0 {
		file = appendChunk(file, "BIN\x00", buffer)
	}
	binary.LittleEndian.PutUint32(file[glbLengthOffset:], uint32(len(file)))
	return file, nil
}

func appendChunk(file []byte, name string, data []byte) []byte {
	return append(append(binary.LittleEndian.AppendUint32(file, uint32(len(data))), name...), data...)
}
