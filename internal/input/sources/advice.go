package sources

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
	"github.com/bakeatlas/bakeatlas/internal/run/failure"
)

// Hint guesses what was meant by the name of a model that is not found. It is empty, or follows a
// sentence. hasBase says that the game has been exported.
func (r *Roots) Hint(name string, hasBase bool) string {
	root, typed := r.split(name)
	if IsUID(name) {
		return " (no .import, .tscn or .tres file of the game has that uid, nor does the editor's list of them)"
	}
	if root == nil {
		return ""
	}
	hint := ""
	if near, found := root.Near(typed); found && path.Dir(near) == path.Dir(typed) {
		hint = fmt.Sprintf(" (did you mean %q?)", path.Base(near))
	} else if found {
		hint = fmt.Sprintf(" (did you mean %q?)", root.prefix+near)
	} else if other := r.sameFileElsewhere(name, typed); other != "" {
		return other
	}
	if IsImported(name) && (hasBase || r.IsPack) {
		hint += "; an exported game has its source models only with " + failure.ShipOption
	}
	return hint
}

// SceneUsing names a scene of the game that uses the named model, or is empty.
func (r *Roots) SceneUsing(name string) string {
	if root, model := r.split(name); root != nil && root.FS == r.res.FS {
		if scene, found := r.project.SceneUsing(model); found {
			return resScheme + scene
		}
	}
	return ""
}

// sameFileElsewhere notices a path that is right but for its res://.
func (r *Roots) sameFileElsewhere(name, typed string) string {
	if !IsImported(name) {
		if stored, err := r.res.Canonical(typed); err == nil {
			return fmt.Sprintf(" (did you mean the game's %q?)", resScheme+stored)
		}
		return ""
	}
	for _, mod := range r.mods {
		if stored, err := mod.Canonical(typed); err == nil {
			return fmt.Sprintf(" (res:// is the game's own files: for %s, the mod has to write %q)", mod.prefix+stored, stored)
		}
	}
	return ""
}

// Mirrored warns of a mod's files that are named like the game's and that nothing uses. In many games
// such a file replaces the original, so its author expects that here too.
func (r *Roots) Mirrored(used map[string]bool) (warnings []diag.Message) {
	// Each mod's own folders are searched, so that the work is not the game's files times the mods.
	originals, folders := map[string][]string{}, map[string]bool{}
	for name, isUsed := range used {
		original, isRes := strings.CutPrefix(name, resScheme)
		if !isUsed || !isRes || len(r.mods) == 0 || strings.HasSuffix(original, importSuffix) {
			continue
		}
		folded := gamefs.Fold(original)
		originals[folded] = append(originals[folded], name)
		for folder := folded; !folders[path.Dir(folder)]; folders[folder] = true {
			folder = path.Dir(folder)
		}
	}
	for _, mod := range r.mods {
		_ = fs.WalkDir(mod, ".", func(stored string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() && !folders[gamefs.Fold(stored)] {
				return fs.SkipDir
			}
			for _, name := range originals[gamefs.Fold(stored)] {
				if !used[mod.prefix+stored] {
					warnings = append(warnings, diag.Message{Level: diag.Warning, File: mod.prefix + stored, Text: fmt.Sprintf(
						"this file does not replace %s: a mod's files are used only where its Lua sets a definition's model "+
							"to a path without res://", name)})
				}
			}
			return nil
		})
	}
	return warnings
}
