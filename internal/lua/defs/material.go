package defs

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
)

const (
	channels = "rgba"
	alpha    = 3
	// maxTint lets a colour lift a channel that its texture has little of, and still refuses one in bytes.
	maxTint = 16
)

func (sc *scene) material(index int) lua.LValue {
	return sc.value(handle{sc, aMaterial, index, sc.tree.Materials[index].Name})
}

func (sc *scene) getMaterial(l *lua.LState) int {
	sc.self(l, theStage, "stage:get_material(name)")
	name := interpreter.CheckString(l, 2)
	name = norm.NFC.String(name[:min(len(name), maxPathBytes)])
	for i, material := range sc.tree.Materials {
		if sc.state.Spend(1 + len(material.Name)); norm.NFC.String(material.Name) == name {
			return interpreter.Results(l, sc.material(i))
		}
	}
	return sc.missed(l, aMaterial, name)
}

func (sc *scene) materials(l *lua.LState) int {
	sc.self(l, theStage, "stage:materials()")
	list := sc.pushCallableList(l)
	sc.state.Spend(len(sc.tree.Materials))
	for i := range sc.tree.Materials {
		sc.state.Set(list, lua.LNumber(i+1), sc.material(i))
	}
	return 1
}

// materialField reads a field of a material or of its colour.
func (sc *scene) materialField(h handle, field string) lua.LValue {
	m := sc.after.Material(h.node)
	switch field {
	case "name":
		return lua.LString(h.name)
	case aColor:
		h.part = aColor
		return sc.value(h)
	case "texture":
		if m.Texture == "" {
			return lua.LNil
		}
		return lua.LString(m.Texture)
	case "cutoff":
		if !m.Cut.Masked {
			return lua.LNil
		}
		return lua.LNumber(m.Cut.Cutoff)
	case "double_sided":
		return lua.LBool(m.DoubleSided)
	case "roughness":
		return lua.LNumber(m.Roughness)
	case "metallic":
		return lua.LNumber(m.Metallic)
	}
	return lua.LNumber(m.Color[strings.Index(channels, field)])
}

func (sc *scene) setMaterialField(l *lua.LState, h handle, field string, given value) {
	m, isNone := sc.after.Material(h.node), !given.isSet() || given.isOff()
	switch {
	case field == aColor:
		m.Color = sc.tint(l, m.Color, given.LValue)
	case field == "texture" && isNone:
		m.Texture = ""
	case field == "texture":
		m.Texture = sc.texture(given.LValue)
	case field == "cutoff" && isNone:
		m.Cut = modeledit.Cut{}
	case field == "cutoff":
		m.Cut = modeledit.Cut{Masked: true, Cutoff: sc.number(field, given.LValue, span{0, 1})}
	case field == "double_sided":
		m.DoubleSided = sc.truth(field, given)
	case field == "roughness":
		m.Roughness = sc.number(field, given.LValue, span{0, 1})
	case field == "metallic":
		m.Metallic = sc.number(field, given.LValue, span{0, 1})
	default:
		index := strings.Index(channels, field)
		m.Color[index] = sc.channel(index, given.LValue)
	}
}

// tint reads a colour as the settings have them, or another material's. Without an alpha the old one stays.
func (sc *scene) tint(l *lua.LState, color [4]float64, given lua.LValue) [4]float64 {
	if _, isNumber := interpreter.Number(given); isNumber {
		grey := sc.channel(0, given)
		return [4]float64{grey, grey, grey, color[alpha]}
	}
	if text, _ := given.(lua.LString); len(text) <= maxNameBytes {
		if linear, isHex := parseHexColor(string(text)); isHex {
			return [4]float64{linear[0], linear[1], linear[2], color[alpha]}
		}
	}
	if given.Type() != lua.LTTable && given.Type() != lua.LTUserData {
		sc.state.Throw(`color must be "#RRGGBB", {r, g, b} or {r, g, b, a}, not %s`, show(given))
	}
	for i := range color {
		if channel := component(l, given, i, channels); i != alpha || channel != lua.LNil {
			color[i] = sc.channel(i, channel)
		}
	}
	return color
}

func (sc *scene) channel(index int, given lua.LValue) float64 {
	if index == alpha {
		return sc.number("color.a", given, span{0, 1})
	}
	if x, _ := interpreter.Number(given); x > maxTint {
		sc.state.Throw(`color is linear, and at most %d, not %s: write a colour of 0 to 255 as "#RRGGBB"`, maxTint, show(given))
	}
	return sc.number("color."+channels[index:index+1], given, span{0, maxTint})
}

// texture reads a path, or what the texture of one of the model's materials reads as.
func (sc *scene) texture(given lua.LValue) string {
	written, ok := given.(lua.LString)
	if !ok || written == "" {
		sc.state.Throw("texture must be a path or nil, not %s", show(given))
	}
	sc.state.Spend(min(len(written), maxPathBytes) + len(sc.tree.Materials))
	file, err := sc.locateAsset(sc.ownerOf(string(written)), string(written))
	switch {
	case err == nil:
		return file.String()
	case sc.tree.MaterialWith(string(written)) < 0:
		sc.state.Throw("texture %s %v", show(given), err)
	}
	return string(written)
}

// ownerOf says whose folder a path is relative to: that of the mod that set the hook. But a hook may call
// the one that it replaced, whose files are with its own code.
func (sc *scene) ownerOf(written string) int {
	const lookSteps = 2000
	has := func(owner int) bool {
		sc.state.Spend(lookSteps)
		at, err := sc.locate(owner, written)
		if err == nil {
			_, _, err = sc.roots[at.owner].find(at.path)
		}
		return err == nil
	}
	if _, author := sc.state.Caller(); author != sc.state.Owner && !has(sc.state.Owner) && has(author) {
		return author
	}
	return sc.state.Owner
}
