package defs

import (
	"fmt"
	"path"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
)

const (
	maxSizePixels   = 4096
	maxViews        = 256
	maxGrid         = 32
	maxBrightness   = 100
	maxSway         = 100
	maxScale        = 10_000
	defaultIconSize = 128
)

// mode reads a definition's billboard field over the defaults in b.
func (r *reader) mode(v value, b *Billboard) Mode {
	if v.isOn() {
		return Always
	}
	if v.isOff() {
		return None
	}
	t := r.open(v, "true, false or a table")
	if t == nil {
		return None
	}
	t.billboard(b)
	if model := t.field("model"); model.isSet() {
		b.Model = t.model(model)
	}
	t.warnOfStrayKeys()
	return Always
}

// billboard reads the fields that the settings can have too.
func (t *table) billboard(b *Billboard) {
	size, yaw, pitch, quality := t.field("size"), t.field("yaw"), t.field("pitch"), t.field("quality")
	// A size or views from earlier settings would leave this quality nothing to choose.
	if t.word(quality, &b.Quality, Low, Medium, High) && b.Chooses() {
		b.Size, b.Views, b.Given.Views = 0, Single, false
	}
	if size.is("auto") {
		b.Size = 0
	} else {
		t.integer(size, &b.Size, span{1, maxSizePixels}, `"auto" or `)
	}
	if yaw.is("auto") {
		b.Yaw, b.AutoYaw, b.YawGiven = 0, true, false
	} else if _, isNumber := interpreter.Number(yaw.LValue); yaw.isSet() && !isNumber {
		t.expected(yaw, `"auto" or a number`)
	} else if t.number(yaw, &b.Yaw, span{-maxDegrees, maxDegrees}) {
		b.AutoYaw, b.YawGiven = false, true
	}
	if t.number(pitch, &b.Pitch, span{-90, 90}) {
		b.Given.Pitch = true
	}
	t.number(t.field("distance"), &b.Distance, span{minDistance, maxMetres})
	t.number(t.field("brightness"), &b.Brightness, span{0, maxBrightness})
	if t.number(t.field("sway"), &b.Sway, span{0, maxSway}) {
		b.SwayGiven = true
	}
	t.views(t.field("views"), b)
	top, grid := t.field("top"), t.field("grid")
	t.boolean(top, &b.Top)
	t.integer(grid, &b.Grid, span{2, maxGrid}, "")
	if shading := ""; t.word(t.field("shading"), &shading, "lit", "relit") {
		b.Relit, b.Given.Shading = shading == "relit", true
	}
	// In the settings, these are defaults for the definitions that choose such views.
	if t.id != "" && len(t.faults) == 0 {
		if top.isOn() && b.Views != Ring {
			t.warn(top.Place, t.id, "billboard.top has no effect without views = 2 or more")
		}
		if grid.isSet() && b.Views != Hemisphere && b.Views != Sphere {
			t.warn(grid.Place, t.id, `billboard.grid has no effect without views = "hemisphere" or "sphere"`)
		}
		for _, angle := range []value{yaw, pitch} {
			if angle.isSet() && (b.Views == Hemisphere || b.Views == Sphere) {
				t.warn(angle.Place, t.id, fmt.Sprintf("%s has no effect with views = %q", angle.name, b.Views))
			}
		}
	}
}

func (r *reader) views(v value, b *Billboard) {
	const words = `"hemisphere", "sphere" or `
	_, isNumber := interpreter.Number(v.LValue)
	b.Given.Views = b.Given.Views || v.isSet()
	switch {
	case v.is(Hemisphere):
		b.Views = Hemisphere
	case v.is(Sphere):
		b.Views = Sphere
	case v.isSet() && !isNumber:
		r.fail(v, "%s must be %sa number, not %s%s", v.name, words, show(v.LValue), v.nearest(Hemisphere, Sphere))
	case r.integer(v, &b.Count, span{1, maxViews}, words):
		if b.Views = Ring; b.Count == 1 {
			b.Views = Single
		}
	}
}

// canonical clears the fields that do not shape the picture.
func (b Billboard) canonical() Billboard {
	if b.Quality == "" {
		b.Given = Given{}
	}
	if b.Views != Ring {
		b.Count, b.Top = 0, false
	}
	if b.Views == Hemisphere || b.Views == Sphere {
		b.Yaw, b.Pitch, b.AutoYaw, b.YawGiven = 0, 0, false, false
	} else {
		b.Grid = 0
	}
	return b
}

func (r *reader) icon(v value) *Icon {
	icon := &Icon{Size: defaultIconSize, Brightness: 1}
	if v.isOn() {
		return icon
	}
	// A file's name is a picture that the game already has.
	if file, _ := v.LValue.(lua.LString); v.isOff() || len(file) <= maxPathBytes && path.Ext(string(file)) != "" {
		return nil
	}
	t := r.open(v, "a table")
	if t == nil {
		return nil
	}
	t.integer(t.field("size"), &icon.Size, span{1, maxSizePixels}, "")
	t.number(t.field("brightness"), &icon.Brightness, span{0, maxBrightness})
	t.triple(t.field("rotation"), &icon.Rotation, "xyz", span{-maxDegrees, maxDegrees}, "{x, y, z} in degrees")
	t.warnOfIconKeys()
	return icon
}

// maxScale reads the top of spawn.scaleRange. The rest of spawn, or one that is no table, is the game's.
func (r *reader) maxScale(spawn value, target *float64) {
	if spawn.Type() != lua.LTTable {
		return
	}
	fields := r.open(spawn, "")
	v := fields.field("scaleRange")
	if !v.isSet() {
		for _, key := range fields.strayKeys() {
			if plainName(key.name) == "scalerange" {
				fields.warnOfKey(key, ` (did you mean "scaleRange"?)`)
			}
		}
	}
	ends := []value{v}
	if _, isNumber := interpreter.Number(v.LValue); !isNumber {
		t := r.open(v, "{least, greatest}")
		if t == nil {
			return
		}
		if ends = []value{t.item(1), t.item(2)}; !ends[0].isSet() {
			ends = []value{t.field("min"), t.field("max")}
		}
	}
	top, faults := 0.0, len(r.faults)
	for _, end := range ends {
		var scale float64
		r.number(end, &scale, span{0, maxScale})
		top = max(top, scale)
	}
	if *target = top; top == 0 && len(r.faults) == faults {
		r.fail(v, "%s must be {least, greatest}, with a greatest scale above 0", v.name)
	}
}
