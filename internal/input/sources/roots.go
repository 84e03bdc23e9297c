// Package sources finds, reads and hashes the files that models are made from. A file's name is
// "res://<path>", "mod://<mod>/<path>", or a plain path in the game's folder.
package sources

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/input/project"
)

const (
	resScheme = "res://"
	modScheme = "mod://"
	// maxSettingsBytes stops a --settings that names a device or a film.
	maxSettingsBytes = 16 << 20
)

// root is a folder or pack that paths are relative to.
type root struct {
	*gamefs.FS
	// location is as the user gave it, and is only for errors.
	location string
	// prefix turns a path into the name that the cache and the messages use.
	prefix string
}

// IsImported says that the named model goes through Godot's importer.
func IsImported(name string) bool { return strings.HasPrefix(name, resScheme) }

// IsUID says that the name is a uid, which Files.Canonical turns into a path.
func IsUID(name string) bool { return strings.HasPrefix(name, project.UIDScheme) }

// ModFolder is what the names of a mod's files start with.
func ModFolder(mod string) string { return modScheme + mod + "/" }

// ModOf gives the mod that a name is the folder or a file of, and is empty for any other name.
func ModOf(name string) string {
	rest, inMod := strings.CutPrefix(name, modScheme)
	if !inMod {
		return ""
	}
	mod, _, _ := strings.Cut(rest, "/")
	return mod
}

// Roots are all the places that a run may read.
type Roots struct {
	// game holds the game's Lua, and the models that it names without res://.
	game, res *root
	mods      []*root
	project   *project.Project
	// IsPack says that res:// is, wholly or in part, a pack.
	IsPack bool
	// Packs has the location of res://, and then those of its patches, as the user gave them.
	Packs    []string
	byPrefix map[string]*root
	group    *gamefs.Group
	// siblings has, for each folder that was listed, the names in it by their folded spelling.
	siblings map[string]map[string][]string
}

// Open opens the game, its res:// if that is elsewhere, the patches to res://, and the mods. A mod that
// cannot be opened is left out, with an error in skipped.
func Open(gameFolder, resFolder string, patches, mods []string) (r *Roots, skipped []error, err error) {
	if gameFolder == "" {
		return nil, nil, errors.New("no game folder is given")
	}
	r = &Roots{
		byPrefix: map[string]*root{}, siblings: map[string]map[string][]string{},
		group: gamefs.NewGroup(slices.Concat([]string{gameFolder, resFolder}, patches, mods)...),
	}
	if err := r.openGame(gameFolder, cmp.Or(resFolder, gameFolder), patches); err != nil {
		r.Close()
		return nil, nil, err
	}
	var seen []os.FileInfo
	for _, location := range mods {
		if info, err := os.Stat(location); err == nil {
			if slices.ContainsFunc(seen, func(other os.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen = append(seen, info)
		}
		mod, err := r.open(location)
		if err != nil {
			skipped = append(skipped, err)
			continue
		}
		r.mods = append(r.mods, r.name(mod, r.modPrefix(location)))
	}
	return r, skipped, nil
}

func (r *Roots) openGame(gameFolder, resFolder string, patches []string) error {
	res, err := r.open(resFolder, patches...)
	if err != nil {
		return err
	}
	game := res
	if !SameFile(gameFolder, resFolder) {
		if game, err = r.open(gameFolder); err != nil {
			return err
		}
	}
	r.game, r.res = r.name(game, ""), r.name(res, resScheme)
	r.project = project.New(res.FS)
	r.Packs = append([]string{resFolder}, patches...)
	r.IsPack = slices.ContainsFunc(r.Packs, isFile)
	return nil
}

func isFile(location string) bool {
	info, err := os.Stat(location)
	return err == nil && !info.IsDir()
}

func (r *Roots) open(location string, patches ...string) (root, error) {
	opened, err := r.group.Open(location, patches...)
	return root{FS: opened, location: location}, err
}

func (r *Roots) name(opened root, prefix string) *root {
	opened.prefix = prefix
	r.byPrefix[prefix] = &opened
	return &opened
}

// modPrefix names a mod after its folder. The second of two with one name gets "~2".
func (r *Roots) modPrefix(location string) string {
	name := strings.ToValidUTF8(norm.NFC.String(r.storedName(location)), "_")
	prefix := modScheme + name + "/"
	for n := 2; r.byPrefix[prefix] != nil; n++ {
		prefix = fmt.Sprintf("%s%s~%d/", modScheme, name, n)
	}
	return prefix
}

// storedName is a file's own name as the disk spells it, however it was typed.
func (r *Roots) storedName(location string) string {
	if absolute, err := filepath.Abs(location); err == nil {
		location = absolute
	}
	folder, typed := filepath.Dir(location), filepath.Base(location)
	if r.siblings[folder] == nil {
		r.siblings[folder] = map[string][]string{}
		entries, _ := os.ReadDir(folder) // Without a listing, the typed name has to do.
		for _, entry := range entries {
			folded := gamefs.Fold(entry.Name())
			r.siblings[folder][folded] = append(r.siblings[folder][folded], entry.Name())
		}
	}
	if alike := r.siblings[folder][gamefs.Fold(typed)]; len(alike) > 0 && !slices.Contains(alike, typed) {
		return alike[len(alike)-1]
	}
	return typed
}

// SameFile reports whether two paths lead to one file or folder.
func SameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// split is the inverse of root.prefix + path. The root is nil for a mod that is not loaded, and for a uid.
func (r *Roots) split(name string) (*root, string) {
	prefix := ""
	if strings.HasPrefix(name, resScheme) {
		prefix = resScheme
	} else if IsUID(name) {
		return nil, name
	} else if rest, isMod := strings.CutPrefix(name, modScheme); isMod {
		prefix = name[:len(modScheme)+strings.IndexByte(rest, '/')+1]
	}
	return r.byPrefix[prefix], name[len(prefix):]
}

// Game is the folder or pack with the game's Lua.
func (r *Roots) Game() fs.FS { return r.game.FS }

// GameLocation is where that is, as the user gave it.
func (r *Roots) GameLocation() string { return r.game.location }

// UseResAsGame is for an installed game, whose Lua is in its pack and not in its folder.
func (r *Roots) UseResAsGame() { r.game = r.name(*r.res, "") }

// Mods gives the name and the files of each mod that could be opened, in load order.
func (r *Roots) Mods(yield func(string, fs.FS) bool) {
	for _, mod := range r.mods {
		if !yield(ModOf(mod.prefix), mod.FS) {
			return
		}
	}
}

// MayBeUnshipped says that a file is the game's own, which an exported game need not have.
func (r *Roots) MayBeUnshipped(name string) bool {
	root, _ := r.split(name)
	return IsUID(name) || root != nil && root.FS == r.res.FS
}

// ReadOption reads the file that an option such as --settings names, which may be anywhere, and gives the name that
// messages call it. For an empty location it gives nothing.
func (r *Roots) ReadOption(location string) (name string, text []byte, err error) {
	if location == "" {
		return "", nil, nil
	}
	file, err := os.Open(location)
	if err != nil {
		return "", nil, gamefs.WithoutPath(err)
	}
	defer file.Close()
	if text, err = io.ReadAll(io.LimitReader(file, maxSettingsBytes+1)); len(text) > maxSettingsBytes {
		err = fmt.Errorf("it is past the limit of %d MiB", maxSettingsBytes>>20)
	}
	return r.storedName(location), text, gamefs.WithoutPath(err)
}

// Close closes the folders and packs.
func (r *Roots) Close() { r.group.Close() }
