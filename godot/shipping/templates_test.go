//go:build integration

package shipping

import (
	"archive/zip"
	"bytes"
	"debug/macho"
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
	"github.com/bakeatlas/bakeatlas/internal/testing/pcktest"
)

const infoPlist = `<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0"><dict>
<key>CFBundleExecutable</key>
<string>$binary</string>
<key>CFBundleIdentifier</key>
<string>$bundle_identifier</string>
</dict></plist>`

// Godot's own export templates are a gigabyte. The exporter takes any program of the right kind for one,
// so these games are whole but for their engine, and the baker is run on them directly.
func TestWholeExports(t *testing.T) {
	t.Parallel()
	project := newGame(t)
	baker := addStandIns(t, project)
	wantOnlyTheModBaked := func(t *testing.T, folder, pack string) {
		t.Helper()
		output, err := exec.CommandContext(t.Context(), baker, folder, "--res", filepath.Join(folder, pack), "--mod", autumnMod(), "--json", "--strict",
			"--base", filepath.Join(folder, "billboards.base.cache"), "--cache", filepath.Join(t.TempDir(), "user.cache")).CombinedOutput()
		wantOakBaked(t, output, err)
	}

	t.Run("a Windows program with its pack inside, signed", func(t *testing.T) {
		folder := t.TempDir()
		program := filepath.Join(folder, "100% isle.exe")
		runExport(t, project, "--export-release", "windows program", program)
		wantFiles(t, folder, "100% isle.exe", "bakeatlas.exe", "billboards.base.cache", "preview-mod.bat")
		if script := read(t, filepath.Join(folder, "preview-mod.bat")); !strings.Contains(script, `set "pack=100%% isle.exe"`) {
			t.Errorf("the script does not name the program:\n%s", script)
		}
		write(t, program, string(pcktest.Signed([]byte(read(t, program)))))
		wantOnlyTheModBaked(t, folder, "100% isle.exe")
	})
	t.Run("a Linux game in a ZIP", func(t *testing.T) {
		archive := filepath.Join(t.TempDir(), "Bob's $isle.zip")
		runExport(t, project, "--export-release", "linux program", archive)
		folder := unzip(t, archive)
		wantFiles(t, folder, "Bob's $isle", "Bob's $isle.pck", "bakeatlas", "billboards.base.cache", "preview-mod.sh")
		wantScriptWorks(t, filepath.Join(folder, "preview-mod.sh"), filepath.Join(folder, "bakeatlas"), baker)
	})
	t.Run("a pack as a ZIP", func(t *testing.T) {
		folder := t.TempDir()
		runExport(t, project, "--export-pack", "lean", filepath.Join(folder, "game.zip"))
		wantOnlyTheModBaked(t, folder, "game.zip")
	})
	t.Run("a signed macOS bundle", func(t *testing.T) {
		archive := filepath.Join(t.TempDir(), "isle.zip")
		runExport(t, project, "--export-release", "bundle", archive)
		contents := filepath.Join(unzip(t, archive), "Isle- Two.app/Contents")
		programs := filepath.Join(contents, "MacOS")
		wantFiles(t, filepath.Join(contents, "Resources"), "Isle- Two.pck", "billboards.base.cache", "preview-mod.sh")
		wantFiles(t, programs, "Isle- Two", "bakeatlas", "bakeatlas-arm64")
		seal := read(t, filepath.Join(contents, "_CodeSignature/CodeResources"))
		for _, name := range []string{"MacOS/bakeatlas<", "Resources/billboards.base.cache<", "Resources/preview-mod.sh<"} {
			if !strings.Contains(seal, name) {
				t.Errorf("the signature does not cover %s", name)
			}
		}
		// Godot takes what a plugin adds for libraries. The docs tell of this.
		game := read(t, filepath.Join(programs, "Isle- Two"))
		if !strings.Contains(game, "com.apple.security.cs.disable-library-validation") {
			t.Error("an ad-hoc signature no longer gains an entitlement")
		}
		for _, name := range []string{"bakeatlas", "bakeatlas-arm64"} {
			content := read(t, filepath.Join(programs, name))
			_, err := macho.NewFile(strings.NewReader(content))
			if must(t, err); strings.Contains(content, "com.apple.security") {
				t.Errorf("%s has entitlements", name)
			}
		}
		must(t, os.Remove(filepath.Join(programs, "bakeatlas-arm64")))
		wantScriptWorks(t, filepath.Join(contents, "Resources/preview-mod.sh"), filepath.Join(programs, "bakeatlas"), baker)

		// This engine does not look in a bundle for its pack.
		pack := filepath.Join(contents, "Resources/Isle- Two.pck")
		must(t, os.Link(pack, filepath.Join(programs, "game.pck")))
		oak := []string{"object.oak"}
		play(t, programs, t.TempDir(), request{"mods": []string{autumnMod()}, "program": baker}).want(t, "UP_TO_DATE", oak, oak)
	})
}

// addStandIns gives the project its templates and the other systems' bakers. It returns this system's.
func addStandIns(t *testing.T, project godottest.Project) (baker string) {
	t.Helper()
	source, mac := filepath.Join(t.TempDir(), "main.go"), filepath.Join(t.TempDir(), "mac")
	write(t, source, "package main\n\nfunc main() {}\n")
	build := exec.CommandContext(t.Context(), "go", "build", "-trimpath", "-o", mac, source)
	build.Env = append(os.Environ(), "GOOS=darwin", "GOARCH=arm64", "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	for name, content := range map[string]string{"Info.plist": infoPlist, "MacOS/godot_macos_release.universal": read(t, mac)} {
		member, err := archive.Create("macos_template.app/Contents/" + name)
		must(t, err)
		_, err = member.Write([]byte(content))
		must(t, err)
	}
	must(t, archive.Close())

	baker = filepath.Join(project.Dir, "addons/bakeatlas/bin", runtime.GOOS+"-"+runtime.GOARCH, "bakeatlas")
	must(t, os.Chmod(baker, 0o755))
	settings := strings.Replace(read(t, filepath.Join(project.Dir, "project.godot")), `"Shipping"`, `"Isle: Two"`, 1)
	for name, content := range map[string]string{
		".templates/linux": read(t, baker), ".templates/windows.exe": string(pcktest.WindowsProgram()), ".templates/macos.zip": bundle.String(),
		"addons/bakeatlas/bin/windows-amd64/bakeatlas.exe": "a baker",
		"addons/bakeatlas/bin/darwin-amd64/bakeatlas":      read(t, mac),
		"addons/bakeatlas/bin/darwin-arm64/bakeatlas":      read(t, mac),
		// Godot exports for Apple's processors only with this.
		"project.godot": settings + "\n[rendering]\n\ntextures/vram_compression/import_etc2_astc=true\n",
	} {
		write(t, filepath.Join(project.Dir, name), content)
	}
	return baker
}

// wantScriptWorks runs the modders' script, with a program in place of the game's baker that bakes once.
func wantScriptWorks(t *testing.T, script, shipped, baker string) {
	t.Helper()
	write(t, shipped, `#!/bin/sh
for word; do shift; case $word in --watch|--serve|--open) ;; *) set -- "$@" "$word" ;; esac; done
exec "$BAKER" "$@"`)
	command := exec.CommandContext(t.Context(), script, autumnMod(), "--json", "--strict")
	command.Env = append(os.Environ(), "BAKER="+baker, "XDG_CACHE_HOME="+t.TempDir())
	output, err := command.CombinedOutput()
	wantOakBaked(t, output, err)
}

func wantOakBaked(t *testing.T, output []byte, err error) {
	t.Helper()
	var result struct{ Baked, Kept []string }
	lines := bytes.Split(bytes.TrimSpace(output), []byte("\n"))
	if err != nil || json.Unmarshal(lines[len(lines)-1], &result) != nil ||
		!slices.Equal(result.Baked, []string{"object.oak"}) || !slices.Contains(result.Kept, "object.pine") {
		t.Errorf("%v\n%s", err, output)
	}
}

func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	files := snapshot(t, folder)
	delete(files, ".")
	if got := slices.Sorted(maps.Keys(files)); !slices.Equal(got, want) {
		t.Errorf("%s holds %q, want %q", filepath.Base(folder), got, want)
	}
}

// unzip keeps the right to run a file.
func unzip(t *testing.T, path string) string {
	t.Helper()
	archive, err := zip.OpenReader(path)
	must(t, err)
	defer archive.Close()
	folder := t.TempDir()
	must(t, os.CopyFS(folder, archive))
	return folder
}
