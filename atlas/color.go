package atlas

import (
	"math"

	"github.com/bakeatlas/bakeatlas/internal/srgb"
)

const halfStep = alphaSteps / 2

// finishColor sets the alpha of every level, encodes the levels in place, and returns the cutoff.
func finishColor(levels *[Levels][]byte, cover *coverage, encoder *encoder, blended bool) (float64, error) {
	var target mean
	top := Levels - 1
	for i, sum := range cover[top].sums {
		target.addSRGB(levels[top][i*rgbaBytes:], float32(sum))
	}
	blended = blended || target.weight == 0

	var cutoff int
	var err error
	if levels[0], cutoff, err = finishFullSize(levels[0], &cover[0], encoder, blended); err != nil {
		return 0, err
	}
	for level := 1; level < Levels; level++ {
		if blended {
			setAlpha(levels[level], cover[level].trueAlpha())
			levels[level], err = encoder.encode(levels[level], cover[level].width)
		} else {
			levels[level], err = finishSmaller(levels[level], &cover[level], encoder, cutoff, &target)
		}
		if err != nil {
			return 0, err
		}
	}
	// Half a step down, no flat stretch of alpha lies on the cutoff, where rounding would decide.
	const decimals = 1e5
	return math.Round((float64(cutoff)-0.5)/(alphaSteps-1)*decimals) / decimals, nil
}

// finishFullSize keeps the true coverage as alpha, and finds the cutoff that suits it as encoded.
func finishFullSize(pix []byte, cover *coverLevel, encoder *encoder, blended bool) (encoded []byte, cutoff int, err error) {
	// An even veil, such as glass, passes any test wholly or not at all. A ripple that is too small to
	// see gives the test something to cut.
	const (
		veilMiss    = 0.05
		rippleBytes = 2
	)
	var h histogram
	try := func(alpha []byte) (encoded []byte, cutoff int, off float64, err error) {
		setAlpha(pix, alpha)
		if encoded, alpha, err = encoder.encodeColor(pix, alpha, cover.width); err != nil || cover.total == 0 {
			return encoded, halfStep, 0, err
		}
		h.survey(alpha, cover)
		cutoff, off = h.bestStep(cover.coveredSamples(), halfStep)
		return encoded, cutoff, off, nil
	}
	alpha := cover.trueAlpha()
	encoded, cutoff, off, err := try(alpha)
	if err != nil || blended || off < veilMiss {
		return encoded, cutoff, err
	}
	for i, value := range alpha {
		if value > rippleBytes && value < opaque-rippleBytes {
			if alpha[i] = value + rippleBytes; noise(i%cover.width, i/cover.width) < 0 {
				alpha[i] = value - rippleBytes
			}
		}
	}
	encoded, cutoff, rippledOff, err := try(alpha)
	if err == nil && rippledOff >= off {
		encoded, cutoff, _, err = try(cover.trueAlpha())
	}
	return encoded, cutoff, err
}

// finishSmaller makes what passes the cutoff at a smaller level have the frame's area and mean colour.
func finishSmaller(pix []byte, cover *coverLevel, encoder *encoder, cutoff int, target *mean) ([]byte, error) {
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
		encoded, shown, err := encoder.encodeColor(pix, alpha, cover.width)
		if err != nil || encoder.lossless() {
			return encoded, err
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
	return best, nil
}

// keepMeanColor makes up for the test's taste: it drops sparse texels and fills dense ones, and twigs
// are not the colour of leaves.
func keepMeanColor(pix []byte, weights []int32, target *mean) {
	const (
		greatestGain = 1.25
		unseenGain   = 0.003
	)
	var shown mean
	for i, weight := range weights {
		if weight != 0 {
			shown.addSRGB(pix[i*rgbaBytes:], float32(weight))
		}
	}
	for channel := range alphaByte {
		if shown.sum[channel] == 0 {
			continue
		}
		gain := (target.sum[channel] / target.weight) / (shown.sum[channel] / shown.weight)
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
