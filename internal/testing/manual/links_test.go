// Package manual tests the links between the README, the changelog and the pages under docs.
package manual

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bakeatlas/bakeatlas/internal/testing/checkout"
)

// prose gives a page's text without its blocks of code.
func prose(files fs.FS, page string) string {
	text, _ := fs.ReadFile(files, page) // A folder or a missing file has no headings.
	return regexp.MustCompile("(?s)```.*?```").ReplaceAllString(string(text), "")
}

// anchors names a page's headings as GitHub does.
func anchors(text string) (names []string) {
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)`).FindAllStringSubmatch(text, -1) {
		name := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		names = append(names, strings.ReplaceAll(name, " ", "-"))
	}
	return names
}

// faults lists the links that lead nowhere, and the files under docs that no link leads to.
func faults(t *testing.T, files fs.FS) (found []string) {
	t.Helper()
	var docs []string
	if err := fs.WalkDir(files, "docs", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			docs = append(docs, name)
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	linked := map[string]bool{}
	for _, page := range append([]string{"README.md", "CHANGELOG.md"}, docs...) {
		if path.Ext(page) != ".md" {
			continue
		}
		for _, link := range regexp.MustCompile(`\]\(([^):]+)\)`).FindAllStringSubmatch(prose(files, page), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = path.Join(path.Dir(page), file)
				linked[target] = true
			}
			if _, err := fs.Stat(files, target); err != nil || anchor != "" && !slices.Contains(anchors(prose(files, target)), anchor) {
				found = append(found, page+" links to "+link[1])
			}
		}
	}
	for _, file := range docs {
		if !linked[file] {
			found = append(found, "nothing links to "+file)
		}
	}
	return found
}

func TestEveryLinkLeadsSomewhereAndEveryPageAndImageIsLinked(t *testing.T) {
	for _, fault := range faults(t, os.DirFS(checkout.Root())) {
		t.Error(fault)
	}
}

func TestEveryKindOfBrokenLinkIsFound(t *testing.T) {
	got := faults(t, fstest.MapFS{
		"README.md":  {Data: []byte("[a](docs/a.md#a-mods-name) [b](docs/b.md) [c](docs/a.md#code) [d](https://go.dev)")},
		"docs/a.md":  {Data: []byte("## A mod's name\n```\n# code\n```\n[e](#gone) [f](../README.md)")},
		"docs/c.png": {},
	})
	want := []string{
		"README.md links to docs/b.md", "README.md links to docs/a.md#code", "docs/a.md links to #gone", "nothing links to docs/c.png",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
