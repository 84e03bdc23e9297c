package interpreter

import (
	"reflect"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// gopher-lua has no way to ask how much a table or a thread holds, or where a thread stands. This
// file reads the unexported fields that say so, by position, since names are slow to look up. A test
// checks the positions against the names.
const (
	tableArrayField    = 1
	tableKeysField     = 4
	tablePlacesField   = 5
	stateRegistryField = 7
	stateFrameField    = 10
	registryArrayField = 0
	registryTopField   = 1
	frameDepthField    = 0
	frameFunctionField = 1
	frameCallerField   = 2
	framePcField       = 3
	frameBaseField     = 5
)

func pointerTo[T any](field reflect.Value) *T {
	return (*T)(field.Addr().UnsafePointer())
}

// itemsOf gives the part of a table that holds the list items below maxListIndex.
func itemsOf(t *lua.LTable) *[]lua.LValue {
	return pointerTo[[]lua.LValue](reflect.ValueOf(t).Elem().Field(tableArrayField))
}

// keysOf gives every other key that the table ever had.
func keysOf(t *lua.LTable) []lua.LValue {
	return *pointerTo[[]lua.LValue](reflect.ValueOf(t).Elem().Field(tableKeysField))
}

// dropKeys forgets the keys after the first count. Their fields must be nil.
func dropKeys(t *lua.LTable, count int) {
	fields := reflect.ValueOf(t).Elem()
	keys := pointerTo[[]lua.LValue](fields.Field(tableKeysField))
	for _, key := range (*keys)[count:] {
		delete(*pointerTo[map[lua.LValue]int](fields.Field(tablePlacesField)), key)
	}
	*keys = slices.Delete(*keys, count, len(*keys))
}

// registersOf gives the values on a thread's stack. The slice's capacity is the stack's.
func registersOf(l *lua.LState) []lua.LValue {
	registry := reflect.ValueOf(l).Elem().Field(stateRegistryField).Elem()
	return (*pointerTo[[]lua.LValue](registry.Field(registryArrayField)))[:registry.Field(registryTopField).Int()]
}

// frame is a call that has not returned.
type frame struct{ fields reflect.Value }

func innermostFrame(l *lua.LState) frame {
	return frame{reflect.ValueOf(l).Elem().Field(stateFrameField).Elem()}
}

func (f frame) exists() bool  { return f.fields.IsValid() }
func (f frame) caller() frame { return frame{f.fields.Field(frameCallerField).Elem()} }
func (f frame) depth() int    { return int(f.fields.Field(frameDepthField).Int()) }

// base is the place of the function's first register on its thread's stack.
func (f frame) base() int { return int(f.fields.Field(frameBaseField).Int()) }

func (f frame) function() *lua.LFunction {
	return *pointerTo[*lua.LFunction](f.fields.Field(frameFunctionField))
}

// proto is nil for a Go function.
func (f frame) proto() *lua.FunctionProto { return f.function().Proto }

// pc is the address of the instruction that is running.
func (f frame) pc() int { return max(int(f.fields.Field(framePcField).Int())-1, 0) }

func (f frame) place() Place {
	p := f.proto()
	return Place{p.SourceName, p.DbgSourcePositions[f.pc()]}
}
