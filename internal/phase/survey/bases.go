package survey

import (
	"errors"
	"fmt"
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

// openBases adds the bases to the facts. The run goes on without one that it cannot use, because the
// sources may be there.
func (s *Surveyor) openBases(facts Facts) Facts {
	bases, given := s.findBases()
	if facts.Shown == nil {
		facts.Shown = given
	}
	lacksOne := false
	for _, b := range bases {
		if b.err != nil {
			b.Problem = "cannot be used: " + b.err.Error()
		} else if b.Problem == "" && b.Settings.Revision != s.input.Revision {
			b.Problem = previous.OtherVersion
		}
		if b.Problem != "" {
			lacksOne = true
			facts.Log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf("the base %s %s", b.name, b.Problem)}, false)
		}
		if b.err != nil && !errors.Is(b.err, fs.ErrNotExist) && !s.input.Force {
			facts.Unreadable = fmt.Sprintf("the base %s %s", b.name, b.Problem)
		}
	}
	// The old cache may have the only pictures of a model that is not shipped, so it is the last of the bases.
	if lacksOne || s.input.Roots.IsPack() {
		if facts.Old.Problem == newerFormat && !slices.ContainsFunc(bases, func(b base) bool { return b.err == nil }) {
			facts.Unreadable = s.input.Cache + " " + newerFormat
		}
		bases = append(bases, base{Cache: facts.Old})
	}
	for _, b := range bases {
		facts.Bases.Caches = append(facts.Bases.Caches, b.Cache)
	}
	facts.Bases.Exported = s.exportedSources(bases)
	s.bases, facts.Base = facts.Bases, facts.Bases.Join(s.input.Revision)
	return facts
}

// findBases opens the cache of each patch, from the last to the first, then the base that was given, and
// then that of the game's own pack. Packs that were exported on different days lack each other's models.
func (s *Surveyor) findBases() (bases []base, given *previous.Cache) {
	roots := s.input.Roots
	for _, version := range roots.Versions(packedCache) {
		// A project's own cache is what it bakes, and no base.
		if version.Pack > 0 || roots.IsExported() {
			bases = append(bases, s.openPacked(packedCache, version))
		}
	}
	b := base{Cache: &previous.Cache{}, name: s.input.Base}
	switch versions := roots.Versions(b.name); {
	case b.name == "":
		return bases, b.Cache
	case b.name == packedCache && len(bases) > 0:
		return bases, bases[0].Cache
	case !sources.IsImported(b.name):
		b.Cache, b.err = previous.Open(b.name)
	case len(versions) == 0:
		b.err = missingError{}
	default:
		b = s.openPacked(b.name, versions[0])
	}
	at := slices.IndexFunc(bases, func(other base) bool { return other.pack <= b.pack })
	if at < 0 {
		at = len(bases)
	}
	return slices.Insert(bases, at, b), b.Cache
}

type missingError struct{}

func (missingError) Error() string { return sources.Missing }

func (missingError) Is(target error) bool { return target == fs.ErrNotExist }

func (s *Surveyor) openPacked(name string, version gamefs.Version) base {
	b := base{Cache: &previous.Cache{}, name: name + " in " + s.input.Roots.PackLocation(version.Pack), pack: version.Pack}
	content, err := version.Open()
	if b.err = err; err == nil {
		b.Cache, b.err = previous.Read(content)
	}
	return b
}

// exportedSources works out which content each source had when what the game shows of it was exported.
func (s *Surveyor) exportedSources(bases []base) map[string]previous.Exported {
	exported := map[string]previous.Exported{}
	for _, b := range slices.Backward(bases) {
		b.EachSource(func(model, name, sum string) {
			key := gamefs.Fold(name)
			switch earlier, known := exported[key]; {
			case earlier.Sum == sum:
			case b.pack == 0 || s.brings(b.pack, model, name):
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
func (s *Surveyor) brings(pack int, model, source string) bool {
	if sources.ModelOf(source) != source {
		return s.bringsScene(pack, source)
	}
	from, found := s.files.ShownFrom(source)
	if !found {
		// A buffer is a part of its model.
		from, found = s.files.ShownFrom(model)
	}
	return !found || from >= pack
}

// bringsScene needs the scene's snapshot, since nothing else lists the files that shape a scene.
func (s *Surveyor) bringsScene(pack int, snapshotName string) bool {
	_, file, _ := s.files.Read(snapshotName) // One that cannot be read has no record.
	record, err := snapshot.ParseRecord(file)
	if err != nil {
		return true
	}
	_, isExported := s.files.ShownFrom(record.Scene)
	return !isExported || slices.ContainsFunc(record.Sources, func(source snapshot.Source) bool {
		from, _ := s.files.ShownFrom(source.Path)
		return max(from, s.files.Pack(source.Path)) >= pack
	})
}
