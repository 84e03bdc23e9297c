package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bakeatlas/bakeatlas/internal/testing/gltftest"
	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

// TestMain puts bakeatlas on the PATH, so that every test here runs the real process.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"bakeatlas": main})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": scriptExits, "card": scriptCard, "pack": scriptPack, "cut": scriptCut, "jsonlines": scriptJSONLines,
		},
	})
}

// scriptExits is "exits CODE PROGRAM ARGS...".
func scriptExits(ts *testscript.TestScript, _ bool, args []string) {
	if got := strconv.Itoa(exitCodeOf(ts.Exec(args[1], args[2:]...))); got != args[0] {
		ts.Fatalf("exit code %s, want %s", got, args[0])
	}
}

// scriptCard is "card FILE red|green|blue [TEXTURE]".
func scriptCard(ts *testscript.TestScript, _ bool, args []string) {
	material := unlit(map[string]rgb{"red": red(), "green": green(), "blue": blue()}[args[1]])
	if len(args) > 2 {
		material.TextureURI = args[2]
	}
	ts.Check(save(ts.MkAbs(args[0]), gltftest.GLB(cardNode("card", material))))
}

// scriptPack is "pack FILE.pck FOLDER NAMES...".
func scriptPack(ts *testscript.TestScript, _ bool, args []string) {
	pack := pcktest.Pack{Format: 3}
	for _, name := range args[2:] {
		pack.Files = append(pack.Files, pcktest.File{Name: name, Content: ts.ReadFile(args[1] + "/" + name)})
	}
	ts.Check(save(ts.MkAbs(args[0]), pack.Bytes()))
}

// scriptCut is "cut FILE", which drops the file's second half.
func scriptCut(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.Truncate(ts.MkAbs(args[0]), int64(len(ts.ReadFile(args[0]))/2)))
}

// scriptJSONLines checks that each line of standard output is one JSON object.
func scriptJSONLines(ts *testscript.TestScript, _ bool, _ []string) {
	for line := range strings.Lines(ts.ReadFile("stdout")) {
		var object map[string]any
		ts.Check(json.Unmarshal([]byte(line), &object))
	}
}

// rgb is an sRGB colour. The primaries are the same in linear light.
type rgb [3]uint8

func red() rgb   { return rgb{255, 0, 0} }
func green() rgb { return rgb{0, 255, 0} }
func blue() rgb  { return rgb{0, 0, 255} }
func white() rgb { return rgb{255, 255, 255} }

func unlit(primary rgb) gltftest.Material {
	return gltftest.Material{Color: gltftest.RGB(float64(primary[0])/255, float64(primary[1])/255, float64(primary[2])/255), Unlit: true}
}

// cardNode is 2 m wide and 4 m high, and stands on the origin.
func cardNode(name string, material gltftest.Material) gltftest.Node {
	return gltftest.Part(name, gltftest.Quad(-1, 0, 1, 4, material))
}

func card(primary rgb) string { return string(gltftest.GLB(cardNode("card", unlit(primary)))) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func save(path string, content []byte) error {
	return errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, content, 0o666))
}

func exitCodeOf(err error) int {
	var exit *exec.ExitError
	switch {
	case errors.As(err, &exit):
		return exit.ExitCode()
	case err != nil:
		return -1
	}
	return 0
}

type files map[string]string

// workspace is a test's own folder, in which its commands run.
type workspace struct {
	t   *testing.T
	dir string
}

func newWorkspace(t *testing.T, content files) workspace {
	w := workspace{t: t, dir: t.TempDir()}
	w.write(content)
	return w
}

func (w workspace) path(name string) string { return filepath.Join(w.dir, name) }

func (w workspace) write(content files) {
	w.t.Helper()
	for name, text := range content {
		must(w.t, save(w.path(name), []byte(text)))
	}
}

func (w workspace) read(name string) []byte {
	w.t.Helper()
	content, err := os.ReadFile(w.path(name))
	must(w.t, err)
	return content
}

func (w workspace) command(program string, args ...string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = w.dir
	return command
}

// run runs bakeatlas, and returns all that it printed.
func (w workspace) run(want exitCode, args ...string) string {
	w.t.Helper()
	printed, err := w.command("bakeatlas", args...).CombinedOutput()
	if exitCodeOf(err) != int(want) {
		w.t.Fatalf("bakeatlas %q: %v, want exit code %d\n%s", args, err, want, printed)
	}
	return string(bytes.TrimSpace(printed))
}
