//go:build unix

package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

func TestWatchFollowsAModdersAfternoon(t *testing.T) {
	t.Parallel()
	const cache, rebaked = "game/billboards.cache", `"baked":\["object.a"\]`
	w := newWorkspace(t, files{"game/defs/a.lua": "def.object.a = {", "game/m.glb": card(red())})
	s := start(t, w.command("bakeatlas", "game", "--watch", "--json"))
	s.await(`"level":"error".*defs/a.lua`)

	t.Log("the error is fixed")
	w.write(files{"game/defs/a.lua": oneObject})
	s.await(rebaked)

	t.Log("an editor saves by renaming")
	w.write(files{"game/m.glb@": card(green())})
	must(t, os.Rename(w.path("game/m.glb@"), w.path("game/m.glb")))
	s.await(rebaked)
	w.wantPicture(cache, "object.a", plainCard(green()))

	t.Log("an export stalls half way")
	whole := card(blue())
	w.write(files{"game/m.glb": whole[:len(whole)/2]})
	s.await(`"failed":\["object.a"\]`)
	w.write(files{"game/m.glb": whole})
	s.await(rebaked)
	w.wantPicture(cache, "object.a", plainCard(blue()))

	t.Log("a model arrives in a new folder, after its definition, and is saved again")
	w.write(files{"game/defs/more/b.lua": `def.object.b = { model = "res://new/deep/b.glb" }`})
	s.await(`"failed":\["object.b"\]`)
	for _, primary := range []rgb{red(), green()} {
		w.write(files{"game/new/deep/b.glb": card(primary)})
		s.await(`"baked":\["object.b"\]`)
		w.wantPicture(cache, "object.b", plainCard(primary))
	}
	s.interrupt(exitOK)
}

func TestWatchIsNotWokenForEverByItsOwnLog(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, files{"game/defs/a.lua": oneObject, "game/m.glb": card(red())})
	s := start(t, w.command("bakeatlas", "game", "--watch", "--force"))
	s.await("^1 baked")
	w.write(files{"game/log.txt": "1 baked"})
	time.Sleep(time.Second)
	w.write(files{"game/defs/a.lua": oneObject + "\ndef.object.b = { model = 'res://m.glb' }"})
	if next := s.await(`^\d+ baked, \d+ kept`)[0]; next != "1 baked, 1 kept" {
		t.Errorf("the next result is %q", next)
	}
}

func TestWatchBakesAndReportsWhileTheGameKeepsWritingAPicture(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, files{"game/defs/a.lua": oneObject, "game/m.glb": card(red())})
	s := start(t, w.command("bakeatlas", "game", "--watch"))
	s.await("^1 baked")
	var writing sync.WaitGroup
	t.Cleanup(writing.Wait)
	writing.Go(func() {
		for ; t.Context().Err() == nil; time.Sleep(20 * time.Millisecond) {
			_ = os.WriteFile(w.path("game/screenshot.png"), []byte("picture"), 0o666)
		}
	})
	w.write(files{"game/m.glb": card(green())})
	s.await("^1 baked")
	w.wantPicture("game/billboards.cache", "object.a", plainCard(green()))
	w.write(files{"game/defs/a.lua": "def.object.a = {"})
	s.await("never closed")
}

func TestWatchRebuildsADeletedCacheAndSeesAChangeThatSendsNoEvent(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, files{"game/defs/a.lua": oneObject, "elsewhere/m.glb": card(red())})
	// A write through another hard link is not reported to the game's folder.
	must(t, os.Link(w.path("elsewhere/m.glb"), w.path("game/m.glb")))
	s := start(t, w.command("bakeatlas", "game", "--watch", "--cache", "user/a.cache"))
	s.await("^1 baked")
	s.await("^watching")
	must(t, os.RemoveAll(w.path("user")))
	s.await("^1 baked")
	must(t, os.WriteFile(w.path("elsewhere/m.glb"), []byte(card(green())), 0o666))
	s.await("^1 baked")
	w.wantPicture("user/a.cache", "object.a", plainCard(green()))
}

func TestWatchFollowsTheListOfMods(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, files{"game/defs/a.lua": oneObject, "game/m.glb": card(red()), "mods.txt": "b\n"})
	for _, mod := range []string{"b", "c", "d"} {
		w.write(files{mod + "/defs/a.lua": "def.object." + mod + " = { model = 'm.glb' }", mod + "/m.glb": card(green())})
	}
	command := w.command("bakeatlas", "game", "--watch", "--json", "--mod-list", "mods.txt", "--mod-list", "/dev/stdin")
	command.Stdin = strings.NewReader("d\n")
	s := start(t, command)
	s.await(`"baked":\["object.a","object.b","object.d"\]`)

	t.Log("one mod takes another's place, and is then edited")
	w.write(files{"mods.txt": "c\n"})
	s.await(`"baked":\["object.c"\].*"removed":\["object.b"\]`)
	w.write(files{"c/m.glb": card(blue())})
	s.await(`"baked":\["object.c"\]`)
	w.wantPicture("game/billboards.cache", "object.c", plainCard(blue()))

	t.Log("the list is gone for a while")
	must(t, os.Remove(w.path("mods.txt")))
	s.await("the list of mods cannot be read")
	w.write(files{"mods.txt": "c\rb\r"})
	s.await(`"baked":\["object.b"\],"kept":\["object.a","object.c","object.d"\]`)
	s.interrupt(exitOK)
}

func download(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func TestAPreviewThatStartsWithALuaErrorShowsTheOldCache(t *testing.T) {
	t.Parallel()
	w := newWorkspace(t, files{"game/defs/a.lua": oneObject, "game/m.glb": card(red())})
	must(t, w.command("bakeatlas", "game").Run())
	w.write(files{"game/defs/a.lua": "def.object.a = {"})
	s := start(t, w.command("bakeatlas", "game", "--watch", "--serve"))
	url := s.await(`the preview is at (.*)`)[1]
	s.await("^watching")
	if page := download(t, url); !strings.Contains(page, `"id":"object.a"`) || !strings.Contains(page, "never closed") {
		t.Error("the page does not have both the sprite and the error")
	}
}

func TestTheShippedScriptServesADroppedModWithACacheOfItsOwn(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("../../godot/addons/bakeatlas/editor/modding/preview-mod.sh")
	must(t, err)
	pack := pcktest.Pack{Format: 3, Files: []pcktest.File{{Name: "defs/a.lua", Content: oneObject}, {Name: "m.glb", Content: card(red())}}}
	w := newWorkspace(t, files{
		"My Game/preview-mod.sh":  strings.ReplaceAll(string(script), "@PACK@", "My Game.pck"),
		"My Game/My Game.pck":     string(pack.Bytes()),
		"My Game/bakeatlas":       "#!/bin/sh\nexec bakeatlas \"$@\"\n",
		"browser/xdg-open":        "#!/bin/sh\necho \"$1\" >opened\n",
		"browser/open":            "#!/bin/sh\necho \"$1\" >opened\n",
		"a mod; $(ls)/defs/b.lua": `def.object.b = { model = "b.glb" }`,
		"a mod; $(ls)/b.glb":      card(blue()),
		"opened":                  "",
	})
	for _, name := range []string{"My Game/bakeatlas", "browser/xdg-open", "browser/open"} {
		must(t, os.Chmod(w.path(name), 0o755))
	}
	command := w.command("sh", "My Game/preview-mod.sh")
	command.Stdin = strings.NewReader("'a mod; $(ls)/' \n")
	command.Env = append(os.Environ(), "XDG_CACHE_HOME="+w.path("user"), "PATH="+w.path("browser")+string(filepath.ListSeparator)+os.Getenv("PATH"))
	s := start(t, command)
	url := s.await(`the preview is at (http://127\.0\.0\.1:\d+/)`)[1]
	s.await("^2 baked")
	w.wantPicture("user/bakeatlas/My Game.pck/a mod; $(ls).cache", "object.b", plainCard(blue()))

	if page := download(t, url); !strings.Contains(page, "<script") {
		t.Errorf("the page is %.200q", page)
	}
	s.await("^watching")
	for _, id := range []string{"object.a", "object.b"} {
		if answer := download(t, url+"model?yaw=0&pitch=0&distance=40&sunYaw=0&sunPitch=0&id="+id); !strings.Contains(answer, `"failure":""`) {
			t.Errorf("the model of %s is %.200q", id, answer)
		}
	}
	for deadline := time.Now().Add(patience); string(w.read("opened")) != url+"\n"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no browser was sent to the page")
		}
	}
	s.interrupt(exitOK)
}
