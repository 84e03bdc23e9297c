package survey

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// isReplaced says that a later pack has changed a source without shipping it. The game then shows
// something else than the file that an earlier pack still has.
func (s *Surveyor) isReplaced(file sources.Source) bool {
	exported := s.bases.Exported[gamefs.Fold(file.Name)]
	return exported.Pack > 0 && file.Exists() && file.Sum != exported.Sum && s.files.Pack(file.Name) < exported.Pack
}

// isUnshipped says that a file may be one of the game's that the packs do not have as the game shows it.
func (s *Surveyor) isUnshipped(file sources.Source) bool {
	return file.Sum == sources.Missing && s.input.Roots.MayBeUnshipped(file.Name) || s.isReplaced(file)
}

// unshippedSource names a file that a model without a record lacks, going by the bases' manifests. Those
// are all that another version tells of a model.
func (s *Surveyor) unshippedSource(m Model) string {
	if len(s.bases.Caches) == 0 || !s.input.Roots.MayBeUnshipped(m.Name) {
		return ""
	}
	own := s.files.Hash(cmp.Or(m.Snapshot, m.Name))
	for _, c := range s.bases.Caches {
		for _, entry := range c.EntriesOf(m.Name) {
			if s.isUnshipped(own) {
				return own.Name
			}
			if entry.Sources[own.Name] != own.Sum {
				continue // Another model need not have the same files.
			}
			for _, name := range slices.Sorted(maps.Keys(entry.Sources)) {
				if (sources.Source{Sum: entry.Sources[name]}).Exists() && s.isUnshipped(s.files.Hash(name)) {
					return name
				}
			}
		}
	}
	return ""
}

// outdated lists the shipped sources of a model that is not shipped, if they differ from its record's.
func (s *Surveyor) outdated(m Model) (names []string) {
	if m.Unshipped != m.Record.Sources[0].Name {
		return nil
	}
	for _, then := range m.Record.Sources[1:] {
		if now := s.files.Hash(then.Spelling()); now.Exists() && now.Sum != then.Sum && !s.isReplaced(now) {
			names = append(names, now.Name)
		}
	}
	return names
}

// keepLight gives up the settings' light for the bases' if there are lit pictures that cannot be drawn
// again. A cache names one light, and readers go by it to follow the scene's.
func (s *Surveyor) keepLight(facts *Facts) {
	var newest *previous.Cache
	for _, c := range s.bases.Caches {
		light, known := c.Light()
		if known && light == facts.Settings.Light && (newest == nil || c != facts.Old) {
			return
		}
		if known && newest == nil {
			newest = c
		}
	}
	for _, m := range facts.Models {
		for _, r := range m.Requests {
			if newest == nil || m.For(&r).Unshipped == "" {
				continue
			}
			if picture, found := s.bases.Picture(r.Definition.Name, r.Icon, m.Name); found && picture.Entry.Shading == "lit" {
				facts.Settings.Light, _ = newest.Light()
				facts.Log.Add(diag.Message{Level: diag.Error, Text: fmt.Sprintf(
					"the light stays the one that the game came with, because %s is not shipped: the game has to be exported with %s",
					m.For(&r).Unshipped, failure.ShipOption)}, true)
				return
			}
		}
	}
}

// unshippedLog tells of the pictures that are kept only because they cannot be drawn again.
func (s *Surveyor) unshippedLog(facts Facts) (log diag.Log) {
	kept := 0
	for _, m := range facts.Models {
		knows := func(c *previous.Cache) bool { return c != facts.Old && (c.Model[m.Name] != nil || c.Problem != "") }
		if m.Unshipped != "" && !slices.ContainsFunc(s.bases.Caches, knows) {
			kept++
		}
		for _, name := range m.Outdated {
			log.Add(diag.Message{Level: diag.Warning, File: name, Text: fmt.Sprintf(
				"this file has changed, but the pictures of %s stay as they were, because that model is not shipped: "+
					"the game needs a new base, or has to be exported with %s", m.Name, failure.ShipOption)}, true)
		}
	}
	if kept > 0 {
		log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf(
			"%d of the cache's models are neither in the pack nor in a base: they keep their pictures, which may be out of date", kept)}, false)
	}
	return log
}
