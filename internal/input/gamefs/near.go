package gamefs

import (
	"path"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	// maxSearchedFolders keeps a suggestion cheap in a huge game.
	maxSearchedFolders = 500
	// maxComparisons is for all the suggestions from one folder, and takes about 10 ms.
	maxComparisons = 10_000
	// usualLetters are those that a single slip is mended with.
	usualLetters = "abcdefghijklmnopqrstuvwxyz0123456789_-. "
)

// Near suggests, for a name that is not found, the canonical path of a file that may have been
// meant: one with a similar path, or with the same name in another folder. In a huge folder, or after
// many calls, it finds only names that are one slip away.
func (f *FS) Near(name string) (string, bool) {
	cleaned, inside := Clean(name)
	if !inside {
		return "", false
	}
	if similar := f.top.similar(strings.Split(cleaned, "/")); similar != nil {
		return similar.path(), true
	}
	if moved := f.top.search(Fold(path.Base(cleaned))); moved != nil {
		return moved.path(), true
	}
	return "", false
}

// similar follows parts from n, and takes the nearest name wherever there is no match.
func (n *node) similar(parts []string) *node {
	for i, part := range parts {
		next, err := n.child(part)
		if err != nil {
			next = n.nearestChild(part, i < len(parts)-1)
		}
		if next == nil {
			return nil
		}
		n = next
	}
	if n.IsDir() {
		return nil
	}
	return n
}

func (n *node) nearestChild(name string, wantFolder bool) *node {
	if n.load() != nil {
		return nil
	}
	names := func(nodes []*node) (names []string) {
		for _, child := range nodes {
			if child.IsDir() == wantFolder && child.err == nil {
				names = append(names, child.name)
			}
		}
		return names
	}
	nearest, ok := diag.Nearest(name, names(n.candidates(name)))
	if !ok {
		// The extension may be what is wrong, or missing.
		stem := Fold(strings.TrimSuffix(name, path.Ext(name)))
		if models := names(slices.Concat(n.byFold[stem+".gltf"], n.byFold[stem+".glb"])); len(models) > 0 {
			nearest = models[0]
		}
	}
	found, _ := n.child(nearest)
	return found
}

// candidates are the children to compare a name with: all of them for as long as that is cheap, and
// then those that one wrong, missing, extra or swapped letter leads to.
func (n *node) candidates(name string) (found []*node) {
	const longestName = 64
	if n.compared.Add(int64(len(n.children))) <= maxComparisons {
		return n.children
	}
	if name = Fold(name); len(name) > longestName {
		return nil
	}
	var spelling []byte
	try := func(before, middle, after string) {
		spelling = append(append(append(spelling[:0], before...), middle...), after...)
		found = append(found, n.byFold[string(spelling)]...)
	}
	for i := range len(name) + 1 {
		before, rest, after := name[:i], name[i:], name[min(i+1, len(name)):]
		try(before, "", after)
		if len(rest) >= 2 {
			try(before, rest[1:2]+rest[:1], rest[2:])
		}
		for j := range len(usualLetters) {
			try(before, usualLetters[j:j+1], rest)
			try(before, usualLetters[j:j+1], after)
		}
	}
	return found
}

// search finds the shallowest file below n with the given folded name.
func (n *node) search(folded string) *node {
	queue := []*node{n}
	for i := 0; i < len(queue); i++ {
		if queue[i].load() != nil {
			continue
		}
		if same := queue[i].byFold[folded]; len(same) > 0 && !same[0].IsDir() && same[0].err == nil {
			return same[0]
		}
		for _, folder := range queue[i].subfolders {
			if len(queue) < maxSearchedFolders && !strings.HasPrefix(folder.name, ".") {
				queue = append(queue, folder)
			}
		}
	}
	return nil
}
