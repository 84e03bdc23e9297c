// Package watch waits until the files of a game have changed and come to rest: folders and files go
// in, and one wake-up comes out for each burst of changes.
package watch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/bakeatlas/bakeatlas/internal/safefile"
)

const (
	// rest is how long the inputs must stay untouched: longer than the gaps within one save, and
	// short enough not to be felt.
	rest = 80 * time.Millisecond
	// otherDelay spaces the wake-ups for a file that may be written all the time, such as a log.
	otherDelay = 500 * time.Millisecond
)

// Change says what a wait ended on. A later constant outranks an earlier one.
type Change int

const (
	// None means that the time ran out.
	None Change = iota
	// Other is a file of a kind that games seldom bake from, though a model may have any name.
	Other
	// Input is a definition, model, texture or folder, or a path that was named to New.
	Input
)

// Watcher is not safe for concurrent use. Changes between two waits are seen by the second.
type Watcher struct {
	paths   []string
	ignored string

	notify *fsnotify.Watcher
	// named holds the paths, before and after links, and folders holds every folder in or below them.
	named, folders map[string]bool
	// reshaped says that a folder came or went, so that the watches must be laid anew.
	reshaped bool
}

// New watches files, and folders with all below them. They may be missing for now, or be replaced
// later. Changes to the file ignored, which is the caller's own output, do not count.
func New(paths []string, ignored string) (*Watcher, error) {
	w := &Watcher{paths: paths, ignored: ignored}
	return w, w.lay()
}

// Close ends the watch.
func (w *Watcher) Close() {
	if w.notify != nil {
		_ = w.notify.Close()
	}
}

// Wait returns once something has changed and the inputs are at rest. If patience is not zero, and
// nothing changes for that long, it returns None.
func (w *Watcher) Wait(ctx context.Context, patience time.Duration) (Change, error) {
	var done <-chan time.Time
	if patience > 0 {
		done = time.After(patience)
	}
	for seen := None; ; {
		var change Change
		select {
		case <-ctx.Done():
			return None, ctx.Err()
		case <-done:
			if w.reshaped {
				return seen, w.lay()
			}
			return seen, nil
		case event := <-w.notify.Events:
			change = w.classify(event)
		case <-w.notify.Errors:
			// Events were lost, so anything may have happened.
			change, w.reshaped = Input, true
		}
		if change == Input {
			done = time.After(rest)
		} else if change > seen {
			done = time.After(otherDelay)
		}
		seen = max(seen, change)
	}
}

func (w *Watcher) classify(event fsnotify.Event) Change {
	path := filepath.Clean(event.Name)
	within := w.folders[filepath.Dir(path)] && !isHidden(path) && !safefile.IsCompanion(path)
	if !w.named[path] && (!within || w.isIgnored(path)) {
		return None
	}
	if w.folders[path] && !event.Has(fsnotify.Create|fsnotify.Remove|fsnotify.Rename) {
		// Windows reports a write to the folder along with each change in it, our own included.
		return None
	}
	if w.named[path] || w.folders[path] || event.Has(fsnotify.Create) && isFolder(path) {
		w.reshaped = true
		return Input
	}
	switch strings.ToLower(filepath.Ext(path)) {
	case ".lua", ".glb", ".gltf", ".bin", ".png", ".jpg", ".jpeg", ".webp", ".import":
		return Input
	}
	return Other
}

func (w *Watcher) isIgnored(path string) bool {
	return filepath.Base(path) == filepath.Base(w.ignored) && path == locate(w.ignored)
}

// lay starts afresh, because watches below a renamed folder would go on under its old name.
func (w *Watcher) lay() error {
	w.Close()
	var err error
	if w.notify, err = fsnotify.NewWatcher(); err != nil {
		return fmt.Errorf("cannot watch for changes: %w", err)
	}
	w.named, w.folders, w.reshaped = map[string]bool{}, map[string]bool{}, false
	for _, path := range w.paths {
		path = locate(path)
		w.addName(path)
		if target, err := filepath.EvalSymlinks(path); err == nil {
			w.addName(target)
			if err := filepath.WalkDir(target, w.addFolder); err != nil {
				w.Close()
				return err
			}
		}
	}
	return nil
}

// addName watches the folder above path, since a watch on path itself would end when it is replaced.
func (w *Watcher) addName(path string) {
	w.named[path] = true
	_ = w.notify.Add(filepath.Dir(path))
}

// addFolder passes over a folder that is gone or unreadable: if that matters, the bake says so.
func (w *Watcher) addFolder(path string, entry fs.DirEntry, err error) error {
	switch {
	case err != nil || !entry.IsDir():
		return nil
	case isHidden(path) && !w.named[path]:
		return fs.SkipDir
	}
	w.folders[path] = true
	if err := w.notify.Add(path); errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		return fmt.Errorf("cannot watch %s: the system's limit on watched folders is used up "+
			"(fs.inotify.max_user_watches on Linux, ulimit -n on macOS)", path)
	}
	return nil
}

// locate gives the absolute name under which events for path arrive.
func locate(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if folder, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(folder, filepath.Base(path))
	}
	return path
}

// isHidden covers .git, .godot, and the swap and lock files of editors.
func isHidden(path string) bool { return strings.HasPrefix(filepath.Base(path), ".") }

func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
