package survey

import (
	"fmt"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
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
func Advise(in Input, models []Model) Advice {
	// A game whose models are all missing must not search its folders for each.
	const maxHints = 200
	roots := in.Files.Roots
	hints, white, used := map[string]string{}, map[string]string{}, map[string]bool{}
	for _, m := range models {
		if m.Record.Failure.Why == failure.NotFound && len(hints) < maxHints {
			hints[m.Name] = roots.Hint(m.Name, in.hasBase())
		}
		// A placed model has the very materials that its level shows, and a MultiMesh may colour those.
		isPlaced := slices.ContainsFunc(m.Requests, func(r Request) bool { return r.Definition.File == sources.PlacedList })
		if !isPlaced && slices.ContainsFunc(m.Record.Measurements, func(answer state.Measurement) bool { return answer.White }) {
			white[m.Name] = "it has nothing but untextured white materials. " + whereMaterialsAre(roots, m)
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
	return Advice{hints, white, roots.Mirrored(used)}
}

func whereMaterialsAre(roots *sources.Roots, m Model) string {
	const orHook = ", or set them in onBake"
	if m.Snapshot != "" {
		return "If a script gives it its real ones, which no snapshot runs, put them in the scene" + orHook
	}
	if m.Record.NeedsEngine {
		return "Its real ones are probably in its import settings, which only a snapshot follows"
	}
	if scene := roots.SceneUsing(m.Name); scene != "" {
		return fmt.Sprintf("Its real ones are probably in a scene that uses it, such as %q: name as the model a scene that shows it alone with them", scene) + orHook
	}
	if sources.IsImported(m.Name) {
		return "Its real ones are probably in a scene, in its import settings or in a script: name a scene that has them as the model" + orHook
	}
	return "Its real ones were probably left out of the export: export it with its materials and images" + orHook
}

// WantedSnapshots names the models that Godot has to take a snapshot of. It says what to run for those
// that have not failed with that advice. It holds a path of this machine, so the cache must not keep it.
func WantedSnapshots(in Input, models []Model) (names []string, advice []diag.Message) {
	if in.Files.Roots.Project() == "" {
		return nil, nil
	}
	for _, m := range models {
		if !m.Record.NeedsEngine && !m.retake {
			continue
		}
		// Godot finds a scene only by its own spelling, which need not be the snapshot's.
		if names = append(names, in.Files.Canonical(m.Name)); m.retake || !m.Record.Failure.Remembered() {
			continue
		}
		for _, r := range m.Requests {
			advice = append(advice, diag.Message{
				Level: diag.Warning, File: r.Field().File, Line: r.Field().Line, ID: r.Definition.Name,
				Text: fmt.Sprintf("%s needs a snapshot to look as it does in the game; %s", m.Name, in.Renew),
			})
		}
	}
	return names, advice
}
