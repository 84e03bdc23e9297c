package bake

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/stage"
	"github.com/bakeatlas/bakeatlas/raster"
)

// model is one file with all the pictures that are made of it. One goroutine at a time works on it.
type model struct {
	name     string
	pictures []*picture
	// hooked says that a hook needs its tree.
	hooked bool
	tree   *stage.Tree

	// record is nil until the model has been recalled or loaded, and after a passing fault.
	record *modelRecord
	// unshipped names a source that only the base knows, so that the model cannot be loaded.
	unshipped string
	passing   error

	// loaded is set while the model is worked on, or waits for a later step.
	loaded *glb.Model
	// fileBytes is the size of its files if it has been loaded, or else of the first.
	fileBytes     int64
	texturePixels int64
	// waits says that it takes part of the run's allowance for waiting models.
	waits bool
}

func (m *model) imported() bool { return strings.HasPrefix(m.name, resScheme) }

// usable says that the model is known, and not known to be bad.
func (m *model) usable() bool { return m.record != nil && m.record.Error == "" }

// loadable says that loading might tell more than is known.
func (m *model) loadable() bool {
	return m.passing == nil && m.unshipped == "" && (m.record == nil || m.usable())
}

// live gives the pictures whose hooks have not failed.
func (m *model) live() []*picture {
	return slices.DeleteFunc(slices.Clone(m.pictures), func(p *picture) bool { return p.definition.hookFailed })
}

func (m *model) lacksBox() bool {
	return m.record == nil || slices.ContainsFunc(m.live(), func(p *picture) bool {
		_, known := m.record.box(p.asked.Edits)
		return !known
	})
}

// recordInUse leaves out what only earlier definitions needed, so that no history shows in the cache.
func (m *model) recordInUse() modelRecord {
	record := *m.record
	record.Boxes = nil
	for _, p := range m.live() {
		if b, known := m.record.box(p.asked.Edits); known {
			record.addBox(b)
		}
	}
	if !m.hooked {
		record.Tree = ""
	}
	return record
}

// recallModels takes over what the base and the old cache know of each model whose sources still match.
func (r *run) recallModels(ctx context.Context) error {
	r.cores.each(len(r.models), func(i int) {
		m := r.models[i]
		if ctx.Err() != nil {
			return
		}
		if record := r.base.model(m.name, r.look); record != nil {
			if unshipped, holds := r.stillHolds(record, true); holds {
				m.learn(record)
				m.unshipped = unshipped
			}
		}
		if record := r.old.model(m.name, r.look); record != nil {
			if m.record != nil {
				if slices.Equal(m.record.Sources, record.Sources) {
					m.learn(record)
				}
			} else if _, holds := r.stillHolds(record, false); holds {
				m.learn(record)
			}
		}
	})
	return ctx.Err()
}

// stillHolds compares a record's sources with today's files. With trust, a file of the game's that is
// not there counts as unchanged, and the first of those is returned.
func (r *run) stillHolds(record *modelRecord, trust bool) (unshipped string, holds bool) {
	for i, then := range record.Sources {
		now := r.files.hash(then.asked()).source
		switch {
		case now == then:
		case !trust || now.Sum != missing || !r.roots.mayBeUnshipped(then.Name):
			return "", false
		case i == 0:
			// Whatever an export left beside a model that it did not ship says nothing about it.
			return then.Name, true
		case unshipped == "":
			unshipped = then.Name
		}
	}
	return unshipped, true
}

// learn adds a record of the same sources to what is known, and leaves that record as it is.
func (m *model) learn(record *modelRecord) {
	if m.record == nil {
		m.record = &modelRecord{Sources: record.Sources, Error: record.Error, Warnings: record.Warnings}
	}
	if record.Tree != "" {
		m.record.Tree = record.Tree
	}
	for _, b := range record.Boxes {
		m.record.addBox(b)
	}
}

// load sets m.loaded, or m.record.Error, or m.passing. The record then describes the very bytes that
// were loaded, even if the files have changed since they were hashed.
func (r *run) load(m *model) {
	if m.waits {
		r.waiting.give(m.fileBytes)
		m.waits = false
	}
	if m.loaded != nil {
		return
	}
	root, path := r.roots.split(m.name)
	if root == nil {
		m.record = &modelRecord{Sources: []source{{Name: m.name, Sum: missing}}, Error: missing}
		return
	}
	files := &recorder{files: r.files, root: root}
	err := guard(func() error {
		loaded, err := glb.Load(files, path, glb.Options{Imported: m.imported()})
		if err != nil {
			return err
		}
		if m.texturePixels = texturePixels(loaded); m.texturePixels > maxTexturePixels {
			return errTooManyTexels
		}
		m.loaded = loaded
		return nil
	})
	m.fileBytes = files.bytes
	isNew := m.record == nil || !slices.Equal(m.record.Sources, files.sources)
	if isNew && m.record != nil && m.record.Tree != "" && m.hooked && files.passing == nil {
		files.passing = fmt.Errorf("%s changed after its onBake had run: bake again", m.name)
	}
	if len(files.sources) == 0 {
		files.passing = fmt.Errorf("%s: %w", m.name, err)
	}
	switch {
	case files.passing != nil:
		m.passing, m.record, m.loaded = files.passing, nil, nil
	case err != nil:
		m.record = &modelRecord{Sources: files.sources, Error: err.Error()}
	case isNew:
		// Advice goes with each box instead, because a hook may follow it.
		advice := m.loaded.Advice()
		warnings := slices.DeleteFunc(slices.Clone(m.loaded.Warnings), func(w string) bool { return slices.Contains(advice, w) })
		m.record = &modelRecord{Sources: files.sources, Warnings: warnings}
	}
}

// measure finds the boxes that the pictures of a loaded model lack.
func (m *model) measure() {
	for _, p := range m.live() {
		if _, known := m.record.box(p.asked.Edits); known {
			continue
		}
		b := box{Edits: p.asked.Edits}
		err := guard(func() (err error) {
			edited := stage.Apply(m.loaded, p.edits)
			b.Advice = edited.Advice()
			b.Bounds, err = raster.Bounds(edited)
			return err
		})
		if err == nil && slices.ContainsFunc(b.Bounds[:], func(v float64) bool { return !isFinite(v) }) {
			err = errNotFinite
		}
		if err != nil {
			b.Bounds, b.Error = [6]float64{}, err.Error()
		}
		m.record.addBox(b)
	}
}

var errNotFinite = errors.New("its transforms give a size that is not a finite number")

// waitingFileBytes bounds, by the size of their files, the models that stay loaded between two steps.
const waitingFileBytes = 32 << 20

// allowance counts the bytes of the models that wait.
type allowance struct{ used atomic.Int64 }

func (a *allowance) take(bytes int64) bool {
	if a.used.Add(bytes) > waitingFileBytes {
		a.give(bytes)
		return false
	}
	return true
}

func (a *allowance) give(bytes int64) { a.used.Add(-bytes) }

// survey loads the models that lack something which has to be known before anything is drawn. They
// stay loaded if there is room.
func (r *run) survey(ctx context.Context, lacks func(*model) bool, learn func(*model)) error {
	lacking := slices.DeleteFunc(slices.Clone(r.models), func(m *model) bool { return !m.loadable() || !lacks(m) })
	return r.eachModel(ctx, lacking, func(m *model) error {
		if r.load(m); m.loaded != nil {
			learn(m)
			if m.waits = r.waiting.take(m.fileBytes); !m.waits {
				m.loaded = nil
			}
		}
		return nil
	})
}
