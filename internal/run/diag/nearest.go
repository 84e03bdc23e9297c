package diag

import "strings"

// longestWord bounds the quadratic comparison; nobody misspells anything longer.
const longestWord = 256

// Nearest returns the candidate that word is most likely a misspelling of, if any is close: within
// one edit for every three letters, and three at most, ignoring case. Of equals, the first in
// alphabetical order wins.
func Nearest(word string, candidates []string) (string, bool) {
	typed := []rune(strings.ToLower(word))
	if len(typed) > longestWord {
		return "", false
	}
	best, least, found := "", min(max(len(typed)/3, 1), 3), false
	for _, candidate := range candidates {
		known := []rune(strings.ToLower(candidate))
		if max(len(known)-len(typed), len(typed)-len(known)) > least {
			continue
		}
		if d := edits(typed, known); d < least || d == least && (!found || candidate < best) {
			best, least, found = candidate, d, true
		}
	}
	return best, found
}

// edits counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
func edits(a, b []rune) int {
	older, above, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range a {
		older, above, row = above, row, older
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
	}
	return row[len(b)]
}
