package state

import (
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/quality"
)

// Definition is what became of one of Lua's definitions.
type Definition struct {
	Name      string
	Failed    bool
	Billboard Picture
	Icon      Picture
	// Decision says why it has its automatic size, or no billboard.
	Decision string
	// DistanceInTexels is where to switch to the billboard, as a multiple of its texel's side.
	DistanceInTexels float64
	// Distance is where to switch in metres, if the definition fixes that. DistanceInTexels is then 0.
	Distance float64
	// Scale is the scale of the objects that either distance is for.
	Scale float64
	// Sway is how much the wind moves the billboard.
	Sway float64
	// Quality is the one that was asked for, if it chose anything.
	Quality string
	// ExpectedError is what the model's profile predicts for several views. That of one view is measured with its sprite.
	ExpectedError float64
}

// Keys identifies the pixels of the definition's entries. It is zero if there are none, or d is nil.
func (d *Definition) Keys() (keys [2]string) {
	if d == nil || d.Failed {
		return keys
	}
	return [2]string{d.Billboard.Key, d.Icon.Key}
}

// HasEntry says that the manifest has a billboard or an icon for the definition.
func (d *Definition) HasEntry() bool { return d.Keys() != [2]string{} }

func (d *Definition) walk(c *codec.Codec) {
	c.Strings(&d.Name, &d.Decision, &d.Quality)
	c.Bools(&d.Failed)
	c.Floats(&d.DistanceInTexels, &d.Distance, &d.Scale, &d.Sway, &d.ExpectedError)
	for _, p := range []*Picture{&d.Billboard, &d.Icon} {
		if c.Strings(&p.Model); p.Model != "" {
			c.Strings(&p.Key, &p.UID)
			codec.List(c, &p.Textures, func(s *sources.Source) { walkSource(c, s) })
			p.Recipe.walk(c)
		}
	}
}

// Picture is one billboard or icon that a definition asks for.
type Picture struct {
	Model string
	// UID is what the definition calls the model, if that is a uid.
	UID string
	// Textures are the files that the hook puts on the model, with their import settings.
	Textures []sources.Source
	Recipe   Recipe
	// Key is empty if nothing is to be drawn.
	Key string
}

// Recipe is all that a definition adds to its model and the settings.
type Recipe struct {
	Icon    bool
	Size    int
	Yaw     float64
	AutoYaw bool
	// AnyYaw says that no yaw was given, so that a model which is seen edge-on may be baked from another side.
	AnyYaw bool
	Pitch  float64
	// Brightness is a factor on linear light.
	Brightness float64
	Rotation   [3]float64
	// Views is empty for a single one.
	Views string
	Count int
	Top   bool
	Grid  int
	Rows  quality.Layout
	Relit bool
	// Compact stores the maps in the smaller forms of format 2. Compress, if set, replaces the settings'.
	Compact  bool
	Compress string
	// ScreenPixel is the side of a pixel of the screen at the switch, in the model's metres, or 0 if it
	// is that of a texel.
	ScreenPixel float64
	// Edits is a digest of what the hook does, or empty if it does nothing.
	Edits string
	// Level is as in a Question.
	Level float64
}

// IsStandIn says, of a picture that has a key, that it was taken from a base as it was. It has no recipe then.
func (r Recipe) IsStandIn() bool { return r.Size == 0 }

func (r *Recipe) walk(c *codec.Codec) {
	c.Bools(&r.Icon, &r.AutoYaw, &r.AnyYaw, &r.Top, &r.Relit, &r.Compact)
	codec.Ints(c, &r.Size, &r.Count, &r.Grid)
	c.Floats(&r.Yaw, &r.Pitch, &r.Brightness, &r.ScreenPixel, &r.Level)
	c.Vector(r.Rotation[:])
	c.Strings(&r.Views, &r.Compress, &r.Edits)
	for i := range r.Rows {
		if codec.Ints(c, &r.Rows[i].Count); r.Rows[i].Count > 0 {
			c.Floats(&r.Rows[i].Pitch)
		}
	}
}

// Key identifies a sprite's pixels. Names of files are not part of it, so copies of a model share one.
func (r Recipe) Key(s Settings, model Model) string {
	// The page size decides only whether a sprite fits.
	s.PageSize = 0
	if r.Relit {
		s.Light = Settings{}.Light
	}
	imported := sources.IsImported(model.Sources[0].Name)
	return codec.Digest(codec.Encode(func(c *codec.Codec) {
		s.walk(c)
		r.walk(c)
		c.Bools(&imported)
		codec.List(c, &model.Sources, func(s *sources.Source) { c.Strings(&s.Sum) })
	}))
}
