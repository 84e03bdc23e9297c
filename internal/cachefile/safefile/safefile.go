// Package safefile replaces a file so that it is always the old one or the new one, whenever the
// process dies, and lets several processes take turns at it. It writes only beside that file.
//
//	target, err := safefile.Lock(ctx, path, safefile.Options{})
//	defer target.Close()
//	next, err := target.Create()
//	... write to next, and close every reader of the old file ...
//	err = target.Replace(ctx, next)
//
// Errors name the file and the cause in plain words, and are ready to be shown.
package safefile

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	lockSuffix = ".lock"
	// A temporary file is named <file>.<random>.bakeatlas-tmp.
	tempSuffix  = ".bakeatlas-tmp"
	randomChars = 8

	lockPoll = 20 * time.Millisecond
	// A game or a virus scanner holds a file for a moment; one that holds it longer will not let go.
	renamePatience = 3 * time.Second
	renamePoll     = 25 * time.Millisecond
)

// Options may be left zero.
type Options struct {
	// Waiting is called once if another process holds the lock.
	Waiting func()
	// Fault is for tests. It is called before each file operation with its name ("mkdir", "lock",
	// "list", "create", "write", "read", "sync", "close", "rename", "syncdir" or "remove"), perhaps
	// from several goroutines, and an error from it is that operation's result. A failed write writes
	// half its bytes. A failed "list", "syncdir" or "remove" harms nothing, and is not reported.
	Fault func(operation string) error
}

// Target is the right to replace one file. It is safe for concurrent use.
type Target struct {
	// shown is the path as the user gave it, and path is where its links end.
	shown, path string
	fault       func(operation string) error
	lock        *flock.Flock
	// readOnly is why nothing can be written here, if so.
	readOnly error

	mu    sync.Mutex
	temps []*File
}

// Lock waits until no other process holds path, or ctx ends. It makes the folder if need be, and
// removes what killed runs left. The lock ends with Close, or with the process.
//
// In a read-only folder Lock succeeds and Create fails, so a run with nothing to write works there.
func Lock(ctx context.Context, path string, options Options) (*Target, error) {
	t := &Target{shown: path, path: path, fault: options.Fault}
	if info, err := os.Stat(path); err == nil {
		if info.Mode().Type()&^fs.ModeIrregular != 0 {
			return nil, fmt.Errorf("cannot write %s: it is a folder or a device, not a file", path)
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			t.path = resolved
		}
	}
	err := t.do("mkdir", func() error { return os.MkdirAll(filepath.Dir(t.path), 0o777) })
	if err == nil {
		err = t.do("lock", func() error { return t.takeTurn(ctx, options.Waiting) })
	}
	switch {
	case err == nil:
		t.clearLeftovers()
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case isReadOnly(err):
		t.readOnly = t.explain(err)
	default:
		return nil, t.explain(err)
	}
	return t, nil
}

func (t *Target) takeTurn(ctx context.Context, waiting func()) error {
	lock := flock.New(t.path+lockSuffix, flock.SetPermissions(0o666))
	locked, err := lock.TryLock()
	if err == nil && !locked {
		if waiting != nil {
			waiting()
		}
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	if err == nil {
		t.lock = lock
	}
	return err
}

// clearLeftovers is safe because whoever else makes such files holds the lock while they exist.
func (t *Target) clearLeftovers() {
	folder, prefix := filepath.Dir(t.path), filepath.Base(t.path)+"."
	_ = t.do("list", func() error {
		entries, err := os.ReadDir(folder)
		for _, entry := range entries {
			name := entry.Name()
			if len(name) == len(prefix)+randomChars+len(tempSuffix) && strings.HasPrefix(name, prefix) && strings.HasSuffix(name, tempSuffix) {
				t.remove(filepath.Join(folder, name))
			}
		}
		return err
	})
}

// Create makes an empty temporary file beside the target: its next content, or a spool for what
// does not fit in memory. Close removes it, unless Replace has taken it.
func (t *Target) Create() (*File, error) {
	if t.readOnly != nil {
		return nil, t.readOnly
	}
	temp := &File{target: t}
	err := t.do("create", func() (err error) {
		name := t.path + "." + rand.Text()[:randomChars] + tempSuffix
		temp.file, err = os.OpenFile(name, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		return err
	})
	if err != nil {
		return nil, t.explain(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.temps = append(t.temps, temp)
	return temp, nil
}

// Replace syncs and closes next, and puts it in the target's place in one step. After an error the
// old file is untouched. On Windows any open reader of the old file blocks this, the caller's too:
// Replace tries for a few seconds, and then says so.
func (t *Target) Replace(ctx context.Context, next *File) error {
	if failed := next.failed.Load(); failed != nil {
		return *failed
	}
	if old, err := os.Stat(t.path); err == nil {
		// Whoever could read the old file can read the new one. Not every file system can do this.
		_ = next.file.Chmod(old.Mode().Perm() | 0o200)
	}
	if err := t.do("sync", next.file.Sync); err != nil {
		return t.explain(err)
	}
	if err := t.do("close", next.file.Close); err != nil {
		return t.explain(err)
	}
	if err := t.rename(ctx, next.file.Name()); err != nil {
		return err
	}
	// The rename has happened. If it does not reach the disk, a power cut brings the old file back, whole.
	_ = t.do("syncdir", func() error { return syncFolder(filepath.Dir(t.path)) })
	return nil
}

func (t *Target) rename(ctx context.Context, from string) error {
	for waited := time.Duration(0); ; waited += renamePoll {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := t.do("rename", func() error { return os.Rename(from, t.path) })
		switch {
		case err == nil:
			return nil
		case !isInUse(err):
			return t.explain(err)
		case waited >= renamePatience:
			return diag.Reworded(fmt.Sprintf(
				"cannot replace %s: another program has it open, or it is marked read-only; close that program and try again", t.shown), err)
		}
		time.Sleep(renamePoll)
	}
}

// Close removes the temporary files and ends the lock. What it cannot remove, the next Lock will.
func (t *Target) Close() {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, temp := range t.temps {
		_ = temp.file.Close()
		t.remove(temp.file.Name())
	}
	t.temps = nil
	if t.lock != nil {
		// The lock's file stays: removing it would let two processes lock two different files.
		_ = t.lock.Unlock()
	}
}

func (t *Target) remove(path string) {
	_ = t.do("remove", func() error { return os.Remove(path) })
}

// do is the seam that every file operation passes through.
func (t *Target) do(operation string, run func() error) error {
	if err := t.injected(operation); err != nil {
		return err
	}
	return run()
}

func (t *Target) injected(operation string) error {
	if t.fault == nil {
		return nil
	}
	return t.fault(operation)
}

func (t *Target) explain(err error) error {
	var pathErr *fs.PathError
	var linkErr *os.LinkError
	cause := err.Error()
	switch {
	case isDiskFull(err):
		cause = "the disk is full"
	case isReadOnly(err):
		cause = "its folder is read-only; choose a place that you may write to"
	case errors.As(err, &pathErr):
		cause = pathErr.Err.Error()
	case errors.As(err, &linkErr):
		cause = linkErr.Err.Error()
	}
	return diag.Reworded(fmt.Sprintf("cannot write %s: %s", t.shown, cause), err)
}

// IsCompanion reports whether path is named like a lock or a temporary file of this package.
func IsCompanion(path string) bool {
	return strings.HasSuffix(path, lockSuffix) || strings.HasSuffix(path, tempSuffix)
}
