package previous

import (
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// public is what a game sees of a cache, which is all that can be known of another version's. Reading
// it takes longer than a whole run with nothing to do, so the records serve wherever they can.
type public struct {
	cache.Manifest
	// byModel has the entries by their model's folded name.
	byModel map[string][]cache.Entry
	sprites spritepages.Adopted
}

// public is empty unless the file is open and whole.
func (c *Cache) public() *public {
	c.readPublic.Do(func() {
		if c.content == nil {
			return
		}
		whole, err := cache.Read(c.content, c.content.Size())
		if err != nil {
			return
		}
		c.seen = public{whole.Manifest, map[string][]cache.Entry{}, c.Sprites.Adopt(whole.Manifest)}
		for _, entries := range []map[string]cache.Entry{c.seen.Billboards, c.seen.Icons} {
			for _, name := range slices.Sorted(maps.Keys(entries)) {
				model := gamefs.Fold(entries[name].Model)
				c.seen.byModel[model] = append(c.seen.byModel[model], entries[name])
			}
		}
	})
	return &c.seen
}

// EntriesOf lists the billboards and icons of a model.
func (c *Cache) EntriesOf(model string) []cache.Entry { return c.public().byModel[gamefs.Fold(model)] }

// Decision is as in the manifest.
func (c *Cache) Decision(definition string) string { return c.public().Decisions[definition] }

// Light is what the lit sprites were drawn under. It reports false if that cannot be read.
func (c *Cache) Light() (brdf.Light, bool) {
	if c.HasState {
		return c.Settings.Light, true
	}
	return brdf.Light(c.public().Light), c.public().Format > 0
}

// Names lists, in order, the definitions that have a billboard or an icon.
func (c *Cache) Names() (names []string) {
	for _, d := range c.Definitions {
		if d.HasEntry() {
			names = append(names, d.Name)
		}
	}
	if !c.HasState {
		names = slices.AppendSeq(slices.Collect(maps.Keys(c.public().Billboards)), maps.Keys(c.public().Icons))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// EachSource visits every file that shapes a model or one of its pictures, some more than once.
func (c *Cache) EachSource(visit func(model, name, sum string)) {
	for _, m := range c.Models {
		for _, s := range m.Sources {
			visit(m.Name(), s.Name, s.Sum)
		}
	}
	for _, d := range c.Definitions {
		for _, s := range slices.Concat(d.Billboard.Textures, d.Icon.Textures) {
			visit(s.Name, s.Name, s.Sum)
		}
	}
	if c.HasState {
		return
	}
	for _, model := range slices.Sorted(maps.Keys(c.public().byModel)) {
		for _, entry := range c.public().byModel[model] {
			for name, sum := range entry.Sources {
				visit(entry.Model, name, sum)
			}
		}
	}
}

func (c *Cache) picture(definition string, icon bool) (Picture, bool) {
	entries, keys := c.public().Billboards, c.Definition[definition].Keys()
	key := keys[0]
	if icon {
		entries, key = c.public().Icons, keys[1]
	}
	entry, found := entries[definition]
	if !found {
		return Picture{}, false
	}
	// Under its own key a sprite serves again once it is asked for. One with warnings would lose them.
	if _, hasWarnings := c.Outcome[key]; hasWarnings {
		key = ""
	}
	pixels := c.public().sprites.Sprite(entry, icon, key)
	return Picture{entry, pixels, c}, pixels != nil
}
