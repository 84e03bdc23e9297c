// Package defs runs a game's and its mods' Lua, and gives the settings and the checked definitions.
package defs

import (
	"io/fs"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// Input is the Lua to run. Each fs.FS must confine paths, and resolve letter case, by itself.
type Input struct {
	// Game holds bakeatlas.lua and the game's definition files.
	Game fs.FS
	// Mods are in load order. Their names differ.
	Mods []Mod
	// SettingsName, if not empty, names in messages the Lua in Settings, whose settings override the game's.
	SettingsName string
	Settings     []byte
	// DefinitionsName, if not empty, names the JSON in Definitions, which takes the place of every definition file.
	DefinitionsName string
	Definitions     []byte
	// PlacedName, if not empty, names the JSON in Placed, which lists the models that stand in the game's levels.
	PlacedName string
	Placed     []byte
}

// Mod is one mod's folder.
type Mod struct {
	Name string
	FS   fs.FS
}

// Result is what the Lua defines. Its methods must not be called concurrently.
type Result struct {
	Settings Settings
	// Definitions has, sorted by name, every def.object, the others that want a billboard or an icon,
	// and those that failed.
	Definitions []Definition
	// Messages has every warning, and an error for each failed definition and mod.
	Messages []diag.Message
	// FailedMods has the mods whose Lua failed, each with its Error.Temporary. Nothing that they did is in the result.
	FailedMods map[string]bool

	loader *loader
}

// Error is a fault in the game's own Lua or in the settings, which fails the run.
type Error struct {
	Message diag.Message
	// Temporary says that a file could not be read, so that the same content may work next time.
	Temporary bool
	// memory says that it is the limit which the game and all mods share.
	memory bool
}

func (e *Error) Error() string { return e.Message.String() }

// Settings are bakeatlas.lua's, with the overrides and the defaults applied.
type Settings struct {
	Light brdf.Light
	Auto  Auto
	// Billboard has the defaults, which are already merged into each Definition.
	Billboard Billboard
	// PageSize is the longest side of a page, in pixels.
	PageSize int
	// Compress is "none", "bc3" or "bc7". Unless CompressGiven, a quality may choose another.
	Compress      string
	CompressGiven bool
	// VideoMemory is the budget for all pages in bytes, or 0 for none.
	VideoMemory int64
}

// Auto steers automatic mode. MinSize and Distance are in metres, ScreenHeight is in pixels, and
// FOV is the vertical field of view in degrees.
type Auto struct {
	MinSize, Distance, ScreenHeight, FOV float64
}

// Mode says whether a definition gets a billboard.
type Mode uint8

// The modes. Automatic leaves the decision to the model's size.
const (
	None Mode = iota
	Automatic
	Always
)

// The kinds of Billboard.Views, as the manifest spells them.
const (
	Single     = "single"
	Ring       = "ring"
	Hemisphere = "hemisphere"
	Sphere     = "sphere"
	// Rows is only ever chosen by a quality.
	Rows = "rows"
)

// The values of Billboard.Quality.
const (
	Low    = "low"
	Medium = "medium"
	High   = "high"
)

// Definition is one def.<type>.<id>.
type Definition struct {
	// Name is "<type>.<id>", and valid UTF-8.
	Name string
	// File and Line are where the definition was last assigned.
	File string
	Line int
	// Failed says that a field is wrong. Result.Messages says which, and the fields below are unset.
	Failed bool

	// Mod names the mod that answers for its pictures, and is empty if no mod has a part in them.
	Mod string
	// Model is what the icon shows. It is unset if there is only a billboard.model.
	Model     Model
	Mode      Mode
	Billboard Billboard
	// NoBillboard is why a def.object's Mode is None.
	NoBillboard string
	// Icon is nil if there is none.
	Icon *Icon
	// MaxScale is the top of spawn.scaleRange, or 1.
	MaxScale float64
	// HasHook says that there is an onBake for Result.RunHook.
	HasHook bool
}

// Model names a model's file.
type Model struct {
	// Mod names the mod that Path is in. It is empty for the game.
	Mod string
	// Path satisfies fs.ValidPath. Its letter case and Unicode form are the author's.
	Path string
	// Imported says that it was written with res://, and so goes through Godot's importer.
	Imported bool
	// UID says that it was written with uid://, and that Path is what follows.
	UID bool
	// File and Line are where the field was set.
	File string
	Line int
}

// String gives "res://<path>", "uid://<id>", "mod://<mod>/<path>", or the plain path of a game's file
// that is not imported.
func (m Model) String() string {
	switch {
	case m.UID:
		return "uid://" + m.Path
	case m.Imported:
		return "res://" + m.Path
	case m.Mod != "":
		return "mod://" + m.Mod + "/" + m.Path
	}
	return m.Path
}

// Billboard is a billboard table with the defaults applied. Fields that do not shape it are zero, so
// that apart from Model, equal pictures have equal values.
type Billboard struct {
	// Model is what to draw: billboard.model, or else the definition's.
	Model Model
	// Size is in pixels, or 0 for automatic.
	Size int
	// Yaw and Pitch are in degrees. AutoYaw stands for yaw = "auto".
	Yaw, Pitch float64
	AutoYaw    bool
	// YawGiven says that the definition or the settings have set a number.
	YawGiven   bool
	Brightness float64
	// Views is Single, Ring, Hemisphere or Sphere.
	Views string
	// Count and Top describe a Ring: Count views around the upright axis, then one from above.
	Count int
	Top   bool
	// Grid is the number of frames along one side of a Hemisphere or Sphere.
	Grid  int
	Relit bool
	// Quality is Low, Medium or High, or empty if none is given. It decides what Given leaves open.
	Quality string
	Given   Given
	// Distance is where to switch, in metres, or 0 if that follows from the size.
	Distance float64
	// Sway is how much the wind moves it. Unless SwayGiven is set, the baker decides that.
	Sway      float64
	SwayGiven bool
}

// Chooses says that the baker measures the model, and decides what is not given.
func (b Billboard) Chooses() bool { return b.Quality == Medium || b.Quality == High }

// Given says which fields the definition or the settings have set.
type Given struct {
	Views, Shading, Pitch bool
}

// Icon is an icon table with the defaults applied.
type Icon struct {
	Size       int
	Brightness float64
	// Rotation is in degrees, as Godot's rotation_degrees.
	Rotation [3]float64
}
