package atlas

import (
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/srgb"
)

const halfStep = alphaSteps / 2

// finishColor sets the alpha of every level, encodes the levels in place, and returns the cutoff.
func finishColor(levels *[Levels][]byte, cover *coverage, encoding Encoding, blended bool) float64 {
	var target mean
	top := Levels - 1
	for i, sum := range cover[top].sums {
		target = target.plus(linearColor(levels[top], i).weighted(float32(sum)))
	}
	blended = blended || target.weight == 0

	var cutoff int
	levels[0], cutoff = finishFullSize(levels[0], &cover[0], encoding, blended)
	for level := 1; level < Levels; level++ {
		if blended {
			setAlpha(levels[level], cover[level].trueAlpha())
			levels[level] = cover[level].encode(encoding, levels[level], nil)
		} else {
			levels[level] = finishSmaller(levels[level], &cover[level], encoding, cutoff, target)
		}
	}
	// Half a step down, no flat stretch of alpha lies on the cutoff, where rounding would decide.
	const decimals = 1e5
	return math.Round((float64(cutoff)-0.5)/(alphaSteps-1)*decimals) / decimals
}

// finishFullSize keeps the true coverage as alpha, and finds the cutoff that suits it as encoded.
func finishFullSize(pix []byte, cover *coverLevel, encoding Encoding, blended bool) (encoded []byte, cutoff int) {
	// An even veil, such as glass, passes any test wholly or not at all. A ripple that is too small to
	// see gives the test something to cut.
	const (
		veilMiss    = 0.05
		rippleBytes = 2
	)
	var h histogram
	try := func(alpha []byte) (encoded []byte, cutoff int, off float64) {
		setAlpha(pix, alpha)
		if encoded, alpha = cover.encodeColor(encoding, pix, alpha); cover.total == 0 {
			return encoded, halfStep, 0
		}
		h.count(alpha, cover)
		cutoff, off = h.bestStep(cover.coveredSamples(), halfStep)
		return encoded, cutoff, off
	}
	alpha := cover.trueAlpha()
	encoded, cutoff, off := try(alpha)
	if blended || off < veilMiss {
		return encoded, cutoff
	}
	for i, value := range alpha {
		if value > rippleBytes && value < opaque-rippleBytes {
			if alpha[i] = value + rippleBytes; noise(i%cover.width, i/cover.width) < 0 {
				alpha[i] = value - rippleBytes
			}
		}
	}
	encoded, cutoff, rippledOff := try(alpha)
	if rippledOff >= off {
		encoded, cutoff, _ = try(cover.trueAlpha())
	}
	return encoded, cutoff
}

// finishSmaller makes what passes the cutoff at a smaller level have the frame's area and mean colour.
func finishSmaller(pix []byte, cover *coverLevel, encoding Encoding, cutoff int, target mean) []byte {
	// Compression moves the area a little, and aiming off by as much brings it back.
	const (
		attempts      = 3
		tolerableMiss = 0.015
	)
	fitter := newAlphaFitter(cover, cutoff)
	wanted := cover.coveredSamples()
	aim, bestMiss := wanted, math.Inf(1)
	var best []byte
	for attempt := range attempts {
		alpha := fitter.fit(aim)
		setAlpha(pix, alpha)
		if attempt == 0 {
			keepMeanColor(pix, cover.shownWeights(alpha, cutoff), target)
		}
		encoded, shown := cover.encodeColor(encoding, pix, alpha)
		if encoding == PNG {
			return encoded
		}
		got := fitter.passing(shown)
		if off := miss(got, wanted); off < bestMiss {
			best, bestMiss = encoded, off
		}
		if bestMiss <= tolerableMiss {
			break
		}
		aim = max(aim+wanted-got, wanted/2)
	}
	return best
}

// keepMeanColor makes up for the test's taste: it drops sparse texels and fills dense ones, and twigs
// are not the colour of leaves.
func keepMeanColor(pix []byte, weights []int32, target mean) {
	const (
		greatestGain = 1.25
		unseenGain   = 0.003
	)
	var shown mean
	for i, weight := range weights {
		if weight != 0 {
			shown = shown.plus(linearColor(pix, i).weighted(float32(weight)))
		}
	}
	wanted := [...]float32{target.r, target.g, target.b}
	for channel, sum := range [...]float32{shown.r, shown.g, shown.b} {
		if sum == 0 {
			continue
		}
		gain := (wanted[channel] / target.weight) / (sum / shown.weight)
		if gain > 1-unseenGain && gain < 1+unseenGain {
			continue
		}
		gain = min(max(gain, 1/greatestGain), greatestGain)
		for i, weight := range weights {
			if weight != 0 {
				value := &pix[i*rgbaBytes+channel]
				*value = srgb.Encode(srgb.Decode(*value) * gain)
			}
		}
	}
}

func setAlpha(pix, alpha []byte) {
	for i, value := range alpha {
		pix[i*rgbaBytes+alphaByte] = value
	}
}
