package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// licences gives our licence, and one file with those of all that is linked into any binary.
func (r *release) licences(targets []string) ([]member, error) {
	folders, err := r.linkedModules(targets)
	if err != nil {
		return nil, err
	}
	notices := []byte("bakeatlas contains the following software.\n")
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		text, err := licenceIn(folders[module])
		if err != nil {
			return nil, fmt.Errorf("%s: %w", module, err)
		}
		notices = fmt.Appendf(notices, "\n\n==== %s ====\n\n%s", module, text)
	}
	own, err := readMembers(r.checkout, "LICENSE")
	return append(own, member{name: noticesName, content: notices}), err
}

// linkedModules maps each module, with its version, to its folder.
func (r *release) linkedModules(targets []string) (map[string]string, error) {
	goRoot, err := output(r.checkout, nil, "go", "env", "GOROOT")
	if err != nil {
		return nil, err
	}
	folders := map[string]string{"Go's runtime and standard library": goRoot}
	for _, target := range targets {
		listed, err := output(r.checkout, environment(target), "go", "list", "-deps", "-f",
			"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", mainPackage)
		if err != nil {
			return nil, err
		}
		for line := range strings.SplitSeq(listed, "\n") {
			if module, folder, found := strings.Cut(line, "\t"); found {
				folders[module] = folder
			}
		}
	}
	return folders, nil
}

func licenceIn(folder string) ([]byte, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)
	var all []byte
	for _, entry := range entries {
		if entry.IsDir() || !isLicence.MatchString(entry.Name()) {
			continue
		}
		text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(append(all, text...), '\n')
	}
	if all == nil {
		return nil, fmt.Errorf("no licence file in %s", folder)
	}
	return all, nil
}
