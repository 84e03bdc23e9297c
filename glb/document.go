package glb

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/qmuntal/gltf"
)

// document is the part of gltf.Document that shapes a still picture. Its lists hold values, so that a
// null entry is an empty one.
type document struct {
	Asset              *gltf.Asset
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

func parseDocument(text []byte) (*document, error) {
	if err := checkJSONSize(text); err != nil {
		return nil, err
	}
	doc := new(document)
	if err := decodeJSON(text, doc); err != nil {
		if bytes.Contains(text, []byte(`"techniques"`)) {
			return nil, errVersion1
		}
		return nil, err
	}
	switch {
	case doc.Asset == nil:
		return nil, FormatError(`the file is JSON but not glTF: it has no "asset"`)
	case strings.HasPrefix(doc.Asset.Version, "1."):
		return nil, errVersion1
	case !strings.HasPrefix(doc.Asset.Version, "2"):
		return nil, UnsupportedError(fmt.Sprintf("the file is glTF %.20q, and only 2.0 is read", doc.Asset.Version))
	}
	for _, name := range doc.ExtensionsRequired {
		if err := checkRequired(name); err != nil {
			return nil, err
		}
	}
	return doc, nil
}

// checkRequired refuses an extension that we cannot honour, and says how to do without it.
func checkRequired(name string) error {
	advice := "export the model without it"
	switch name {
	case "KHR_texture_transform", "KHR_materials_unlit", "KHR_materials_emissive_strength",
		"KHR_materials_pbrSpecularGlossiness", "KHR_node_visibility", "EXT_texture_webp":
		return nil
	case "KHR_lights_punctual", "KHR_animation_pointer", "GODOT_single_root",
		"OMI_collider", "OMI_physics_body", "OMI_physics_shape":
		return nil // Godot loads these, and they do not change a still model under our light.
	case "KHR_draco_mesh_compression":
		advice = `export it again without Draco (in Blender, untick "Compression")`
	case "EXT_meshopt_compression", "KHR_meshopt_compression":
		advice = "export it again without meshopt compression (for gltfpack, use -noq and no -c)"
	case "KHR_mesh_quantization":
		advice = "export it again without quantization (for gltfpack, use -noq)"
	case "KHR_texture_basisu", "EXT_texture_avif", "MSFT_texture_dds":
		advice = "export it again with PNG, JPEG or WebP textures"
	case "EXT_mesh_gpu_instancing":
		advice = `export it again with real nodes (in Blender, untick "GPU Instances")`
	}
	return UnsupportedError(fmt.Sprintf("the model requires the extension %.100q, which is not supported: %s", name, advice))
}

// extension decodes the named extension into value, and reports whether it was there.
func extension(all gltf.Extensions, name string, value any) (bool, error) {
	entry, ok := all[name]
	if !ok {
		return false, nil
	}
	// The entry is raw JSON, unless the program has registered a type for it with the library.
	text, err := json.Marshal(entry)
	if err == nil {
		err = decodeJSON(text, value)
	}
	if err != nil {
		return false, FormatError(fmt.Sprintf("%v, in %s", err, name))
	}
	return true, nil
}

func checkJSONSize(text []byte) error {
	objects, values := 0, 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = stringEnd(text, i) - 1
		case '{':
			objects++
		case ',', '[':
			values++
		case 'n':
			objects++ // A null in a list of objects takes as much room as an object.
		}
	}
	switch {
	case objects > maxJSONObjects:
		return tooLarge(maxJSONObjects, "JSON objects")
	case values > maxJSONValues:
		return tooLarge(maxJSONValues, "JSON values")
	}
	return nil
}

// stringEnd returns the place after the string that opens at start.
func stringEnd(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// decodeJSON is json.Unmarshal with the tolerance of Godot's parser, and with errors for a modder.
func decodeJSON(text []byte, value any) error {
	if json.Unmarshal(text, value) == nil {
		return nil
	}
	text = strictJSON(text)
	err := json.Unmarshal(text, value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		before := text[:min(int(syntax.Offset), len(text))]
		line := 1 + bytes.Count(before, []byte("\n"))
		switch {
		case strings.Contains(syntax.Error(), "unexpected end"):
			return FormatError(fmt.Sprintf("the file is truncated: its JSON stops on line %d", line))
		case startsWithAny(strings.ToLower(string(text[len(before)-1:min(len(before)+2, len(text))])), "nan", "inf"):
			return malformed("line %d of its JSON has a NaN or infinite number", line)
		}
		return malformed("line %d of its JSON: %v", line, err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return malformed("%.100q cannot be the %.40s that it is", strings.ToLower(mismatch.Field), mismatch.Value)
	}
	if err != nil {
		return malformed("%.200s", err)
	}
	return nil
}

// strictJSON drops trailing commas, and writes whole numbers such as 3.0 as integers. Lines keep their numbers.
func strictJSON(text []byte) []byte {
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); {
		end := i + 1
		token := text[i:end]
		switch c := text[i]; {
		case c == '"':
			end = stringEnd(text, i)
			token = text[i:end]
		case c == ',':
			if next := bytes.TrimLeft(text[end:], " \t\r\n"); len(next) > 0 && (next[0] == ']' || next[0] == '}') {
				token = nil
			}
		case '0' <= c && c <= '9':
			end = len(text) - len(bytes.TrimLeft(text[i:], "0123456789.eE+-"))
			token = text[i:end]
			if number, err := strconv.ParseFloat(string(token), 64); err == nil && number == math.Trunc(number) && number <= math.MaxUint32 {
				out, token = strconv.AppendInt(out, int64(number), 10), nil
			}
		}
		out = append(out, token...)
		i = end
	}
	return out
}
