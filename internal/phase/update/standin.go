package update

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// findStandIns gives a definition the pictures that the game came with, if those that it asks for cannot
// be drawn only because its model is not shipped. Any picture of a model is better than a hole in a forest.
func (n *Next) findStandIns(d *defs.Definition, in Input) {
	both, lacks := n.pictures[d], false
	for _, p := range both {
		if p != nil && n.failure(p).Failed() {
			if lacks = true; !mayBeUnshipped(p) {
				return
			}
		}
	}
	if !lacks || d.Failed {
		return
	}
	for i, p := range both {
		if p != nil && p.Key == "" && (p.Failure.Failed() || p.Request.Cancelled) {
			both[i] = n.standIn(*p, in)
		}
	}
	n.pictures[d] = both
	n.spared[d] = !n.hasFailure(d) || slices.ContainsFunc(both[:], func(p *plan.Picture) bool { return p != nil && p.Key != "" })
}

// mayBeUnshipped is also true of a model of the game's that is not found. No record tells of one that
// another version gave no billboard, nor which file had a uid.
func mayBeUnshipped(p *plan.Picture) bool {
	return p.Failure.Why == failure.NotShipped || p.Failure.Why == failure.NotFound && p.Request.Definition.Mod == ""
}

// standIn returns the picture with what the bases have for it. It keeps its failure only if a mod or the
// settings are known to ask for something else. A later pack's Lua does so without anybody meaning it, and
// what another version was asked for cannot be known.
func (n *Next) standIn(p plan.Picture, in Input) *plan.Picture {
	d, model := p.Request.Definition, p.Model
	if sources.IsUID(model) {
		model = ""
	}
	found, exists := n.facts.Bases.Picture(d.Name, p.Request.Icon, model)
	if !exists || p.Failure.Why == failure.NotFound && model != "" {
		if decision := n.whyNoBillboard(&p); decision != "" {
			p.Decision, p.Failure = decision, failure.Failure{}
		}
		return &p
	}
	key := found.Pixels.Key()
	stored := plan.Stored{Outcome: state.Outcome{Key: key}, Pixels: found.Pixels, From: n.facts.Base}
	if inOld := n.facts.Old.Sprites.Sprite(key); inOld != nil {
		stored.Pixels, stored.From = inOld, n.facts.Old
	}
	if in.Pages.Fit(stored.Pixels) != nil {
		return &p
	}
	isKnown := found.From != n.facts.Old && found.From.Settings.Revision == in.Settings.Revision
	if !isKnown || found.From != n.facts.Bases.Caches[0] && d.Mod == "" {
		p.Failure = failure.Failure{}
		n.unchecked[d] = true
	}
	p.Key, p.Recipe, p.Decision = key, state.Recipe{}, found.From.Decision(d.Name)
	p.Distance, p.DistanceInTexels = found.Entry.Distance, 0
	n.sprites[key], n.standIns[&p] = stored, found.Entry
	return &p
}

// whyNoBillboard is a base's reason for leaving an object without one, or empty.
func (n *Next) whyNoBillboard(p *plan.Picture) string {
	d := p.Request.Definition
	if p.Request.Icon || d.Mode != defs.Automatic || p.Failure.Why != failure.NotFound {
		return ""
	}
	for _, c := range n.facts.Bases.Caches {
		if then := c.Definition[d.Name]; then != nil && then.Billboard.Model != p.Model {
			continue
		}
		if decision := c.Decision(d.Name); strings.HasPrefix(decision, plan.NoBillboard) {
			return decision
		}
	}
	return ""
}

// standInEntry gives the entry of a picture that is a stand-in, at its new place.
func (n *Next) standInEntry(p *plan.Picture) (cache.Entry, bool) {
	entry, found := n.standIns[p]
	if found {
		entry.Frames = n.Layout().Entry(n.sprites[p.Key].Pixels).Frames
	}
	return entry, found
}

// RefuseToLose returns an error if the cache would lack a picture of the game's that one which cannot be
// read may have. The game is then better off with the cache that it has.
func (n *Next) RefuseToLose() error {
	if n.facts.Unreadable == "" {
		return nil
	}
	for i := range n.facts.Definitions {
		d := &n.facts.Definitions[i]
		for _, p := range n.pictures[d] {
			if p == nil || p.Key != "" || d.Mod != "" || !mayBeUnshipped(p) {
				continue
			}
			// A model that was already missing when the game was exported is no loss.
			if known := n.facts.Base.Model[p.Model]; known == nil || !known.Failure.Failed() {
				return fmt.Errorf("%s, and may have the only pictures of %s, which is not shipped: "+
					"replace it, bake with a version that can read it, or give those pictures up with --force", n.facts.Unreadable, p.Model)
			}
		}
	}
	return nil
}
