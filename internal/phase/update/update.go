// Package update is the last phase of a bake: plans and outcomes go in, and out comes the cache that
// they describe, with how it differs from the old one. It can then be written.
package update

import (
	"cmp"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/draw"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/sway"
)

// Input is all that the earlier phases gave.
type Input struct {
	Facts    survey.Facts
	Advice   survey.Advice
	Settings state.Settings
	Pages    spritepages.Options
	// Plans has one for each model, in the order of their names.
	Plans []plan.Plan
	// Outcomes are those of the plans' jobs. A check has none.
	Outcomes []draw.Outcome
	// Log has the run's messages so far.
	Log diag.Log
}

// Next is the cache that the inputs call for.
type Next struct {
	// Stale has the reasons why the old cache is not this one, by definition. It is empty if it is.
	Stale map[string]string
	// Failed names the definitions that do not have the entries they ask for, because of an error.
	Failed []string
	// Log adds to Input.Log what there is to say of each model and sprite.
	Log diag.Log
	// Layout places the sprites when it is first called.
	Layout func() *spritepages.Layout

	facts   survey.Facts
	today   state.Index
	encoded []byte
	// pictures has each definition's billboard, then its icon. Either may be nil.
	pictures map[*defs.Definition][2]*plan.Picture
	// sprites is by key. One that was drawn today is From no cache. In a check, those are missing.
	sprites map[string]plan.Stored
	// standIns has the entries that are taken from a base as they are. spared are the definitions that
	// stand-ins have saved from failing, and unchecked those whose stand-in may well be what they ask for.
	standIns          map[*plan.Picture]cache.Entry
	spared, unchecked map[*defs.Definition]bool
}

// Compare works out the next cache, and why the old one is stale.
func Compare(in Input) *Next {
	n := &Next{facts: in.Facts, Failed: []string{}, pictures: map[*defs.Definition][2]*plan.Picture{}, sprites: map[string]plan.Stored{}}
	n.standIns, n.spared, n.unchecked = map[*plan.Picture]cache.Entry{}, map[*defs.Definition]bool{}, map[*defs.Definition]bool{}
	today := state.State{Settings: in.Settings, Definitions: make([]state.Definition, len(in.Facts.Definitions))}
	today.Models = make([]state.Model, 0, len(in.Plans))
	records := make(map[string]*state.Model, len(in.Plans))
	for i, p := range in.Plans {
		if records[p.Model.Name] = &in.Plans[i].Model.Record; p.Model.Record.Sources != nil && p.Model.Record.Failure.Remembered() {
			today.Models = append(today.Models, p.Model.Record)
		}
		for j := range p.Pictures {
			n.add(&p.Pictures[j])
		}
	}
	for _, o := range in.Outcomes {
		n.sprites[o.Key] = plan.Stored{Outcome: o.Outcome, Pixels: o.Pixels}
	}
	for i := range in.Facts.Definitions {
		n.findStandIns(&in.Facts.Definitions[i], in)
	}
	var pixels []*spritepages.Sprite
	for _, s := range n.sprites {
		if s.Pixels != nil {
			pixels = append(pixels, s.Pixels)
		}
		if s.Failure.Failed() && s.Failure.Remembered() || len(s.Undecoded) > 0 {
			today.Outcomes = append(today.Outcomes, s.Outcome)
		}
	}
	slices.SortFunc(today.Outcomes, func(a, b state.Outcome) int { return cmp.Compare(a.Key, b.Key) })
	n.Layout = sync.OnceValue(func() *spritepages.Layout { return in.Pages.Place(pixels) })

	for i := range in.Facts.Definitions {
		d := &in.Facts.Definitions[i]
		if today.Definitions[i] = n.record(d); today.Definitions[i].Failed || n.hasFailure(d) {
			n.Failed = append(n.Failed, today.Definitions[i].Name)
		}
	}
	n.Log = in.Log.Join(n.explain(records, in.Advice))
	today.Messages = digestWithoutLines(n.Log.Stored)
	n.today, n.encoded = state.NewIndex(today), codec.Encode(today.Walk)
	n.Stale = n.staleReasons()
	return n
}

func (n *Next) add(p *plan.Picture) {
	both := n.pictures[p.Request.Definition]
	if p.Request.Icon {
		both[1] = p
	} else {
		both[0] = p
	}
	n.pictures[p.Request.Definition] = both
	if p.Stored != nil {
		n.sprites[p.Key] = *p.Stored
	}
}

// failure is the picture's own, or else its sprite's.
func (n *Next) failure(p *plan.Picture) failure.Failure {
	return cmp.Or(p.Failure, n.sprites[p.Key].Failure)
}

func (n *Next) hasFailure(d *defs.Definition) bool {
	both := n.pictures[d]
	return slices.ContainsFunc(both[:], func(p *plan.Picture) bool { return p != nil && n.failure(p).Failed() })
}

func (n *Next) record(d *defs.Definition) state.Definition {
	record := state.Definition{Name: d.Name, Failed: d.Failed}
	for i, p := range n.pictures[d] {
		if p != nil {
			*[]*state.Picture{&record.Billboard, &record.Icon}[i] = p.Picture
			record.Failed = record.Failed || !n.spared[d] && (p.Request.Cancelled || n.failure(p).Failed())
		}
	}
	switch billboard := n.pictures[d][0]; {
	case record.Failed:
	case billboard != nil:
		record.Decision, record.DistanceInTexels, record.Distance = billboard.Decision, billboard.DistanceInTexels, billboard.Distance
		record.Scale, record.Sway, record.ExpectedError = billboard.Scale, n.sway(d, billboard), billboard.ExpectedError
		if billboard.Key != "" && billboard.Recipe.Compact {
			record.Quality = billboard.Quality
		}
	case d.NoBillboard != "":
		record.Decision = plan.NoBillboard + d.NoBillboard
	}
	return record
}

// sway is what the definition says, or else what its model's names and look do.
func (n *Next) sway(d *defs.Definition, billboard *plan.Picture) float64 {
	standIn, isStandIn := n.standIns[billboard]
	switch {
	case billboard.Key == "":
		return 0
	case d.Billboard.SwayGiven:
		return d.Billboard.Sway
	case !isStandIn:
		return sway.Default(d.Name, billboard.Model, billboard.Box.Look)
	case standIn.Sway != nil:
		return *standIn.Sway
	}
	return 1 // An older version let everything sway.
}
