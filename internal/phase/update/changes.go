package update

import (
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/quality"
)

// Changes are the lists of definitions that bake.Result describes.
type Changes struct {
	Baked, Kept, Removed, Updated []string
}

// Changes says what writing the cache does to each definition.
func (n *Next) Changes() Changes {
	c := Changes{[]string{}, []string{}, []string{}, []string{}}
	shown := n.facts.Shown
	// A game could open nothing of a damaged cache, whatever its records say.
	var whole state.Index
	if shown.Problem == "" {
		whole = shown.Index
	}
	for i, now := range n.today.Definitions {
		if !now.HasEntry() {
			continue
		}
		isBaked := n.gotNewPixels(now)
		if isBaked {
			c.Baked = append(c.Baked, now.Name)
		} else if !n.hasFailure(&n.facts.Definitions[i]) {
			c.Kept = append(c.Kept, now.Name)
		}
		if then := whole.Definition[now.Name]; isBaked || then.Keys() != now.Keys() || entryNumbers(*then) != entryNumbers(now) {
			c.Updated = append(c.Updated, now.Name)
		}
	}
	for _, name := range shown.Names() {
		if now := n.today.Definition[name]; !now.HasEntry() {
			c.Updated = append(c.Updated, name)
			if now == nil || !now.Failed {
				c.Removed = append(c.Removed, name)
			}
		}
	}
	slices.Sort(c.Updated)
	return c
}

// entryNumbers are those that a game reads from an entry, and that can change while its pixels stay.
func entryNumbers(d state.Definition) [4]float64 {
	return [4]float64{d.DistanceInTexels, d.Distance, d.Scale, d.Sway}
}

// gotNewPixels is also true of a definition that now shares another's sprite, which nothing had to draw.
func (n *Next) gotNewPixels(now state.Definition) bool {
	old, base := n.facts.Old.Definition[now.Name].Keys(), n.facts.Base.Definition[now.Name].Keys()
	for i, p := range []state.Picture{now.Billboard, now.Icon} {
		if from := n.sprites[p.Key].From; p.Key != "" && !p.Recipe.IsStandIn() && (from == nil || from.HasState && p.Key != old[i] && p.Key != base[i]) {
			return true
		}
	}
	return false
}

// WouldGain counts the models whose billboard has one view, no quality and a large expected error. It also gives the
// worst of those billboards, and its error.
func (n *Next) WouldGain() (count int, worst string, greatest float64) {
	models := map[string]bool{}
	for _, d := range n.today.Definitions {
		if b := d.Billboard; d.Keys()[0] != "" && d.Quality == "" && b.Recipe.Views == "" && !b.Recipe.IsStandIn() {
			if expected := n.Layout().Entry(n.sprites[b.Key].Pixels).Variation; expected >= quality.LargeError {
				if models[b.Model] = true; expected > greatest {
					worst, greatest = d.Name, expected
				}
			}
		}
	}
	return len(models), worst, greatest
}
