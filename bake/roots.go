package bake

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/diag"
	"github.com/bakeatlas/bakeatlas/internal/gamefs"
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

// imported says that the root's models go through Godot's importer.
func (r *root) imported() bool { return r.prefix == resScheme }

// roots are all the places that a run may read.
type roots struct {
	// game holds the game's Lua, and the models that it names without res://.
	game, res *root
	mods      []*root
	// resIsPack says that res:// is an exported game.
	resIsPack bool
	byPrefix  map[string]*root
	opened    []*gamefs.FS
}

func openRoots(options Options, report *report) (*roots, error) {
	if options.Game == "" {
		return nil, errors.New("no game folder is given")
	}
	r := &roots{byPrefix: map[string]*root{}}
	neighbours := append([]string{options.Game}, options.Mods...)
	if options.Res != "" {
		neighbours = append(neighbours, options.Res)
	}
	game, err := r.open(options.Game, neighbours)
	res := game
	if err == nil && options.Res != "" {
		res, err = r.open(options.Res, neighbours)
		if err == nil && !defs.HasLua(game) {
			game = res
		}
	}
	if err != nil {
		r.close()
		return nil, err
	}
	r.game, r.res = r.name(game, ""), r.name(res, resScheme)
	if info, err := os.Stat(res.location); err == nil {
		r.resIsPack = !info.IsDir()
	}

	for _, location := range options.Mods {
		if slices.ContainsFunc(r.mods, func(mod *root) bool { return sameFile(mod.location, location) }) {
			continue
		}
		mod, err := r.open(location, neighbours)
		if err != nil {
			report.add(diag.Message{Level: diag.Error, Text: "a mod is left out: " + err.Error()}, false)
			continue
		}
		r.mods = append(r.mods, r.name(mod, r.modPrefix(location)))
	}
	return r, nil
}

func (r *roots) open(location string, neighbours []string) (root, error) {
	opened, err := gamefs.Open(location, neighbours...)
	if err == nil {
		r.opened = append(r.opened, opened)
	}
	return root{FS: opened, location: location}, err
}

func (r *roots) name(opened root, prefix string) *root {
	opened.prefix = prefix
	r.byPrefix[prefix] = &opened
	return &opened
}

// modPrefix names a mod after its folder. The second of two with one name gets "~2".
func (r *roots) modPrefix(location string) string {
	name := strings.ToValidUTF8(norm.NFC.String(storedName(location)), "_")
	prefix := modScheme + name + "/"
	for n := 2; r.byPrefix[prefix] != nil; n++ {
		prefix = fmt.Sprintf("%s%s~%d/", modScheme, name, n)
	}
	return prefix
}

// storedName is a file's own name as the disk spells it, however it was typed.
func storedName(location string) string {
	if absolute, err := filepath.Abs(location); err == nil {
		location = absolute
	}
	typed := filepath.Base(location)
	stored := typed
	siblings, _ := os.ReadDir(filepath.Dir(location)) // Without a listing, the typed name has to do.
	for _, sibling := range siblings {
		if sibling.Name() == typed {
			return typed
		}
		if strings.EqualFold(sibling.Name(), typed) {
			stored = sibling.Name()
		}
	}
	return stored
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && os.SameFile(first, second)
}

// split is the inverse of root.prefix + path. The root is nil for a mod that is not loaded.
func (r *roots) split(name string) (*root, string) {
	prefix := ""
	if strings.HasPrefix(name, resScheme) {
		prefix = resScheme
	} else if rest, isMod := strings.CutPrefix(name, modScheme); isMod {
		prefix = name[:len(modScheme)+strings.IndexByte(rest, '/')+1]
	}
	return r.byPrefix[prefix], name[len(prefix):]
}

// mayBeUnshipped says that a file is the game's own, which an exported game need not have.
func (r *roots) mayBeUnshipped(name string) bool {
	root, _ := r.split(name)
	return root != nil && root.FS == r.res.FS
}

func (r *roots) luaInput(settings string) (defs.Input, error) {
	input := defs.Input{Game: r.game.FS}
	for _, mod := range r.mods {
		name := strings.TrimSuffix(strings.TrimPrefix(mod.prefix, modScheme), "/")
		input.Mods = append(input.Mods, defs.Mod{Name: name, FS: mod.FS})
	}
	if settings == "" {
		return input, nil
	}
	var err error
	if input.Settings, err = readSettings(settings); err != nil {
		return input, fmt.Errorf("%s: the settings cannot be read: %w", settings, cause(err))
	}
	input.SettingsName = storedName(settings)
	return input, nil
}

func readSettings(location string) ([]byte, error) {
	file, err := os.Open(location)
	if err != nil {
		return nil, err
	}
	defer closeReader(file)
	text, err := io.ReadAll(io.LimitReader(file, maxSettingsBytes+1))
	if len(text) > maxSettingsBytes {
		return nil, fmt.Errorf("it is past the limit of %d MiB", maxSettingsBytes>>20)
	}
	return text, err
}

func (r *roots) close() {
	for _, opened := range r.opened {
		closeReader(opened)
	}
}

// closeReader closes what was only read, where a failure loses nothing.
func closeReader(reader io.Closer) { _ = reader.Close() }

// cause drops the operation and the path from an error, for a message that names the file itself.
func cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	return err
}
