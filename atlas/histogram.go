package atlas

import (
	"encoding/binary"
	"math/bits"
)

// A GPU tests alpha after filtering it, so the area that passes is not a count of texels. We measure
// it as the GPU would meet it: by samples of the bilinear surface over each patch, the square between
// the centres of four texels, as far as the patch lies inside the frame.

const (
	patchSamples = 16
	// patchUnits divides a patch's side. Samples lie on the odd units, one in each row and column.
	patchUnits = 2 * patchSamples
	// latticeStride spreads the samples evenly. It has no factor in common with patchSamples.
	latticeStride = 7

	// Filtered alpha is told apart in steps of an eighth of a byte's.
	stepsPerByte = 8
	alphaSteps   = opaque*stepsPerByte + 1
	stepUnits    = patchUnits * patchUnits / stepsPerByte
)

// lattice shifts the samples from patch to patch, so that they do not fall in with a regular pattern.
type lattice int32

func latticeAt(x, y int) lattice { return lattice(x*(x+1)/2 + 5*y) }

func (l lattice) place(i int32) (u, v int32) {
	return 2*i + 1, 2*((latticeStride*i+int32(l))&(patchSamples-1)) + 1
}

// patch holds the alpha of the top left, top right, bottom left and bottom right texel.
type patch [4]int32

func patchAt(upper, lower []byte, x int) patch {
	return patch{int32(upper[x]), int32(upper[x+1]), int32(lower[x]), int32(lower[x+1])}
}

// surface is a patch's filtered alpha along the column of one sample, in a form that needs only
// additions to move on to the next.
type surface struct{ top, slope, topRise, slopeRise int32 }

func (p *patch) surface() surface {
	across, twist := p[1]-p[0], p[3]-p[2]-p[1]+p[0]
	return surface{(p[0]*patchUnits+across)*patchUnits + stepUnits/2, (p[2]-p[0])*patchUnits + twist, 2 * across * patchUnits, 2 * twist}
}

func (s surface) step(v int32) uint32 { return uint32(s.top+s.slope*v) / stepUnits }
func (s surface) next() surface {
	return surface{s.top + s.topRise, s.slope + s.slopeRise, s.topRise, s.slopeRise}
}

// span is the part of a patch's side that lies inside the frame, in patch units.
type span struct{ from, to int32 }

func (s span) has(place int32) bool { return s.from <= place && place < s.to }
func (s span) whole() bool          { return s.from <= 0 && s.to >= patchUnits }

// spanOf takes the first texel of a patch, and the frame's length in full-size pixels.
func (c *coverLevel) spanOf(texel, length int) span {
	origin := texel*patchUnits + patchUnits/2
	return span{int32(Gutter*patchUnits>>c.level - origin), int32((Gutter+length)*patchUnits>>c.level - origin)}
}

// patches returns the range of patches along a side that reach into the frame.
func (c *coverLevel) patches(length int) (first, end int) {
	texel := 1 << c.level
	return Gutter/texel - 1, (2*(Gutter+length) + texel - 1) / (2 * texel)
}

// histogram counts samples by their filtered alpha. Step 0 passes no test, and its count means nothing.
type histogram [alphaSteps]int32

func (h *histogram) count(alpha []byte, c *coverLevel) {
	*h = histogram{}
	firstX, endX := c.patches(c.frame.X)
	firstY, endY := c.patches(c.frame.Y)
	for y := firstY; y < endY; y++ {
		down := c.spanOf(y, c.frame.Y)
		upper, lower := alpha[y*c.width:][:endX+1], alpha[(y+1)*c.width:][:endX+1]
		for x := firstX; x < endX; x++ {
			if x == firstX+1 && x < endX-1 && down.whole() {
				h.addInner(upper[:endX], lower[:endX], x, y)
				x = endX - 1
			}
			if upper[x]|upper[x+1]|lower[x]|lower[x+1] != 0 {
				p := patchAt(upper, lower, x)
				h.addClipped(&p, latticeAt(x, y), c.spanOf(x, c.frame.X), down)
			}
		}
	}
}

// addInner adds the patches between two rows from x on, all of which lie inside the frame. Most are flat, and
// are passed over a word at a time.
func (h *histogram) addInner(upper, lower []byte, x, y int) {
	const wordBytes, everyByte = 8, 0x0101010101010101
	lower = lower[:len(upper)]
	for x+1 < len(upper) {
		flat, run := uint64(upper[x])*everyByte, 0
		if x+wordBytes <= len(upper) {
			differing := (binary.LittleEndian.Uint64(upper[x:]) ^ flat) | (binary.LittleEndian.Uint64(lower[x:]) ^ flat)
			run = bits.TrailingZeros64(differing)/8 - 1
		} else if upper[x] == upper[x+1] && upper[x] == lower[x] && upper[x] == lower[x+1] {
			run = 1
		}
		if run > 0 {
			h[int(upper[x])*stepsPerByte] += int32(run) * patchSamples
			x += run
			continue
		}
		p, samples := patchAt(upper, lower, x), latticeAt(x, y)
		for i, s := int32(0), p.surface(); i < patchSamples; i, s = i+1, s.next() {
			_, v := samples.place(i)
			h[s.step(v)]++
		}
		x++
	}
}

func (h *histogram) addClipped(p *patch, samples lattice, across, down span) {
	for i, s := int32(0), p.surface(); i < patchSamples; i, s = i+1, s.next() {
		if u, v := samples.place(i); across.has(u) && down.has(v) {
			h[s.step(v)]++
		}
	}
}

// passing counts the samples at or above a step.
func (h *histogram) passing(step int) float64 {
	var count int64
	for _, n := range h[step:] {
		count += int64(n)
	}
	return float64(count)
}

// bestStep returns the test that lets the wanted number of samples pass, and by what share it misses.
// Of the tests that are as good as exact, it takes the one nearest to the preferred one.
func (h *histogram) bestStep(wanted float64, preferred int) (best int, bestMiss float64) {
	const (
		exact = 0.001
		// Compression leaves up to a byte's step of alpha where there was none.
		leastStep = stepsPerByte + 1
	)
	best, bestMiss = preferred, max(miss(h.passing(preferred), wanted), exact)
	var count int64
	for step := alphaSteps - 1; step >= leastStep; step-- {
		count += int64(h[step])
		off := max(miss(float64(count), wanted), exact)
		if off < bestMiss || off == bestMiss && step > preferred && step < best {
			best, bestMiss = step, off
		}
		if float64(count) > wanted && step < preferred {
			break
		}
	}
	return best, bestMiss
}

func miss(got, wanted float64) float64 {
	return max(got-wanted, wanted-got) / wanted
}

// coveredSamples is how many of a level's samples should pass.
func (c *coverLevel) coveredSamples() float64 {
	return float64(c.total*patchSamples) / float64(c.full())
}

// shownWeights returns how much each texel adds to the picture that passes the test.
func (c *coverLevel) shownWeights(alpha []byte, cutoff int) []int32 {
	weights := make([]int32, len(alpha))
	firstX, endX := c.patches(c.frame.X)
	firstY, endY := c.patches(c.frame.Y)
	for y := firstY; y < endY; y++ {
		down := c.spanOf(y, c.frame.Y)
		for x := firstX; x < endX; x++ {
			at := y*c.width + x
			p := patchAt(alpha, alpha[c.width:], at)
			if int(max(p[0], p[1], p[2], p[3]))*stepsPerByte < cutoff {
				continue
			}
			shares := p.shares(cutoff, latticeAt(x, y), c.spanOf(x, c.frame.X), down)
			weights[at] += shares[0]
			weights[at+1] += shares[1]
			weights[at+c.width] += shares[2]
			weights[at+c.width+1] += shares[3]
		}
	}
	return weights
}

// shares adds up the bilinear weight of each corner over the samples that pass.
func (p *patch) shares(cutoff int, samples lattice, across, down span) (shares [4]int32) {
	if int(min(p[0], p[1], p[2], p[3]))*stepsPerByte >= cutoff && across.whole() && down.whole() {
		const quarter = patchSamples * patchUnits * patchUnits / 4
		return [4]int32{quarter, quarter, quarter, quarter}
	}
	for i, s := int32(0), p.surface(); i < patchSamples; i, s = i+1, s.next() {
		if u, v := samples.place(i); int(s.step(v)) >= cutoff && across.has(u) && down.has(v) {
			shares[0] += (patchUnits - u) * (patchUnits - v)
			shares[1] += u * (patchUnits - v)
			shares[2] += (patchUnits - u) * v
			shares[3] += u * v
		}
	}
	return shares
}
