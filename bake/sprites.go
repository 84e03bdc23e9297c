package bake

import (
	"cmp"
	"errors"
	"slices"
	"sync"

	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/store"
)

// key identifies a sprite's pixels. Names of files are not part of it, so copies of a model share one.
func (l look) key(m *model, r recipe) string {
	// The page size decides only whether a sprite fits.
	l.PageSize = 0
	if r.Relit {
		l.Light = defs.Light{}
	}
	imported := m.imported()
	return digest(encode(func(c *codec) {
		l.walk(c)
		r.walk(c)
		c.bools(&imported)
		walkList(c, &m.record.Sources, func(s *source, c *codec) { c.strings(&s.Sum) })
	}))
}

// sprite is one set of pixels, which any number of pictures may share.
type sprite struct {
	outcome
	// from is nil if this run draws it, or in a check if a bake would.
	from *previous
}

// storeKey tells a sprite with warnings from one without, so that if the state is lost to damage,
// those without can still be kept.
func (s *sprite) storeKey() string {
	if len(s.Undecoded) > 0 {
		return s.Key + "!"
	}
	return s.Key
}

// sprites are those that the new cache will hold, or remember as failed.
type sprites struct {
	options  store.Options
	builder  *store.Builder
	sizer    sizer
	previous []*previous

	mutex sync.Mutex
	byKey map[string]*sprite
}

func (r *run) newSprites() *sprites {
	options := store.Options{PageSize: r.look.PageSize, Encoding: r.look.Compress, Parallel: r.cores.each}
	if options.Encoding == "none" {
		options.Encoding = "png"
	}
	if r.target != nil {
		options.Spool = func() (store.Spool, error) { return r.target.Create() }
	}
	return &sprites{
		options: options, builder: store.NewBuilder(options), byKey: map[string]*sprite{},
		sizer:    newSizer(r.lua.Settings.Auto, options.MaxSize),
		previous: []*previous{&r.old, &r.base},
	}
}

// stored finds a sprite, or its remembered failure, in the old cache or the base.
func (s *sprites) stored(key string) *sprite {
	for _, p := range s.previous {
		found := &sprite{outcome: p.outcomes[key], from: p}
		found.Key = key
		if found.Error == "" && p.sprites.Has(found.storeKey()) {
			return found
		}
		if found.Error != "" && (found.PageSize == 0 || found.PageSize == s.options.PageSize) {
			return found
		}
	}
	return nil
}

func (s *sprites) isStored(key string) bool { return s.stored(key) != nil }

// obtain makes the sprite part of the new cache. It returns the sprite if the caller has to draw it.
func (s *sprites) obtain(key string) (*sprite, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.byKey[key] != nil {
		return nil, nil
	}
	found := s.stored(key)
	if found == nil {
		s.byKey[key] = &sprite{outcome: outcome{Key: key}}
		return s.byKey[key], nil
	}
	s.byKey[key] = found
	if found.Error != "" {
		return nil, nil
	}
	return nil, s.noteMisfit(found, s.builder.Keep(found.storeKey(), found.from.sprites))
}

// noteMisfit fails a sprite that is too large for a page. Any other error of the store fails the run.
func (s *sprites) noteMisfit(sprite *sprite, err error) error {
	if errors.Is(err, store.ErrTooLarge) {
		sprite.outcome = outcome{Key: sprite.Key, Error: err.Error(), PageSize: s.options.PageSize}
		return nil
	}
	return err
}

func (s *sprites) outcomes() (outcomes []outcome) {
	for _, sprite := range s.byKey {
		if sprite.Error != "" || len(sprite.Undecoded) > 0 {
			outcomes = append(outcomes, sprite.outcome)
		}
	}
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.Key, b.Key) })
	return outcomes
}
