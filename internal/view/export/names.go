package export

import (
	"path"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxStemBytes leaves room for a folder and a suffix within the 260 characters of a Windows path.
const maxStemBytes = 100

// names hands out file names that every system takes, and tells apart. It counts how often each name
// was asked for, in the form in which a file system that ignores case sees it.
type names map[string]int

// claim returns an unused path in folder for any stem. The suffix is the caller's own text.
func (n names) claim(folder, stem, suffix string) string {
	stem = safeStem(stem)
	first := path.Join(folder, stem+suffix)
	name := first
	for n[folded(name)] > 0 {
		n[folded(first)]++
		name = path.Join(folder, stem+"-"+strconv.Itoa(n[folded(first)])+suffix)
	}
	n[folded(name)] = 1
	return name
}

// folded is upper case first, because Windows compares that, and so takes a dotless ı for an i.
func folded(name string) string {
	return norm.NFKD.String(cases.Fold().String(strings.ToUpper(name)))
}

func safeStem(text string) string {
	var stem strings.Builder
	for _, r := range norm.NFC.String(text) {
		if stem.Len() >= maxStemBytes {
			break
		}
		// A name that starts with a dot is hidden, and one that starts with a dash is a flag.
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r != '.' && r != '-' || stem.Len() == 0) {
			r = '_'
		}
		stem.WriteRune(r)
	}
	if first, _, _ := strings.Cut(stem.String(), "."); first == "" || isDevice(strings.ToUpper(first)) {
		return "_" + stem.String()
	}
	return stem.String()
}

// isDevice reports whether Windows opens a device for the name, whatever follows its first dot.
func isDevice(name string) bool {
	port := len(name) == 4 && unicode.IsDigit(rune(name[3])) && (name[:3] == "COM" || name[:3] == "LPT")
	return port || slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, name)
}
