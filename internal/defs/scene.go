package defs

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/sandbox"
	"github.com/bakeatlas/bakeatlas/internal/stage"
)

// scene is the stage of one call of a hook.
type scene struct {
	state         *sandbox.State
	before, after stage.Tree
	// removals says, for each node that is gone, which remove() took it.
	removals []*removal
	closed   bool

	metatable *lua.LTable
	// handles keeps one Lua value for each thing, so that they can be compared and be keys.
	handles map[handle]*lua.LUserData
	// byName has the nodes of each name, also as Godot spells it.
	byName map[string][]int
	misses []miss
}

type removal struct {
	node  int
	place sandbox.Place
}

// miss is a name that get_object did not find.
type miss struct {
	name, text string
	place      sandbox.Place
	// misspelt says that a node which the hook left alone has a name much like it.
	misspelt bool
}

func newScene(state *sandbox.State, tree stage.Tree) *scene {
	return &scene{
		state: state, before: tree, after: stage.Tree{Nodes: slices.Clone(tree.Nodes)},
		removals: make([]*removal, len(tree.Nodes)), handles: map[handle]*lua.LUserData{},
	}
}

// open gives the hook's argument.
func (sc *scene) open(l *lua.LState) lua.LValue {
	sc.metatable = sc.state.NewTable(0)
	sc.metatable.RawSetString("__index", l.NewFunction(sc.index))
	sc.metatable.RawSetString("__newindex", l.NewFunction(sc.assign))
	sc.metatable.RawSetString("__tostring", l.NewFunction(sc.toString))
	sc.metatable.RawSetString("__metatable", lua.LFalse)
	return sc.value(handle{scene: sc, part: theStage})
}

// close ends the life of all that the hook was given.
func (sc *scene) close() ([]stage.Edit, []miss) {
	removed := make([]bool, len(sc.removals))
	for i, r := range sc.removals {
		removed[i] = r != nil
	}
	edits, misses := stage.Diff(sc.before, sc.after, removed), sc.misses
	for i := range misses {
		sc.explain(&misses[i])
	}
	// Lua may keep a handle, and with it the scene, for good.
	*sc = scene{state: sc.state, closed: true}
	return edits, misses
}

func (sc *scene) explain(m *miss) {
	const namesShown = 8
	var names []string
	for _, node := range sc.before.Nodes {
		names = append(names, node.Name)
	}
	m.text = fmt.Sprintf("the model has no object %q", m.name)
	near, ok := nearest(m.name, names)
	switch {
	case len(sc.named(m.name)) > 0:
		m.text = fmt.Sprintf("%q was removed at %v", m.name, sc.removals[sc.named(m.name)[0]].place)
	case ok:
		m.text += fmt.Sprintf(" (did you mean %q?)", near)
		m.misspelt = sc.handles[sc.object(slices.Index(names, near))] == nil
	case len(names) > namesShown:
		m.text += fmt.Sprintf(" (it has %s and %d more)", quoteAll(names[:namesShown]), len(names)-namesShown)
	default:
		m.text += fmt.Sprintf(" (it has %s)", quoteAll(names))
	}
}

// named gives the nodes that a name may mean, those that have exactly that name first.
func (sc *scene) named(name string) []int {
	if sc.byName == nil {
		sc.byName = map[string][]int{}
		for _, spell := range []func(string) string{norm.NFC.String, godotName} {
			for i, node := range sc.before.Nodes {
				sc.byName[spell(node.Name)] = append(sc.byName[spell(node.Name)], i)
			}
		}
	}
	return sc.byName[norm.NFC.String(name)]
}

// godotName is a node's name in the game, whose scripts know Blender's "Cube.001" as "Cube_001".
func godotName(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(`.:@/"%`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(name))
}

func (sc *scene) getObject(l *lua.LState) int {
	const maxMisses = 20
	sc.self(l, theStage, "stage:get_object(name)")
	name := sandbox.CheckString(l, 2)
	name = name[:min(len(name), maxPathBytes)]
	sc.state.Spend(len(name))
	for _, i := range sc.named(name) {
		if sc.state.Spend(1); sc.removals[i] == nil {
			return sandbox.Results(l, sc.value(sc.object(i)))
		}
	}
	sc.misses = slices.DeleteFunc(sc.misses, func(m miss) bool { return m.name == name })
	sc.misses = append(sc.misses[max(len(sc.misses)-maxMisses, 0):], miss{name: name, place: sc.state.Here()})
	return sandbox.Results(l, lua.LNil)
}

func (sc *scene) objects(l *lua.LState) int {
	sc.self(l, theStage, "stage:objects()")
	return sc.pushList(l, 0, len(sc.removals), anyParent)
}

const anyParent = -2

// pushList gives Lua the nodes from first up to end that have a given parent and are still there.
func (sc *scene) pushList(l *lua.LState, first, end, parent int) int {
	list, count := sc.state.NewTable(0), 0
	l.Push(list)
	sc.state.Spend(end - first)
	for i := first; i < end; i++ {
		if sc.removals[i] == nil && (parent == anyParent || sc.before.Nodes[i].Parent == parent) {
			count++
			sc.state.Set(list, lua.LNumber(count), sc.value(sc.object(i)))
		}
	}
	// A list that can be called also serves in "for object in stage:objects() do".
	sc.state.Reserve(handleBytes)
	metatable, at := sc.state.NewTable(0), 0
	list.Metatable = metatable
	metatable.RawSetString("__call", l.NewFunction(func(l *lua.LState) int {
		if l.Get(3) == lua.LNil {
			at = 0
		}
		for at++; sc.isRemoved(sandbox.Item(list, at)); at++ {
			sc.state.Spend(1)
		}
		return sandbox.Results(l, sandbox.Item(list, at))
	}))
	return 1
}

func (sc *scene) isRemoved(v lua.LValue) bool {
	h, ok := handleOf(v)
	return ok && h.scene == sc && !sc.closed && h.part != theStage && sc.removals[h.node] != nil
}

// subtreeEnd gives the first node after a node that is not below it.
func (sc *scene) subtreeEnd(node int) int {
	end := node + 1
	for end < len(sc.before.Nodes) && sc.before.Nodes[end].Parent >= node {
		end++
	}
	sc.state.Spend(end - node)
	return end
}

func (sc *scene) remove(l *lua.LState) int {
	node := sc.self(l, anObject, "object:remove()").node
	r := &removal{node, sc.state.Here()}
	for i, end := node, sc.subtreeEnd(node); i < end; i++ {
		if sc.removals[i] == nil {
			sc.removals[i] = r
		}
	}
	return 0
}
