package survey_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/glb"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/phase/survey"
	"github.com/bakeatlas/bakeatlas/internal/quality"
	"github.com/bakeatlas/bakeatlas/internal/run/cores"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// readCard is a kind of source that is no glTF: a text file that names another, which holds a width and a height.
func readCard(files fs.FS, path string, options glb.Options) (*glb.Model, error) {
	other, err := fs.ReadFile(files, path)
	if err != nil {
		return nil, err
	}
	text, err := fs.ReadFile(files, string(other))
	if err != nil {
		return nil, err
	}
	var width, height float32
	if _, err := fmt.Sscan(string(text), &width, &height); err != nil {
		return nil, err
	}
	card := gltftest.GLB(gltftest.Part("card", gltftest.Quad(0, 0, width, height, gltftest.Material{})))
	return glb.Load(fstest.MapFS{"card.glb": {Data: card}}, "card.glb", options)
}

func surveyed(t *testing.T, files map[string]string, fault func(string) error) (*survey.Surveyor, survey.Facts) {
	t.Helper()
	game := t.TempDir()
	for name, content := range files {
		path := filepath.Join(game, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(content), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	roots, _, err := sources.Open(game, "", nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(roots.Close)
	surveyor := survey.New(survey.Input{Roots: roots, Cache: filepath.Join(game, "cache"), Cores: cores.New(1), Read: readCard, Fault: fault})
	facts, err := surveyor.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return surveyor, facts
}

func signs() map[string]string {
	return map[string]string{"sign.card": "sizes.txt", "sizes.txt": "3 2", "defs/a.lua": `
		def.object.a = { model = "sign.card", icon = true }
		def.object.b = { model = "Sign.CARD", onBake = function(stage) stage:get_object("card").transform.scale = { x = 2, y = 2, z = 2 } end }
		def.object.none = { model = "sign.card", billboard = false }`}
}

func TestRequestsAreGroupedByTheirFileHoweverItIsSpelt(t *testing.T) {
	_, facts := surveyed(t, signs(), nil)
	if len(facts.Models) != 1 || facts.Models[0].Name != "sign.card" {
		t.Fatalf("the models are %+v", facts.Models)
	}
	var asked []string
	for _, r := range facts.Models[0].Requests {
		asked = append(asked, fmt.Sprint(r.Definition.Name, " ", r.Icon, " ", len(r.Edits)))
	}
	if want := []string{"object.a false 0", "object.a true 0", "object.b false 1"}; !slices.Equal(asked, want) {
		t.Errorf("the requests are %q, want %q: %v", asked, want, facts.Log)
	}
}

func TestEveryFileThatAReaderOpensIsASource(t *testing.T) {
	surveyor, facts := surveyed(t, signs(), nil)
	m, _ := surveyor.Load(facts.Models[0])
	var names []string
	for _, source := range m.Record.Sources {
		if names = append(names, source.Name); !strings.HasPrefix(source.Sum, "sha256:") {
			t.Errorf("%s has the sum %q", source.Name, source.Sum)
		}
	}
	if !slices.Equal(names, []string{"sign.card", "sizes.txt"}) {
		t.Errorf("the sources are %q", names)
	}
}

func TestAMeasurementIsOfTheModelAsItsHookLeavesIt(t *testing.T) {
	surveyor, facts := surveyed(t, signs(), nil)
	before, loaded := surveyor.Load(facts.Models[0])
	plain, edited, profile := state.Question{}, state.Question{Edits: before.Requests[2].EditsDigest}, state.Question{Kind: state.Profile}
	after := survey.Measure(before, loaded, []state.Question{profile, edited, plain}, func(*glb.Model) (quality.Profile, error) {
		return quality.Profile{}, errors.New("too much overdraw")
	})
	for q, want := range map[state.Question][]float64{plain: {0, 0, 0, 3, 2, 0}, edited: {0, 0, 0, 6, 4, 0}} {
		if got, _ := after.Record.Measurement(q); !slices.Equal(got.Values, want) {
			t.Errorf("the box for %+v is %v, want %v", q, got.Values, want)
		}
	}
	if got, _ := after.Record.Measurement(profile); got.Failure != (failure.Failure{What: failure.Model, Why: failure.Invalid, Text: "too much overdraw"}) {
		t.Errorf("a measurement that fails is %+v", got)
	}
	if len(before.Record.Measurements) != 0 {
		t.Error("measuring changed the facts that it was given")
	}
}

func TestOnlyAFailureThatTheContentDecidesIsRemembered(t *testing.T) {
	for want, files := range map[failure.Why]map[string]string{
		failure.NotFound:  {},
		failure.Invalid:   {"sign.card": "sizes.txt", "sizes.txt": "wide"},
		failure.Temporary: {"sign.card": "locked.txt", "locked.txt": "3 2"},
	} {
		files["defs/a.lua"] = `def.object.a = { model = "sign.card" }`
		surveyor, facts := surveyed(t, files, func(operation string) error {
			if operation == "source locked.txt" {
				return errors.New("it is locked")
			}
			return nil
		})
		m, _ := surveyor.Load(facts.Models[0])
		if got := m.Record.Failure; got.Why != want || got.Remembered() == (want == failure.Temporary) || m.Loadable() {
			t.Errorf("got %+v, want the cause %d", got, want)
		}
	}
}
