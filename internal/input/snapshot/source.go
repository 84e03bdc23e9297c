package snapshot

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"regexp"
)

// Source is a file that a snapshot came from.
type Source struct {
	Path string
	// Section, if set, is the only part of an INI file that counts.
	Section string
	// Sum is the file's Checksum, or "missing".
	Sum string
}

var heading = regexp.MustCompile(`^\[(\w+)\]\n?$`)

// Checksum is the same as checksum in record.gd. A file without a zero byte is text, and counts without a
// byte-order mark and carriage returns, because a checkout may change those. A section counts without
// any white space.
func Checksum(file []byte, section string) string {
	if bytes.IndexByte(file, 0) < 0 {
		file = bytes.ReplaceAll(bytes.TrimPrefix(file, []byte("\xef\xbb\xbf")), []byte("\r"), nil)
	}
	if section != "" {
		file = sectionOf(file, section)
	}
	sum := sha256.Sum256(file)
	return hex.EncodeToString(sum[:])
}

func sectionOf(file []byte, section string) (kept []byte) {
	inside := false
	for line := range bytes.Lines(file) {
		switch found := heading.FindSubmatch(line); {
		case found != nil && inside:
			return kept
		case found != nil:
			inside = string(found[1]) == section
		case inside:
			for _, b := range line {
				if b != ' ' && b != '\t' && b != '\n' && b != '\r' {
					kept = append(kept, b)
				}
			}
		}
	}
	return kept
}
