package raster

import (
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/formula"
)

func TestLobeAlbedoIsTheEngines(t *testing.T) {
	// The table gives the nearest of 128 steps.
	formula.Check(t, formula.Copy{File: "lobe_albedo", Tolerance: 0.01}, func(in []float64) []float64 {
		fresnel, whole := lobeAlbedo(float32(in[0]), float32(in[1]))
		return []float64{float64(fresnel), float64(whole)}
	})
}

func TestSunlightIsTheEngines(t *testing.T) {
	// Rough metal inherits the steps of the lobe's table.
	formula.Check(t, formula.Copy{File: "sunlight", Tolerance: 0.005}, func(in []float64) []float64 {
		l := newLighting(Light{Yaw: in[3], Sun: grey(1)}, View{Yaw: in[4]})
		sunlit, _ := l.reflected(&surface{albedo: splat(float32(in[0])), roughness: float32(in[1]), metallic: float32(in[2]), normal: vec{0, 0, 1}})
		return []float64{float64(sunlit.y)}
	})
}

func TestOctahedralViewsAreTheFormats(t *testing.T) {
	formula.Check(t, formula.Copy{File: "octahedral", Tolerance: 1e-5}, func(in []float64) []float64 {
		views := []func(int) []View{Hemisphere, Sphere}[int(in[0])](int(in[1]))
		back := views[int(in[2])].axes().Col(2)
		return back[:3]
	})
}

func TestCameraAxesAreTheFormats(t *testing.T) {
	formula.Check(t, formula.Copy{File: "camera_axes", Tolerance: 1e-5}, func(in []float64) []float64 {
		axes := View{Yaw: in[0], Pitch: in[1]}.axes().Mat3()
		return axes[:]
	})
}
