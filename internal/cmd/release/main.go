// Release builds all that a release publishes: an archive with a static binary for each system, the
// Godot addon with every binary in it, and their checksums. Run it anywhere in a checkout:
//
//	go run ./internal/cmd/release -version v1.2.0 -to dist
package main

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const (
	allTargets  = "windows-amd64,windows-arm64,darwin-amd64,darwin-arm64,linux-amd64,linux-arm64"
	mainPackage = "./cmd/bakeatlas"
	addonFolder = "addons/bakeatlas"
	noticesName = "THIRD_PARTY_LICENSES.txt"
)

func main() {
	version := flag.String("version", "", "the version (default: what git describe says)")
	to := flag.String("to", "dist", "the folder to write")
	targets := flag.String("targets", allTargets, "the systems to build for")
	flag.Parse()
	if err := abort.Catch(func() { run(*version, *to, strings.Split(*targets, ",")) }); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func run(version, to string, targets []string) {
	checkout := output(".", nil, "go", "list", "-m", "-f", "{{.Dir}}")
	if version == "" {
		version = output(checkout, nil, "git", "describe", "--tags", "--always", "--dirty")
	}
	abort.If(os.MkdirAll(to, 0o777))
	var checksums []byte
	write := func(name string, archive []byte) {
		checksums = fmt.Appendf(checksums, "%x  %s\n", sha256.Sum256(archive), name)
		fmt.Println(filepath.Join(to, name))
		abort.If(os.WriteFile(filepath.Join(to, name), archive, 0o666))
	}
	licences, manual := licences(checkout, targets), readMembers(checkout, "README.md", "docs", "editor")
	addon := readMembers(filepath.Join(checkout, "godot", addonFolder), ".")
	for _, target := range targets {
		name, binaryName, pack, extension := "bakeatlas-"+version+"-"+target, "bakeatlas", packTar, ".tar.gz"
		if strings.HasPrefix(target, "windows-") {
			binaryName, pack, extension = "bakeatlas.exe", packZip, ".zip"
		}
		binary := []member{{binaryName, build(checkout, version, target), executable}}
		write(name+extension, pack(below(name, binary, licences, manual)))
		addon = append(addon, below("bin/"+target, binary)...)
	}
	write("bakeatlas-"+version+"-godot-addon.zip", packZip(below(addonFolder, addon, licences)))
	abort.If(os.WriteFile(filepath.Join(to, "SHA256SUMS"), checksums, 0o666))
}

func build(checkout, version, target string) []byte {
	scratch := abort.Must(os.MkdirTemp("", "bakeatlas-release"))
	defer os.RemoveAll(scratch)
	path := filepath.Join(scratch, "binary")
	output(checkout, environment(target), "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X main.releaseVersion="+version, "-o", path, mainPackage)
	return abort.Must(os.ReadFile(path))
}

// environment asks for a static binary that runs on the oldest processor of its kind.
func environment(target string) []string {
	system, processor, _ := strings.Cut(target, "-")
	return []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor, "GOAMD64=v1", "GOARM64=v8.0"}
}

// output runs a program in dir with more variables, and returns what it printed.
func output(dir string, variables []string, program string, args ...string) string {
	command := exec.Command(program, args...)
	var complaints strings.Builder
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), variables...), &complaints
	printed, err := command.Output()
	if err != nil {
		abort.With(fmt.Errorf("%s: %w\n%s%s", command, err, printed, &complaints))
	}
	return strings.TrimSpace(string(printed))
}
