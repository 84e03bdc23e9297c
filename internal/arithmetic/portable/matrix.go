package portable

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Mul4 returns the matrix that applies b, then a.
func Mul4(a, b mgl64.Mat4) mgl64.Mat4 {
	var m mgl64.Mat4
	for column := 0; column < 16; column += 4 {
		for row := range 4 {
			m[column+row] = float64(a[row]*b[column]) + float64(a[4+row]*b[column+1]) +
				float64(a[8+row]*b[column+2]) + float64(a[12+row]*b[column+3])
		}
	}
	return m
}

// Point moves a point by an affine matrix.
func Point(m mgl64.Mat4, p mgl64.Vec3) mgl64.Vec3 {
	var out mgl64.Vec3
	for row := range out {
		out[row] = float64(m[row]*p[0]) + float64(m[4+row]*p[1]) + float64(m[8+row]*p[2]) + m[12+row]
	}
	return out
}

// Dot returns the dot product.
func Dot(a, b mgl64.Vec3) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Cross returns the cross product.
func Cross(a, b mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{
		float64(a[1]*b[2]) - float64(a[2]*b[1]),
		float64(a[2]*b[0]) - float64(a[0]*b[2]),
		float64(a[0]*b[1]) - float64(a[1]*b[0]),
	}
}

// Determinant is that of an affine matrix's linear part: negative if it mirrors.
func Determinant(m mgl64.Mat4) float64 {
	return Dot(m.Col(0).Vec3(), Cross(m.Col(1).Vec3(), m.Col(2).Vec3()))
}

// TRS returns the matrix that scales, then rotates, then translates. The rotation is normalized, and
// a zero one does not turn.
func TRS(translation mgl64.Vec3, rotation mgl64.Quat, scale mgl64.Vec3) mgl64.Mat4 {
	m := mgl64.Ident4()
	if norm := Dot(rotation.V, rotation.V) + float64(rotation.W*rotation.W); norm > 0 && !math.IsInf(norm, 0) {
		x, y, z, w := rotation.V[0], rotation.V[1], rotation.V[2], rotation.W
		twice := func(a, b float64) float64 { return float64(a*b) / (norm / 2) }
		m = mgl64.Mat4{
			1 - twice(y, y) - twice(z, z), twice(x, y) + twice(w, z), twice(x, z) - twice(w, y), 0,
			twice(x, y) - twice(w, z), 1 - twice(x, x) - twice(z, z), twice(y, z) + twice(w, x), 0,
			twice(x, z) + twice(w, y), twice(y, z) - twice(w, x), 1 - twice(x, x) - twice(y, y), 0,
			0, 0, 0, 1,
		}
	}
	m = Mul4(m, mgl64.Scale3D(scale[0], scale[1], scale[2]))
	m.SetCol(3, translation.Vec4(1))
	return m
}

// Euler returns the rotation of Godot's rotation_degrees: about Z first, then X, then Y.
func Euler(degrees mgl64.Vec3) mgl64.Mat4 {
	sx, cx := SinCos(degrees[0])
	sy, cy := SinCos(degrees[1])
	sz, cz := SinCos(degrees[2])
	aboutX := mgl64.Mat3{1, 0, 0, 0, cx, sx, 0, -sx, cx}.Mat4()
	aboutY := mgl64.Mat3{cy, 0, -sy, 0, 1, 0, sy, 0, cy}.Mat4()
	aboutZ := mgl64.Mat3{cz, sz, 0, -sz, cz, 0, 0, 0, 1}.Mat4()
	return Mul4(aboutY, Mul4(aboutX, aboutZ))
}
