// Package state is what a cache remembers of the bake that wrote it: plain records, which the phases
// also pass to each other.
package state

import (
	"github.com/bakeatlas/bakeatlas/internal/arithmetic/brdf"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// Revision changes whenever the same files would be loaded, measured, sized or remembered differently.
const Revision = 3

// layout changes with the values that Walk lists. A state of another layout is not read, and the sprites
// beside it are drawn again.
const layout = "layout 7"

// State follows from a bake's inputs alone, and decides all of the cache but the places on the pages.
// So a cache is fresh exactly when it is whole and holds today's state.
type State struct {
	Settings    Settings
	Models      []Model
	Definitions []Definition
	// Outcomes has the sprites that failed or have warnings.
	Outcomes []Outcome
	// Messages is a digest of the manifest's messages without their line numbers.
	Messages string
}

// Walk lists the state's values, for writing and for reading.
func (s *State) Walk(c *codec.Codec) {
	found := layout
	c.Strings(&found)
	c.Require(found == layout)
	s.Settings.walk(c)
	codec.List(c, &s.Models, func(m *Model) { m.walk(c) })
	codec.List(c, &s.Definitions, func(d *Definition) { d.walk(c) })
	codec.List(c, &s.Outcomes, func(o *Outcome) { o.walk(c) })
	c.Strings(&s.Messages)
}

// Settings are those that concern every entry.
type Settings struct {
	// Revision joins those of all the code that shapes a sprite.
	Revision string
	Renderer string
	Light    brdf.Light
	Compress string
	PageSize int
}

func (s *Settings) walk(c *codec.Codec) {
	c.Strings(&s.Revision, &s.Renderer, &s.Compress)
	c.Floats(&s.Light.Yaw, &s.Light.Pitch)
	c.Vector(s.Light.Sun[:])
	c.Vector(s.Light.Sky[:])
	c.Bools(&s.Light.Shadows)
	codec.Ints(c, &s.PageSize)
}

// Outcome is what drawing a sprite gave, apart from pixels. It names no file, because definitions
// share a sprite whatever their files are called.
type Outcome struct {
	Key       string
	Failure   failure.Failure
	Undecoded []Undecoded
}

// Undecoded is an image that a sprite was drawn without.
type Undecoded struct {
	// Source is an index in the model's sources, or 0 for an embedded image, which has a Name.
	Source int
	Name   string
	Cause  string
}

// PixelsKey is the name under which the sprite's pixels are stored. It marks a sprite with warnings,
// so that if the state is lost to damage, only those without are kept.
func (o Outcome) PixelsKey() string {
	if len(o.Undecoded) > 0 {
		return o.Key + "!"
	}
	return o.Key
}

func (o *Outcome) walk(c *codec.Codec) {
	c.Strings(&o.Key)
	walkFailure(c, &o.Failure)
	codec.List(c, &o.Undecoded, func(u *Undecoded) {
		codec.Ints(c, &u.Source)
		c.Strings(&u.Name, &u.Cause)
	})
}

func walkFailure(c *codec.Codec, f *failure.Failure) {
	if codec.Ints(c, &f.Why); f.Failed() {
		codec.Ints(c, &f.What)
		c.Strings(&f.Text)
	}
}

// Index finds the records of a state. Its zero value is empty.
type Index struct {
	State
	Model      map[string]*Model
	Definition map[string]*Definition
	Outcome    map[string]Outcome
}

// NewIndex indexes models and definitions by name, and outcomes by key.
func NewIndex(s State) Index {
	x := Index{s, make(map[string]*Model, len(s.Models)), make(map[string]*Definition, len(s.Definitions)), map[string]Outcome{}}
	for i := range s.Models {
		x.Model[s.Models[i].Name()] = &s.Models[i]
	}
	for i := range s.Definitions {
		x.Definition[s.Definitions[i].Name] = &s.Definitions[i]
	}
	for _, o := range s.Outcomes {
		x.Outcome[o.Key] = o
	}
	return x
}
