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
	if err := run(*version, *to, strings.Split(*targets, ",")); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

// release is a release in the making.
type release struct {
	checkout, version, to string
	checksums             strings.Builder
}

func run(version, to string, targets []string) error {
	checkout, err := output(".", nil, "go", "list", "-m", "-f", "{{.Dir}}")
	if err != nil {
		return err
	}
	if version == "" {
		if version, err = output(checkout, nil, "git", "describe", "--tags", "--always", "--dirty"); err != nil {
			return fmt.Errorf("give -version: %w", err)
		}
	}
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	return (&release{checkout: checkout, version: version, to: to}).publish(targets)
}

func (r *release) publish(targets []string) error {
	licences, err := r.licences(targets)
	if err != nil {
		return err
	}
	manual, err := readMembers(r.checkout, "README.md", "docs", "editor")
	if err != nil {
		return err
	}
	addon, err := readMembers(filepath.Join(r.checkout, "godot", addonFolder), ".")
	if err != nil {
		return err
	}
	for _, target := range targets {
		binary, err := r.build(target)
		if err != nil {
			return err
		}
		name, pack, extension := "bakeatlas-"+r.version+"-"+target, packTar, ".tar.gz"
		if isWindows(target) {
			pack, extension = packZip, ".zip"
		}
		if err := r.write(name+extension, pack, below(name, []member{binary}, licences, manual)); err != nil {
			return err
		}
		addon = append(addon, below("bin/"+target, []member{binary})...)
	}
	if err := r.write("bakeatlas-"+r.version+"-godot-addon.zip", packZip, below(addonFolder, addon, licences)); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(r.to, "SHA256SUMS"), []byte(r.checksums.String()), 0o666)
}

func (r *release) build(target string) (member, error) {
	scratch, err := os.MkdirTemp("", "bakeatlas-release")
	if err != nil {
		return member{}, err
	}
	defer os.RemoveAll(scratch)
	binary := member{name: "bakeatlas", executable: true}
	if isWindows(target) {
		binary.name += ".exe"
	}
	path := filepath.Join(scratch, binary.name)
	if _, err := output(r.checkout, environment(target), "go", "build", "-trimpath", "-buildvcs=false",
		"-ldflags=-s -w -X main.releaseVersion="+r.version, "-o", path, mainPackage); err != nil {
		return member{}, err
	}
	binary.content, err = os.ReadFile(path)
	return binary, err
}

func (r *release) write(name string, pack func([]member) ([]byte, error), members []member) error {
	archive, err := pack(members)
	if err != nil {
		return err
	}
	fmt.Fprintf(&r.checksums, "%x  %s\n", sha256.Sum256(archive), name)
	fmt.Println(filepath.Join(r.to, name))
	return os.WriteFile(filepath.Join(r.to, name), archive, 0o666)
}

func isWindows(target string) bool { return strings.HasPrefix(target, "windows-") }

// environment asks for a static binary that runs on the oldest processor of its kind.
func environment(target string) []string {
	system, processor, _ := strings.Cut(target, "-")
	return []string{"CGO_ENABLED=0", "GOOS=" + system, "GOARCH=" + processor, "GOAMD64=v1", "GOARM64=v8.0"}
}

// output runs a program in dir with more variables, and returns what it printed.
func output(dir string, variables []string, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	var complaints strings.Builder
	command.Dir, command.Env, command.Stderr = dir, append(os.Environ(), variables...), &complaints
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s%s", command, err, printed, &complaints)
	}
	return strings.TrimSpace(string(printed)), nil
}
