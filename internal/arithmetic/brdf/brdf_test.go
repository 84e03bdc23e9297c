package brdf

import (
	"math"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/f32"
	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

func TestDFGIsTheEngines(t *testing.T) {
	// The table gives the nearest of 128 steps.
	formula.Check(t, formula.Copy{File: "lobe_albedo", Tolerance: 0.01}, func(in []float64) []float64 {
		fresnel, whole := DFG(float32(in[0]), float32(in[1]))
		return []float64{float64(fresnel), float64(whole)}
	})
}

func TestDFGHasTheClosedFormsAtItsEnds(t *testing.T) {
	const roughAlbedo = 1 - math.Ln2 // at roughness 1, seen head-on
	if _, whole := DFG(1, 1); math.Abs(float64(whole)-roughAlbedo) > 0.01 {
		t.Errorf("a rough lobe reflects %v, want %v", whole, roughAlbedo)
	}
	if fresnel, whole := DFG(0, 0.5); math.Abs(float64(fresnel)-1.0/32) > 0.002 || whole < 0.999 {
		t.Errorf("a mirror reflects %v and %v, want 1/32 and 1", fresnel, whole)
	}
}

func TestSunlightIsTheEngines(t *testing.T) {
	// Rough metal inherits the steps of the lobe's table.
	formula.Check(t, formula.Copy{File: "sunlight", Tolerance: 0.005}, func(in []float64) []float64 {
		towards := func(yaw float64) f32.Vec {
			sin, cos := math.Sincos(yaw * math.Pi / 180)
			return f32.V(float32(sin), 0, float32(cos))
		}
		l := NewLighting(f32.Splat(1), f32.Vec{}, towards(in[3]), towards(in[4]))
		sunlit, _ := l.Shade(&Surface{Albedo: f32.Splat(float32(in[0])), Roughness: float32(in[1]), Metallic: float32(in[2]), Specular: 0.5, Normal: f32.V(0, 0, 1)})
		return []float64{float64(sunlit.Y)}
	})
}
