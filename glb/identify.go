package glb

import (
	"bytes"
	"slices"
	"strings"
)

// sniffedBytes is enough to get past the comments at the top of a text format.
const sniffedBytes = 1024

// identify says what a file that is not glTF really is, and what to do about it. It returns "" for an
// unknown kind, and for what could be glTF's JSON.
func identify(file []byte) string {
	const export = ": export it from Blender as glTF 2.0"
	head := string(bytes.TrimPrefix(file[:min(len(file), sniffedBytes)], []byte(utf8Mark)))
	text := strings.ToLower(strings.TrimSpace(head))
	switch {
	case strings.HasPrefix(text, "{"):
		return ""
	case strings.HasPrefix(text, "version https://git-lfs"):
		return "a Git LFS pointer: run `git lfs pull` to fetch the real file"
	case startsWithAny(text, "kaydara fbx", "; fbx"):
		return "an FBX model" + export
	case strings.HasPrefix(head, "BLENDER"):
		return "a .blend file" + export
	case startsWithAny(head, "\x28\xb5\x2f\xfd", "\x1f\x8b"):
		return "compressed, as a .blend file can be: unpack it, or" + export[1:]
	case strings.HasPrefix(text, "<") && strings.Contains(text, "<collada"):
		return "a COLLADA model" + export
	case strings.HasPrefix(text, "<") && (strings.Contains(text, "html") || strings.Contains(text, "<head")):
		return "a web page (HTML): download the file itself, not the page that shows it"
	case startsWithAny(head, "PK\x03\x04", "Rar!", "7z\xbc\xaf"):
		return "a ZIP or other archive: unpack it"
	case startsWithAny(head, "PXR-USDC", "#usda"):
		return "a USD scene" + export
	case startsWithAny(head, "[gd_scene", "[gd_resource", "RSRC", "RSCC"):
		return "a Godot resource: name the .glb that it was made from"
	case startsWithAny(head, "solid ", "ply\n", "ply\r"):
		return "an STL or PLY model" + export
	case strings.Contains("\n"+text, "\nv ") || strings.Contains("\n"+text, "\nmtllib "):
		return "a Wavefront OBJ model" + export
	case isImage(file):
		return "a picture"
	case strings.HasPrefix(head, "\xabKTX 20"):
		return "a KTX2 texture"
	case strings.HasPrefix(head, "DDS "):
		return "a DDS texture"
	case strings.Trim(head, "\x00") == "":
		return "only zeros at its start, as an unfinished copy leaves them"
	}
	return ""
}

// isImage reports whether data starts like a PNG, JPEG or WebP file.
func isImage(data []byte) bool {
	const webPHeaderSize = 12
	head := string(data[:min(len(data), webPHeaderSize)])
	return startsWithAny(head, "\x89PNG", "\xff\xd8\xff") || strings.HasPrefix(head, "RIFF") && strings.HasSuffix(head, "WEBP")
}

func startsWithAny(text string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(text, prefix) })
}
