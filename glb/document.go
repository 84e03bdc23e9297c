package glb

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/qmuntal/gltf"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// document is the part of gltf.Document that shapes a still picture. Its lists hold values, so that a
// null entry is an empty one.
type document struct {
	Asset              *gltf.Asset
	ExtensionsUsed     []string
	ExtensionsRequired []string
	Scene              int
	Scenes             []gltf.Scene
	Nodes              []gltf.Node
	Meshes             []gltf.Mesh
	Skins              []gltf.Skin
	Accessors          []accessor
	BufferViews        []gltf.BufferView
	Buffers            []gltf.Buffer
	// Materials are decoded when they are used.
	Materials []json.RawMessage
	Textures  []gltf.Texture
	Samplers  []gltf.Sampler
	Images    []gltf.Image
}

func parseDocument(text []byte) *document {
	checkJSONSize(text)
	doc := new(document)
	if err := decodeJSON(text, doc); err != nil {
		// Version 1 has objects where version 2 has lists.
		var header struct{ Asset gltf.Asset }
		if json.Unmarshal(text, &header) == nil && strings.HasPrefix(header.Asset.Version, "1.") {
			abort.With(errVersion1)
		}
		abort.With(err)
	}
	switch {
	case doc.Asset == nil:
		abort.With(formatError(`the file is JSON but not glTF: it has no "asset"`))
	case strings.HasPrefix(doc.Asset.Version, "1."):
		abort.With(errVersion1)
	case !strings.HasPrefix(doc.Asset.Version, "2"):
		abort.With(unsupportedError(fmt.Sprintf("the file is glTF %.20q, and only 2.0 is read", doc.Asset.Version)))
	}
	return doc
}
