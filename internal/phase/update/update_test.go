package update_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/previous"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/phase/draw"
	"github.com/bakeatlas/bakeatlas/internal/phase/plan"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey/caches"
	"github.com/bakeatlas/bakeatlas/internal/phase/update"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
)

var pages = spritepages.Options{PageSize: 256, Encoding: "png"}

// tree is what the earlier phases give for one definition, whose sprite old holds or that has just been drawn.
func tree(t *testing.T, old *previous.Cache) update.Input {
	t.Helper()
	definitions := []defs.Definition{{Name: "object.tree", MaxScale: 1}}
	definitions[0].Billboard.Model = defs.Model{Path: "tree.glb", File: "defs/a.lua", Line: 7}
	picture := plan.Picture{
		Request: &survey.Request{Definition: &definitions[0]}, Box: state.Measurement{Values: []float64{0, 0, 0, 1, 2, 1}},
		Picture: state.Picture{Model: "tree.glb", Key: "key", Recipe: state.Recipe{Size: 20}}, Distance: 35,
	}
	in := update.Input{Facts: survey.Facts{Definitions: definitions, Set: caches.Set{Old: old, Base: &previous.Cache{}, Shown: old}}, Pages: pages}
	if stored := old.Sprites.Sprite("key"); stored != nil {
		picture.Stored = &plan.Stored{Outcome: state.Outcome{Key: "key"}, Pixels: stored, From: old}
	} else {
		pixels, err := pages.Cut("key", spritetest.Sprite(1, spritetest.Shape{Width: 10, Height: 20}), false, spritetest.Memory())
		spritetest.Check(t, err)
		in.Outcomes = []draw.Outcome{{Outcome: state.Outcome{Key: "key"}, Pixels: pixels}}
	}
	record := state.Model{Sources: []sources.Source{{Name: "tree.glb", Sum: "sha256:1"}, {Name: "leaf.png", Sum: "sha256:2"}}}
	in.Plans = []plan.Plan{{Model: survey.Model{Name: "tree.glb", Recalled: caches.Recalled{Record: record}}, Pictures: []plan.Picture{picture}}}
	return in
}

func written(t *testing.T) (*previous.Cache, *cache.Cache) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "cache")
	file, err := os.Create(path)
	spritetest.Check(t, err)
	spritetest.Check(t, update.Compare(tree(t, &previous.Cache{})).Write(t.Context(), file, spritetest.Memory()))
	spritetest.Check(t, file.Close())
	old, err := previous.Open(path)
	spritetest.Check(t, err)
	t.Cleanup(old.Close)
	opened, err := cache.Open(path)
	spritetest.Check(t, err)
	return old, opened
}

func TestWhatWasWrittenIsInTheManifestAndIsNotStale(t *testing.T) {
	old, opened := written(t)
	entry := opened.Manifest.Billboards["object.tree"]
	if entry.Distance != 35 || entry.Bounds != [6]float64{0, 0, 0, 1, 2, 1} || entry.Sources["leaf.png"] != "sha256:2" {
		t.Errorf("the entry is %+v", entry)
	}
	next := update.Compare(tree(t, old))
	if want := (update.Changes{Baked: []string{}, Kept: []string{"object.tree"}, Removed: []string{}, Updated: []string{}}); len(next.Stale) > 0 || !reflect.DeepEqual(next.Changes(), want) {
		t.Errorf("the same input is stale for %v, with %+v", next.Stale, next.Changes())
	}
}

func TestAStaleReasonNamesTheCauseAndNotItsEffects(t *testing.T) {
	old, _ := written(t)
	redrawn := func(in *update.Input, size int) {
		picture := &in.Plans[0].Pictures[0]
		picture.Key, picture.Stored, picture.Recipe.Size = "other", nil, size
	}
	for want, change := range map[string]func(*update.Input){
		"leaf.png is missing":          func(in *update.Input) { redrawn(in, 30); in.Plans[0].Model.Record.Sources[1].Sum = sources.Missing },
		"the billboard's size changed": func(in *update.Input) { redrawn(in, 30) },
		"light changed":                func(in *update.Input) { redrawn(in, 20); in.Settings.Light.Yaw = 10 },
		"billboard.quality changed": func(in *update.Input) {
			redrawn(in, 30)
			in.Plans[0].Pictures[0].Quality, in.Plans[0].Pictures[0].Recipe.Compact = defs.High, true
		},
		"it was removed": func(in *update.Input) { in.Facts.Definitions, in.Plans = nil, nil },
	} {
		in := tree(t, old)
		change(&in)
		if got := update.Compare(in).Stale; !maps.Equal(got, map[string]string{"object.tree": want}) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAFailureIsWordedAtItsDefinitionAndStoredOnlyIfItIsRemembered(t *testing.T) {
	for why, stored := range map[failure.Why]int{failure.Invalid: 1, failure.Temporary: 0} {
		in := tree(t, &previous.Cache{})
		in.Plans[0].Pictures[0].Failure = failure.Failure{What: failure.Model, Why: why, Text: "cut short"}
		next := update.Compare(in)
		messages := update.Messages(next.Log.Stored, next.Log.Temporary)
		if !slices.Equal(next.Failed, []string{"object.tree"}) || len(next.Log.Stored) != stored || len(messages) != 1 || messages[0].Line != 7 {
			t.Errorf("%v failed, with %+v", next.Failed, next.Log)
		}
	}
}
