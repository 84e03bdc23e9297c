package bake

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/store"
)

// previous is what can be used of the old cache, or of the base. Its zero value is empty.
type previous struct {
	file    *os.File
	sprites *store.Source
	// flaw says why the file has to be written, whatever the inputs are.
	flaw string
	// remembers says that the state could be read.
	remembers bool
	state
	models      map[string]*modelRecord
	outcomes    map[string]outcome
	definitions map[string]*definitionRecord
}

func (p *previous) open(location string) error {
	// Opening a pipe would wait for ever.
	info, err := os.Stat(location)
	if err != nil {
		return cause(err)
	}
	if !info.Mode().IsRegular() {
		return errNotAFile
	}
	if p.file, err = os.Open(location); err != nil {
		return cause(err)
	}
	if info, err = p.file.Stat(); err != nil {
		return cause(err)
	}
	if p.sprites, err = store.Open(p.file, info.Size()); err != nil {
		return cause(err)
	}
	if damage := p.sprites.Damage(); damage != "" {
		p.flaw = "is damaged (" + damage + ")"
	}
	if remembered := new(state); decode(p.sprites.State(), remembered.walk) {
		p.remember(remembered)
	} else if p.flaw == "" {
		p.flaw = otherVersion
	}
	return nil
}

const otherVersion = "is from another version of bakeatlas"

var errNotAFile = errors.New("it is not a regular file")

func (p *previous) remember(s *state) {
	p.state, p.remembers = *s, true
	p.models = make(map[string]*modelRecord, len(s.Models))
	for i := range s.Models {
		p.models[s.Models[i].name()] = &s.Models[i]
	}
	p.outcomes = make(map[string]outcome, len(s.Outcomes))
	for _, o := range s.Outcomes {
		p.outcomes[o.Key] = o
	}
	p.definitions = make(map[string]*definitionRecord, len(s.Definitions))
	for i := range s.Definitions {
		p.definitions[s.Definitions[i].Name] = &s.Definitions[i]
	}
}

// model returns nil also for a record that another revision made.
func (p *previous) model(name string, today look) *modelRecord {
	if p.Look.Revision != today.Revision {
		return nil
	}
	return p.models[name]
}

func (p *previous) definition(name string) definitionRecord {
	if record := p.definitions[name]; record != nil {
		return *record
	}
	return definitionRecord{}
}

func (p *previous) close() {
	if p.file != nil {
		closeReader(p.file)
		p.file = nil
	}
}

// openPrevious opens the old cache and the base, and hashes the files that they list.
func (r *run) openPrevious(ctx context.Context) error {
	if err := r.openOld(); err != nil {
		return err
	}
	r.openBase()
	records := slices.Concat(r.old.Models, r.base.Models)
	r.cores.each(len(records), func(i int) {
		for _, s := range records[i].Sources {
			if ctx.Err() == nil {
				r.files.hash(s.asked())
			}
		}
	})
	return nil
}

func (r *run) openOld() error {
	location := r.options.Cache
	if r.options.Force {
		r.old.flaw = "is ignored, because of --force"
		if info, err := os.Stat(location); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("%s cannot be the cache: %w", location, errNotAFile)
		}
		_ = r.ignored.open(location) // It only makes the result's lists exact.
		r.ignored.close()
		return nil
	}
	switch err := r.old.open(location); {
	case err == nil:
	case errors.Is(err, fs.ErrNotExist):
		r.old.flaw = "does not exist yet"
	case errors.Is(err, cache.ErrNewer):
		r.old.flaw = "is from a newer bakeatlas"
	case errors.Is(err, cache.ErrNotCache):
		return fmt.Errorf("%s is not a bakeatlas cache: name another --cache, or overwrite it with --force", location)
	default:
		return fmt.Errorf("the cache %s cannot be read: %w", location, err)
	}
	return nil
}

// openBase goes on without a base that it cannot use, because the sources may be there.
func (r *run) openBase() {
	if r.options.Base == "" {
		return
	}
	if err := r.base.open(r.options.Base); err != nil {
		r.base.flaw = "cannot be used: " + err.Error()
	} else if r.base.flaw == "" && r.base.Look.Revision != r.revision {
		r.base.flaw = otherVersion
	}
	if r.base.flaw != "" {
		text := fmt.Sprintf("the base %s %s", r.options.Base, r.base.flaw)
		r.report.add(diag.Message{Level: diag.Warning, Text: text}, false)
	}
}
