package survey

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// verdict is what weighing the mods found.
type verdict struct {
	// refused says why each mod that asks for too much is left out.
	refused map[string]diag.Message
	// weighed has the records that it rests on, by name.
	weighed map[string]state.Model
}

// judgeMods holds each mod to its limits. It loads the models that no cache knows, in the order of
// their names, but not far past the one with which a mod has asked for too much.
func (s *Surveyor) judgeMods(ctx context.Context, settings defs.Settings, models []Model, messages []diag.Message) (verdict, error) {
	if !s.input.Roots.HasMods() {
		return verdict{}, nil
	}
	shares, demands, estimate := sharesOf(models), map[string]*demand{}, s.input.Estimator(settings)
	for mod := range shares {
		demands[mod] = &demand{decoded: map[uint32]bool{}}
	}
	for batch := modelsPerCore; ; batch *= 2 {
		wanted := map[int]bool{}
		for mod, own := range shares {
			d := demands[mod]
			for mod != "" && d.counted < len(own) && !d.isTooMuch() && models[own[d.counted].model].isWeighed() {
				d.addShare(models[own[d.counted].model], own[d.counted].requests, settings, estimate)
			}
			for _, next := range own[d.counted:min(d.counted+batch, len(own))] {
				if mod != "" && !d.isTooMuch() && !models[next.model].isWeighed() {
					wanted[next.model] = true
				}
			}
		}
		if len(wanted) == 0 {
			break
		}
		err := s.Each(ctx, models, func(i int) bool { return wanted[i] }, func(i int) error {
			var loaded Loaded
			models[i], loaded = s.Load(models[i])
			s.Hold(models[i].Name, loaded)
			return nil
		})
		if err != nil {
			return verdict{}, err
		}
	}
	// The game counts only for its part of the manifest. Its models are not loaded for this, so they are
	// added as if unshipped: what a cache happens to know of them must not change the verdict.
	for _, own := range shares[""] {
		demands[""].addShare(Model{Name: models[own.model].Name, Unshipped: "unread"}, own.requests, settings, estimate)
	}
	return verdictOn(models, shares, demands, messages), nil
}

// verdictOn refuses the mods that ask for too much drawing, and then those that overfill the manifest.
func verdictOn(models []Model, shares map[string][]share, demands map[string]*demand, messages []diag.Message) verdict {
	v, text := verdict{map[string]diag.Message{}, map[string]state.Model{}}, map[string]int{}
	for _, m := range messages {
		text[sources.ModOf(m.File)] += len(m.File) + len(m.ID) + len(m.Text)
	}
	for mod, d := range demands {
		if text[mod] += d.text; d.isTooMuch() {
			v.refused[mod] = d.refusal(mod)
			delete(text, mod)
		}
	}
	if maps.Copy(v.refused, refuseForText(text)); len(v.refused) == 0 {
		return v
	}
	for mod, d := range demands {
		for _, own := range shares[mod][:d.counted] {
			if m := models[own.model]; mod != "" {
				m.Record.Tree, m.Record.Measurements = "", nil
				v.weighed[m.Name] = m.Record
			}
		}
	}
	return v
}

// withWeighed adds the models that only a verdict needed, so that the cache remembers them and the next
// run comes to the same one without loading any.
func withWeighed(models []Model, weighed map[string]state.Model) []Model {
	if len(weighed) == 0 {
		return models
	}
	for _, m := range models {
		delete(weighed, m.Name)
	}
	for name, record := range weighed {
		models = append(models, Model{Name: name, Record: record})
	}
	slices.SortFunc(models, func(a, b Model) int { return strings.Compare(a.Name, b.Name) })
	return models
}
