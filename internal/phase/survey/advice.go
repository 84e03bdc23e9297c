package survey

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/modeledit"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// Advice is what the folders tell about likely mistakes.
type Advice struct {
	// Hints follow the message about a model that is not found, by its name.
	Hints map[string]string
	// White has the warning about each model that is white, by its name.
	White    map[string]string
	Warnings []diag.Message
}

// Advise looks at the models once all their sources are known.
func (s *Surveyor) Advise(models []Model) Advice {
	// A game whose models are all missing must not search its folders for each.
	const maxHints = 200
	hints, used := map[string]string{}, map[string]bool{}
	for _, m := range models {
		if m.Record.Failure.Why == failure.NotFound && len(hints) < maxHints {
			hints[m.Name] = s.input.Roots.Hint(m.Name, s.input.Base != "")
		}
		used[m.Name] = true
		all := slices.Clone(m.Record.Sources)
		for _, r := range m.Requests {
			all = append(all, r.Textures...)
		}
		for _, source := range all {
			used[source.Name] = used[source.Name] || source.Exists()
		}
	}
	return Advice{hints, s.adviseOnWhite(models), s.input.Roots.Mirrored(used)}
}

// isWhite says that an edited model looks as if nobody had given it materials. A hook that changes one
// shows that somebody has thought of them, and a texture that cannot be had has a better warning.
func isWhite(model *glb.Model, edits []modeledit.Edit) bool {
	if slices.ContainsFunc(edits, func(e modeledit.Edit) bool { return e.Material != nil }) ||
		slices.ContainsFunc(model.Warnings, func(w string) bool { return strings.Contains(w, "is drawn without") }) {
		return false
	}
	var painted func(node *glb.Node) bool
	painted = func(node *glb.Node) bool {
		return !node.Hidden && (slices.ContainsFunc(node.Mesh, isPainted) || slices.ContainsFunc(node.Children, painted))
	}
	return !slices.ContainsFunc(model.Roots, painted)
}

func isPainted(p *glb.Primitive) bool {
	// A new material in Blender is 0.8 in each channel, which looks white too.
	const leastWhite, mostTint = 0.79, 0.005
	hasColor := func(c [4]float32) bool {
		return min(c[0], c[1], c[2]) < leastWhite || max(c[0], c[1], c[2])-min(c[0], c[1], c[2]) > mostTint
	}
	m := p.Material
	return m.BaseColorTexture != nil || m.Emission != [3]float32{} || hasColor(m.BaseColor) || slices.ContainsFunc(p.Colors, hasColor)
}

// adviseOnWhite says, for each model that is white, where its materials probably are.
func (s *Surveyor) adviseOnWhite(models []Model) map[string]string {
	advice := map[string]string{}
	for _, m := range models {
		if slices.ContainsFunc(m.Record.Measurements, func(answer state.Measurement) bool { return answer.White }) {
			advice[m.Name] = "it has nothing but untextured white materials. " + s.whereMaterialsAre(m)
		}
	}
	return advice
}

func (s *Surveyor) whereMaterialsAre(m Model) string {
	const orHook = ", or set them in onBake"
	if m.Snapshot != "" {
		return "If a script gives it its real ones, which no snapshot runs, put them in the scene" + orHook
	}
	if m.Record.NeedsEngine {
		return "Its real ones are probably in its import settings, which only a snapshot follows"
	}
	if scene := s.input.Roots.SceneUsing(m.Name); scene != "" {
		return fmt.Sprintf("Its real ones are probably in a scene that uses it, such as %q: name as the model a scene that shows it alone with them", scene) + orHook
	}
	if sources.IsImported(m.Name) {
		return "Its real ones are probably in a scene, in its import settings or in a script: name a scene that has them as the model" + orHook
	}
	return "Its real ones were probably left out of the export: export it with its materials and images" + orHook
}
