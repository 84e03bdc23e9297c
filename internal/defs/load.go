package defs

import (
	"context"
	"errors"
	"io/fs"

	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/stage"
)

type loader struct{}

// Load runs the Lua. Its error is the context's or an *Error, also if there is no definition file.
func Load(ctx context.Context, in Input) (*Result, error) {
	return nil, errors.ErrUnsupported
}

// HasLua says whether game has a bakeatlas.lua, or a Lua file in the default folder. It runs nothing.
func HasLua(game fs.FS) bool {
	return false
}

// RunHook runs the onBake of the named definition on a tree, which it does not change. Hooks share
// globals, so call it in the order of Definitions: once for each definition, or twice where the
// billboard and the icon have different models. A message of level diag.Error fails the definition.
// The error is the context's.
func (r *Result) RunHook(ctx context.Context, name string, tree stage.Tree) ([]stage.Edit, []diag.Message, error) {
	return nil, nil, errors.ErrUnsupported
}
