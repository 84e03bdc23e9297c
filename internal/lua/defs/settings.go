package defs

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
)

const (
	// maxDegrees is any angle that is meant as one.
	maxDegrees = 36000
	// maxEnergy is far above the energy of a sun at noon, which is about 1.
	maxEnergy = 1000
	// byteLikeEnergy would bleach every sprite, so it was meant as a level of 255.
	byteLikeEnergy = 32
	minDistance    = 0.01
	maxMetres      = 100_000
	minVideoMemory = 1 << 10
	maxVideoMemory = 1 << 40
	colorNames     = "rgb"
)

// config is the settings with those that only loading needs. Its Billboard is not canonical yet.
type config struct {
	Settings
	defs, modDefs []string
	defsPlace     interpreter.Place
}

func defaultConfig() config {
	return config{
		defs: []string{defaultFolder},
		Settings: Settings{
			Light:     brdf.Light{Yaw: 30, Pitch: 50, Sun: [3]float64{0.8, 0.8, 0.8}, Sky: [3]float64{0.3, 0.3, 0.3}},
			Auto:      Auto{MinSize: 2, Distance: 40, ScreenHeight: 1080, FOV: 75},
			Billboard: Billboard{Brightness: 1, Views: Single, Grid: 8},
			PageSize:  2048, Compress: "none",
		},
	}
}

func (ld *loader) loadGameSettings(ctx context.Context) error {
	file, _, err := ld.roots[game].find(settingsFile)
	if errors.Is(err, fs.ErrNotExist) {
		ld.warnOfStraySettings()
		return nil
	} else if err != nil {
		return ld.roots[game].unreadable(settingsFile, err)
	}
	return ld.applySettings(ctx, file, true, func(l *lua.LState) lua.LValue { return ld.runOnce(l, game, file) })
}

func (ld *loader) loadOverrides(ctx context.Context, in Input) error {
	if in.SettingsName == "" {
		return nil
	}
	return ld.applySettings(ctx, in.SettingsName, false, func(l *lua.LState) lua.LValue {
		result := ld.runSource(l, game, in.SettingsName, in.Settings)
		ld.state.Keep(result)
		return result
	})
}

// applySettings lays what a file returns over the settings so far, field by field.
func (ld *loader) applySettings(ctx context.Context, file string, isGames bool, run func(*lua.LState) lua.LValue) error {
	returned := value{Origin: interpreter.Origin{Place: interpreter.Place{File: file}}, name: "what the file returns"}
	if err := ld.run(ctx, game, func(l *lua.LState) { returned.LValue = run(l) }); err != nil {
		return err
	}
	r := &reader{loader: ld, ctx: ctx}
	if t := r.open(returned, "a table of settings"); t != nil {
		t.name = ""
		t.settings(&ld.config)
	}
	if len(r.faults) > 0 {
		return &Error{Message: r.faults[0]}
	}
	// The game's own file may be there only for its stand-ins.
	if !ld.warnOfUnreturned(ctx, file, returned.LValue) && !returned.isSet() && (!isGames || !ld.hasStandIns()) {
		ld.warn(returned.Place, "", "this file sets nothing: end it with return { ... }")
	}
	return nil
}

func (t *table) settings(c *config) {
	if defs := t.field("defs"); defs.isSet() {
		c.defs, c.defsPlace = t.paths(defs), defs.Place
	}
	if modDefs := t.field("modDefs"); modDefs.isSet() {
		c.modDefs = t.paths(modDefs)
	}
	if light := t.open(t.field("light"), "a table"); light != nil {
		light.light(&c.Light)
	}
	if auto := t.open(t.field("auto"), "a table"); auto != nil {
		auto.auto(&c.Auto)
	}
	if billboard := t.open(t.field("billboard"), "a table"); billboard != nil {
		billboard.billboard(&c.Billboard)
		billboard.warnOfStrayKeys()
	}
	t.integer(t.field("pageSize"), &c.PageSize, span{64, 16384}, "")
	compress := t.field("compress")
	if c.CompressGiven = c.CompressGiven || compress.isSet(); compress.isOff() {
		c.Compress = "none"
	} else {
		t.word(compress, &c.Compress, "none", "bc3", "bc7")
	}
	t.bytes(t.field("videoMemory"), &c.VideoMemory)
	t.warnOfStrayKeys()
}

func (t *table) light(light *brdf.Light) {
	t.number(t.field("yaw"), &light.Yaw, span{-maxDegrees, maxDegrees})
	t.number(t.field("pitch"), &light.Pitch, span{-90, 90})
	t.color(t.field("sun"), &light.Sun)
	t.color(t.field("sky"), &light.Sky)
	t.boolean(t.field("shadows"), &light.Shadows)
	t.warnOfStrayKeys()
}

func (t *table) auto(auto *Auto) {
	t.number(t.field("minSize"), &auto.MinSize, span{0, maxMetres})
	t.number(t.field("distance"), &auto.Distance, span{minDistance, maxMetres})
	t.number(t.field("screenHeight"), &auto.ScreenHeight, span{16, 65536})
	t.number(t.field("fov"), &auto.FOV, span{1, 179})
	t.warnOfStrayKeys()
}

// paths reads one path or a list of them. The result is never nil.
func (r *reader) paths(v value) []string {
	const maxPaths = 10_000
	items := []value{v}
	if v.Type() != lua.LTString {
		items = nil
		list := r.open(v, "a list of files, folders or patterns")
		for i := 1; list != nil && i <= maxPaths && list.item(i).isSet(); i++ {
			items = append(items, list.item(i))
		}
	}
	paths := []string{}
	for _, item := range items {
		if at, ok := readPath(r, item, r.locate); ok {
			paths = append(paths, at.path)
		}
	}
	return paths
}

var hexColor = regexp.MustCompile(`^\s*#([[:xdigit:]]{3}|[[:xdigit:]]{6})\s*$`)

// color reads a linear number, a linear {r, g, b}, or an sRGB "#RRGGBB" or "#RGB".
func (r *reader) color(v value, target *[3]float64) {
	within := span{0, maxEnergy}
	if _, isNumber := interpreter.Number(v.LValue); isNumber {
		r.number(v, &target[0], within)
		target[1], target[2] = target[0], target[0]
		return
	}
	if linear, isHex := parseHexColor(lua.LVAsString(v.LValue)); isHex {
		*target = linear
		return
	}
	r.triple(v, target, colorNames, within, `a number, {r, g, b} or "#RRGGBB"`)
	if brightest := max(target[0], target[1], target[2]); v.isSet() && brightest >= byteLikeEnergy {
		r.warn(v.Place, "", v.name+` is linear light, in which 1 is bright: write a colour of 0 to 255 as "#RRGGBB"`)
	}
}

func parseHexColor(text string) (linear [3]float64, ok bool) {
	match := hexColor.FindStringSubmatch(text)
	if match == nil {
		return linear, false
	}
	digits := len(match[1]) / len(linear)
	for i := range linear {
		level, _ := strconv.ParseUint(match[1][i*digits:(i+1)*digits], 16, 8)
		linear[i] = srgb.ToLinear(float64(level) / float64(int(1)<<(4*digits)-1))
	}
	return linear, true
}

var byteCount = regexp.MustCompile(`(?i)^\s*(\d*\.?\d+)\s*(?:([kmg])(i?)b|b?)\s*$`)

// bytes reads a size such as "64 MiB", or false for none.
func (r *reader) bytes(v value, target *int64) {
	if !v.isSet() {
		return
	}
	size := 0.0
	text, _ := interpreter.Text(v.LValue)
	if match := byteCount.FindStringSubmatch(text); match != nil {
		size, _ = strconv.ParseFloat(match[1], 64)
		base := 1000.0
		if match[3] != "" {
			base = 1024
		}
		if match[2] != "" {
			for range strings.Index("kmg", strings.ToLower(match[2])) + 1 {
				size *= base
			}
		}
	}
	if !v.isOff() && (size < minVideoMemory || size > maxVideoMemory) {
		r.expected(v, `a size with its unit, such as "64 MiB"`)
		return
	}
	*target = int64(size)
}
