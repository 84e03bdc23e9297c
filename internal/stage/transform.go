package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// decompose splits a matrix as Godot does: a mirror makes all three scales negative.
func decompose(m mgl64.Mat4) (position, rotation, scale [3]float64) {
	position = [3]float64{m[12], m[13], m[14]}
	for i := range scale {
		scale[i] = m.Col(i).Vec3().Len()
		for j := range 3 {
			m[i*4+j] /= max(scale[i], math.SmallestNonzeroFloat64)
		}
	}
	rotation = [3]float64{
		mgl64.RadToDeg(math.Atan2(-m.At(1, 2), math.Hypot(m.At(1, 0), m.At(1, 1)))),
		mgl64.RadToDeg(math.Atan2(m.At(0, 2), m.At(2, 2))),
		mgl64.RadToDeg(math.Atan2(m.At(1, 0), m.At(1, 1))),
	}
	return position, rotation, scale
}

func moved(m mgl64.Mat4, edit Edit) mgl64.Mat4 {
	if edit.Position != nil {
		copy(m[12:15], edit.Position[:])
	}
	return m
}
