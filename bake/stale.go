package bake

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/diag"
)

// wholeCache is the key in Result.Stale for a reason that concerns no single definition.
const wholeCache = "cache"

// staleReasons decides whether the cache has to be written: it does if there is any reason.
func (r *run) staleReasons(next *state, encoded []byte) map[string]string {
	reasons := map[string]string{}
	if r.old.flaw != "" {
		reasons[wholeCache] = "the cache " + r.old.flaw
	}
	var today previous
	today.remember(next)
	for _, now := range next.Definitions {
		if reason := r.whyStale(now, &today); reason != "" {
			reasons[now.Name] = reason
		}
	}
	for _, then := range r.old.Definitions {
		if today.definitions[then.Name] == nil {
			reasons[then.Name] = "it was removed"
		}
	}
	if len(reasons) == 0 && !bytes.Equal(encoded, r.old.sprites.State()) {
		switch {
		case next.Look == r.old.Look:
			reasons[wholeCache] = "the warnings and failures changed"
		case next.Look.PageSize != r.old.Look.PageSize:
			reasons[wholeCache] = "pageSize changed"
		default:
			reasons[wholeCache] = "the settings changed"
		}
	}
	return reasons
}

// whyStale names a cause before its effects: a changed file, then a failure, then what is asked for.
func (r *run) whyStale(now definitionRecord, today *previous) string {
	then := r.old.definitions[now.Name]
	switch {
	case !r.old.remembers && r.wasKeptFromOld(now):
		return ""
	case then == nil:
		return "it is not in the cache"
	}
	return cmp.Or(
		r.changedInput(then.Billboard, now.Billboard, today),
		r.changedInput(then.Icon, now.Icon, today),
		changedFailure(then.Failed, now.Failed),
		r.changedPicture("billboard", then.Billboard, now.Billboard),
		r.changedPicture("icon", then.Icon, now.Icon),
		changedDecision(*then, now),
	)
}

func (r *run) changedInput(then, now pictureRecord, today *previous) string {
	switch {
	case then.Model == "" || now.Model == "":
		return ""
	case then.Model != now.Model:
		return "its model is now " + now.Model
	}
	reason := changedSource(now.Model, r.old.models[now.Model], today.models[now.Model])
	if reason == "" && r.old.Look.Revision != r.look.Revision {
		return "the renderer's revision changed"
	}
	return reason
}

func changedFailure(then, now bool) string {
	switch {
	case then == now:
		return ""
	case now:
		return "it fails now"
	}
	return "it no longer fails"
}

func (r *run) changedPicture(kind string, then, now pictureRecord) string {
	switch {
	case then.Key == "" && now.Key != "":
		return "its " + kind + " is new"
	case then.Key != "" && now.Key == "":
		return "its " + kind + " is gone"
	case then.Key != now.Key:
		return changedFields(kind, then.Recipe, now.Recipe, r.old.Look, r.look) + " changed"
	case now.Key == "" || r.keptFromOld(now.Key):
		return ""
	case r.old.Look.PageSize != r.look.PageSize:
		return "pageSize changed"
	}
	return "its " + kind + " is damaged"
}

func changedDecision(then, now definitionRecord) string {
	switch {
	case now.Reach != then.Reach:
		return "spawn.scaleRange or the settings in auto changed"
	case now.Decision == then.Decision:
		return ""
	case now.Billboard.Key == "":
		return "the reason why it has no billboard changed"
	}
	return "the reason for its size changed"
}

func changedSource(name string, then, now *modelRecord) string {
	switch {
	case then == nil && now == nil:
		return ""
	case then == nil:
		return name + " can be read again"
	case now == nil:
		return name + " cannot be read"
	}
	// Each file is named by those before it, so the first difference is the cause of the rest.
	for i := range min(len(then.Sources), len(now.Sources)) {
		switch old, s := then.Sources[i], now.Sources[i]; {
		case old == s:
		case s.Sum == missing:
			return s.Name + " is missing"
		case old.Sum == missing:
			return s.Name + " appeared"
		default:
			return s.Name + " changed"
		}
	}
	return ""
}

func changedFields(kind string, then, now recipe, oldLook, look look) string {
	var changed []string
	for _, field := range []struct {
		name    string
		differs bool
	}{
		{"onBake", then.Edits != now.Edits},
		{"the " + kind + "'s size", then.Size != now.Size},
		{kind + ".yaw", then.Yaw != now.Yaw || then.AutoYaw != now.AutoYaw},
		{kind + ".pitch", then.Pitch != now.Pitch},
		{kind + ".brightness", then.Brightness != now.Brightness},
		{kind + ".rotation", then.Rotation != now.Rotation},
		{kind + ".views", then.Views != now.Views || then.Count != now.Count},
		{kind + ".top", then.Top != now.Top},
		{kind + ".grid", then.Grid != now.Grid},
		{kind + ".shading", then.Relit != now.Relit},
		{"light", oldLook.Light != look.Light && !now.Relit},
		{"compress", oldLook.Compress != look.Compress},
		{"the renderer", oldLook.Renderer != look.Renderer},
	} {
		if field.differs {
			changed = append(changed, field.name)
		}
	}
	if last := len(changed) - 1; last > 0 {
		return strings.Join(changed[:last], ", ") + " and " + changed[last]
	}
	return cmp.Or(strings.Join(changed, ""), "its "+kind)
}

// keptFromOld says that the old cache holds the sprite, or remembers that it fails.
func (r *run) keptFromOld(key string) bool { return r.sprites.byKey[key].from == &r.old }

func (r *run) wasKeptFromOld(d definitionRecord) bool {
	keys := d.keys()
	return d.hasEntry() && !slices.ContainsFunc(keys[:], func(key string) bool { return key != "" && !r.keptFromOld(key) })
}

// listDefinitions sorts the definitions into the result's lists.
func (r *run) listDefinitions(result *Result, next *state) {
	result.Incomplete = r.report.has(diag.Error)
	for _, now := range next.Definitions {
		if now.Failed {
			result.Failed = append(result.Failed, now.Name)
		}
	}
	if r.target == nil {
		return
	}
	shown := &r.base
	if r.old.remembers {
		shown = &r.old
	} else if r.ignored.remembers {
		shown = &r.ignored
	}
	today := make(map[string]definitionRecord, len(next.Definitions))
	for _, now := range next.Definitions {
		today[now.Name] = now
		if !now.hasEntry() {
			continue
		}
		isBaked := r.gotNewPixels(now)
		if isBaked {
			result.Baked = append(result.Baked, now.Name)
		} else {
			result.Kept = append(result.Kept, now.Name)
		}
		if then := shown.definition(now.Name); isBaked || then.keys() != now.keys() || then.Reach != now.Reach {
			result.Updated = append(result.Updated, now.Name)
		}
	}
	for _, then := range shown.Definitions {
		if now := today[then.Name]; then.hasEntry() && !now.hasEntry() {
			result.Updated = append(result.Updated, then.Name)
			if !now.Failed {
				result.Removed = append(result.Removed, then.Name)
			}
		}
	}
	slices.Sort(result.Updated)
}

// gotNewPixels is also true of a definition that now shares another's sprite, which nothing had to draw.
func (r *run) gotNewPixels(now definitionRecord) bool {
	old, base := r.old.definition(now.Name).keys(), r.base.definition(now.Name).keys()
	for i, key := range now.keys() {
		if key == "" {
			continue
		}
		from := r.sprites.byKey[key].from
		if from == nil || from.remembers && key != old[i] && key != base[i] {
			return true
		}
	}
	return false
}
