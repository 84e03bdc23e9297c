// Package portable is arithmetic that gives the same bits on every processor.
//
// Go fuses a*b + c into one instruction on some processors, and its math package picks other
// algorithms on others. Here every product that feeds a sum is rounded by an explicit conversion,
// and the functions are plain series, good to about 1e-14.
package portable

import "math"

const radiansPerDegree = math.Pi / 180

// SinCos returns the sine and cosine of an angle in degrees. Multiples of 90 are exact.
func SinCos(degrees float64) (sin, cos float64) {
	degrees = math.Mod(degrees, 360)
	if math.IsNaN(degrees) {
		return degrees, degrees
	}
	quarters := math.Round(degrees / 90)
	x := float64((degrees - float64(quarters*90)) * radiansPerDegree)
	square := float64(x * x)
	sin, cos = 1, 1
	for n := 20.0; n > 0; n -= 2 {
		sin = 1 - float64(sin*square)/(n*(n+1))
		cos = 1 - float64(cos*square)/(n*(n-1))
	}
	sin = float64(sin * x)
	// Subtracting from zero, unlike negating, never gives a negative zero.
	switch int(quarters) & 3 {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 returns the angle of the point (x, y) in degrees, above -180 and up to 180.
func Atan2(y, x float64) float64 {
	across, up := math.Abs(x), math.Abs(y)
	var angle float64
	switch {
	case up == 0:
	case up == across:
		angle = 45
	case up < across:
		angle = atan(up / across)
	default:
		angle = 90 - atan(across/up)
	}
	if x < 0 {
		angle = 180 - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atan takes a tangent from 0 to 1 and gives degrees. Halving the angle twice shortens the series.
func atan(t float64) float64 {
	for range 2 {
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	square, sum := float64(t*t), 0.0
	for n := 25.0; n > 0; n -= 2 {
		sum = 1/n - float64(sum*square)
	}
	return float64(float64(sum*t) * (4 / radiansPerDegree))
}

// Log returns the natural logarithm.
func Log(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	case math.IsNaN(x) || math.IsInf(x, 1):
		return x
	}
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	s := (fraction - 1) / (fraction + 1)
	square, sum := float64(s*s), 0.0
	for n := 25.0; n > 0; n -= 2 {
		sum = 2/n + float64(sum*square)
	}
	return float64(sum*s) + float64(float64(exponent)*math.Ln2)
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	const (
		beyondFloat64 = 750
		// The high part of ln 2 has few enough bits that its multiples are exact.
		ln2High = 0x1.62e42fep-1
		ln2Low  = math.Ln2 - ln2High
	)
	if math.IsNaN(x) {
		return x
	}
	x = min(max(x, -beyondFloat64), beyondFloat64)
	doublings := math.Round(x / math.Ln2)
	rest := x - float64(doublings*ln2High) - float64(doublings*ln2Low)
	sum := 1.0
	for n := 16.0; n > 0; n-- {
		sum = 1 + float64(sum*rest)/n
	}
	return math.Ldexp(sum, int(doublings))
}

// Pow returns x to the power y.
func Pow(x, y float64) float64 {
	// math.Pow finds special cases, square roots and whole powers by exact steps alone.
	if x <= 0 || math.IsInf(x, 0) || math.IsNaN(x) || math.IsNaN(y) || y == math.Trunc(y) || math.Abs(y) == 0.5 {
		return math.Pow(x, y)
	}
	return Exp(float64(y * Log(x)))
}

// GoldenSequence returns the i-th point of the golden-ratio low-discrepancy sequence, as a fraction of 2¹⁶.
// Samples that are jittered by it spread evenly, and do not alias with a periodic pattern in a texture.
func GoldenSequence(i int) int { return int(uint16(i) * 0x9e37) }

// Scramble is a hash: numbers that are close together give unrelated ones, most of all in the high bits.
func Scramble(n uint32) uint32 {
	const odd = 0x9e3779b9
	for range 3 {
		n = (n ^ n>>15) * odd
	}
	return n
}
