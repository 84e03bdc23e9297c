package interpreter

import (
	"reflect"
	"testing"

	lua "github.com/yuin/gopher-lua"
)

func TestUnexportedFieldsAreWhereWeReadThem(t *testing.T) {
	table, state := reflect.TypeFor[lua.LTable](), reflect.TypeFor[lua.LState]()
	registry, frame := state.Field(stateRegistryField).Type.Elem(), state.Field(stateFrameField).Type.Elem()
	for want, field := range map[string]reflect.StructField{
		"array []lua.LValue":          table.Field(tableArrayField),
		"keys []lua.LValue":           table.Field(tableKeysField),
		"k2i map[lua.LValue]int":      table.Field(tablePlacesField),
		"reg *lua.registry":           state.Field(stateRegistryField),
		"currentFrame *lua.callFrame": state.Field(stateFrameField),
		"top int":                     registry.Field(registryTopField),
		"Idx int":                     frame.Field(frameDepthField),
		"Fn *lua.LFunction":           frame.Field(frameFunctionField),
		"Parent *lua.callFrame":       frame.Field(frameCallerField),
		"Pc int":                      frame.Field(framePcField),
		"LocalBase int":               frame.Field(frameBaseField),
	} {
		if got := field.Name + " " + field.Type.String(); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if got := registry.Field(registryArrayField).Type; got != reflect.TypeFor[[]lua.LValue]() {
		t.Errorf("the registry's array is a %s", got)
	}
}
