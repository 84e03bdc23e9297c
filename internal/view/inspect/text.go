package inspect

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

// WriteText writes the report for a terminal, with control characters escaped.
func (r *Report) WriteText(w io.Writer) error {
	var text bytes.Buffer
	fmt.Fprintf(&text, "%s and %s: %s on %s, %.0f%% full, %s of video memory (format %d)\n",
		count(r.Billboards, "billboard"), count(r.Icons, "icon"), count(r.Sprites, "sprite"), count(len(r.Pages), "page"),
		100*r.Fill, memory(r.VideoMemory), r.Format)

	var pages, entries, decisions, messages [][]string
	for number, p := range r.Pages {
		pages = append(pages, []string{
			fmt.Sprint(number), fmt.Sprintf("%d×%d", p.Width, p.Height), p.Encoding, strings.Join(p.Maps, ", "),
			fmt.Sprint(p.Sprites), fmt.Sprintf("%.0f%%", 100*p.Fill), memory(p.VideoMemory),
		})
	}
	for i := range r.Entries {
		entries = append(entries, r.Entries[i].row())
	}
	for _, id := range slices.Sorted(maps.Keys(r.Decisions)) {
		decisions = append(decisions, []string{id, r.Decisions[id]})
	}
	for _, message := range r.Messages {
		messages = append(messages, []string{message.Level, diag.Message(message).String()})
	}
	writeTable(&text, "Pages", []string{"page", "size", "encoding", "maps", "sprites", "fill", "memory"}, pages)
	writeTable(&text, "Entries, by what they cost", []string{"definition", "error", "kind", "memory", "size", "switch at", "page", "triangles", "model"}, entries)
	writeTable(&text, "The worst billboards, by the share of the silhouette that is expected to be wrong",
		[]string{"definition", "error", "kind", "try"}, r.worst())
	writeTable(&text, "Automatic decisions", nil, decisions)
	writeTable(&text, "Messages of the bake", nil, messages)
	_, err := text.WriteTo(w)
	return err
}

// Remedies has what lowers a billboard's error next, by its quality.
var Remedies = map[string]string{"": `quality = "medium"`, "medium": `quality = "high"`, "high": "a greater distance"}

// worst has a row for each of the sprites with the greatest expected errors.
func (r *Report) worst() (rows [][]string) {
	const most = 10
	listed := map[place]bool{}
	for _, e := range slices.SortedFunc(slices.Values(r.Entries), func(a, b Entry) int {
		return cmp.Or(cmp.Compare(b.ExpectedError, a.ExpectedError), cmp.Compare(a.ID, b.ID))
	}) {
		if e.ExpectedError > 0 && !listed[e.sprite] && len(rows) < most {
			rows, listed[e.sprite] = append(rows, append(e.row()[:3], Remedies[e.Quality])), true
		}
	}
	return rows
}

func (e *Entry) row() []string {
	cost, expected, kind, distance, triangles := memory(e.VideoMemory), "-", e.Kind, "-", "-"
	if e.SharedWith > 0 {
		cost += fmt.Sprintf(" for %d", e.SharedWith+1)
	}
	if e.ExpectedError > 0 {
		expected = fmt.Sprintf("%.1f%%", 100*e.ExpectedError)
	}
	if e.Kind == "billboard" {
		kind, distance = e.Shading, fmt.Sprintf("%.0f m", e.Distance)
	}
	if e.Triangles > 0 {
		triangles = fmt.Sprint(e.Triangles)
	}
	if e.Frames > 1 {
		kind += fmt.Sprintf(", %s of %d", e.Views, e.Frames)
	}
	if e.Quality != "" {
		kind = e.Quality + ": " + kind
	}
	return []string{e.ID, expected, kind, cost, fmt.Sprintf("%d×%d", e.Width, e.Height), distance, fmt.Sprint(e.Page), triangles, e.Model}
}

func writeTable(text *bytes.Buffer, title string, header []string, rows [][]string) {
	// One long cell would pad every other row to its width.
	const widestColumn = 120
	if len(rows) == 0 {
		return
	}
	if header != nil {
		rows = slices.Insert(rows, 0, header)
	}
	fmt.Fprintf(text, "\n%s\n", title)
	table := tabwriter.NewWriter(text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		line := "  "
		for i, cell := range row {
			line += diag.Printable(cell)
			switch {
			case i == len(row)-1:
			case len(cell) > widestColumn:
				line += "  "
			default:
				line += "\t"
			}
		}
		_, _ = fmt.Fprintln(table, line) // a bytes.Buffer takes every write
	}
	_ = table.Flush()
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

func memory(size int64) string {
	if size < 1<<20 {
		return fmt.Sprintf("%.1f KiB", float64(size)/(1<<10))
	}
	return fmt.Sprintf("%.1f MiB", float64(size)/(1<<20))
}
