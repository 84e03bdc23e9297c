//go:build unix

package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
)

// The guide's Lua blocks are saved under the name in their first line, its sh blocks are run, and
// each line of a text block must be a whole line of what the block before it printed.
func TestTheModdingGuideWorksAsWritten(t *testing.T) {
	t.Parallel()
	guide, err := os.ReadFile("../../docs/start/modding.md")
	must(t, err)
	w := newWorkspace(t, files{
		"mymod/models/birch.glb": model(cardNode("birch", unlit(green())), gltftest.Part("collider", gltftest.Quad(1, 0, 2, 1, unlit(red())))),
	})
	must(t, os.CopyFS(w.path("game"), os.DirFS("../../testdata/game")))
	var printed string
	for _, block := range regexp.MustCompile("(?s)```(\\w+)\n(.*?)\n```").FindAllStringSubmatch(string(guide), -1) {
		lines := strings.Split(block[2], "\n")
		switch block[1] {
		case "lua":
			w.write(files{strings.TrimPrefix(lines[0], "-- "): block[2]})
		case "sh":
			printed = w.typeIn(lines)
			if strings.Contains(block[2], "--strict") {
				w.wantPicture("mymod.cache", "object.birch", plainCard(green()))
			}
		case "text":
			for _, line := range lines {
				if !slices.Contains(strings.Split(withoutChance(printed), "\n"), withoutChance(line)) {
					t.Errorf("the guide shows %q, but the commands print:\n%s", line, printed)
				}
			}
		}
	}
	if !strings.Contains(string(w.read("mymod.html")), "object.birch") {
		t.Error("the page lacks the mod's billboard")
	}
}

// A Lua block is saved in the sample game under the name in its first line, and a JSON block is given to --definitions.
// check runs their hooks and gives their warnings as a bake does, without the time that drawing takes.
func TestTheManualsDefinitionsGiveNoWarning(t *testing.T) {
	t.Parallel()
	pages, _ := filepath.Glob("../../docs/*/*.md")
	checked := 0
	for _, page := range pages {
		// The modding guide has a test of its own, and the cache's manifest is no input.
		if slices.Contains([]string{"modding.md", "cache-format.md"}, filepath.Base(page)) {
			continue
		}
		text, err := os.ReadFile(page)
		must(t, err)
		for _, block := range regexp.MustCompile("(?s)```(lua|json)\n\\s*(.*?)```").FindAllStringSubmatch(string(text), -1) {
			title, _, _ := strings.Cut(block[2], "\n")
			name, line := strings.TrimPrefix(title, "-- "), "bakeatlas check game"
			if block[1] == "json" {
				name, line = "handed.json", line+" --definitions game/handed.json"
			}
			if name == title {
				t.Fatalf("%s: a Lua block does not start with the name of its file", page)
			}
			w := newWorkspace(t, nil)
			must(t, os.CopyFS(w.path("game"), os.DirFS("../../testdata/game")))
			w.write(files{"game/" + name: block[2]})
			if said := w.typeIn([]string{line}); strings.Contains(said, "warning:") || strings.Contains(said, "error:") {
				t.Errorf("%s: %s:\n%s", page, name, said)
			}
			checked++
		}
	}
	if checked == 0 {
		t.Error("the manual has no definitions")
	}
}

// withoutChance leaves out the port and the time taken, which differ from run to run.
func withoutChance(text string) string {
	return regexp.MustCompile(`127\.0\.0\.1:\d+|\b[\d.]+ ?m?s\b`).ReplaceAllString(text, "?")
}

// typeIn runs command lines, each watch until its first bake, and returns what they printed.
func (w workspace) typeIn(lines []string) (printed string) {
	for _, line := range lines {
		words := strings.Fields(line)
		command := w.command(words[0], words[1:]...)
		if strings.Contains(line, "--watch") {
			s := start(w.t, command)
			printed += s.await(".*http:.*")[0] + "\n" + s.await(".* 0 failed .*")[0] + "\n"
			s.interrupt(exitOK)
			continue
		}
		said, err := command.CombinedOutput()
		if code := exitCode(exitCodeOf(err)); code != exitOK && code != exitStale && code != exitIncomplete {
			w.t.Fatalf("%s: %v\n%s", line, err, said)
		}
		printed += string(said)
	}
	return printed
}

func TestABakeEndsByNamingTheBillboardThatTheModdingGuideMends(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, nil)
	must(t, os.CopyFS(w.path("game"), os.DirFS("../../testdata/game")))
	// Of the sample game's models only this palm leans so far that one picture is more wrong than right.
	if said := w.run(exitOK, "game", "--cache", "new.cache"); !regexp.MustCompile(`(?m)^1 of the models would gain .* the worst is object.palm3, with an expected error of [5-9]\d%$`).MatchString(said) {
		t.Errorf("the bake says:\n%s", said)
	}
}
