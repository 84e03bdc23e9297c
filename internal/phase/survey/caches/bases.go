package caches

import (
	"io/fs"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// packedCache is where the export plugin puts the project's cache, in every pack.
const packedCache = "res://billboards.cache"

// base is a cache that the game came with.
type base struct {
	*previous.Cache
	// name is for messages, and pack is as in gamefs.Version.
	name string
	pack int
	err  error
}

// findBases opens the cache of each patch, from the last to the first, then the base that was given, and
// then that of the game's own pack. Packs that were exported on different days lack each other's models.
func findBases(roots *sources.Roots, name string) (bases []base, given *previous.Cache) {
	for _, version := range roots.Versions(packedCache) {
		// A project's own cache is what it bakes, and no base.
		if version.Pack > 0 || roots.IsExported() {
			bases = append(bases, openPacked(roots, packedCache, version))
		}
	}
	b := base{Cache: &previous.Cache{}, name: name}
	switch versions := roots.Versions(b.name); {
	case b.name == "":
		return bases, b.Cache
	case b.name == packedCache && len(bases) > 0:
		return bases, bases[0].Cache
	case !sources.IsImported(b.name):
		b.Cache, b.err = previous.Open(b.name)
	case len(versions) == 0:
		b.err = diag.Reworded(sources.Missing, fs.ErrNotExist)
	default:
		b = openPacked(roots, b.name, versions[0])
	}
	at := slices.IndexFunc(bases, func(other base) bool { return other.pack <= b.pack })
	if at < 0 {
		at = len(bases)
	}
	return slices.Insert(bases, at, b), b.Cache
}

func openPacked(roots *sources.Roots, name string, version gamefs.Version) base {
	b := base{Cache: &previous.Cache{}, name: name + " in " + roots.Packs[version.Pack], pack: version.Pack}
	content, err := version.Open()
	if b.err = err; err == nil {
		b.Cache, b.err = previous.Read(content)
	}
	return b
}

// exportedSources works out which content each source had when what the game shows of it was exported.
func exportedSources(files *sources.Files, bases []base) map[string]previous.Exported {
	exported := map[string]previous.Exported{}
	for _, b := range slices.Backward(bases) {
		b.EachSource(func(model, name, sum string) {
			key := gamefs.Fold(name)
			switch earlier, known := exported[key]; {
			case earlier.Sum == sum:
			case b.pack == 0 || brings(files, b.pack, model, name):
				exported[key] = previous.Exported{Name: name, Sum: sum, Pack: b.pack}
			case !known:
				exported[key] = previous.Exported{Name: name, Sum: sum}
			}
		})
	}
	return exported
}

// brings says that a pack has what Godot made of a model's source. A pack's cache is of the whole project,
// also of the models that the pack leaves to a game which may have been updated since. If the packs do not
// tell, the later one is believed.
func brings(files *sources.Files, pack int, model, source string) bool {
	if sources.ModelOf(source) != source {
		return bringsScene(files, pack, source)
	}
	from, found := files.ShownFrom(source)
	if !found {
		// A buffer is a part of its model.
		from, found = files.ShownFrom(model)
	}
	return !found || from >= pack
}

// bringsScene needs the scene's snapshot, since nothing else lists the files that shape a scene.
func bringsScene(files *sources.Files, pack int, snapshotName string) bool {
	_, file, _ := files.Read(snapshotName) // One that cannot be read has no record.
	record, err := snapshot.ParseRecord(file)
	if err != nil {
		return true
	}
	_, isExported := files.ShownFrom(record.Scene)
	return !isExported || slices.ContainsFunc(record.Sources, func(source snapshot.Source) bool {
		from, _ := files.ShownFrom(source.Path)
		return max(from, files.Pack(source.Path)) >= pack
	})
}
