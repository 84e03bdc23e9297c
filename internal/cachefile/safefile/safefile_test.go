package safefile

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func oldFile(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(path, []byte("old"), 0o666))
	return path
}

// replace writes "new" by way of a spool, so that it uses every operation.
func replace(ctx context.Context, path string, options Options) error {
	target, err := Lock(ctx, path, options)
	if err != nil {
		return err
	}
	defer target.Close()
	spool, err := target.Create()
	if err != nil {
		return err
	}
	content := []byte("new")
	if _, err := spool.WriteAt(content, 0); err != nil {
		return err
	}
	clear(content)
	if _, err := spool.ReadAt(content, 0); err != nil {
		return err
	}
	next, err := target.Create()
	if err != nil {
		return err
	}
	// Replace must notice a failed write that its caller missed.
	_, _ = next.Write(content)
	return target.Replace(ctx, next)
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("the file holds %q, %v; want %q", got, err, want)
	}
}

func wantBeside(t *testing.T, path string, want ...string) {
	t.Helper()
	got, err := fs.Glob(os.DirFS(filepath.Dir(path)), "*")
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("the folder holds %q, %v; want %q", got, err, want)
	}
}

func failing(operation string, err error, times int) Options {
	return Options{Fault: func(name string) error {
		if name != operation || times == 0 {
			return nil
		}
		times--
		return err
	}}
}

func TestAFailureOfEachOperationInTurnLeavesTheOldFileOrTheNew(t *testing.T) {
	var operations []string
	must(t, replace(t.Context(), oldFile(t), Options{Fault: func(name string) error {
		operations = append(operations, name)
		return nil
	}}))
	if got, want := strings.Join(operations, " "), "mkdir lock list create write read create write sync close rename syncdir remove remove"; got != want {
		t.Fatalf("the operations are %q, want %q", got, want)
	}
	for turn, operation := range operations {
		path, calls := oldFile(t), 0
		err := replace(t.Context(), path, Options{Fault: func(string) error {
			if calls++; calls == turn+1 {
				return syscall.ENOSPC
			}
			return nil
		}})
		if harmless := operation == "list" || operation == "syncdir" || operation == "remove"; harmless {
			must(t, err)
			wantContent(t, path, "new")
		} else {
			if err == nil || err.Error() != "cannot write "+path+": the disk is full" {
				t.Errorf("%s: got %v", operation, err)
			}
			wantContent(t, path, "old")
		}
		must(t, replace(t.Context(), path, Options{}))
		wantContent(t, path, "new")
		wantBeside(t, path, "file", "file.lock")
	}
}

func TestOnlyThisFilesLeftoversAreCleared(t *testing.T) {
	path := oldFile(t)
	for _, suffix := range []string{".ABCDEFGH" + tempSuffix, ".2.ABCDEFGH" + tempSuffix, ".tmp"} {
		must(t, os.WriteFile(path+suffix, nil, 0o666))
	}
	must(t, replace(t.Context(), path, Options{}))
	wantBeside(t, path, "file", "file.2.ABCDEFGH"+tempSuffix, "file.lock", "file.tmp")
}

func TestASecondLockWaitsItsTurnAndCanBeCancelled(t *testing.T) {
	path := oldFile(t)
	first, err := Lock(t.Context(), path, Options{})
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if err := replace(ctx, path, Options{Waiting: cancel}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "old")
	must(t, replace(t.Context(), path, Options{Waiting: first.Close}))
	wantContent(t, path, "new")
}

func TestAReadOnlyFolderFailsOnlyARunThatWrites(t *testing.T) {
	target, err := Lock(t.Context(), oldFile(t), failing("lock", fs.ErrPermission, 1))
	must(t, err)
	defer target.Close()
	if _, err := target.Create(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("got %v", err)
	}
}

func TestARenameThatAReaderBlocksIsTriedAgainAndThenExplained(t *testing.T) {
	path := oldFile(t)
	blocked := failing("rename", syscall.EBUSY, -1)
	if runtime.GOOS == "windows" {
		blocked = Options{}
	}
	reader, err := os.Open(path)
	must(t, err)
	if err := replace(t.Context(), path, blocked); err == nil || !strings.Contains(err.Error(), "another program has it open") {
		t.Errorf("got %v", err)
	}
	must(t, reader.Close())
	wantContent(t, path, "old")
	must(t, replace(t.Context(), path, failing("rename", syscall.EBUSY, 3)))
	wantContent(t, path, "new")
}

func TestAMissingFolderIsMadeAndAFolderIsNeverReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a", "b", "file")
	must(t, replace(t.Context(), path, Options{}))
	if err := replace(t.Context(), filepath.Dir(path), Options{}); err == nil || !strings.Contains(err.Error(), "not a file") {
		t.Errorf("got %v", err)
	}
	wantContent(t, path, "new")
}
