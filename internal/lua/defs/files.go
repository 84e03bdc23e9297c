package defs

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
	"github.com/bakeatlas/bakeatlas/internal/lua/interpreter"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	maxFileBytes = 32 << 20
	anyDepth     = math.MaxInt

	hiddenExtension = "this file is not run: take .txt off its name, which Windows may hide"
)

// root is a mod's folder, or the game's, which has no name.
type root Mod

// display gives a file's name for messages.
func (r root) display(file string) string { return Model{Mod: r.Name, Path: file}.String() }

// find gives the one name of the file or folder that a name means.
func (r root) find(name string) (string, fs.FileInfo, error) {
	info, err := fs.Stat(r.FS, name)
	if forgiving, ok := r.FS.(*gamefs.FS); ok && err == nil {
		name, err = forgiving.Canonical(name)
	}
	return name, info, err
}

var errTooLarge = fmt.Errorf("it is larger than the limit of %d MiB", maxFileBytes>>20)

func (r root) read(name string) ([]byte, error) {
	file, err := r.FS.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxFileBytes+1))
	if len(data) > maxFileBytes {
		return nil, errTooLarge
	}
	return data, err
}

// unreadable describes a file that cannot be read.
func (r root) unreadable(name string, err error) *Error {
	temporary := !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, gamefs.ErrRefused) && !errors.Is(err, errTooLarge)
	text := "cannot be read: " + gamefs.WithoutPath(err).Error()
	return &Error{Message: diag.Message{Level: diag.Error, File: r.display(name), Text: text}, Temporary: temporary}
}

// filesIn lists a folder's files down to a depth, sorted by path, less what editors and systems hide there.
func (r root) filesIn(folder string, depth int) ([]string, error) {
	entries, err := fs.ReadDir(r.FS, folder)
	if err != nil {
		return nil, r.unreadable(folder, err)
	}
	var files []string
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		switch {
		case strings.ContainsAny(entry.Name()[:1], ".~#"), entry.Name() == "__MACOSX":
		case !entry.IsDir():
			files = append(files, name)
		case depth > 1:
			inner, err := r.filesIn(name, depth-1)
			if err != nil {
				return nil, err
			}
			files = append(files, inner...)
		}
	}
	slices.Sort(files)
	return files, nil
}

// isLua leaves out a language server's annotations, which are not for running.
func isLua(name string) bool {
	return strings.EqualFold(path.Ext(name), ".lua") && !strings.HasSuffix(name, ".d.lua")
}

// expand gives the Lua files that an entry of `defs` names: a file, a folder or a pattern.
func (ld *loader) expand(r root, entry string) ([]string, error) {
	name, info, err := r.find(entry)
	pattern, depth := "", anyDepth
	if wildcard := strings.IndexAny(entry, "*?["); wildcard >= 0 && err != nil {
		folder, _ := path.Split(entry[:wildcard])
		if pattern = entry[len(folder):]; !strings.Contains(pattern, "**") {
			depth = strings.Count(pattern, "/") + 1
		}
		name, info, err = r.find(path.Clean(folder))
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, r.unreadable(entry, err)
	case !info.IsDir() && pattern == "":
		return []string{name}, nil
	}
	all, err := r.filesIn(name, depth)
	matcher := glob(pattern)
	var files []string
	for _, file := range all {
		switch {
		case isLua(file) && matcher.MatchString(strings.TrimPrefix(file, name+"/")):
			files = append(files, file)
		case strings.HasSuffix(strings.ToLower(file), ".lua.txt"):
			ld.warn(interpreter.Place{File: r.display(file)}, "", hiddenExtension)
		}
	}
	return files, err
}

var globPart = regexp.MustCompile(`\*\*/?|\[!?[\w-]+\]|(?s:.)`)

// glob compiles a pattern, in which * stays in one folder and ** does not. The empty one matches all.
func glob(pattern string) *regexp.Regexp {
	if pattern == "" {
		return regexp.MustCompile("")
	}
	expression := globPart.ReplaceAllStringFunc(norm.NFC.String(pattern), func(part string) string {
		switch part {
		case "**/":
			return "(.*/)?"
		case "**":
			return ".*"
		case "*":
			return "[^/]*"
		case "?":
			return "[^/]"
		}
		set := strings.Replace(part, "[!", "[^", 1)
		if _, err := regexp.Compile(set); err == nil && part[0] == '[' {
			return set
		}
		return regexp.QuoteMeta(part)
	})
	// What a pattern matches may be a folder.
	return regexp.MustCompile("(?i)^" + expression + "(/|$)")
}

// definitionFiles lists a root's files in load order.
func (ld *loader) definitionFiles(owner int) ([]string, error) {
	r, entries := ld.roots[owner], ld.config.defs
	if owner != game && ld.config.modDefs != nil {
		entries = ld.config.modDefs
	}
	var files, empty []string
	for _, entry := range entries {
		found, err := ld.expand(r, entry)
		if err != nil {
			return nil, err
		}
		if files = append(files, found...); len(found) == 0 {
			empty = append(empty, entry)
		}
	}
	ld.warnOfTwins(r, files)
	if name, _, err := r.find(settingsFile); owner != game && err == nil && len(files) > 0 && !slices.Contains(files, name) {
		ld.warn(interpreter.Place{File: r.display(name)}, "", "this file is not run: only the game has settings")
	}
	switch {
	case owner == game && len(files) > 0 && len(empty) > 0:
		ld.warn(ld.config.defsPlace, "", "defs: no Lua file is at "+quoteAll(empty))
	case owner != game && len(files) == 0:
		// A mod that has no Lua at all, such as one with music, is none of our business.
		all, _ := r.filesIn(".", anyDepth)
		if i := slices.IndexFunc(all, isLua); i >= 0 {
			ld.warn(interpreter.Place{File: r.display(all[i])}, "", "this file is not run: a mod's definitions belong in "+quoteAll(entries))
		}
	}
	return files, nil
}

func (ld *loader) warnOfTwins(r root, files []string) {
	forgiving, ok := r.FS.(*gamefs.FS)
	if !ok {
		return
	}
	for _, file := range files {
		if text, clashes := forgiving.Clash(file); clashes {
			ld.warn(interpreter.Place{File: r.display(file)}, "", text)
		}
	}
}
