//go:build integration && linux && amd64

package main

import (
	"archive/zip"
	"bytes"
	"cmp"
	"debug/elf"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const testVersion = "v9.9.9"

// profiles are settings that between them reach every kind of arithmetic in a bake.
func profiles() map[string]string {
	return map[string]string{
		"plain":      `return {}`,
		"ring":       `return { compress = "bc3", billboard = { size = 32, views = 3, top = true, yaw = "auto" }, light = { yaw = 135, pitch = 25, shadows = true } }`,
		"octahedral": `return { compress = "bc7", billboard = { size = 16, views = "hemisphere", grid = 3, shading = "relit" } }`,
	}
}

// bench is a folder outside the checkout, with a copy of the sample game.
type bench struct {
	t             *testing.T
	checkout, dir string
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (b bench) run(dir string, variables []string, program ...string) string {
	b.t.Helper()
	var printed string
	must(b.t, abort.Catch(func() { printed = output(dir, variables, program[0], program[1:]...) }))
	return printed
}

func (b bench) bake(profile string, variables []string, program ...string) []byte {
	b.t.Helper()
	must(b.t, os.WriteFile(filepath.Join(b.dir, "settings.lua"), []byte(profiles()[profile]), 0o666))
	b.run(b.dir, variables, append(program, "game", "--mod", "autumn", "--settings", "settings.lua", "--cache", "out.cache", "--force")...)
	cache, err := os.ReadFile(filepath.Join(b.dir, "out.cache"))
	must(b.t, err)
	return cache
}

func (b bench) unzip(name string) {
	archive, err := zip.OpenReader(filepath.Join(b.dir, name))
	must(b.t, err)
	defer archive.Close()
	must(b.t, os.CopyFS(b.dir, archive))
}

// startWine gives the path of Wine, and the variables for a Windows of the test's own.
func (b bench) startWine() (wine string, variables []string) {
	wine, err := exec.LookPath(cmp.Or(os.Getenv("WINE"), "wine"))
	must(b.t, err)
	server := filepath.Join(filepath.Dir(wine), "wineserver")
	variables = []string{"WINEPREFIX=" + b.t.TempDir(), "WINEDEBUG=-all", "WINEDLLOVERRIDES=mscoree,mshtml="}
	// Wine's services inherit the outputs of its first program, so those must be no pipes that we wait on.
	for _, command := range []*exec.Cmd{exec.Command(server, "-p"), exec.Command(wine, "cmd", "/c", "exit")} {
		command.Env = append(os.Environ(), variables...)
		must(b.t, command.Run())
	}
	b.t.Cleanup(func() { b.run(b.dir, variables, server, "-k") })
	return wine, variables
}

// dropModOnScript runs the modder's script as shipped, except that it ends after the first bake.
func (b bench) dropModOnScript(wine string, variables []string) {
	const mod = "trees (new)"
	script, err := os.ReadFile(filepath.Join(b.dir, addonFolder, "editor/modding/preview-mod.bat"))
	must(b.t, err)
	shipped := strings.NewReplacer("@PACK@", "My Game.zip", " --watch --serve --open", "").Replace(string(script))
	pack := packZip(readMembers(filepath.Join(b.dir, "game"), "."))
	installed := filepath.Join(b.dir, "My Game")
	must(b.t, os.CopyFS(installed, os.DirFS(filepath.Join(b.dir, addonFolder, "bin/windows-amd64"))))
	must(b.t, os.CopyFS(filepath.Join(b.dir, mod), os.DirFS(filepath.Join(b.dir, "autumn"))))
	must(b.t, os.WriteFile(filepath.Join(installed, "My Game.zip"), pack, 0o666))
	must(b.t, os.WriteFile(filepath.Join(installed, "preview-mod.bat"), []byte(shipped), 0o666))
	printed := b.run(installed, variables, wine, "cmd", "/c", "preview-mod.bat", `..\`+mod)
	if !strings.Contains(printed, " 0 failed") || !strings.Contains(printed, `\Local\bakeatlas\My Game.zip\`+mod+".cache") {
		b.t.Errorf("it printed %q", printed)
	}
}

func TestRelease(t *testing.T) {
	checkout, err := filepath.Abs("../../..")
	must(t, err)
	b := bench{t: t, checkout: checkout, dir: t.TempDir()}
	must(t, os.CopyFS(filepath.Join(b.dir, "game"), os.DirFS(filepath.Join(checkout, "testdata/game"))))
	must(t, os.CopyFS(filepath.Join(b.dir, "autumn"), os.DirFS(filepath.Join(checkout, "testdata/mods/autumn"))))
	must(t, abort.Catch(func() { run(testVersion, b.dir, []string{"linux-amd64", "linux-arm64", "windows-amd64"}) }))

	const prefix = "bakeatlas-" + testVersion
	b.run(b.dir, nil, "sha256sum", "--check", "--strict", "SHA256SUMS")
	b.run(b.dir, nil, "tar", "-xf", prefix+"-linux-amd64.tar.gz")
	b.unzip(prefix + "-windows-amd64.zip")
	b.unzip(prefix + "-godot-addon.zip")
	unpacked := filepath.Join(b.dir, prefix+"-linux-amd64", "bakeatlas")
	want := map[string][]byte{}
	for profile := range profiles() {
		want[profile] = b.bake(profile, nil, unpacked)
	}
	wine, windows := b.startWine()

	subtest := func(name string, test func(bench)) {
		t.Run(name, func(t *testing.T) { test(bench{t: t, checkout: b.checkout, dir: b.dir}) })
	}
	sameBytes := func(name string, variables []string, program func(bench) []string) {
		subtest(name+" bakes the same bytes", func(b bench) {
			command := slices.Clip(program(b))
			for profile := range profiles() {
				if !bytes.Equal(b.bake(profile, variables, command...), want[profile]) {
					b.t.Errorf("the cache differs with the %s settings", profile)
				}
			}
		})
	}
	given := func(command ...string) func(bench) []string { return func(bench) []string { return command } }
	built := func(variables []string, flags ...string) func(bench) []string {
		return func(b bench) []string {
			folder := b.t.TempDir()
			b.run(b.checkout, append(variables, "GOBIN="+folder), slices.Concat([]string{"go", "install"}, flags, []string{mainPackage})...)
			return []string{filepath.Join(folder, "bakeatlas")}
		}
	}

	subtest("the binary is static and tells its version", func(b bench) { b.checkBinary(unpacked) })
	subtest("each archive has the licences", func(b bench) { b.checkLicences(prefix+"-linux-amd64", prefix+"-windows-amd64", addonFolder) })
	subtest("files are confined, watched and replaced safely on Windows", func(b bench) {
		// Unlike Windows, Wine never tells a watch that its own folder was deleted, so there the slow looks have to help.
		b.run(b.checkout, append(environment("windows-amd64"), windows...),
			"go", "test", "-trimpath", "-vet=off", "-exec", wine, "-skip", "SeenByItsEventsAfterTheFoldersAbove",
			"./internal/input/gamefs", "./internal/cachefile/safefile", "./internal/watch")
	})
	subtest("a mod dropped on the script is baked on Windows", func(b bench) { b.dropModOnScript(wine, windows) })
	sameBytes("Windows", windows, given(wine, prefix+"-windows-amd64/bakeatlas.exe"))
	sameBytes("the addon's arm64 binary", nil, given("qemu-aarch64", addonFolder+"/bin/linux-arm64/bakeatlas"))
	sameBytes("a processor without FMA or AVX2", []string{"GODEBUG=cpu.fma=off,cpu.avx2=off"}, given(unpacked))
	sameBytes("one job", nil, given(unpacked, "--jobs", "1"))
	sameBytes("a plain go install", nil, built(nil))
	sameBytes("purego", nil, built(nil, "-tags", "purego"))
	// .ci/run gives the two above -trimpath, to share compiled packages. This one shares none anyway.
	sameBytes("GOAMD64=v3, without -trimpath,", nil, built([]string{"GOAMD64=v3", "CGO_ENABLED=0"}, "-trimpath=false"))
}

func (b bench) checkBinary(path string) {
	if got := b.run(b.dir, nil, path, "version"); !strings.HasPrefix(got, "bakeatlas "+testVersion+", cache format 2") {
		b.t.Errorf("it says %q", got)
	}
	binary, err := elf.Open(path)
	must(b.t, err)
	defer binary.Close()
	if binary.Section(".interp") != nil {
		b.t.Error("it needs a dynamic loader")
	}
}

func (b bench) checkLicences(folders ...string) {
	for _, folder := range folders {
		for name, phrases := range map[string][]string{
			"LICENSE":   {"the bakeatlas authors"},
			noticesName: {"github.com/yuin/gopher-lua", "github.com/qmuntal/gltf", "standard library", "Permission is hereby granted"},
		} {
			text, err := fs.ReadFile(os.DirFS(b.dir), folder+"/"+name)
			must(b.t, err)
			for _, phrase := range phrases {
				if !bytes.Contains(text, []byte(phrase)) {
					b.t.Errorf("%s/%s lacks %q", folder, name, phrase)
				}
			}
		}
	}
}
