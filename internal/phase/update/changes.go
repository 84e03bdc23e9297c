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
	for _, now := range n.today.Definitions {
		if !now.HasEntry() {
			continue
		}
		isBaked := n.gotNewPixels(now)
		if isBaked {
			c.Baked = append(c.Baked, now.Name)
		} else {
			c.Kept = append(c.Kept, now.Name)
		}
		if then := shown.Definition[now.Name]; isBaked || then.Keys() != now.Keys() || then.DistanceInTexels != now.DistanceInTexels || then.Distance != now.Distance || then.Scale != now.Scale {
			c.Updated = append(c.Updated, now.Name)
		}
	}
	for _, then := range shown.Definitions {
		if now := n.today.Definition[then.Name]; then.HasEntry() && !now.HasEntry() {
			c.Updated = append(c.Updated, then.Name)
			if now == nil || !now.Failed {
				c.Removed = append(c.Removed, then.Name)
			}
		}
	}
	slices.Sort(c.Updated)
	return c
}

// gotNewPixels is also true of a definition that now shares another's sprite, which nothing had to draw.
func (n *Next) gotNewPixels(now state.Definition) bool {
	old, base := n.facts.Old.Definition[now.Name].Keys(), n.facts.Base.Definition[now.Name].Keys()
	for i, key := range now.Keys() {
		if from := n.sprites[key].From; key != "" && (from == nil || from.HasState && key != old[i] && key != base[i]) {
			return true
		}
	}
	return false
}

// WouldGain counts the models whose billboard has one view, and changes much with the side it is seen from.
func (n *Next) WouldGain() int {
	models := map[string]bool{}
	for _, d := range n.today.Definitions {
		if b := d.Billboard; d.Keys()[0] != "" && d.Quality == "" && b.Recipe.Views == "" {
			if n.Layout().Entry(n.sprites[b.Key].Pixels).Variation >= quality.MuchVariation {
				models[b.Model] = true
			}
		}
	}
	return len(models)
}
