package defs

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

// scene is the stage of one call of a hook.
type scene struct {
	*loader
	*Stage
	after modeledit.Draft
	// removed lists the calls of remove().
	removed []*removal
	closed  bool

	metatable *lua.LTable
	// handles keeps one Lua value for each thing, so that they can be compared and be keys.
	handles map[handle]*lua.LUserData
	misses  []miss
}

type removal struct {
	// The nodes from node up to end are gone.
	node, end int
	place     interpreter.Place
}

// miss is a name that get_object or get_material did not find.
type miss struct {
	// part is anObject or aMaterial.
	part, name, text string
	place            interpreter.Place
	// misspelt says that one which the hook left alone has a name much like it.
	misspelt bool
}

func newScene(ld *loader, stage *Stage) *scene {
	return &scene{loader: ld, Stage: stage, after: modeledit.NewDraft(stage.tree), handles: map[handle]*lua.LUserData{}}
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
func (sc *scene) close() ([]modeledit.Edit, []miss) {
	edits, misses := sc.after.Edits(func(node int) bool { return sc.removals[node] != nil }), sc.misses
	for i := range misses {
		sc.explain(&misses[i])
	}
	for _, r := range sc.removed {
		clear(sc.removals[r.node:r.end])
	}
	// Lua may keep a handle, and with it the scene, for good.
	*sc = scene{loader: sc.loader, closed: true}
	return edits, misses
}

func (sc *scene) explain(m *miss) {
	const namesShown = 8
	m.text = fmt.Sprintf("the model has no %s %q", m.part, m.name)
	if m.part == anObject && len(sc.named(m.name)) > 0 {
		m.text = fmt.Sprintf("%q was removed at %v", m.name, sc.removals[sc.named(m.name)[0]].place)
		return
	}
	switch near, names := sc.nearest(m.part, m.name), sc.names[m.part]; {
	case near >= 0:
		m.text += fmt.Sprintf(" (did you mean %q?)", names[near])
		m.misspelt = sc.handles[handle{sc, m.part, near, names[near]}] == nil
	case len(names) > namesShown:
		m.text += fmt.Sprintf(" (it has %s and %d more)", quoteAll(names[:namesShown]), len(names)-namesShown)
	default:
		m.text += fmt.Sprintf(" (it has %s)", quoteAll(names))
	}
}

func (sc *scene) getObject(l *lua.LState) int {
	sc.self(l, theStage, "stage:get_object(name)")
	name := interpreter.CheckString(l, 2)
	name = name[:min(len(name), maxPathBytes)]
	sc.state.Spend(len(name))
	for _, i := range sc.named(name) {
		if sc.state.Spend(1); sc.removals[i] == nil {
			return interpreter.Results(l, sc.value(sc.object(i)))
		}
	}
	return sc.missed(l, anObject, name)
}

// missed notes a name that was not found, and gives Lua nil.
func (sc *scene) missed(l *lua.LState, part, name string) int {
	const maxMisses = 20
	sc.misses = slices.DeleteFunc(sc.misses, func(m miss) bool { return m.part == part && m.name == name })
	sc.misses = append(sc.misses[max(len(sc.misses)-maxMisses, 0):], miss{part: part, name: name, place: sc.state.Here()})
	return interpreter.Results(l, lua.LNil)
}

func (sc *scene) objects(l *lua.LState) int {
	sc.self(l, theStage, "stage:objects()")
	return sc.pushList(l, 0, len(sc.removals), anyParent)
}

const anyParent = -2

// pushList gives Lua the nodes from first up to end that have a given parent and are still there.
func (sc *scene) pushList(l *lua.LState, first, end, parent int) int {
	list, count := sc.pushCallableList(l), 0
	sc.state.Spend(end - first)
	for i := first; i < end; i++ {
		if sc.removals[i] == nil && (parent == anyParent || sc.tree.Nodes[i].Parent == parent) {
			count++
			sc.state.Set(list, lua.LNumber(count), sc.value(sc.object(i)))
		}
	}
	return 1
}

// pushCallableList gives Lua an empty list that also serves in "for object in stage:objects() do".
func (sc *scene) pushCallableList(l *lua.LState) *lua.LTable {
	list := sc.state.NewTable(0)
	l.Push(list)
	sc.state.Reserve(handleBytes)
	metatable, at := sc.state.NewTable(0), 0
	list.Metatable = metatable
	metatable.RawSetString("__call", l.NewFunction(func(l *lua.LState) int {
		if l.Get(3) == lua.LNil {
			at = 0
		}
		for at++; sc.isRemoved(interpreter.Item(list, at)); at++ {
			sc.state.Spend(1)
		}
		return interpreter.Results(l, interpreter.Item(list, at))
	}))
	return list
}

func (sc *scene) isRemoved(v lua.LValue) bool {
	h, ok := handleOf(v)
	return ok && h.scene == sc && !sc.closed && h.ofNode() && sc.removals[h.node] != nil
}

// subtreeEnd gives the first node after a node that is not below it.
func (sc *scene) subtreeEnd(node int) int {
	end := node + 1
	for end < len(sc.tree.Nodes) && sc.tree.Nodes[end].Parent >= node {
		end++
	}
	sc.state.Spend(end - node)
	return end
}

func (sc *scene) remove(l *lua.LState) int {
	node := sc.self(l, anObject, "object:remove()").node
	r := &removal{node, sc.subtreeEnd(node), sc.state.Here()}
	sc.after.Node(node)
	sc.removed = append(sc.removed, r)
	for i := node; i < r.end; i++ {
		if sc.removals[i] == nil {
			sc.removals[i] = r
		}
	}
	return 0
}
