//go:build integration

package csharp

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/manifests"
)

const sampleGame = "../testdata/game"

// everyKind has each kind of entry, a failure, and more billboards on a page than one custom float counts.
const everyKind = `
local o = def.object
o.palm1.billboard = { views = 3, top = true, size = 16 }
o.palm2.billboard = { views = "hemisphere", grid = 3, shading = "relit", size = 16 }
o.palm3.billboard = { views = "sphere", grid = 3, size = 16 }
o.ghost = { model = "ghost.glb" }
def.item.axe.icon.size = 16
for i = 1, 1100 do o[(i % 2 == 0 and "é" or "Z") .. i] = { model = o.oak.model } end`

// onlyOak gives a cache that is small enough to spoil byte by byte.
const onlyOak = `def.item.axe = nil
for id in pairs(def.object) do def.object[id].billboard = id == "oak" and { size = 8 } end`

// runner is the built test program.
type runner struct{ dotnet, assembly string }

func TestLibrary(t *testing.T) {
	tests, project := build(t), godottest.NewProject(t, "csharp/godot")
	project.Import(t)
	for _, compress := range []string{"none", "bc3", "bc7"} {
		t.Run("reads what Go wrote with compress="+compress, func(t *testing.T) {
			compare(t, tests, bakeSample(t, everyKind, compress))
		})
	}
	t.Run("reads the frozen formats", func(t *testing.T) {
		frozen, _ := filepath.Glob("../testdata/format*/*.cache")
		if len(frozen) != 3*cache.Format {
			t.Fatalf("want each format in PNG, BC3 and BC7: %v", frozen)
		}
		for _, path := range frozen {
			compare(t, tests, path)
		}
	})
	t.Run("fills buffers with the addon's floats", func(t *testing.T) {
		path := bakeSample(t, everyKind, "none")
		_, addon, _ := strings.Cut(project.Script(t, godottest.Headless, "buffers.gd", path), "\npage ")
		const leastDigits = 1100 * 2 * 16 * 8
		if library := tests.run(t, "buffers", path); library != "page "+addon || len(library) < leastDigits {
			t.Errorf("the library gives %d digits, %.200s\nand the addon %d, %.200s", len(library), library, len(addon), addon)
		}
		layout, got := formula.Copy{File: "instance_buffer"}, [][]float64{}
		if err := json.Unmarshal([]byte(tests.run(t, layout.File, path, layout.JSON(t))), &got); err != nil {
			t.Fatal(err)
		}
		layout.Compare(t, got)
	})
	t.Run("lights and shapes a picture by its sides", func(t *testing.T) {
		paths := manifests.Write(t).Paths
		path := paths[slices.IndexFunc(paths, func(path string) bool { return filepath.Base(path) == "sides.cache" })]
		sides, got := formula.Copy{File: "sides", Columns: "red green blue right up", Tolerance: 1e-3}, [][]float64{}
		if err := json.Unmarshal([]byte(tests.run(t, sides.File, path, sides.JSON(t))), &got); err != nil {
			t.Fatal(err)
		}
		sides.Compare(t, got)
	})
	t.Run("switches where the addon does", func(t *testing.T) { compareRanges(t, tests, project) })
	t.Run("edits buffers by handles", func(t *testing.T) { tests.run(t, "chunks") })
	t.Run("compiles inside a game, with the glue", func(t *testing.T) { compileInAGame(t, project) })
	t.Run("gives each manifest its verdict", func(t *testing.T) {
		cases := manifests.Write(t)
		cases.Compare(t, strings.Split(strings.TrimSpace(tests.run(t, append([]string{"verdicts"}, cases.Paths...)...)), "\n"))
	})
	t.Run("refuses damage and newer formats", func(t *testing.T) {
		tests.run(t, "refusals", bakeSample(t, onlyOak, "none"))
	})
	t.Run("runs the baker", func(t *testing.T) {
		program := filepath.Join(t.TempDir(), "bakeatlas.exe")
		execute(t, "go", "build", "-o", program, "../cmd/bakeatlas")
		tests.run(t, "baker", program, sampleGame, "../testdata/mods/autumn", t.TempDir())
	})
}

// findSDK gives the SDK's own framework, the only one that it has without a download.
func findSDK(t *testing.T) (dotnet, framework string) {
	t.Helper()
	dotnet = cmp.Or(os.Getenv("DOTNET"), "dotnet")
	major, _, _ := strings.Cut(execute(t, dotnet, "--version"), ".")
	return dotnet, "net" + major + ".0"
}

func build(t *testing.T) runner {
	t.Helper()
	dotnet, framework := findSDK(t)
	output := t.TempDir()
	execute(t, dotnet, "build", "Bakeatlas.Tests", "--disable-build-servers", "--artifacts-path", output,
		"-p:BakeatlasFramework="+framework)
	return runner{dotnet, filepath.Join(output, "bin/Bakeatlas.Tests/debug/Bakeatlas.Tests.dll")}
}

func (r runner) run(t *testing.T, arguments ...string) string {
	t.Helper()
	return execute(t, r.dotnet, append([]string{r.assembly}, arguments...)...)
}

func execute(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, arguments...)
	command.Env = append(os.Environ(), "DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_NOLOGO=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1")
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, output)
	}
	return string(output)
}

// bakeSample returns the path of a new cache of the sample game, with a mod.
func bakeSample(t *testing.T, mod, compress string) string {
	t.Helper()
	folder := t.TempDir()
	options := bake.Options{
		Game: sampleGame, Mods: []string{folder},
		Cache: filepath.Join(folder, "test.cache"), Settings: filepath.Join(folder, "settings.lua"),
	}
	settings := fmt.Sprintf(`return { compress = %q, modDefs = {"mod.lua"}, billboard = { size = 16 },
		light = { sun = {1, 0.5, 0.25}, shadows = true } }`, compress)
	for path, content := range map[string]string{options.Settings: settings, filepath.Join(folder, "mod.lua"): mod} {
		if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if _, err := bake.Run(t.Context(), options); err != nil {
		t.Fatal(err)
	}
	return options.Cache
}

// description is what Printer.Describe prints.
type description struct {
	Light             cache.Light
	Billboards, Icons map[string]cache.Entry
	Messages          []cache.Message
	Levels            []string
}

func compare(t *testing.T, tests runner, path string) {
	t.Helper()
	var got description
	if err := json.Unmarshal([]byte(tests.run(t, "describe", path)), &got); err != nil {
		t.Fatal(err)
	}
	slices.Sort(got.Levels)
	want := describe(t, path)
	if len(want.Billboards) == 0 || !reflect.DeepEqual(inFloat32(t, got), inFloat32(t, want)) {
		t.Errorf("C# read %.3000s\nand Go %.3000s", fmt.Sprint(got), fmt.Sprint(want))
	}
}

func describe(t *testing.T, path string) description {
	t.Helper()
	file, err := cache.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	m := file.Manifest
	d := description{Light: m.Light, Billboards: m.Billboards, Icons: m.Icons, Messages: append([]cache.Message{}, m.Messages...)}
	for _, entries := range []map[string]cache.Entry{d.Billboards, d.Icons} {
		for id, entry := range entries {
			one := 1.0
			entry.Scale, entry.Shadow, entry.Sway = cmp.Or(entry.Scale, 1), cmp.Or(entry.Shadow, 1), cmp.Or(entry.Sway, &one)
			entries[id] = entry
		}
	}
	for number, page := range m.Pages {
		for name, first := range page.Maps {
			encoding := filepath.Ext(first)[1:]
			for level, mip := range append([]string{first}, page.Mips[name]...) {
				content, err := file.File(mip)
				if err != nil {
					t.Fatal(err)
				}
				d.Levels = append(d.Levels, fmt.Sprintf("%d %s %dx%d %s %x", number, name, page.Width>>level, page.Height>>level, encoding, sha256.Sum256(content)))
			}
		}
	}
	slices.Sort(d.Levels)
	return d
}

// inFloat32 returns a description as plain JSON values, with the library's precision.
func inFloat32(t *testing.T, d description) any {
	t.Helper()
	var plain any
	text, err := json.Marshal(d)
	if err == nil {
		err = json.Unmarshal(text, &plain)
	}
	if err != nil {
		t.Fatal(err)
	}
	return narrow(plain)
}

func narrow(value any) any {
	switch v := value.(type) {
	case float64:
		return float32(v)
	case []any:
		for i := range v {
			v[i] = narrow(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = narrow(v[key])
		}
	}
	return value
}
