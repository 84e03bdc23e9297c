package pixels

// The filters of a PNG row, which each predict a byte from its neighbours.
const (
	filterNone = iota
	filterSub
	filterUp
	filterAverage
	filterPaeth
)

// rowSlackBytes is how far vector code may read and write past the end of a row.
const rowSlackBytes = 32

func newRow(size int) []byte { return make([]byte, size, size+rowSlackBytes) }

// unfilterGo restores row from its filtered bytes and the row above. A pixel has step bytes.
func unfilterGo(filter byte, row, filtered, above []byte, step int) {
	filtered, above = filtered[:len(row)], above[:len(row)]
	switch filter {
	case filterNone:
		copy(row, filtered)
	case filterUp:
		for i := range row {
			row[i] = filtered[i] + above[i]
		}
	case filterSub:
		copy(row, filtered[:step])
		for i := step; i < len(row); i++ {
			row[i] = filtered[i] + row[i-step]
		}
	case filterAverage:
		for i := range step {
			row[i] = filtered[i] + above[i]/2
		}
		for i := step; i < len(row); i++ {
			row[i] = filtered[i] + byte((int(row[i-step])+int(above[i]))/2)
		}
	case filterPaeth:
		for i := range step {
			row[i] = filtered[i] + above[i]
		}
		for i := step; i < len(row); i++ {
			row[i] = filtered[i] + byte(paeth(int(row[i-step]), int(above[i]), int(above[i-step])))
		}
	}
}

// paeth picks the neighbour that is nearest to left+up-corner. That is the corner only while it lies in
// the middle third between the other two, which needs no distances and compiles to no branch.
func paeth(left, up, corner int) int {
	low, high, third := min(left, up), max(left, up), 3*corner-up-left
	nearest := corner
	if third >= high {
		nearest = low
	}
	if third <= low {
		nearest = high
	}
	return nearest
}
