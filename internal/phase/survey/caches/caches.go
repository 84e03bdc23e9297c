// Package caches opens the caches that a bake starts from: the one that it replaces, and the bases, which an exported
// game came with. It tells which of their records still hold for today's files, and which files the game does not ship.
package caches

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/cachezip"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const newerFormat = "is from a newer bakeatlas"

// Options say which caches to open. Cache, Base and Force are as in bake.Options.
type Options struct {
	Cache, Base string
	Force       bool
	// Revision is today's. What another revision found out about a model is not trusted.
	Revision string
}

// Set is the open caches of one run. It does not change after Open.
type Set struct {
	// Old is the cache that will be replaced, and is empty under Force. Shown is the one that a running
	// game may have loaded. Base joins what this version can use of Bases.
	Old, Base, Shown *previous.Cache
	Bases            previous.Bases
	// Unreadable names a cache that may have the only pictures of a model, and says why it cannot be read.
	Unreadable string
	// Warnings are about the bases that cannot be used.
	Warnings []diag.Message

	revision string
}

// Open opens the caches. The caller closes the Set, also after an error.
func Open(files *sources.Files, options Options) (Set, error) {
	old, err := previous.Open(options.Cache)
	s := Set{Old: old, Base: &previous.Cache{}, revision: options.Revision}
	if !errors.Is(err, fs.ErrNotExist) {
		s.Shown = old
	}
	switch {
	case options.Force && errors.Is(err, cachezip.ErrNotAFile):
		return s, fmt.Errorf("%s cannot be the cache: %w", options.Cache, err)
	case options.Force:
		s.Old = &previous.Cache{Problem: "is ignored, because of --force"}
	case errors.Is(err, fs.ErrNotExist):
		old.Problem = "does not exist yet"
	case errors.Is(err, cache.ErrNewer):
		old.Problem = newerFormat
	case errors.Is(err, cache.ErrNotCache):
		return s, fmt.Errorf("%s is not a bakeatlas cache: name another --cache, or overwrite it with --force", options.Cache)
	case err != nil:
		return s, fmt.Errorf("the cache %s cannot be read: %w", options.Cache, err)
	}
	return s.withBases(files, options), nil
}

// withBases goes on without a base that it cannot use, because the sources may be there.
func (s Set) withBases(files *sources.Files, options Options) Set {
	bases, given := findBases(files.Roots, options.Base)
	if s.Shown == nil {
		s.Shown = given
	}
	for _, b := range bases {
		if b.err != nil {
			b.Problem = "cannot be used: " + b.err.Error()
		} else if b.Problem == "" && b.Settings.Revision != s.revision {
			b.Problem = previous.OtherVersion
		}
		text := fmt.Sprintf("the base %s %s", b.name, b.Problem)
		if b.Problem != "" {
			s.Warnings = append(s.Warnings, diag.Message{Level: diag.Warning, Text: text})
		}
		if b.err != nil && !errors.Is(b.err, fs.ErrNotExist) && !options.Force {
			s.Unreadable = text
		}
	}
	// The old cache may have the only pictures of a model that is not shipped, so it is the last of the bases.
	if len(s.Warnings) > 0 || files.Roots.IsPack {
		if s.Old.Problem == newerFormat && !slices.ContainsFunc(bases, func(b base) bool { return b.err == nil }) {
			s.Unreadable = options.Cache + " " + newerFormat
		}
		bases = append(bases, base{Cache: s.Old})
	}
	for _, b := range bases {
		s.Bases.Caches = append(s.Bases.Caches, b.Cache)
	}
	s.Bases.Exported = exportedSources(files, bases)
	s.Base = s.Bases.Join(s.revision)
	return s
}

// Close closes the caches' files. Their records stay.
func (s Set) Close() {
	for _, c := range append([]*previous.Cache{s.Old, s.Shown}, s.Bases.Caches...) {
		c.Close()
	}
}
