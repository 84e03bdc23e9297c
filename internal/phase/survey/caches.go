package survey

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

func (s *Surveyor) openCaches() (Facts, error) {
	location := s.input.Cache
	old, err := previous.Open(location)
	facts := Facts{Old: old, Base: &previous.Cache{}, Shown: old}
	switch {
	case s.input.Force && errors.Is(err, previous.ErrNotAFile):
		return facts, fmt.Errorf("%s cannot be the cache: %w", location, err)
	case s.input.Force:
		old.Close()
		facts.Old = &previous.Cache{Problem: "is ignored, because of --force"}
	case errors.Is(err, fs.ErrNotExist):
		old.Problem = "does not exist yet"
	case errors.Is(err, cache.ErrNewer):
		old.Problem = "is from a newer bakeatlas"
	case errors.Is(err, cache.ErrNotCache):
		return facts, fmt.Errorf("%s is not a bakeatlas cache: name another --cache, or overwrite it with --force", location)
	case err != nil:
		return facts, fmt.Errorf("the cache %s cannot be read: %w", location, err)
	}
	return s.openBase(facts), nil
}

// openBase adds the base to the facts. The run goes on without one that it cannot use, because the
// sources may be there.
func (s *Surveyor) openBase(facts Facts) Facts {
	if s.input.Base != "" {
		var err error
		if facts.Base, err = s.readBase(); err != nil {
			facts.Base.Problem = "cannot be used: " + err.Error()
		} else if facts.Base.Problem == "" && facts.Base.Settings.Revision != s.input.Revision {
			facts.Base.Problem = previous.OtherVersion
		}
		if facts.Base.Problem != "" {
			facts.Log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf("the base %s %s", s.input.Base, facts.Base.Problem)}, false)
		}
		if !facts.Shown.HasState {
			facts.Shown = facts.Base
		}
	}
	// In an exported game that has lost its base, the old cache has the only pictures of the models that
	// are not shipped. It takes the base's place, so that they are kept.
	if s.lacksBase(facts) && facts.Old.Settings.Revision == s.input.Revision {
		facts.Base.Close()
		facts.Base = facts.Old
	}
	return facts
}

// lacksBase says that the game has been exported, and has no base whose sprites this version can use.
func (s *Surveyor) lacksBase(facts Facts) bool {
	return (s.input.Base != "" || s.input.Roots.IsPack()) && facts.Base.Settings.Revision != s.input.Revision
}

// refuseToLose stops a run whose cache would lack pictures of the game's that only another version's cache
// has. Those can be neither copied nor drawn again, and the game is better off with the cache that it has.
func (s *Surveyor) refuseToLose(facts Facts) error {
	if s.input.Force || !s.lacksBase(facts) {
		return nil
	}
	unshipped := slices.DeleteFunc(slices.Clone(facts.Models), func(m Model) bool {
		return m.Snapshot != "" || s.files.Size(m.Name) > 0 || !s.input.Roots.MayBeUnshipped(m.Name)
	})
	if len(unshipped) == 0 {
		return nil
	}
	for i, other := range []*previous.Cache{facts.Old, facts.Base} {
		manifest := other.Manifest()
		for _, m := range unshipped {
			if slices.ContainsFunc(m.Requests, func(r Request) bool { return r.Definition.Mod == "" && shows(manifest, r, m.Name) }) {
				return fmt.Errorf("%s %s, and has the only pictures of %s, which is not shipped: "+
					"bake with the version that wrote it, or give those pictures up with --force",
					[]string{s.input.Cache, s.input.Base}[i], previous.OtherVersion, m.Name)
			}
		}
	}
	return nil
}

// shows says that a manifest has a picture of the named model for the request.
func shows(manifest cache.Manifest, r Request, model string) bool {
	entries := manifest.Billboards
	if r.Icon {
		entries = manifest.Icons
	}
	entry, found := entries[r.Definition.Name]
	return found && (sources.IsUID(model) || gamefs.Fold(entry.Model) == gamefs.Fold(model))
}

// readBase also finds a base that is named with res://, which a patch pack may have replaced.
func (s *Surveyor) readBase() (*previous.Cache, error) {
	if !sources.IsImported(s.input.Base) {
		return previous.Open(s.input.Base)
	}
	found, content, err := s.files.Read(s.input.Base)
	if !found.Exists() {
		return &previous.Cache{}, cmp.Or(err, errors.New(found.Sum))
	}
	return previous.Parse(content)
}

// recall takes over what the base and the old cache know of a model, if its sources still match.
func (s *Surveyor) recall(m Model, old, base *previous.Cache) Model {
	for _, from := range []*previous.Cache{base, old} {
		switch record := from.Model[m.Name]; {
		case record == nil || from.Settings.Revision != s.input.Revision:
		case m.Snapshot != "" && record.Sources[0].Name != m.Snapshot:
		case m.Snapshot == "" && record.Sources[0].Name != m.Name && from != base:
		case m.Record.Sources == nil:
			if unshipped, holds := s.stillHolds(record, from == base); holds {
				m.Record, m.Unshipped = *record, unshipped
				m.Outdated = s.outdated(m)
			}
		case slices.Equal(m.Record.Sources, record.Sources):
			m.Record = m.Record.With(record.Measurements...)
			m.Record.Tree = cmp.Or(record.Tree, m.Record.Tree)
		}
	}
	if !m.hasHook() {
		m.Record.Tree = ""
	}
	return m
}

// stillHolds compares a record's sources with today's files. With trust, a file of the game's that is
// not there counts as unchanged, and the first of those is returned.
func (s *Surveyor) stillHolds(record *state.Model, trust bool) (unshipped string, holds bool) {
	for i, then := range record.Sources {
		switch now := s.files.Hash(then.Spelling()); {
		case now == then:
		case !trust || now.Sum != sources.Missing || !s.input.Roots.MayBeUnshipped(then.Name):
			return "", false
		case i == 0:
			// Without the model nothing can be drawn again, whatever has become of its other files.
			return then.Name, true
		case unshipped == "":
			unshipped = then.Name
		}
	}
	return unshipped, true
}

// outdated lists the shipped sources of a model that is not shipped, if they differ from its record's.
func (s *Surveyor) outdated(m Model) (names []string) {
	if m.Unshipped != m.Record.Sources[0].Name {
		return nil
	}
	for _, then := range m.Record.Sources[1:] {
		if now := s.files.Hash(then.Spelling()); now.Exists() && now.Sum != then.Sum {
			names = append(names, now.Name)
		}
	}
	return names
}

// unshippedLog tells of the pictures that are kept only because they cannot be drawn again.
func (s *Surveyor) unshippedLog(facts Facts) (log diag.Log) {
	kept := 0
	for _, m := range facts.Models {
		if m.Unshipped != "" {
			kept++
		}
		for _, name := range m.Outdated {
			log.Add(diag.Message{Level: diag.Warning, File: name, Text: fmt.Sprintf(
				"this file has changed, but the pictures of %s stay as they were, because that model is not shipped: "+
					"the game needs a new base, or has to be exported with %s", m.Name, failure.ShipOption)}, true)
		}
	}
	if kept > 0 && s.input.Base == "" {
		log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf(
			"%d of the cache's models are not in the pack, and no --base is given: they keep their pictures, which may be out of date", kept)}, false)
	}
	return log
}
