package inspect_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/view/inspect"
)

// pageBytes is what a page of 8×8 pixels takes with its mip chain.
const pageBytes = 4 * (64 + 16 + 4 + 1)

func manifest() *cache.Manifest {
	entry := func(page int, variation float64, rects ...[4]int) cache.Entry {
		e := cache.Entry{Model: "res://m.glb", Views: "ring", Shading: "lit", Distance: 40, Variation: variation}
		e.Triangles = 1200 * (len(rects) - 1)
		for _, rect := range rects {
			e.Frames = append(e.Frames, cache.Frame{Page: page, Rect: rect})
		}
		return e
	}
	page := cache.Page{Width: 8, Height: 8, Encoding: "png", Maps: map[string]string{"color": "c"}}
	return &cache.Manifest{
		Format: 1, Pages: []cache.Page{page, page},
		Billboards: map[string]cache.Entry{
			"object.ball":  entry(0, 0.01, [4]int{0, 0, 4, 6}),
			"object.palm":  entry(0, 0.3, [4]int{4, 0, 2, 4}),
			"object.twin":  entry(0, 0.3, [4]int{4, 0, 2, 4}),
			"object.fence": entry(0, 0.8, [4]int{6, 0, 2, 2}),
			"object.hut":   entry(0, 0.9, [4]int{0, 6, 2, 2}, [4]int{2, 6, 4, 2}),
		},
		Icons:     map[string]cache.Entry{"item.axe": entry(1, 0.9, [4]int{0, 0, 4, 4})},
		Decisions: map[string]string{"object.pebble\x1b[2J": "no billboard: 0.2 m is\tunder 2 m\n"},
		Messages:  []cache.Message{{Level: "warning", File: "defs/a.lua", Line: 3, ID: "object.palm", Text: "no texture"}},
	}
}

func TestASharedSpriteCountsOnceAndEntriesShareOutTheirPage(t *testing.T) {
	report := inspect.New(manifest())
	if report.Sprites != 5 || report.Pages[0].Fill != 48.0/64 || report.Fill != 0.5 || report.VideoMemory != 2*pageBytes {
		t.Errorf("got %+v", report)
	}
	var ids []string
	var costs []int64
	for _, entry := range report.Entries {
		ids, costs = append(ids, entry.ID), append(costs, entry.VideoMemory)
	}
	if !slices.Equal(ids, []string{"item.axe", "object.ball", "object.hut", "object.palm", "object.twin", "object.fence"}) ||
		!slices.Equal(costs, []int64{pageBytes, pageBytes / 2, pageBytes / 4, pageBytes / 6, pageBytes / 6, pageBytes / 12}) {
		t.Errorf("%q cost %v", ids, costs)
	}
}

func TestOnlyOneViewBillboardsThatChangeWouldGainFromMoreViews(t *testing.T) {
	want := []inspect.Gain{{ID: "object.fence", Variation: 0.8}, {ID: "object.palm", Variation: 0.3}, {ID: "object.twin", Variation: 0.3}}
	if got := inspect.New(manifest()).MoreViews; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestTheTextHasEveryPartAndNoControlCharacters(t *testing.T) {
	var text strings.Builder
	if err := inspect.New(manifest()).WriteText(&text); err != nil {
		t.Fatal(err)
	}
	words := strings.Join(strings.Fields(text.String()), " ")
	for _, want := range []string{
		"5 billboards and 1 icon: 5 sprites on 2 pages, 50% full, 0.7 KiB of video memory",
		"0 8×8 png color 4 75% 0.3 KiB",
		"object.hut - lit, ring of 2 0.1 KiB 4×2 40 m 0 1200 res://m.glb",
		"object.ball - lit 0.2 KiB 4×6 40 m 0 - res://m.glb",
		"object.twin - lit 0.1 KiB for 2",
		"no billboard: 0.2 m is",
		"defs/a.lua:3: object.palm:",
	} {
		if !strings.Contains(words, want) {
			t.Errorf("%q is not in:\n%s", want, &text)
		}
	}
	if strings.ContainsAny(text.String(), "\x1b\t") {
		t.Errorf("control characters in %q", &text)
	}
}

func TestTheTextRanksEachSpriteWithAKnownErrorOnce(t *testing.T) {
	m := manifest()
	ranking := func() string {
		var text strings.Builder
		if err := inspect.New(m).WriteText(&text); err != nil {
			t.Fatal(err)
		}
		_, rest, _ := strings.Cut(text.String(), "expected to be wrong")
		table, _, _ := strings.Cut(rest, "\n\n")
		return strings.Join(strings.Fields(table), " ")
	}
	if got := ranking(); got != "" {
		t.Errorf("a cache without expected errors has the ranking %q", got)
	}
	for id, expected := range map[string]float64{"object.ball": 0.02, "object.palm": 0.4, "object.twin": 0.4, "object.hut": 0.125} {
		entry := m.Billboards[id]
		if entry.ExpectedError = expected; len(entry.Frames) > 1 {
			entry.Quality = "medium"
		}
		m.Billboards[id] = entry
	}
	const want = `definition error kind try object.palm 40.0% lit quality = "medium" ` +
		`object.hut 12.5% medium: lit, ring of 2 quality = "high" object.ball 2.0% lit quality = "medium"`
	if got := ranking(); got != want {
		t.Errorf("got %s", got)
	}
}

func TestAnEmptyCacheHasEmptyListsInJSON(t *testing.T) {
	text, err := json.Marshal(inspect.New(&cache.Manifest{Format: 1}))
	if err != nil || strings.Contains(string(text), "null") {
		t.Errorf("%s, %v", text, err)
	}
}
