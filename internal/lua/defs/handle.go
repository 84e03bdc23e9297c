package defs

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
)

// The parts that a handle can stand for.
const (
	theStage   = "stage"
	anObject   = "object"
	aTransform = "transform"
	aPosition  = "position"
	aRotation  = "rotation"
	aScale     = "scale"
	aMaterial  = "material"
	aColor     = "color"
)

const (
	axes = "xyz"
	// handleBytes is about what a handle, or a method or list that is handed out, takes.
	handleBytes = 1024
	// handleSteps is the price of reading or writing one field.
	handleSteps = 20
	// maxCoordinate keeps products of nested transforms finite.
	maxCoordinate = 1e9
)

// handle is what Lua holds of the stage, an object, its transform, one of that's three vectors, a material
// or its colour.
type handle struct {
	scene *scene
	part  string
	// node is an index in the tree's nodes, or in its materials.
	node int
	name string
}

func handleOf(v lua.LValue) (handle, bool) {
	if data, ok := v.(*lua.LUserData); ok {
		h, ok := data.Value.(handle)
		return h, ok
	}
	return handle{}, false
}

func (h handle) String() string {
	switch h.part {
	case theStage:
		return "the stage"
	case anObject, aMaterial:
		return fmt.Sprintf("the %s %q", h.part, h.name)
	}
	return fmt.Sprintf("the %s of %q", h.part, h.name)
}

// ofNode says that the handle's life ends with that of a node.
func (h handle) ofNode() bool { return h.part != theStage && h.part != aMaterial && h.part != aColor }

// fields names what Lua can read of the handle.
func (h handle) fields() []string {
	switch h.part {
	case theStage:
		return []string{"get_object", "objects", "get_material", "materials"}
	case aMaterial:
		return []string{"name", aColor, "texture", "cutoff", "double_sided", "roughness", "metallic"}
	case aColor:
		return strings.Split(channels, "")
	case anObject:
		return []string{"name", "visible", "children", "transform", "remove"}
	case aTransform:
		return []string{aPosition, aRotation, aScale}
	}
	return strings.Split(axes, "")
}

// vector gives the numbers of a position, rotation or scale, and nil for any other part.
func (h handle) vector() *[3]float64 {
	switch h.part {
	case aPosition:
		return &h.scene.after.Node(h.node).Position
	case aRotation:
		return &h.scene.after.Node(h.node).Rotation
	case aScale:
		return &h.scene.after.Node(h.node).Scale
	}
	return nil
}

// check throws if the handle's life has ended.
func (h handle) check() handle {
	sc := h.scene
	sc.state.Spend(handleSteps)
	if sc.closed {
		sc.state.Throw("%v cannot be used any more: the onBake that got it has returned", h)
	}
	if !h.ofNode() || sc.removals[h.node] == nil {
		return h
	}
	r := sc.removals[h.node]
	what := fmt.Sprintf("%q", h.name)
	if r.node != h.node {
		what = fmt.Sprintf("%q, which it was part of,", sc.tree.Nodes[r.node].Name)
	}
	sc.state.Throw("%v cannot be used any more: %s was removed on line %d (%v)", h, what, r.place.Line, r.place)
	return h
}

func (sc *scene) object(node int) handle {
	return handle{sc, anObject, node, sc.tree.Nodes[node].Name}
}

func (sc *scene) value(h handle) lua.LValue {
	if sc.handles[h] == nil {
		sc.state.Reserve(handleBytes)
		sc.handles[h] = &lua.LUserData{Value: h, Metatable: sc.metatable}
	}
	return sc.handles[h]
}

// self gives the living handle that a method was called on.
func (sc *scene) self(l *lua.LState, part, usage string) handle {
	h, ok := handleOf(l.Get(1))
	if !ok || h.part != part {
		sc.state.Throw("call it with a colon: %s", usage)
	}
	if h.check(); h.scene != sc {
		sc.state.Throw("the method cannot be used any more: the onBake that got it has returned")
	}
	return h
}

// access gives the living handle and the field that __index or __newindex was called with.
func (sc *scene) access(l *lua.LState) (handle, string) {
	h, _ := handleOf(l.Get(1))
	key := value{LValue: l.Get(2)}
	for _, field := range h.check().fields() {
		if key.LValue == lua.LString(field) {
			return h, field
		}
	}
	advice := key.nearest(h.fields()...)
	if advice == "" {
		advice = " (it has " + strings.Join(h.fields(), ", ") + ")"
	}
	sc.state.Throw("%v has no field %s%s", h, show(key.LValue), advice)
	return h, ""
}

var methods = map[string]func(*scene, *lua.LState) int{
	"get_object": (*scene).getObject, "objects": (*scene).objects, "remove": (*scene).remove,
	"get_material": (*scene).getMaterial, "materials": (*scene).materials,
}

func (sc *scene) index(l *lua.LState) int {
	h, field := sc.access(l)
	if h.part == aMaterial || h.part == aColor {
		return interpreter.Results(l, sc.materialField(h, field))
	}
	if method := methods[field]; method != nil {
		sc.state.Reserve(handleBytes)
		return interpreter.Results(l, l.NewFunction(func(l *lua.LState) int { return method(sc, l) }))
	}
	switch field {
	case "name":
		return interpreter.Results(l, lua.LString(h.name))
	case "visible":
		return interpreter.Results(l, lua.LBool(!sc.after.Node(h.node).Hidden))
	case "children":
		return sc.pushList(l, h.node+1, sc.subtreeEnd(h.node), h.node)
	case aTransform, aPosition, aRotation, aScale:
		h.part = field
		return interpreter.Results(l, sc.value(h))
	}
	return interpreter.Results(l, lua.LNumber(h.vector()[strings.Index(axes, field)]))
}

func (sc *scene) assign(l *lua.LState) int {
	h, field := sc.access(l)
	given := value{LValue: l.Get(3)}
	switch {
	case field == "visible":
		sc.after.Node(h.node).Hidden = !sc.truth(field, given)
	case h.part == aMaterial && field != "name", h.part == aColor:
		sc.setMaterialField(l, h, field, given)
	case h.part == aTransform:
		h.part = field
		vector := sc.coordinates(l, field, given.LValue)
		*h.check().vector() = vector
	case h.vector() != nil:
		h.vector()[strings.Index(axes, field)] = sc.coordinate(h.part+"."+field, given.LValue)
	default:
		sc.state.Throw("the field %q of %v cannot be set", field, h)
	}
	return 0
}

// component reads one number of a vector or a colour: from a list by its index, and otherwise by its letter.
func component(l *lua.LState, given lua.LValue, index int, letters string) lua.LValue {
	if list, isTable := given.(*lua.LTable); isTable && interpreter.Item(list, 1) != lua.LNil {
		return interpreter.Item(list, index+1)
	}
	return l.GetField(given, letters[index:index+1])
}

// coordinates reads {1, 2, 3}, {x = 1, y = 2, z = 3} or another vector of the stage.
func (sc *scene) coordinates(l *lua.LState, name string, given lua.LValue) (vector [3]float64) {
	if given.Type() != lua.LTTable && given.Type() != lua.LTUserData {
		sc.state.Throw("%s must be {x, y, z}, not %s", name, show(given))
	}
	for i := range vector {
		vector[i] = sc.coordinate(name+"."+axes[i:i+1], component(l, given, i, axes))
	}
	return vector
}

func (sc *scene) truth(name string, given value) bool {
	if !given.isOn() && !given.isOff() {
		sc.state.Throw("%s must be true or false, not %s", name, show(given.LValue))
	}
	return given.isOn()
}

func (sc *scene) coordinate(name string, given lua.LValue) float64 {
	return sc.number(name, given, span{-maxCoordinate, maxCoordinate})
}

func (sc *scene) number(name string, given lua.LValue, within span) float64 {
	x, ok := interpreter.Number(given)
	if !ok || !(within.least <= x && x <= within.most) {
		sc.state.Throw("%s must be a finite number from %v to %v, not %s", name, within.least, within.most, show(given))
	}
	return x + 0 // which turns -0 into 0
}

func (sc *scene) toString(l *lua.LState) int {
	h, _ := handleOf(l.Get(1))
	sc.state.Reserve(handleBytes + len(h.name))
	return interpreter.Results(l, lua.LString(h.check().String()))
}
