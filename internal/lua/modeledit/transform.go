package modeledit

import (
	"cmp"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

// decompose splits a matrix as Godot does: a mirror makes all three scales negative.
func decompose(m mgl64.Mat4) (position, rotation, scale [3]float64) {
	sign := 1.0
	if portable.Determinant(m) < 0 {
		sign = -1
	}
	var axes [3]mgl64.Vec3
	for i := range axes {
		position[i] = finite(m[12+i])
		axis := m.Col(i).Vec3()
		if scale[i] = finite(sign * math.Sqrt(portable.Dot(axis, axis))); scale[i] != 0 {
			axes[i] = mgl64.Vec3{axis[0] / scale[i], axis[1] / scale[i], axis[2] / scale[i]}
		}
	}
	// A part that is flattened along one axis still has a rotation, which the other two tell.
	for i := range axes {
		if scale[i] == 0 {
			axes[i] = portable.Cross(axes[(i+1)%3], axes[(i+2)%3])
		}
	}
	return position, eulerAngles(axes[0], axes[1], axes[2]), scale
}

// finite gives 0 for what JSON cannot hold, and for -0, which it does not keep.
func finite(x float64) float64 {
	if x == 0 || math.IsNaN(x) || math.IsInf(x, 0) {
		return 0
	}
	return x
}

// eulerAngles undoes portable.Euler, given the turned axes.
func eulerAngles(x, y, z mgl64.Vec3) [3]float64 {
	// Closer to straight up or down than this, the turns about Y and Z cannot be told apart.
	const lockCosine = 1e-7
	cosine := math.Sqrt(float64(z[0]*z[0]) + float64(z[2]*z[2]))
	aboutX := finite(portable.Atan2(-z[1], cosine))
	if cosine < lockCosine {
		return [3]float64{aboutX, finite(portable.Atan2(-x[2], x[0])), 0}
	}
	return [3]float64{aboutX, finite(portable.Atan2(z[0], z[2])), finite(portable.Atan2(x[1], y[1]))}
}

// moved keeps the exact numbers of whatever part of the matrix the edit leaves alone.
func moved(m mgl64.Mat4, edit Edit) mgl64.Mat4 {
	if edit.Rotation != nil || edit.Scale != nil {
		position, rotation, scale := decompose(m)
		rotation, scale = *cmp.Or(edit.Rotation, &rotation), *cmp.Or(edit.Scale, &scale)
		m = portable.Mul4(portable.Euler(rotation), mgl64.Scale3D(scale[0], scale[1], scale[2]))
		copy(m[12:15], position[:])
	}
	if edit.Position != nil {
		copy(m[12:15], edit.Position[:])
	}
	return m
}
