package update

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// wholeCache is the key in Next.Stale for a reason that concerns no single definition.
const wholeCache = "cache"

// staleReasons decides whether the cache has to be written: it does if there is any reason.
func (n *Next) staleReasons() map[string]string {
	reasons := map[string]string{}
	if n.facts.Old.Problem != "" {
		reasons[wholeCache] = "the cache " + n.facts.Old.Problem
	}
	for _, now := range n.today.Definitions {
		if reason := n.whyStale(now); reason != "" {
			reasons[now.Name] = reason
		}
	}
	for _, then := range n.facts.Old.Definitions {
		if n.today.Definition[then.Name] == nil {
			reasons[then.Name] = "it was removed"
		}
	}
	if len(reasons) == 0 && !bytes.Equal(n.encoded, n.facts.Old.Sprites.State) {
		switch {
		case n.today.Settings == n.facts.Old.Settings:
			reasons[wholeCache] = "the warnings and failures changed"
		case n.today.Settings.PageSize != n.facts.Old.Settings.PageSize:
			reasons[wholeCache] = "pageSize changed"
		default:
			reasons[wholeCache] = "the settings changed"
		}
	}
	return reasons
}

// whyStale names a cause before its effects: a changed file, then a failure, then what is asked for.
func (n *Next) whyStale(now state.Definition) string {
	then := n.facts.Old.Definition[now.Name]
	switch {
	case !n.facts.Old.HasState && n.wasKeptFromOld(now):
		return ""
	case n.facts.Old.Problem == previous.OtherVersion:
		return "the cache " + previous.OtherVersion
	case then == nil:
		return "it is not in the cache"
	}
	return cmp.Or(
		n.changedInput(then.Billboard, now.Billboard),
		n.changedInput(then.Icon, now.Icon),
		changedFailure(then.Failed, now.Failed),
		changedGoal(*then, now),
		n.changedPicture("billboard", then.Billboard, now.Billboard),
		n.changedPicture("icon", then.Icon, now.Icon),
		changedDecision(*then, now),
	)
}

func (n *Next) changedInput(then, now state.Picture) string {
	switch {
	case then.Model == "" || now.Model == "":
		return ""
	case then.Model != now.Model:
		return "its model is now " + now.Model
	case then.UID != now.UID:
		return "its model is now named " + cmp.Or(now.UID, now.Model)
	}
	reason := cmp.Or(changedSource(now.Model, n.facts.Old.Model[now.Model], n.today.Model[now.Model]), changedTexture(then.Textures, now.Textures))
	if reason == "" && n.facts.Old.Settings.Revision != n.today.Settings.Revision {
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

// changedGoal comes before the recipe, whose size and views follow from the goal. A check only guesses
// those for a model that it would have to measure.
func changedGoal(then, now state.Definition) string {
	switch {
	case then.Billboard.Key == "" || now.Billboard.Key == "":
		return ""
	case then.Quality != now.Quality:
		return "billboard.quality changed"
	case then.Distance != now.Distance:
		return "the billboard's distance changed"
	case now.Quality != "" && then.Billboard.Recipe.Edits != now.Billboard.Recipe.Edits:
		return "onBake changed"
	}
	return ""
}

func (n *Next) changedPicture(kind string, then, now state.Picture) string {
	switch {
	case then.Key == "" && now.Key != "":
		return "its " + kind + " is new"
	case then.Key != "" && now.Key == "":
		return "its " + kind + " is gone"
	case then.Key != now.Key && now.Recipe.IsStandIn():
		return "its " + kind + " is now the one that the game came with"
	case then.Key != now.Key && then.Recipe.IsStandIn():
		return "its " + kind + " is now the one that it asks for"
	case then.Key != now.Key:
		return changedFields(kind, then.Recipe, now.Recipe, n.facts.Old.Settings, n.today.Settings) + " changed"
	case now.Key == "" || n.keptFromOld(now.Key):
		return ""
	case n.facts.Old.Settings.PageSize != n.today.Settings.PageSize:
		return "pageSize changed"
	}
	return "its " + kind + " is damaged"
}

func changedDecision(then, now state.Definition) string {
	switch {
	case now.DistanceInTexels != then.DistanceInTexels || now.Scale != then.Scale:
		return "spawn.scaleRange or the settings in auto changed"
	case now.Sway != then.Sway:
		return "billboard.sway changed"
	case now.Decision == then.Decision:
		return ""
	case now.Billboard.Key == "":
		return "the reason why it has no billboard changed"
	}
	return "the reason for its size changed"
}

func changedSource(name string, then, now *state.Model) string {
	switch {
	case then == nil && now == nil:
		return ""
	case then == nil && now.Sources[0].Name != name:
		return name + " has a new snapshot"
	case then == nil:
		return name + " can be read again"
	case now == nil && then.Sources[0].Name != name:
		return name + " needs a new snapshot"
	case now == nil:
		return name + " cannot be read"
	}
	return firstDifference(then.Sources, now.Sources)
}

// changedTexture compares the files that a hook names.
func changedTexture(then, now []sources.Source) string {
	if !slices.EqualFunc(then, now, func(a, b sources.Source) bool { return a.Name == b.Name && a.Asked == b.Asked }) {
		return "onBake changed"
	}
	return firstDifference(then, now)
}

// firstDifference is the cause of the rest, because each file is named by those before it.
func firstDifference(then, now []sources.Source) string {
	for i := range min(len(then), len(now)) {
		switch old, s := then[i], now[i]; {
		case old == s:
		case s.Sum == sources.Missing:
			return s.Name + " is missing"
		case old.Sum == sources.Missing:
			return s.Name + " appeared"
		default:
			return s.Name + " changed"
		}
	}
	return ""
}

func changedFields(kind string, then, now state.Recipe, oldSettings, settings state.Settings) string {
	var changed []string
	for _, field := range []struct {
		name    string
		differs bool
	}{
		{"onBake", then.Edits != now.Edits},
		{"the level of detail", then.Level != now.Level},
		{"the " + kind + "'s size", then.Size != now.Size},
		{kind + ".yaw", then.Yaw != now.Yaw || then.AutoYaw != now.AutoYaw || then.AnyYaw != now.AnyYaw && then.Views == now.Views},
		{kind + ".pitch", then.Pitch != now.Pitch},
		{kind + ".brightness", then.Brightness != now.Brightness},
		{kind + ".rotation", then.Rotation != now.Rotation},
		{kind + ".views", then.Views != now.Views || then.Count != now.Count || then.Rows != now.Rows},
		{kind + ".top", then.Top != now.Top},
		{kind + ".grid", then.Grid != now.Grid},
		{kind + ".shading", then.Relit != now.Relit},
		{"light", oldSettings.Light != settings.Light && !now.Relit},
		{"compress", oldSettings.Compress != settings.Compress || then.Compress != now.Compress},
		{"its size on the screen", then.ScreenPixel != now.ScreenPixel && then.Size == now.Size},
		{"the renderer", oldSettings.Renderer != settings.Renderer},
	} {
		if field.differs {
			changed = append(changed, field.name)
		}
	}
	return cmp.Or(diag.List(changed), "its "+kind)
}

// keptFromOld says that the old cache holds the sprite, or remembers that it fails.
func (n *Next) keptFromOld(key string) bool { return n.sprites[key].From == n.facts.Old }

func (n *Next) wasKeptFromOld(d state.Definition) bool {
	keys := d.Keys()
	return d.HasEntry() && !slices.ContainsFunc(keys[:], func(key string) bool { return key != "" && !n.keptFromOld(key) })
}
