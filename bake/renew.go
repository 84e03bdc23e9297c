package bake

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode"

	"github.com/bakeatlas/bakeatlas/internal/input/sources"
)

const bakeScript = "addons/bakeatlas/bake.gd"

// renewal tells the user how to renew the snapshots that this run needs. project is the folder of res://.
func (o Options) renewal(project string) string {
	words := []string{"godot", "--path", project, "-s", bakeScript, "--"}
	// Godot changes to the project's folder, so the paths after it are absolute.
	add := func(flag, path string) {
		if absolute, err := filepath.Abs(path); err == nil && path != "" {
			words = append(words, flag, absolute)
		}
	}
	if !sources.SameFile(o.Game, project) {
		add("--game", o.Game)
	}
	for _, mod := range o.Mods {
		add("--mod", mod)
	}
	add("--settings", o.Settings)
	add("--definitions", o.Definitions)
	if words[len(words)-1] == "--" {
		words = words[:len(words)-1]
	}
	if _, err := os.Stat(filepath.Join(project, bakeScript)); err != nil {
		return "copy the addon to addons/bakeatlas, and run: " + commandLine(words)
	}
	if o.Definitions != "" {
		// The editor's button bakes the Lua's definitions, which need not name these scenes.
		return "run: " + commandLine(words)
	}
	return "click Bake Billboards in the editor, or run: " + commandLine(words)
}

// commandLine quotes what this system's shell would take apart.
func commandLine(words []string) string {
	for i, word := range words {
		switch {
		case !strings.ContainsFunc(word, isSpecial):
		case runtime.GOOS == "windows":
			words[i] = `"` + word + `"`
		default:
			words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(words, " ")
}

func isSpecial(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:"+string(filepath.Separator), r)
}
