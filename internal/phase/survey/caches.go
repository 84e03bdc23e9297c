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
)

const newerFormat = "is from a newer bakeatlas"

func (s *Surveyor) openCaches() (Facts, error) {
	location := s.input.Cache
	old, err := previous.Open(location)
	facts := Facts{Old: old, Base: &previous.Cache{}}
	if !errors.Is(err, fs.ErrNotExist) {
		facts.Shown = old
	}
	switch {
	case s.input.Force && errors.Is(err, previous.ErrNotAFile):
		return facts, fmt.Errorf("%s cannot be the cache: %w", location, err)
	case s.input.Force:
		facts.Old = &previous.Cache{Problem: "is ignored, because of --force"}
	case errors.Is(err, fs.ErrNotExist):
		old.Problem = "does not exist yet"
	case errors.Is(err, cache.ErrNewer):
		old.Problem = newerFormat
	case errors.Is(err, cache.ErrNotCache):
		return facts, fmt.Errorf("%s is not a bakeatlas cache: name another --cache, or overwrite it with --force", location)
	case err != nil:
		return facts, fmt.Errorf("the cache %s cannot be read: %w", location, err)
	}
	return s.openBases(facts), nil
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
	if m.Record.Sources == nil {
		m.Unshipped = s.unshippedSource(m)
	}
	if !m.hasHook() {
		m.Record.Tree = ""
	}
	return m
}

// stillHolds compares a record's sources with today's files. With trust, a file of the game's that is
// not shipped counts as unchanged, and the first of those is returned.
func (s *Surveyor) stillHolds(record *state.Model, trust bool) (unshipped string, holds bool) {
	for i, then := range record.Sources {
		switch now := s.files.Hash(then.Spelling()); {
		case now == then && !s.isReplaced(now):
		case !trust || !s.isUnshipped(now):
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
