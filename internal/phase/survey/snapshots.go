package survey

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/snapshot"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey/caches"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// snapshotFinder finds the snapshots that Godot has taken of scenes, and checks them against the scenes' files.
type snapshotFinder struct {
	Input
	known caches.Lookup
	// checksums are those of the files that snapshots came from.
	checksums *cores.Memo[snapshot.Source, string]
}

// locate decides whether a model is read from its snapshot, and recalls what is known of it.
//
// A snapshot is its model's only source, so that a sprite has the same key in an exported game, which
// lacks the scene's files. Those are compared with the snapshot's record here, in every run.
func (s snapshotFinder) locate(m Model) Model {
	if !sources.IsImported(m.Name) {
		return m.recalled(s.known)
	}
	isProject, exists := s.Files.Roots.Project() != "", s.Files.Size(m.Name) > 0 || sources.IsPlaced(m.Name)
	file := sources.SnapshotOf(m.Name)
	// In a project, the snapshot of a scene that is gone is only waiting to be removed.
	if s.Files.Size(file) == 0 || isProject && !exists && !s.hasBase() {
		if m = m.recalled(s.known); m.Unshipped == "" && exists && sources.IsScene(m.Name) {
			return s.withoutSnapshot(m, "has no snapshot")
		}
		return m
	}
	m.Snapshot = s.Files.Canonical(file)
	if !isProject {
		return m.recalled(s.known)
	}
	record, why := s.readRecord(m.Snapshot)
	// A pointer asks for no new snapshot: the one that is committed will be right again once it is fetched.
	for _, source := range record.Sources {
		if s.checksum(source) == lfsPointer {
			return m.failedForNow(fmt.Sprintf("%s: %s%s", m.Name, source.Path, lfsPointer))
		}
	}
	if why == "" {
		why = s.whyStale(m, record)
	}
	if why != "" {
		return s.withoutSnapshot(m, "needs a new snapshot, because "+why)
	}
	m.retake = record.Error != ""
	return m.recalled(s.known)
}

func (m Model) recalled(known caches.Lookup) Model {
	if m.Recalled = known.Recall(m.Name, m.Snapshot); !m.hasHook() {
		m.Record.Tree = ""
	}
	return m
}

func (m Model) failedForNow(text string) Model {
	m.Record = state.Model{Failure: failure.Failure{What: failure.Model, Why: failure.Temporary, Text: text}}
	return m
}

func (s snapshotFinder) withoutSnapshot(m Model, problem string) Model {
	remedy := s.Renew
	if s.Files.Roots.Project() == "" {
		remedy = "the game has to be exported with one, and with " + failure.ShipOption
	}
	m = m.failedForNow(fmt.Sprintf("%s %s; %s", m.Name, problem, remedy))
	m.Record.NeedsEngine = true
	return m
}

// readRecord gives what a snapshot says of itself, or else why it cannot.
func (s snapshotFinder) readRecord(name string) (record snapshot.Record, whyNot string) {
	_, file, err := s.Files.Read(name)
	if err != nil {
		return record, err.Error()
	}
	if record, err = snapshot.ParseRecord(file); err != nil {
		// With itself as its only source, it is checked for being a pointer.
		return snapshot.Record{Sources: []snapshot.Source{{Path: name}}}, name + " is damaged"
	}
	return record, ""
}

// whyStale is empty if the model's snapshot is that of today's files.
func (s snapshotFinder) whyStale(m Model, record snapshot.Record) string {
	switch {
	case record.Revision != snapshot.Revision:
		return "the one that it has is from another version of the addon"
	case s.Files.Canonical(record.Scene) != s.Files.Canonical(m.Name):
		return "the one that it has is of " + record.Scene
	}
	for _, then := range record.Sources {
		switch now := s.checksum(then); {
		case now == then.Sum:
		case now == sources.Missing && (s.hasBase() || strings.HasSuffix(then.Path, ".import")):
			// An installed game need not have its sources, and a checkout may not have been imported yet.
		case now == sources.Missing:
			return then.Path + " is missing"
		case then.Sum == sources.Missing && record.Error != "" && s.Files.Canonical(then.Path) != then.Path:
			// Godot minds letter case, so the error still holds.
		case then.Sum == sources.Missing:
			return then.Path + " appeared"
		case strings.HasPrefix(now, unreadable):
			return then.Path + now
		default:
			return then.Path + " changed"
		}
	}
	return ""
}

// These follow a file's name.
const (
	unreadable = " cannot be read: "
	lfsPointer = ` is only a Git LFS pointer: run "git lfs pull" to fetch the real file`
)

// checksum reads a file once, however many scenes use it. It may also be sources.Missing, lfsPointer,
// or unreadable with the cause.
func (s snapshotFinder) checksum(of snapshot.Source) string {
	of.Sum = ""
	return s.checksums.Get(of, func() (string, int) {
		found, file, err := s.Files.Read(of.Path)
		switch {
		case bytes.HasPrefix(file, []byte("version https://git-lfs")):
			return lfsPointer, 0
		case found.Exists():
			return snapshot.Checksum(file, of.Section), 0
		case found.Sum == sources.Missing:
			return sources.Missing, 0
		case err != nil:
			return unreadable + errors.Unwrap(err).Error(), 0
		}
		return unreadable + found.Sum, 0
	})
}
