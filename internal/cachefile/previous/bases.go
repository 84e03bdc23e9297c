package previous

import (
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
)

// Bases are the caches that an exported game came with. Its zero value has none.
type Bases struct {
	// Caches starts with the newest. They may be of any version.
	Caches []*Cache
	// Exported has what those say of each source of the game as it is now, by its folded name.
	Exported map[string]Exported
}

// Exported is a source as it was in the project.
type Exported struct {
	Name, Sum string
	// Pack numbers the pack whose cache says so, as gamefs.Version does.
	Pack int
}

// isOutdated says that a source has been exported with other content since it had this sum.
func (b Bases) isOutdated(name, sum string) bool {
	exported, known := b.Exported[gamefs.Fold(name)]
	return known && exported.Sum != sum
}

// Join gives one cache with the sprites of all, and the records of those that have this revision. Of
// several records it takes the newest that is not outdated. It needs no closing.
func (b Bases) Join(revision string) *Cache {
	var joined state.State
	var parts []*spritepages.Source
	hasModel, hasDefinition := map[string]bool{}, map[string]bool{}
	for _, c := range b.Caches {
		if parts = append(parts, &c.Sprites); c.Settings.Revision != revision {
			continue
		}
		if joined.Settings.Revision == "" {
			joined.Settings = c.Settings
		}
		// Whether a sprite is too large depends on the page.
		joined.Outcomes = append(joined.Outcomes, slices.DeleteFunc(slices.Clone(c.Outcomes), func(o state.Outcome) bool {
			return o.Failure.Failed() && c.Settings.PageSize != joined.Settings.PageSize
		})...)
		outdated := map[string]bool{}
		for _, m := range c.Models {
			name := m.Name()
			outdated[name] = slices.ContainsFunc(m.Sources, func(s sources.Source) bool { return b.isOutdated(s.Name, s.Sum) })
			if !outdated[name] && !hasModel[name] {
				hasModel[name], joined.Models = true, append(joined.Models, m)
			}
		}
		for _, d := range c.Definitions {
			if !outdated[d.Billboard.Model] && !hasDefinition[d.Name] {
				hasDefinition[d.Name], joined.Definitions = true, append(joined.Definitions, d)
			}
		}
	}
	return &Cache{HasState: joined.Settings.Revision != "", Index: state.NewIndex(joined), Sprites: spritepages.Join(parts...)}
}

// Picture is an entry of a cache of any version, with its pixels.
type Picture struct {
	Entry  cache.Entry
	Pixels *spritepages.Sprite
	From   *Cache
}

// Picture finds a definition's billboard or icon of a model, or of any if that is empty. It takes the
// newest that is not outdated, or else the newest.
func (b Bases) Picture(definition string, icon bool, model string) (best Picture, found bool) {
	for _, c := range b.Caches {
		picture, has := c.picture(definition, icon)
		if !has || model != "" && gamefs.Fold(picture.Entry.Model) != gamefs.Fold(model) {
			continue
		}
		isOutdated := false
		for name, sum := range picture.Entry.Sources {
			isOutdated = isOutdated || b.isOutdated(name, sum)
		}
		if !isOutdated {
			return picture, true
		}
		if !found {
			best, found = picture, true
		}
	}
	return best, found
}
