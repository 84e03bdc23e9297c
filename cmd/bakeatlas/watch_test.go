//go:build unix

package main

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bakeatlas/bakeatlas/internal/pck/pcktest"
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

func TestTheShippedScriptServesADroppedModWithACacheOfItsOwn(t *testing.T) {
	t.Parallel()
	script, err := os.ReadFile("../../godot/addons/bakeatlas/modding/preview-mod.sh")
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

	response, err := http.Get(url)
	must(t, err)
	defer response.Body.Close()
	if page, err := io.ReadAll(response.Body); err != nil || !strings.Contains(string(page), "<script") {
		t.Errorf("the page is %.200q, %v", page, err)
	}
	for deadline := time.Now().Add(patience); string(w.read("opened")) != url+"\n"; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("no browser was sent to the page")
		}
	}
	s.interrupt(exitOK)
}
