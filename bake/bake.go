// Package bake brings a game's cache up to date: folders of Lua definitions and glTF models go in,
// and one file of billboards and icons comes out. Only what is stale is drawn again.
package bake

import (
	"context"
	"errors"
)

// ErrStrict ends a run with Options.Strict that met a warning or a failure.
var ErrStrict = errors.New("stopped by --strict, because of the messages above")

// Run brings the cache up to date. Definitions and mods that fail are in the Result. After an error
// the old cache is untouched, and the Result, which is never nil, holds only Cache, Messages and
// Inputs. The error's text is complete, and is not among the Messages.
func Run(ctx context.Context, options Options) (*Result, error) {
	return &Result{}, errors.ErrUnsupported
}

// Check finds out whether Run would change the cache, and why. It draws and writes nothing. Its
// errors are like Run's.
func Check(ctx context.Context, options Options) (*Result, error) {
	return &Result{}, errors.ErrUnsupported
}
