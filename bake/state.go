package bake

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/store"
	"github.com/bakeatlas/bakeatlas/raster"
)

// revision changes whenever the same files would be loaded, sized or remembered differently.
const revision = 1

// state is what a cache remembers of the bake that wrote it. It follows from the inputs alone, and
// decides all of the cache but the places on the pages. So a cache is fresh exactly when it is whole
// and holds today's state. The keys are short because every run parses all of it.
type state struct {
	Look        look               `json:"look"`
	Models      []*modelRecord     `json:"models"`
	Definitions []definitionRecord `json:"definitions"`
	// Outcomes has, by key, the sprites that failed or have warnings.
	Outcomes map[string]*outcome `json:"outcomes,omitempty"`
	// Messages is a digest of the manifest's messages without their line numbers.
	Messages string `json:"messages"`
}

// look is the settings that concern every entry.
type look struct {
	Revision string     `json:"revision"`
	Renderer string     `json:"renderer"`
	Light    defs.Light `json:"light"`
	Compress string     `json:"compress"`
	PageSize int        `json:"pageSize"`
}

func currentRevision() string {
	return fmt.Sprintf("%d.%d.%d", revision, raster.Revision, store.Revision)
}

func lookOf(settings defs.Settings, renderer string) look {
	return look{
		Revision: currentRevision(), Renderer: renderer, Light: settings.Light,
		Compress: settings.Compress, PageSize: settings.PageSize,
	}
}

// modelRecord is what loading a model showed, which holds for as long as its sources do.
type modelRecord struct {
	// Sources starts with the model itself.
	Sources  []source `json:"s"`
	Error    string   `json:"e,omitempty"`
	Warnings []string `json:"w,omitempty"`
	// Tree is a stage.Tree, and is kept only for a model that has a hook.
	Tree json.RawMessage `json:"t,omitempty"`
	// Boxes has one for each list of edits that is in use.
	Boxes []box `json:"b,omitempty"`
}

func (m *modelRecord) name() string { return m.Sources[0].Name }

// box is a model's extent after a hook's edits, or why it has none.
type box struct {
	Edits  string     `json:"h,omitempty"`
	Bounds [6]float64 `json:"b"`
	Error  string     `json:"e,omitempty"`
	Advice []string   `json:"w,omitempty"`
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
	Name      string        `json:"n"`
	Failed    bool          `json:"f,omitempty"`
	Billboard pictureRecord `json:"b,omitzero"`
	Icon      pictureRecord `json:"i,omitzero"`
	Decision  string        `json:"d,omitempty"`
	// Reach is the distance to switch at, in texels.
	Reach float64 `json:"r,omitempty"`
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
	Model  string `json:"m"`
	Recipe recipe `json:"r,omitzero"`
	// Key is empty if nothing is to be drawn.
	Key string `json:"k,omitempty"`
}

// recipe is all that a definition adds to its model and the look.
type recipe struct {
	Icon    bool    `json:"i,omitempty"`
	Size    int     `json:"s,omitempty"`
	Yaw     float64 `json:"y,omitempty"`
	AutoYaw bool    `json:"a,omitempty"`
	Pitch   float64 `json:"p,omitempty"`
	// Brightness is a factor on linear light.
	Brightness float64    `json:"b"`
	Rotation   [3]float64 `json:"r,omitzero"`
	// Views is empty for a single one.
	Views string `json:"v,omitempty"`
	Count int    `json:"n,omitempty"`
	Top   bool   `json:"t,omitempty"`
	Grid  int    `json:"g,omitempty"`
	Relit bool   `json:"l,omitempty"`
	// Edits is a digest of what the hook does, or empty if it does nothing.
	Edits string `json:"h,omitempty"`
}

// outcome is what drawing a sprite gave, apart from pixels. It names no file, because definitions
// share a sprite whatever their files are called.
type outcome struct {
	Error string `json:"e,omitempty"`
	// PageSize is set if Error holds only for pages of that size.
	PageSize  int         `json:"p,omitempty"`
	Undecoded []undecoded `json:"u,omitempty"`
}

// undecoded is an image that a sprite was drawn without.
type undecoded struct {
	// Source is an index in the model's sources, or 0 for an embedded image, which has a Name.
	Source int    `json:"s,omitempty"`
	Name   string `json:"n,omitempty"`
	Cause  string `json:"c"`
}

func (s *state) encode() ([]byte, error) {
	encoded, err := json.Marshal(s)
	if err != nil {
		return nil, fmt.Errorf("encoding the cache's state: %w", err)
	}
	return encoded, nil
}

// decodeState returns nil for anything but a usable state.
func decodeState(encoded []byte) *state {
	var s state
	if json.Unmarshal(encoded, &s) != nil || s.Look.Revision == "" ||
		slices.ContainsFunc(s.Models, func(m *modelRecord) bool { return m == nil || len(m.Sources) == 0 }) {
		return nil
	}
	return &s
}

// nextState is the state that the cache should hold.
func (r *run) nextState() *state {
	next := &state{Look: r.look, Outcomes: r.sprites.outcomes(), Messages: digestOf(r.report.storedWithoutLines())}
	for _, m := range r.models {
		if m.record != nil {
			next.Models = append(next.Models, m.recordInUse())
		}
	}
	for _, d := range r.definitions {
		next.Definitions = append(next.Definitions, d.record(r.lua.Settings.Auto))
	}
	return next
}

// digestOf identifies a value that JSON can hold, in 128 bits.
func digestOf(value any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(value); err != nil {
		// Only a number that is not finite gets here, and the state refuses that too.
		return err.Error()
	}
	return hex.EncodeToString(hash.Sum(nil)[:sha256.Size/2])
}

// storable makes text survive JSON unchanged, so that a remembered message equals the first.
func storable(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

func allStorable(texts []string) (stored []string) {
	for _, text := range texts {
		stored = append(stored, storable(text))
	}
	return stored
}
