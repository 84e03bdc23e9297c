package bake

import (
	"cmp"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/defs"
)

// revision changes whenever the same files would be loaded, sized or remembered differently.
const revision = 1

// state is what a cache remembers of the bake that wrote it. It follows from the inputs alone, and
// decides all of the cache but the places on the pages. So a cache is fresh exactly when it is whole
// and holds today's state.
type state struct {
	Look        look
	Models      []modelRecord
	Definitions []definitionRecord
	// Outcomes has the sprites that failed or have warnings.
	Outcomes []outcome
	// Messages is a digest of the manifest's messages without their line numbers.
	Messages string
}

func (s *state) walk(c *codec) {
	s.Look.walk(c)
	walkList(c, &s.Models, (*modelRecord).walk)
	walkList(c, &s.Definitions, (*definitionRecord).walk)
	walkList(c, &s.Outcomes, (*outcome).walk)
	c.strings(&s.Messages)
}

// look is the settings that concern every entry.
type look struct {
	Revision string
	Renderer string
	Light    defs.Light
	Compress string
	PageSize int
}

func (l *look) walk(c *codec) {
	c.strings(&l.Revision, &l.Renderer, &l.Compress)
	c.floats(&l.Light.Yaw, &l.Light.Pitch)
	c.vector(l.Light.Sun[:])
	c.vector(l.Light.Sky[:])
	c.bools(&l.Light.Shadows)
	c.ints(&l.PageSize)
}

// modelRecord is what loading a model showed, which holds for as long as its sources do.
type modelRecord struct {
	// Sources starts with the model itself.
	Sources  []source
	Error    string
	Warnings []string
	// Tree is a stage.Tree in JSON, and is kept only for a model that has a hook.
	Tree string
	// Boxes has one for each list of edits that is in use.
	Boxes []box
}

func (m *modelRecord) walk(c *codec) {
	walkList(c, &m.Sources, func(s *source, c *codec) { c.strings(&s.Name, &s.Asked, &s.Sum, &s.Clash) })
	if len(m.Sources) == 0 {
		c.fail()
	}
	c.strings(&m.Error, &m.Tree)
	walkList(c, &m.Warnings, walkString)
	walkList(c, &m.Boxes, func(b *box, c *codec) {
		c.strings(&b.Edits, &b.Error)
		c.vector(b.Bounds[:])
		walkList(c, &b.Advice, walkString)
	})
}

func (m *modelRecord) name() string { return m.Sources[0].Name }

// box is a model's extent after a hook's edits, or why it has none.
type box struct {
	Edits  string
	Bounds [6]float64
	Error  string
	Advice []string
}

func (m *modelRecord) box(edits string) (box, bool) {
	i, found := slices.BinarySearchFunc(m.Boxes, edits, compareEdits)
	if !found {
		return box{}, false
	}
	return m.Boxes[i], true
}

func (m *modelRecord) addBox(b box) {
	if i, found := slices.BinarySearchFunc(m.Boxes, b.Edits, compareEdits); !found {
		m.Boxes = slices.Insert(m.Boxes, i, b)
	}
}

func compareEdits(b box, edits string) int { return cmp.Compare(b.Edits, edits) }

type definitionRecord struct {
	Name      string
	Failed    bool
	Billboard pictureRecord
	Icon      pictureRecord
	Decision  string
	// Reach is the distance to switch at, in texels.
	Reach float64
}

func (d *definitionRecord) walk(c *codec) {
	c.strings(&d.Name, &d.Decision)
	c.bools(&d.Failed)
	c.floats(&d.Reach)
	for _, p := range []*pictureRecord{&d.Billboard, &d.Icon} {
		if c.strings(&p.Model); p.Model != "" {
			c.strings(&p.Key)
			p.Recipe.walk(c)
		}
	}
}

// keys identifies the pixels of the definition's entries. It is zero if there are none.
func (d definitionRecord) keys() (keys [2]string) {
	if d.Failed {
		return keys
	}
	return [2]string{d.Billboard.Key, d.Icon.Key}
}

func (d definitionRecord) hasEntry() bool { return d.keys() != [2]string{} }

// pictureRecord is one billboard or icon that a definition asks for.
type pictureRecord struct {
	Model  string
	Recipe recipe
	// Key is empty if nothing is to be drawn.
	Key string
}

// recipe is all that a definition adds to its model and the look.
type recipe struct {
	Icon    bool
	Size    int
	Yaw     float64
	AutoYaw bool
	Pitch   float64
	// Brightness is a factor on linear light.
	Brightness float64
	Rotation   [3]float64
	// Views is empty for a single one.
	Views string
	Count int
	Top   bool
	Grid  int
	Relit bool
	// Edits is a digest of what the hook does, or empty if it does nothing.
	Edits string
}

func (r *recipe) walk(c *codec) {
	c.bools(&r.Icon, &r.AutoYaw, &r.Top, &r.Relit)
	c.ints(&r.Size, &r.Count, &r.Grid)
	c.floats(&r.Yaw, &r.Pitch, &r.Brightness)
	c.vector(r.Rotation[:])
	c.strings(&r.Views, &r.Edits)
}

// outcome is what drawing a sprite gave, apart from pixels. It names no file, because definitions
// share a sprite whatever their files are called.
type outcome struct {
	Key   string
	Error string
	// PageSize is set if Error holds only for pages of that size.
	PageSize  int
	Undecoded []undecoded
}

// undecoded is an image that a sprite was drawn without.
type undecoded struct {
	// Source is an index in the model's sources, or 0 for an embedded image, which has a Name.
	Source int
	Name   string
	Cause  string
}

func (o *outcome) walk(c *codec) {
	c.strings(&o.Key, &o.Error)
	c.ints(&o.PageSize)
	walkList(c, &o.Undecoded, func(u *undecoded, c *codec) {
		c.ints(&u.Source)
		c.strings(&u.Name, &u.Cause)
	})
}

// nextState is the state that the cache should hold.
func (r *run) nextState() *state {
	messages := r.report.storedWithoutLines()
	next := &state{
		Look: r.look, Outcomes: r.sprites.outcomes(),
		Models: make([]modelRecord, 0, len(r.models)), Definitions: make([]definitionRecord, len(r.definitions)),
		Messages: digest(encode(func(c *codec) {
			walkList(c, &messages, func(m *cache.Message, c *codec) { c.strings(&m.Level, &m.File, &m.ID, &m.Text) })
		})),
	}
	for _, m := range r.models {
		if m.record != nil {
			next.Models = append(next.Models, m.recordInUse())
		}
	}
	for i, d := range r.definitions {
		next.Definitions[i] = d.record(r.sprites.sizer.focalLength)
	}
	return next
}
