package glb

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

const skeletonName = "Skeleton3D"

// applyImporter does to the scene what Godot's importer does: it drops the parts that suffixes and
// settings name, and scales the rest.
func (l *loader) applyImporter(roots []*part, h *hierarchy) []*part {
	s := &l.settings
	// The scene's own root can be neither dropped nor skipped, and has no name in a path.
	top := &part{children: roots}
	if l.singleRoot() && len(roots) == 1 {
		top = roots[0]
	}
	if s.nameSuffixes || len(s.nodes) > 0 {
		i := importer{settings: s, joints: h.joints, names: engineNames(l.doc, h.joints)}
		i.applySuffixes(top)
		if len(s.nodes) > 0 {
			i.applyNodeSettings(top, "", "")
		}
	}
	for _, path := range slices.Sorted(maps.Keys(s.nodes)) {
		if node := s.nodes[path]; node.skip && !node.found {
			l.warn("its .import file skips the node %.200q, which the model does not have", path)
		}
	}
	if !l.singleRoot() || len(roots) != 1 {
		roots = top.children
	}
	for _, root := range roots {
		root.transform = portable.Mul4(mgl64.Scale3D(s.rootScale, s.rootScale, s.rootScale), root.transform)
	}
	return roots
}

type importer struct {
	*settings
	joints []bool
	// names has each node's name in the engine.
	names []string
}

// EngineName is a node's name in the game, whose scripts know Blender's "Cube.001" as "Cube_001".
func EngineName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`.:@/"%`, r) {
			return '_'
		}
		return r
	}, name)
}

// engineNames makes names valid and unique as the engine does, because its settings name nodes by path.
func engineNames(doc *document, joints []bool) []string {
	names := make([]string, len(doc.Nodes))
	// taken has, for each name in use, the last number that was tried after it.
	taken := map[string]int{skeletonName: 1}
	for index := range doc.Nodes {
		node := &doc.Nodes[index]
		stem := EngineName(node.Name)
		switch {
		case joints[index]:
			names[index] = stem
			continue
		case stem != "":
		case node.Mesh != nil:
			stem = "Mesh"
		case node.Camera != nil:
			stem = "Camera"
		default:
			stem = "Node"
		}
		name := stem
		for taken[name] > 0 {
			taken[stem]++
			name = stem + strconv.Itoa(taken[stem])
		}
		names[index], taken[name] = name, 1
	}
	return names
}

// applySuffixes drops and renames the parts below parent.
func (i *importer) applySuffixes(parent *part) {
	if !i.nameSuffixes {
		return
	}
	parent.children = slices.DeleteFunc(parent.children, func(p *part) bool {
		i.applySuffixes(p)
		name := i.names[p.index]
		switch {
		case i.joints[p.index] && p.mesh == nil:
			return false // A bone is no node in the engine.
		case hasSuffix(name, "noimp"):
			return true
		case !i.typeSuffixes || p.mesh == nil:
			return false
		case hasSuffix(name, "occonly"):
			return true
		case hasSuffix(name, "colonly") || hasSuffix(name, "convcolonly") || hasSuffix(name, "navmesh"):
			p.mesh = nil
		}
		return false
	})
}

// applyNodeSettings changes or drops the parts below parent as the settings say. The engine has renamed
// nodes by then, and has put all bones of a skeleton side by side: skeleton is its path, if parent is a bone.
func (i *importer) applyNodeSettings(parent *part, path, skeleton string) {
	if skeleton == "" {
		skeleton = path + skeletonName + "/"
	}
	parent.children = slices.DeleteFunc(parent.children, func(p *part) bool {
		name := i.names[p.index]
		if i.nameSuffixes && i.typeSuffixes {
			for _, word := range []string{"colonly", "convcolonly", "col", "convcol", "navmesh", "occ", "rigid", "vehicle", "wheel"} {
				if hasSuffix(name, word) {
					name = withoutSuffix(name, word)
					break
				}
			}
		}
		own, ownSkeleton := path+name, ""
		if i.joints[p.index] || p.mesh != nil && p.mesh.skin != noSkin {
			own, ownSkeleton = skeleton+name, skeleton
		}
		if len(own) > maxPathBytes {
			return false
		}
		i.applyNodeSettings(p, own+"/", ownSkeleton)
		// A suffix stays where the engine has no use for it, or where the short name is taken.
		node := cmp.Or(i.find(own), i.find(strings.TrimSuffix(own, name)+i.names[p.index]), new(nodeSettings))
		if p.noShadow = node.noShadow; node.shadowsOnly {
			p.mesh = nil
		}
		p.visibilityRange = cmp.Or(node.visibilityRange, p.visibilityRange)
		if ownSkeleton != "" && !node.skip {
			node = cmp.Or(i.find(strings.TrimSuffix(skeleton, "/")), node)
		}
		return node.skip
	})
}

// find returns the settings for a path, if there are any, and notes that it was found.
func (i *importer) find(path string) *nodeSettings {
	node := i.nodes[path]
	if node != nil {
		node.found = true
	}
	return node
}

// hasSuffix reports whether the importer reads word as a hint in a name.
func hasSuffix(name, word string) bool {
	stem := strings.ToLower(withoutNumber(name))
	if before, ok := strings.CutSuffix(stem, word); ok && (strings.HasSuffix(before, "-") || strings.HasSuffix(before, "_")) {
		return true
	}
	return strings.Contains(stem, "$"+word)
}

func withoutSuffix(name, word string) string {
	stem := withoutNumber(name)
	switch {
	case !hasSuffix(name, word):
		return name
	case strings.Contains(strings.ToLower(stem), "$"+word):
		return strings.ReplaceAll(name, "$"+word, "")
	}
	return stem[:len(stem)-len(word)-1] + name[len(stem):]
}

// withoutNumber drops what a modelling program adds to a copy's name. A node's dots have become
// underscores by then, but a material's have not.
func withoutNumber(name string) string {
	return strings.TrimRightFunc(name, func(r rune) bool { return r <= ' ' || r == '_' || '0' <= r && r <= '9' })
}
