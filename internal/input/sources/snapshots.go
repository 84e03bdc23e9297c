package sources

import (
	"path"
	"slices"
	"strings"
)

const (
	snapshotFolder = resScheme + "billboards.snapshots/"
	snapshotSuffix = ".glb"
	// PlacedList is where the addon lists the models that stand below the BillboardForests of a game's levels.
	PlacedList = snapshotFolder + "placed.json"
)

// IsPlaced says that the name stands for a node as a level has dressed it. It has a snapshot, but no file of its own.
func IsPlaced(name string) bool { return path.Ext(name) == ".placed" }

// IsScene says that the name is that of a scene or a mesh which Godot reads and package glb does not.
func IsScene(name string) bool {
	return IsPlaced(name) || slices.Contains([]string{".tscn", ".scn", ".escn", ".tres", ".res", ".mesh", ".multimesh", ".fbx", ".blend", ".obj", ".dae"},
		strings.ToLower(path.Ext(name)))
}

// SnapshotOf names the file in which the addon keeps its snapshot of a res:// model.
func SnapshotOf(model string) string {
	return snapshotFolder + strings.TrimPrefix(model, resScheme) + snapshotSuffix
}

// ModelOf is the inverse of SnapshotOf, in any letter case. Any other file is its own model.
func ModelOf(file string) string {
	start, end := len(snapshotFolder), len(file)-len(snapshotSuffix)
	if start < end && strings.EqualFold(file[:start], snapshotFolder) && strings.EqualFold(file[end:], snapshotSuffix) {
		return resScheme + file[start:end]
	}
	return file
}

// Project is the folder that holds res://, as the user gave it. It is empty for an exported game, whose
// scenes are no longer the files that a snapshot came from.
func (r *Roots) Project() string {
	if _, err := r.res.Stat("project.binary"); err == nil || r.IsPack {
		return ""
	}
	return r.res.location
}

// Read gives a file's bytes, which are nil unless it Exists. The error is a fault of the moment.
func (f *Files) Read(name string) (Source, []byte, error) {
	found := f.identify(name, true, nil)
	return found.Source, found.data, found.temporary
}
