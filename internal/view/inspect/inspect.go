// Package inspect sums up a cache's manifest: what is in it, what it costs, and what to change.
package inspect

import (
	"cmp"
	"maps"
	"slices"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
)

// Report is a summary. It marshals to the one object of `inspect --json`.
type Report struct {
	Format     int         `json:"format"`
	Light      cache.Light `json:"light"`
	Billboards int         `json:"billboards"`
	Icons      int         `json:"icons"`
	// Sprites counts the entries that share their pixels as one.
	Sprites int `json:"sprites"`
	// Fill is the share of all pages' area that frames cover.
	Fill float64 `json:"fill"`
	// VideoMemory is in bytes, as everywhere in a report.
	VideoMemory int64  `json:"videoMemory"`
	Pages       []Page `json:"pages"`
	// Entries has the costliest first.
	Entries []Entry `json:"entries"`
	// MoreViews has the billboards of one view that change with the side they are seen from, the most
	// changing first.
	MoreViews []Gain            `json:"moreViews"`
	Decisions map[string]string `json:"decisions"`
	Messages  []cache.Message   `json:"messages"`
}

// Page sums up one page.
type Page struct {
	Width       int      `json:"width"`
	Height      int      `json:"height"`
	Encoding    string   `json:"encoding"`
	Maps        []string `json:"maps"`
	Sprites     int      `json:"sprites"`
	Fill        float64  `json:"fill"`
	VideoMemory int64    `json:"videoMemory"`

	covered int64 // pixels
}

// Entry sums up one billboard or icon.
type Entry struct {
	ID string `json:"id"`
	// Kind is "billboard" or "icon".
	Kind    string `json:"kind"`
	Model   string `json:"model"`
	Views   string `json:"views"`
	Shading string `json:"shading"`
	Page    int    `json:"page"`
	Frames  int    `json:"frames"`
	// Width and Height are those of the largest frame, in pixels.
	Width    int     `json:"width"`
	Height   int     `json:"height"`
	Distance float64 `json:"distance"`
	// VideoMemory is the sprite's share of its page, by the area of its frames.
	VideoMemory int64 `json:"videoMemory"`
	// SharedWith counts the other entries that have the same sprite, and so cost nothing more.
	SharedWith int `json:"sharedWith"`
	// Triangles, Sway, Quality and ExpectedError are cache.Entry's.
	Triangles     int      `json:"triangles,omitempty"`
	Sway          *float64 `json:"sway,omitempty"`
	Quality       string   `json:"quality,omitempty"`
	ExpectedError float64  `json:"expectedError,omitempty"`

	sprite  place
	covered int64 // pixels
}

// place identifies a sprite by its first frame.
type place struct {
	page int
	rect [4]int
}

// Gain is a billboard that more views would improve.
type Gain struct {
	ID string `json:"id"`
	// Variation is cache.Entry's.
	Variation float64 `json:"variation"`
}

// leastVariation is the change of silhouette below which more views are not worth their memory.
const leastVariation = 0.1

// New sums up the manifest of a cache that package cache has opened.
func New(manifest *cache.Manifest) *Report {
	r := &Report{
		Format: manifest.Format, Light: manifest.Light, Billboards: len(manifest.Billboards), Icons: len(manifest.Icons),
		Pages: []Page{}, Entries: []Entry{}, MoreViews: []Gain{},
		Decisions: map[string]string{}, Messages: append([]cache.Message{}, manifest.Messages...),
	}
	maps.Copy(r.Decisions, manifest.Decisions)
	for _, page := range manifest.Pages {
		r.Pages = append(r.Pages, Page{
			Width: page.Width, Height: page.Height, Encoding: page.Encoding,
			Maps: slices.Sorted(maps.Keys(page.Maps)), VideoMemory: spritepages.PageMemory(page),
		})
	}
	for id, entry := range manifest.Billboards {
		r.Entries = append(r.Entries, newEntry(id, "billboard", &entry))
		if len(entry.Frames) == 1 && entry.Variation >= leastVariation {
			r.MoreViews = append(r.MoreViews, Gain{id, entry.Variation})
		}
	}
	for id, entry := range manifest.Icons {
		r.Entries = append(r.Entries, newEntry(id, "icon", &entry))
	}
	r.shareOutPages()
	slices.SortFunc(r.Entries, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(b.VideoMemory, a.VideoMemory), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind))
	})
	slices.SortFunc(r.MoreViews, func(a, b Gain) int {
		return cmp.Or(cmp.Compare(b.Variation, a.Variation), cmp.Compare(a.ID, b.ID))
	})
	return r
}

func newEntry(id, kind string, from *cache.Entry) Entry {
	first := from.Frames[0]
	entry := Entry{
		ID: id, Kind: kind, Model: from.Model, Views: from.Views, Shading: from.Shading,
		Page: first.Page, Frames: len(from.Frames), Distance: from.Distance, sprite: place{first.Page, first.Rect},
		Triangles: from.Triangles, Sway: from.Sway, Quality: from.Quality, ExpectedError: from.ExpectedError,
	}
	for _, frame := range from.Frames {
		width, height := frame.Rect[2], frame.Rect[3]
		entry.covered += int64(width * height)
		if width*height > entry.Width*entry.Height {
			entry.Width, entry.Height = width, height
		}
	}
	return entry
}

func (r *Report) shareOutPages() {
	users := map[place]int{}
	for _, entry := range r.Entries {
		if users[entry.sprite]++; users[entry.sprite] == 1 {
			r.Pages[entry.Page].Sprites++
			r.Pages[entry.Page].covered += entry.covered
		}
	}
	r.Sprites = len(users)
	for i := range r.Entries {
		entry := &r.Entries[i]
		page := &r.Pages[entry.Page]
		entry.SharedWith = users[entry.sprite] - 1
		entry.VideoMemory = int64(float64(page.VideoMemory) * float64(entry.covered) / float64(page.covered))
	}
	var covered, area float64
	for i := range r.Pages {
		page := &r.Pages[i]
		page.Fill = float64(page.covered) / float64(page.Width*page.Height)
		covered, area = covered+float64(page.covered), area+float64(page.Width*page.Height)
		r.VideoMemory += page.VideoMemory
	}
	if area > 0 {
		r.Fill = covered / area
	}
}
