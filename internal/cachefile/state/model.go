package state

import (
	"cmp"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/sway"
)

// Model is what loading a model showed, which holds for as long as its sources do.
type Model struct {
	// Sources starts with the file that the definitions name, or with its snapshot.
	Sources  []sources.Source
	Failure  failure.Failure
	Warnings []string
	// NeedsEngine says that only a new snapshot would show the model as the game does.
	NeedsEngine bool
	// RangeEnds are the distances, in order, at which its levels of detail change.
	RangeEnds []float64
	// Triangles counts each instance, and Bounds is the box around them as in a Box. Both are from before any hook.
	Triangles int
	Bounds    [6]float64
	// Tree is a modeledit.Tree in JSON, and is kept only for a model that has a hook.
	Tree string
	// Measurements are sorted by their questions.
	Measurements []Measurement
}

// Name is the model as the definitions name it.
func (m Model) Name() string { return sources.ModelOf(m.Sources[0].Name) }

// Question names a measurement of a model.
type Question struct {
	// Edits is a digest of what a hook does to the model first, or empty.
	Edits string
	// Level is the distance whose level of detail is meant, or 0 if the model has only one.
	Level float64
	Kind  Kind
}

// Kind is what is measured.
type Kind uint8

const (
	// Box has six values, in metres: the least x, y and z, then the greatest.
	Box Kind = iota
	// Profile has those of a quality.Profile.
	Profile
)

// values is how many a measurement of each kind has.
var values = map[Kind]int{Box: 6, Profile: len(quality.Profile{}.Values())}

// Measurement is the answer to a question, or why there is none.
type Measurement struct {
	Question
	Values  []float64
	Failure failure.Failure
	// Warnings are about the model as the edits leave it.
	Warnings []string
	// White says of a Box that the model has nothing but untextured white materials.
	White bool
	// Triangles counts, for a Box, those that the model shows at the question's level.
	Triangles int
	// Look says of a Box whether the model seems to be a plant.
	Look sway.Look
}

// Measurement finds the answer to a question.
func (m Model) Measurement(q Question) (Measurement, bool) {
	if i, found := slices.BinarySearchFunc(m.Measurements, q, Measurement.compare); found {
		return m.Measurements[i], true
	}
	return Measurement{}, false
}

// With returns a copy of the record that also has these measurements.
func (m Model) With(more ...Measurement) Model {
	all := slices.Concat(m.Measurements, more)
	slices.SortStableFunc(all, func(a, b Measurement) int { return a.compare(b.Question) })
	m.Measurements = slices.CompactFunc(all, func(a, b Measurement) bool { return a.Question == b.Question })
	return m
}

func (m Measurement) compare(q Question) int {
	return cmp.Or(cmp.Compare(m.Edits, q.Edits), cmp.Compare(m.Level, q.Level), cmp.Compare(m.Kind, q.Kind))
}

func walkSource(c *codec.Codec, s *sources.Source) { c.Strings(&s.Name, &s.Asked, &s.Sum, &s.Clash) }

func (m *Model) walk(c *codec.Codec) {
	text := func(s *string) { c.Strings(s) }
	codec.List(c, &m.Sources, func(s *sources.Source) { walkSource(c, s) })
	c.Require(len(m.Sources) > 0)
	walkFailure(c, &m.Failure)
	codec.Ints(c, &m.Triangles)
	c.Vector(m.Bounds[:])
	c.Strings(&m.Tree)
	c.Bools(&m.NeedsEngine)
	codec.List(c, &m.Warnings, text)
	codec.List(c, &m.RangeEnds, func(end *float64) { c.Floats(end) })
	codec.List(c, &m.Measurements, func(answer *Measurement) {
		c.Strings(&answer.Edits)
		c.Floats(&answer.Level)
		c.Bools(&answer.White)
		codec.Ints(c, &answer.Kind)
		codec.Ints(c, &answer.Triangles)
		codec.Ints(c, &answer.Look)
		codec.List(c, &answer.Values, func(v *float64) { c.Floats(v) })
		walkFailure(c, &answer.Failure)
		codec.List(c, &answer.Warnings, text)
		c.Require(answer.Failure.Failed() || len(answer.Values) == values[answer.Kind])
	})
}
