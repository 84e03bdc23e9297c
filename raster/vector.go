package raster

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Every product in this package that feeds a sum is converted explicitly, mostly through mul. That
// stops the compiler from fusing the two, which only some processors do.

func mul(a, b float32) float32 { return float32(a * b) }

func mul64(a, b float64) float64 { return float64(a * b) }

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }

func mix(a, b, t float32) float32 { return a + mul(b-a, t) }

// wrapped is the fraction above the whole number below. Rounding can make it 1.
func wrapped(x float32) float32 { return x - float32(math.Floor(float64(x))) }

// clamp turns NaN into low, and is much faster than min and max, which keep it.
func clamp(x, low, high float32) float32 {
	if x > high {
		return high
	}
	if x > low {
		return x
	}
	return low
}

// vec is a direction or a linear colour. As a struct, unlike an array, it stays in registers.
type vec struct{ x, y, z float32 }

func vecOf(a [3]float32) vec { return vec{a[0], a[1], a[2]} }

func narrow(v mgl64.Vec3) vec { return vec{float32(v[0]), float32(v[1]), float32(v[2])} }

func splat(s float32) vec { return vec{s, s, s} }

func (a vec) plus(b vec) vec { return vec{a.x + b.x, a.y + b.y, a.z + b.z} }

func (a vec) minus(b vec) vec { return vec{a.x - b.x, a.y - b.y, a.z - b.z} }

func (a vec) times(b vec) vec { return vec{float32(a.x * b.x), float32(a.y * b.y), float32(a.z * b.z)} }

func (a vec) scaled(s float32) vec { return vec{float32(a.x * s), float32(a.y * s), float32(a.z * s)} }

func (a vec) towards(b vec, t float32) vec {
	return vec{a.x + float32((b.x-a.x)*t), a.y + float32((b.y-a.y)*t), a.z + float32((b.z-a.z)*t)}
}

func (a vec) dot(b vec) float32 { return float32(a.x*b.x) + float32(a.y*b.y) + float32(a.z*b.z) }

func (a vec) cross(b vec) vec {
	return vec{mul(a.y, b.z) - mul(a.z, b.y), mul(a.z, b.x) - mul(a.x, b.z), mul(a.x, b.y) - mul(a.y, b.x)}
}

// unit leaves a vector with no direction at zero.
func (a vec) unit() vec {
	const tooShort = 1e-30
	return a.scaled(1 / sqrt(a.dot(a)+tooShort))
}

// basis is a 3×3 matrix, by columns.
type basis struct{ x, y, z vec }

func (m *basis) apply(v vec) vec { return m.x.scaled(v.x).plus(m.y.scaled(v.y)).plus(m.z.scaled(v.z)) }
