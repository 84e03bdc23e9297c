package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

// licences gives our licence, and one file with those of all that is linked into any binary.
func licences(checkout string, targets []string) []member {
	// folders has each module, with its version.
	folders := map[string]string{"Go's runtime and standard library": output(checkout, nil, "go", "env", "GOROOT")}
	for _, target := range targets {
		listed := output(checkout, environment(target), "go", "list", "-deps", "-f",
			"{{with .Module}}{{if not .Main}}{{.Path}} {{.Version}}\t{{.Dir}}{{end}}{{end}}", mainPackage)
		for line := range strings.SplitSeq(listed, "\n") {
			if module, folder, found := strings.Cut(line, "\t"); found {
				folders[module] = folder
			}
		}
	}
	notices := []byte("bakeatlas contains the following software.\n")
	for _, module := range slices.Sorted(maps.Keys(folders)) {
		notices = fmt.Appendf(notices, "\n\n==== %s ====\n\n%s", module, licenceIn(folders[module]))
	}
	return append(readMembers(checkout, "LICENSE"), member{noticesName, notices, plain})
}

func licenceIn(folder string) (all []byte) {
	isLicence := regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)`)
	for _, entry := range abort.Must(os.ReadDir(folder)) {
		if !entry.IsDir() && isLicence.MatchString(entry.Name()) {
			all = fmt.Appendf(all, "%s\n", abort.Must(os.ReadFile(filepath.Join(folder, entry.Name()))))
		}
	}
	if all == nil {
		abort.With(fmt.Errorf("no licence file in %s", folder))
	}
	return all
}
