package bake

import (
	"context"
	"encoding/json"

	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/stage"
)

// runHooks runs every onBake, in the order of the definitions' names. A hook sees the remembered tree
// even in the run that loads it, so that it cannot tell one run from another.
func (r *run) runHooks(ctx context.Context) error {
	lacksTree := func(m *model) bool { return m.hooked && (m.record == nil || m.record.Tree == "") }
	if err := r.survey(ctx, lacksTree, (*model).rememberTree); err != nil {
		return err
	}
	for _, d := range r.definitions {
		if !d.HasHook {
			continue
		}
		for _, p := range d.pictures() {
			if p == d.icon && d.billboard != nil && d.billboard.model == p.model {
				p.edits, p.asked.Edits = d.billboard.edits, d.billboard.asked.Edits
			} else if err := r.runHook(ctx, p); err != nil {
				return err
			}
		}
	}
	return nil
}

func (m *model) rememberTree() {
	// A tree with a number that is not finite stays unknown, which fails the hooks' definitions.
	if encoded, err := json.Marshal(stage.TreeOf(m.loaded)); err == nil {
		m.record.Tree = string(encoded)
	}
}

func (r *run) runHook(ctx context.Context, p *picture) error {
	if !p.model.usable() {
		return nil
	}
	tree, known := p.model.parsedTree()
	if !known {
		p.unmet, p.definition.hookFailed = true, true
		return nil
	}
	edits, messages, err := r.lua.RunHook(ctx, p.definition.Name, tree)
	for _, message := range messages {
		r.report.add(message, true)
		p.definition.hookFailed = p.definition.hookFailed || message.Level == diag.Error
	}
	if err != nil || len(edits) == 0 {
		return err
	}
	encoded, err := json.Marshal(edits)
	p.edits, p.asked.Edits = edits, digest(encoded)
	if err != nil {
		p.unmet, p.definition.hookFailed = true, true
	}
	return nil
}

func (m *model) parsedTree() (tree stage.Tree, known bool) {
	if m.tree == nil {
		if json.Unmarshal([]byte(m.record.Tree), &tree) != nil || !isTree(tree) {
			return tree, false
		}
		m.tree = &tree
	}
	return *m.tree, true
}

// isTree checks what stage takes for granted, because the tree may come from anybody's cache.
func isTree(tree stage.Tree) bool {
	for i, node := range tree.Nodes {
		if node.Parent < -1 || node.Parent >= i {
			return false
		}
	}
	return true
}
