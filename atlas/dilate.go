package atlas

import "encoding/binary"

// Filtering mixes uncovered texels into a sprite's edge, so they need the edge's own values. Within a
// level it reaches one texel out. Between levels it reaches as far as the smaller level does.

// dilate gives each uncovered texel that touches covered ones their mean.
func (s *sourceMap) dilate(pix []byte, cover *coverLevel) {
	width := cover.width
	// columns has a spare texel at each end, and is not zero where the row or one beside it is covered.
	columns := make([]uint16, width+2)
	for y := range cover.height {
		first, last := max(y-1, 0), min(y+1, cover.height-1)
		above, row, below := cover.sums[first*width:][:width], cover.sums[y*width:][:width], cover.sums[last*width:][:width]
		for x, sum := range row {
			columns[x+1] = above[x] | sum | below[x]
		}
		for x, sum := range row {
			if sum != 0 || columns[x]|columns[x+1]|columns[x+2] == 0 {
				continue
			}
			var m mean
			for nearY := first; nearY <= last; nearY++ {
				for near := nearY*width + max(x-1, 0); near <= nearY*width+min(x+1, width-1); near++ {
					if weight := cover.sums[near]; weight != 0 {
						s.add(&m, pix[near*s.channels:], float32(weight))
					}
				}
			}
			s.put(pix[(y*width+x)*s.channels:], &m)
		}
	}
}

// inherit gives each uncovered texel the value that the next smaller level has there.
func (s *sourceMap) inherit(pix, smaller []byte, cover *coverLevel) {
	width := cover.width
	for y := range cover.height {
		to, from := pix[y*width*s.channels:], smaller[y/2*(width/2)*s.channels:]
		for x, sum := range cover.sums[y*width:][:width] {
			switch {
			case sum != 0:
			case s.channels == 1:
				to[x] = from[x>>1]
			default:
				binary.LittleEndian.PutUint32(to[x*rgbaBytes:], binary.LittleEndian.Uint32(from[x>>1*rgbaBytes:]))
			}
		}
	}
}

// fillTop fills the smallest level. What lies beyond the reach of filtering gets the frame's mean,
// which compresses to nothing. Only depth is read out there, to find the surface from another view.
func (s *sourceMap) fillTop(pix []byte, cover *coverLevel, whole *mean) {
	if whole.weight == 0 {
		return
	}
	if s.name == "depth" {
		spreadNearest(pix, cover)
	} else {
		var flat [rgbaBytes]byte
		s.put(flat[:], whole)
		for i, sum := range cover.sums {
			if sum == 0 {
				copy(pix[i*rgbaBytes:], flat[:])
			}
		}
	}
	s.dilate(pix, cover)
}

// spreadNearest gives each uncovered texel of a one-byte map the value of the nearest covered one.
func spreadNearest(pix []byte, cover *coverLevel) {
	known := make([]bool, len(pix))
	queue := make([]int, 0, len(pix))
	for i, sum := range cover.sums {
		if sum != 0 {
			known[i] = true
			queue = append(queue, i)
		}
	}
	for next := 0; next < len(queue); next++ {
		from := queue[next]
		x := from % cover.width
		rowStart := from - x
		for _, to := range [...]int{rowStart + max(x-1, 0), rowStart + min(x+1, cover.width-1), from - cover.width, from + cover.width} {
			if to >= 0 && to < len(pix) && !known[to] {
				known[to], pix[to] = true, pix[from]
				queue = append(queue, to)
			}
		}
	}
}
