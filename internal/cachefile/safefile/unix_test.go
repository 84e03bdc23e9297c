//go:build unix

package safefile

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReplacingKeepsALinkAndThePermissions(t *testing.T) {
	path, link := oldFile(t), filepath.Join(t.TempDir(), "link")
	must(t, os.Chmod(path, 0o640))
	must(t, os.Symlink(path, link))
	must(t, replace(t.Context(), link, Options{}))
	wantContent(t, path, "new")
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o640 {
		t.Errorf("got %v, %v", info, err)
	}
}
