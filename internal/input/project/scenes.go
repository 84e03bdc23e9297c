package project

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/input/gamefs"
)

// sceneHeadBytes holds the few hundred lines in which a scene names other files, and spares us its meshes.
const sceneHeadBytes = 64 << 10

// scene is a .tscn file that names other files.
type scene struct {
	path string
	// unpainted is 1 if it has no material, and uses counts the files that it names.
	unpainted, uses int
}

// SceneUsing gives the scene that most likely dresses a model: of those that use it, one with materials,
// and then the one that uses least else.
func (p *Project) SceneUsing(model string) (file string, found bool) {
	users := p.users()[gamefs.Fold(model)]
	if len(users) == 0 {
		return "", false
	}
	return slices.MinFunc(users, func(a, b scene) int { return cmp.Or(a.unpainted-b.unpainted, a.uses-b.uses) }).path, true
}

var (
	externalResource = regexp.MustCompile(`\[ext_resource(?:\s+\w+\s*=\s*"[^"]*")*`)
	attribute        = regexp.MustCompile(`(\w+)\s*=\s*"([^"]*)"`)
)

// findUsers lists the scenes by the folded path of each file that they name.
func (p *Project) findUsers() map[string][]scene {
	users := map[string][]scene{}
	for _, file := range p.files() {
		if extension(file) != ".tscn" {
			continue
		}
		text := p.text(file, sceneHeadBytes)
		tags := externalResource.FindAllString(text, -1)
		s := scene{path: file, uses: len(tags)}
		if !strings.Contains(text, "Material") {
			s.unpainted = 1
		}
		for _, tag := range tags {
			used := gamefs.Fold(p.usedFile(file, tag))
			users[used] = append(users[used], s)
		}
	}
	return users
}

// usedFile follows the tag's path. If that file is gone, it has been moved, and its uid still finds it.
func (p *Project) usedFile(scene, tag string) string {
	values := map[string]string{}
	for _, match := range attribute.FindAllStringSubmatch(tag, -1) {
		values[match[1]] = match[2]
	}
	file, isRes := resPath(values["path"])
	if !isRes {
		file = path.Join(path.Dir(scene), values["path"])
	}
	if values["type"] == "PackedScene" && !p.has(file) {
		if moved, found := p.FileOf(values["uid"]); found {
			return moved
		}
	}
	return file
}
