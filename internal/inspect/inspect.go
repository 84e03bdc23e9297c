// Package inspect sums up a cache's manifest: what is in it, what it costs, and what to change.
package inspect

import (
	"io"

	"github.com/bakeatlas/bakeatlas/cache"
)

// Report is a summary. It marshals to the one object of `inspect --json`.
type Report struct{}

// New sums up the manifest of a cache that package cache has opened.
func New(manifest *cache.Manifest) *Report { return &Report{} }

// WriteText writes the report for a terminal, with control characters escaped.
func (r *Report) WriteText(w io.Writer) error { return nil }
