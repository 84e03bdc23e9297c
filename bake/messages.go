package bake

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/diag"
)

const (
	// hugeMetres is a 2 m object in centimetres, and more than nearly any single building.
	hugeMetres = 200
	// maxSuggestions keeps a game whose models are all missing from searching its folders for each.
	maxSuggestions = 200
	// maxWarnings keeps one bad model that many definitions use from flooding the terminal and the cache.
	maxWarnings = 10_000

	shipOption = "the export option bakeatlas/ship_source_models"
)

// explainDefinitions words what is known of each picture's model and sprite, whether it was found out
// today or is remembered, with today's file and line. It marks the definitions that fail.
func (r *run) explainDefinitions() {
	hints, warnings := map[*model]string{}, 0
	for _, d := range r.definitions {
		d.failed = d.failed || d.hookFailed
		for _, p := range d.pictures() {
			say := func(level, text string) {
				message := diag.Message{Level: level, File: p.field.File, Line: p.field.Line, ID: d.Name, Text: text}
				r.report.add(message, p.model.passing == nil)
			}
			if failure := r.failureOf(p, hints); failure != "" {
				say(diag.Error, failure)
				d.failed = true
			}
			for _, warning := range r.warningsOf(p) {
				if warnings++; warnings <= maxWarnings {
					say(diag.Warning, p.model.name+": "+warning)
				}
			}
		}
	}
	if warnings > maxWarnings {
		text := fmt.Sprintf("%d more warnings about models are left out", warnings-maxWarnings)
		r.report.add(diag.Message{Level: diag.Warning, Text: text}, true)
	}
}

func (r *run) failureOf(p *picture, hints map[*model]string) string {
	m := p.model
	switch {
	case m.passing != nil:
		return m.passing.Error()
	case m.record == nil:
		return ""
	case m.record.Sources[0].Sum == missing:
		if _, known := hints[m]; !known && len(hints) < maxSuggestions {
			hints[m] = r.hintForMissing(m)
		}
		return fmt.Sprintf("model %q not found%s", m.name, hints[m])
	case !m.record.Sources[0].exists():
		return m.name + ": " + m.record.Sources[0].Sum
	case m.record.Error != "":
		return m.name + ": " + m.record.Error
	case p.unmet && m.unshipped != "":
		return fmt.Sprintf("the base has no such picture of %s, and %s is not shipped: the game has to be exported with %s",
			m.name, m.unshipped, shipOption)
	case p.unmet:
		return m.name + ": " + errNotFinite.Error()
	}
	if b, _ := m.record.box(p.asked.Edits); b.Error != "" && !p.definition.hookFailed {
		if p.asked.Edits != "" {
			return m.name + ", after onBake: " + b.Error
		}
		return m.name + ": " + b.Error
	}
	if s := r.sprites.byKey[p.key]; s != nil && s.Error != "" {
		return m.name + ": " + s.Error
	}
	return ""
}

func (r *run) hintForMissing(m *model) string {
	root, typed := r.roots.split(m.name)
	if root == nil {
		return ""
	}
	hint := ""
	if near, found := root.Near(typed); found && path.Dir(near) == path.Dir(typed) {
		hint = fmt.Sprintf(" (did you mean %q?)", path.Base(near))
	} else if found {
		hint = fmt.Sprintf(" (did you mean %q?)", root.prefix+near)
	} else if other := r.sameFileElsewhere(m, typed); other != "" {
		return other
	}
	if m.imported() && (r.options.Base != "" || r.roots.resIsPack) {
		hint += "; an exported game has its source models only with " + shipOption
	}
	return hint
}

// sameFileElsewhere notices a path that is right but for its res://.
func (r *run) sameFileElsewhere(m *model, typed string) string {
	if !m.imported() {
		if stored, err := r.roots.res.Canonical(typed); err == nil {
			return fmt.Sprintf(" (did you mean the game's %q?)", resScheme+stored)
		}
		return ""
	}
	for _, mod := range r.roots.mods {
		if stored, err := mod.Canonical(typed); err == nil {
			return fmt.Sprintf(" (res:// is the game's own files: for %s, the mod has to write %q)", mod.prefix+stored, stored)
		}
	}
	return ""
}

func (r *run) warningsOf(p *picture) []string {
	record := p.model.record
	if !p.model.usable() {
		return nil
	}
	b, _ := record.box(p.asked.Edits)
	warnings := slices.Concat(record.Warnings, b.Advice)
	for _, s := range record.Sources {
		if s.Clash != "" {
			warnings = append(warnings, s.Clash)
		}
	}
	if p.key != "" && !p.asked.Icon {
		if metres := longestSide(b.Bounds); min(metres, metres*p.definition.MaxScale) >= hugeMetres {
			warnings = append(warnings, fmt.Sprintf("it is %.4g m long, which looks a hundred times too large: "+
				"glTF is in metres, so if it was made in centimetres, export it with a scale of 0.01", metres))
		}
	}
	if s := r.sprites.byKey[p.key]; s != nil {
		for _, u := range s.Undecoded {
			if 0 < u.Source && u.Source < len(record.Sources) {
				u.Name = record.Sources[u.Source].Name
			}
			warnings = append(warnings, fmt.Sprintf("texture %q cannot be decoded (%s); the model is drawn without it", u.Name, u.Cause))
		}
	}
	return warnings
}

// warnOfMirroredFiles finds a mod's files that are named like the game's and that nothing uses. In many
// games such a file replaces the original, so its author expects that here too.
func (r *run) warnOfMirroredFiles() {
	if len(r.roots.mods) == 0 {
		return
	}
	used := map[string]bool{}
	for _, m := range r.models {
		used[m.name] = true
		if m.record != nil {
			for _, s := range m.record.Sources {
				used[s.Name] = used[s.Name] || s.exists()
			}
		}
	}
	for name, isUsed := range used {
		original, isRes := strings.CutPrefix(name, resScheme)
		if !isUsed || !isRes || strings.HasSuffix(original, importSuffix) {
			continue
		}
		for _, mod := range r.roots.mods {
			if stored, err := mod.Canonical(original); err == nil && !used[mod.prefix+stored] {
				r.report.add(diag.Message{Level: diag.Warning, File: mod.prefix + stored, Text: fmt.Sprintf(
					"this file does not replace %s: a mod's files are used only where its Lua sets a definition's model "+
						"to a path without res://", name)}, true)
			}
		}
	}
}
