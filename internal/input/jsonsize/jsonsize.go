// Package jsonsize counts what a JSON text holds, so that a reader can refuse it before it takes memory.
package jsonsize

// Counts are of the signs outside strings. The text need not be valid.
type Counts struct {
	// Objects includes nulls, which take as much room as objects in a list of them.
	Objects, Keys, Lists, Commas int
	// CommasAt counts commas by how many objects and lists are open around them.
	CommasAt [5]int
}

// Count reads the text once, and allocates nothing.
func Count(text []byte) (c Counts) {
	for i, depth := 0, 0; i < len(text); i++ {
		switch text[i] {
		case '"':
			i = StringEnd(text, i) - 1
		case '{':
			c.Objects++
			depth++
		case '[':
			c.Lists++
			depth++
		case '}', ']':
			depth--
		case 'n':
			c.Objects++
		case ':':
			c.Keys++
		case ',':
			if c.Commas++; 0 <= depth && depth < len(c.CommasAt) {
				c.CommasAt[depth]++
			}
		}
	}
	return c
}

// StringEnd returns the place after the string that opens at start.
func StringEnd(text []byte, start int) int {
	for i := start + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}
