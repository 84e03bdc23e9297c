package glb

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

// vec3 is for work on every vertex. A struct stays in registers, which mathgl's array does not.
// Each product is rounded, so that no processor fuses it with a sum that follows.
type vec3 struct{ x, y, z float64 }

func widen(v [3]float32) vec3 { return vec3{float64(v[0]), float64(v[1]), float64(v[2])} }

func (v vec3) narrow() [3]float32 { return [3]float32{float32(v.x), float32(v.y), float32(v.z)} }

func (v vec3) tangent(sign float32) [4]float32 {
	return [4]float32{float32(v.x), float32(v.y), float32(v.z), sign}
}

func (v vec3) plus(w vec3) vec3  { return vec3{v.x + w.x, v.y + w.y, v.z + w.z} }
func (v vec3) minus(w vec3) vec3 { return vec3{v.x - w.x, v.y - w.y, v.z - w.z} }

func (v vec3) times(factor float64) vec3 {
	return vec3{float64(v.x * factor), float64(v.y * factor), float64(v.z * factor)}
}

func (v vec3) dot(w vec3) float64 { return float64(v.x*w.x) + float64(v.y*w.y) + float64(v.z*w.z) }

func (v vec3) cross(w vec3) vec3 {
	return vec3{float64(v.y*w.z) - float64(v.z*w.y), float64(v.z*w.x) - float64(v.x*w.z), float64(v.x*w.y) - float64(v.y*w.x)}
}

// unit returns v at length 1, or zeros and false if it has no direction.
func (v vec3) unit() (vec3, bool) {
	length := math.Sqrt(v.dot(v))
	if length > 0 && length <= math.MaxFloat64 {
		return v.times(1 / length), true
	}
	return vec3{}, false
}

// turnedBy applies a matrix without its translation.
func (v vec3) turnedBy(m *mgl64.Mat4) vec3 {
	return vec3{v.dot(vec3{m[0], m[4], m[8]}), v.dot(vec3{m[1], m[5], m[9]}), v.dot(vec3{m[2], m[6], m[10]})}
}

// fitsFloat32 reports whether the engine, which has single precision, can hold all the numbers.
func fitsFloat32(numbers ...float64) bool {
	return !slices.ContainsFunc(numbers, func(n float64) bool { return math.IsNaN(n) || math.Abs(n) > math.MaxFloat32 })
}
