package update

import (
	"fmt"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/codec"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	// hugeMetres is a 2 m object in centimetres, and more than nearly any single building.
	hugeMetres = 200
	// maxWarnings keeps one bad model that many definitions use from flooding the terminal and the cache.
	maxWarnings = 10_000
)

// explain words what is known of each picture's model and sprite, whether it was found out today or is
// remembered, with today's file and line.
func (n *Next) explain(records map[string]*state.Model, advice survey.Advice) diag.Log {
	log, warnings := diag.Log{Stored: slices.Clone(advice.Warnings)}, 0
	for i := range n.facts.Definitions {
		d := &n.facts.Definitions[i]
		for _, p := range n.pictures[d] {
			if p == nil {
				continue
			}
			field := p.Request.Field()
			if f := n.failure(p); f.Failed() {
				text := f.Describe(p.Model) + advice.Hints[p.Model]
				log.Add(diag.Message{Level: diag.Error, File: field.File, Line: field.Line, ID: d.Name, Text: text}, f.Remembered())
			}
			for _, warning := range n.warnings(p, records[p.Model], advice) {
				if warnings++; warnings <= maxWarnings {
					log.Add(diag.Message{Level: diag.Warning, File: field.File, Line: field.Line, ID: d.Name, Text: p.Model + ": " + warning}, true)
				}
			}
		}
	}
	if len(n.unchecked) > 0 {
		log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf("%d definitions keep the pictures that an earlier export or bake "+
			"gave them, which may be out of date, because their models are not shipped", len(n.unchecked))}, true)
	}
	if warnings > maxWarnings {
		log.Add(diag.Message{Level: diag.Warning, Text: fmt.Sprintf("%d more warnings about models are left out", warnings-maxWarnings)}, true)
	}
	return log
}

func (n *Next) warnings(p *plan.Picture, record *state.Model, advice survey.Advice) []string {
	if _, isStandIn := n.standIns[p]; isStandIn || record.Failure.Failed() {
		return nil
	}
	warnings := slices.Concat(record.Warnings, p.Box.Warnings)
	if white := advice.White[p.Model]; p.Key != "" && p.Box.White && white != "" {
		warnings = append(warnings, white)
	}
	if d := p.Request.Definition; p.Key != "" && !p.Request.Icon && d.Mod != "" && d.Billboard.Chooses() && p.Quality != d.Billboard.Quality {
		warnings = append(warnings, "its quality cannot be changed, because the game was exported without bakeatlas/ship_source_models")
	}
	for _, s := range slices.Concat(record.Sources, p.Textures) {
		if s.Clash != "" {
			warnings = append(warnings, s.Clash)
		}
	}
	if p.Key != "" && !p.Request.Icon {
		if metres := plan.LongestSide([6]float64(p.Box.Values)); min(metres, metres*p.Request.Definition.MaxScale) >= hugeMetres {
			warnings = append(warnings, fmt.Sprintf("it is %.4g m long, which looks a hundred times too large: "+
				"glTF is in metres, so if it was made in centimetres, export it with a scale of 0.01", metres))
		}
	}
	for _, u := range n.sprites[p.Key].Undecoded {
		if 0 < u.Source && u.Source < len(record.Sources) {
			u.Name = record.Sources[u.Source].Name
		}
		warnings = append(warnings, fmt.Sprintf("texture %q cannot be decoded (%s); the model is drawn without it", u.Name, u.Cause))
	}
	return warnings
}

// Messages sorts messages and drops repeats, as the manifest and a run's result have them.
func Messages(lists ...[]diag.Message) []cache.Message {
	messages, converted := slices.Concat(lists...), []cache.Message{}
	diag.Sort(messages)
	for _, message := range slices.Compact(messages) {
		converted = append(converted, cache.Message(message))
	}
	return converted
}

// digestWithoutLines is what counts for freshness, so that a new comment in a file changes nothing.
func digestWithoutLines(stored []diag.Message) string {
	stored = slices.Clone(stored)
	for i := range stored {
		stored[i].Line = 0
	}
	messages := Messages(stored)
	return codec.Digest(codec.Encode(func(c *codec.Codec) {
		codec.List(c, &messages, func(m *cache.Message) { c.Strings(&m.Level, &m.File, &m.ID, &m.Text) })
	}))
}
