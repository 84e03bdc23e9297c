package watch

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(t *testing.T, path string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte("content"), 0o666))
}

func start(t *testing.T) *Watcher {
	t.Chdir(t.TempDir())
	save(t, "game/defs/a.lua")
	save(t, "game/.git/index")
	save(t, "low.lua")
	w, err := New([]string{"game", "low.lua", "mod"}, "game/out.cache")
	must(t, err)
	t.Cleanup(w.Close)
	return w
}

// expect waits for one change, and then for the rest of its events, so that none is left for the next.
func expect(t *testing.T, w *Watcher, want Change, after string) {
	t.Helper()
	got, err := w.Wait(t.Context(), 30*time.Second)
	for later := got; later != None && err == nil; got = max(got, later) {
		later, err = w.Wait(t.Context(), rest)
	}
	if got != want || err != nil {
		t.Fatalf("after %s: got change %d, %v; want %d", after, got, err, want)
	}
}

func TestSavingByRenamingIsSeenEveryTime(t *testing.T) {
	w := start(t)
	for _, path := range []string{"game/defs/a.lua", "game/defs/a.lua", "low.lua", "low.lua", "game/B.GLB"} {
		save(t, path+"~")
		must(t, os.Rename(path+"~", path))
		expect(t, w, Input, "saving "+path)
	}
}

func TestFoldersThatArriveMoveOrAreReplacedAreWatched(t *testing.T) {
	w := start(t)
	for _, step := range []struct{ remove, renameTo, save string }{
		{save: "game/new/deep/a.glb"},
		{save: "game/new/deep/a.glb"},
		{renameTo: "game/moved"},
		{save: "game/moved/deep/deeper/a.glb"},
		{save: "game/moved/deep/deeper/a.glb"},
		{save: "mod/defs/a.lua"},
		{remove: "mod"},
		{save: "mod/defs/a.lua"},
		{save: "mod/defs/a.lua"},
	} {
		switch {
		case step.remove != "":
			must(t, os.RemoveAll(step.remove))
		case step.renameTo != "":
			must(t, os.Rename("game/new", step.renameTo))
		default:
			save(t, step.save)
		}
		expect(t, w, Input, step.remove+step.renameTo+step.save)
	}
}

func TestOurOwnFilesHiddenOnesAndNeighboursDoNotCount(t *testing.T) {
	w := start(t)
	for _, path := range []string{"game/out.cache", "game/out.cache.lock", "game/out.cache.ABCDEFGH.bakeatlas-tmp", "game/.git/a.lua", "game/._a.glb", "beside.lua"} {
		save(t, path)
	}
	if got, err := w.Wait(t.Context(), 3*rest); got != None || err != nil {
		t.Fatalf("got change %d, %v", got, err)
	}
	save(t, "game/log.txt")
	expect(t, w, Other, "a log")
}
