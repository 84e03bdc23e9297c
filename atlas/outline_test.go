package atlas_test

import (
	"image/color"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/bakeatlas/bakeatlas/atlas"
	"github.com/bakeatlas/bakeatlas/internal/testing/spritetest"
	"github.com/bakeatlas/bakeatlas/raster"
)

func polygonArea(corners [][2]float64) (area float64) {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		area += (a[0]*b[1] - a[1]*b[0]) / 2
	}
	return area
}

func inside(corners [][2]float64, x, y float64) bool {
	for i, a := range corners {
		b := corners[(i+1)%len(corners)]
		if (b[0]-a[0])*(y-a[1])-(b[1]-a[1])*(x-a[0]) < -1e-9 {
			return false
		}
	}
	return true
}

func TestTheOutlineHoldsEveryVisiblePixelAndStaysWithinTheQuads(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		frames := make([]raster.Frame, 1+random.IntN(3))
		box := [4]float64{math.Inf(1), math.Inf(1), math.Inf(-1), math.Inf(-1)}
		for i := range frames {
			width, height, density := 1+random.IntN(50), 1+random.IntN(50), random.Float64()
			frames[i] = spritetest.Frame(width, height, func(x, y int) color.NRGBA {
				radius := math.Hypot(float64(2*x+1)/float64(width)-1, float64(2*y+1)/float64(height)-1)
				return map[bool]color.NRGBA{true: green(1)}[x+y == 0 && seed%2 == 0 || radius < 1 && random.Float64() < density]
			})
			x, y := float64(random.IntN(9))*0.1, float64(random.IntN(9))*0.1
			q := &frames[i].Quad
			*q = [4]float64{x, y, x + float64(width)*0.1, y + float64(height)*0.1}
			box = [4]float64{min(box[0], q[0]), min(box[1], q[1]), max(box[2], q[2]), max(box[3], q[3])}
		}
		outline := atlas.Outline(frames)
		for _, c := range outline {
			if len(outline) > 8 || !inside(outline, c[0], c[1]) || c[0] < box[0] || c[1] < box[1] || c[0] > box[2] || c[1] > box[3] {
				t.Fatalf("seed %d: %v is not a convex, counter-clockwise octagon within %v", seed, outline, box)
			}
		}
		for _, frame := range frames {
			size := frame.Color.Rect.Size()
			for i := range 4 * size.X * size.Y {
				x, y := i/4%size.X, i/4/size.X
				cornerX, cornerY := frame.Quad[0]+0.1*float64(x+i%2), frame.Quad[3]-0.1*float64(y+i/2%2)
				if frame.Color.NRGBAAt(x, y).A != 0 && (len(outline) < 3 || !inside(outline, cornerX, cornerY)) {
					t.Fatalf("seed %d: pixel %d,%d is outside %v", seed, x, y, outline)
				}
			}
		}
	}
}

func TestOutlinesAreAsSmallAsGeometryAllows(t *testing.T) {
	const side = 200
	for name, c := range map[string]struct {
		visible func(x, y float64) bool
		share   float64
	}{
		"a square":   {func(_, _ float64) bool { return true }, 1},
		"a triangle": {func(x, y float64) bool { return 2*math.Abs(x) <= y+1 }, 0.5},
		// The least octagon around a circle is the regular one.
		"a disc": {func(x, y float64) bool { return math.Hypot(x, y) <= 1 }, 2 * math.Tan(math.Pi/8)},
	} {
		frame := spritetest.Frame(side, side, func(x, y int) color.NRGBA {
			return map[bool]color.NRGBA{true: green(255)}[c.visible(float64(2*x+1)/side-1, float64(2*y+1)/side-1)]
		})
		got := polygonArea(atlas.Outline([]raster.Frame{frame})) / (frame.Quad[2] - frame.Quad[0]) / frame.Quad[3]
		if math.Abs(got-c.share) > 0.01 {
			t.Errorf("%s: the outline is %.3f of the quad, want %.3f", name, got, c.share)
		}
	}
}
