package portable

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestFunctionsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		x, y := random.NormFloat64()*200, random.NormFloat64()*3
		sin, cos := SinCos(x)
		for name, pair := range map[string][2]float64{
			"sin":   {sin, math.Sin(mgl64.DegToRad(x))},
			"cos":   {cos, math.Cos(mgl64.DegToRad(x))},
			"atan2": {Atan2(y*50, x), mgl64.RadToDeg(math.Atan2(y*50, x))},
			"log":   {Log(math.Abs(x)), math.Log(math.Abs(x))},
			"exp":   {Exp(y * 10), math.Exp(y * 10)},
			"pow":   {Pow(math.Abs(x), y), math.Pow(math.Abs(x), y)},
		} {
			if math.Abs(pair[0]-pair[1]) > 1e-13*max(1, math.Abs(pair[1])) {
				t.Fatalf("%s at %v, %v: got %v, want %v", name, x, y, pair[0], pair[1])
			}
		}
	}
}

func TestRightAnglesAreExact(t *testing.T) {
	for degrees, want := range map[float64][2]float64{0: {0, 1}, 90: {1, 0}, -90: {-1, 0}, 180: {0, -1}, 630: {-1, 0}} {
		if sin, cos := SinCos(degrees); sin != want[0] || cos != want[1] {
			t.Errorf("SinCos(%v) = %v, %v", degrees, sin, cos)
		}
	}
}

func TestMatricesAgreeWithMathgl(t *testing.T) {
	turn := mgl64.AnglesToQuat(mgl64.DegToRad(30), mgl64.DegToRad(10), mgl64.DegToRad(45), mgl64.YXZ)
	if got := Euler(mgl64.Vec3{10, 30, 45}); !got.ApproxEqualThreshold(turn.Mat4(), 1e-12) {
		t.Errorf("Euler gives\n%v", got)
	}
	want := mgl64.Translate3D(1, 2, 3).Mul4(turn.Mat4()).Mul4(mgl64.Scale3D(4, -5, 6))
	got := TRS(mgl64.Vec3{1, 2, 3}, turn.Scale(7), mgl64.Vec3{4, -5, 6})
	if !got.ApproxEqualThreshold(want, 1e-12) || math.Abs(Determinant(got)+120) > 1e-9 {
		t.Errorf("TRS gives\n%v", got)
	}
	p := mgl64.Vec3{7, 8, 9}
	if !Point(got, p).ApproxEqualThreshold(mgl64.TransformCoordinate(p, want), 1e-12) {
		t.Errorf("Point gives %v", Point(got, p))
	}
}
