package srgb

import (
	"math"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

func TestDecodeIsTheStandardCurve(t *testing.T) {
	formula.Check(t, formula.Copy{File: "srgb", Tolerance: 1e-5}, func(in []float64) []float64 {
		return []float64{float64(Decode(uint8(in[0])))}
	})
}

func TestEveryByteSurvivesARoundTrip(t *testing.T) {
	for i := range 256 {
		if got := Encode(Decode(uint8(i))); int(got) != i {
			t.Errorf("%d comes back as %d", i, got)
		}
	}
}

func TestEncodeRoundsTheStandardCurve(t *testing.T) {
	for i := -10; i <= 100_010; i++ {
		linear := min(max(float64(i)/100_000, 0), 1)
		want := 12.92 * linear
		if linear > 0.0031308 {
			want = 1.055*math.Pow(linear, 1/2.4) - 0.055
		}
		if got := Encode(float32(i) / 100_000); math.Abs(float64(got)-255*want) > 0.5001 {
			t.Fatalf("Encode(%v) = %d, want %v", linear, got, 255*want)
		}
	}
}
