//go:build unix

package gamefs

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"
)

func TestLinksWorkOnlyIfTheyEndInTheGameOrItsMods(t *testing.T) {
	outer := write(t, t.TempDir(), "secret", "game/tree", "mod/own/rock", "mod-not/secret")
	mod := filepath.Join(outer, "mod")
	for name, target := range map[string]string{
		"relative": "own/rock", "absolute": filepath.Join(mod, "own/rock"), "folder": "own", "chain": "relative",
		"game": "../game", "up": "../secret", "outer": outer, "sibling": "../mod-not/secret", "via": "outer/secret",
		"dangling": "gone", "dangling-outside": "../gone", "self": "self", "own/loop": "..",
	} {
		must(t, os.Symlink(target, filepath.Join(mod, name)))
	}
	must(t, os.Symlink(mod, filepath.Join(outer, "installed")))
	f := open(t, filepath.Join(outer, "installed"), filepath.Join(outer, "game"))
	for _, name := range []string{"relative", "absolute", "FOLDER/Rock", "chain"} {
		wantContent(t, f, name, "mod/own/rock")
	}
	wantContent(t, f, "game/tree", "game/tree")
	for _, name := range []string{"up", "outer/secret", "sibling", "via", "dangling-outside", "own/loop/relative"} {
		wantError(t, f, name, ErrRefused)
	}
	wantError(t, f, "dangling", fs.ErrNotExist)
	wantError(t, f, "self", fs.ErrNotExist)
	wantError(t, open(t, mod), "game/tree", ErrRefused)
}

func TestALinkSwappedInAfterListingCannotLeadOut(t *testing.T) {
	outer := write(t, t.TempDir(), "secret", "other/0", "mod/0", "mod/inner/0", "mod/unopened/0")
	f := open(t, filepath.Join(outer, "mod"))
	wantContent(t, f, "inner/0", "mod/inner/0")
	for name, target := range map[string]string{"0": "../secret", "inner/0": "../../secret", "unopened": "../other"} {
		must(t, os.RemoveAll(filepath.Join(outer, "mod", name)))
		must(t, os.Symlink(target, filepath.Join(outer, "mod", name)))
	}
	for _, name := range []string{"0", "inner/0", "unopened/0"} {
		if got, err := fs.ReadFile(f, name); err == nil {
			t.Errorf("%s: read %q", name, got)
		}
	}
}

func TestAFolderThatBecomesAPipeIsNotWaitedFor(t *testing.T) {
	dir := write(t, t.TempDir(), "a", "inner/b")
	f := open(t, dir)
	wantContent(t, f, "a", "a")
	must(t, os.RemoveAll(filepath.Join(dir, "inner")))
	must(t, syscall.Mkfifo(filepath.Join(dir, "inner"), 0o666))
	if _, err := f.Open("inner/b"); err == nil {
		t.Error("it was opened")
	}
}

func TestAPipeIsRefusedWithoutWaitingForIt(t *testing.T) {
	dir := write(t, t.TempDir(), "later")
	must(t, syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o666))
	f := open(t, dir)
	wantError(t, f, "pipe", ErrRefused)
	must(t, os.Rename(filepath.Join(dir, "pipe"), filepath.Join(dir, "later")))
	wantError(t, f, "later", ErrRefused)
}

func TestAWalkEndsThoughLinksSpellBillionsOfPaths(t *testing.T) {
	const levels, linksPerLevel = 12, 8
	dir := t.TempDir()
	for level := range levels {
		write(t, dir, fmt.Sprintf("%d/file", level))
		for link := range linksPerLevel {
			must(t, os.Symlink(fmt.Sprintf("../%d", level+1), filepath.Join(dir, fmt.Sprintf("%d/link%d", level, link))))
		}
	}
	files := walk(open(t, dir))
	if len(files) > maxLinkedEntries || !slices.Contains(files, "9/file") {
		t.Errorf("listed %d files", len(files))
	}
}
