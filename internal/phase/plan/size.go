package plan

import (
	"cmp"
	"fmt"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/spritepages"
	"github.com/bakeatlas/bakeatlas/internal/cachefile/state"
	"github.com/bakeatlas/bakeatlas/internal/lua/defs"
	"github.com/bakeatlas/bakeatlas/internal/sprite/sides"
	"github.com/bakeatlas/bakeatlas/raster"
)

const (
	// An automatic size is kept between these, in pixels.
	leastAutoSize, greatestAutoSize = 16, 512
	// slack is the relative error of a model's float32 positions, which must not tip a decision.
	slack = 1e-6
	// NoBillboard starts the decision for an object that gets none.
	NoBillboard = "no billboard: "
)

func extents(bounds [6]float64) (x, y, z float64) {
	return bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]
}

// LongestSide measures a box.
func LongestSide(bounds [6]float64) float64 {
	x, y, z := extents(bounds)
	return max(x, y, z)
}

// Views lists a recipe's cameras.
func Views(r state.Recipe) []raster.View {
	first := raster.View{Yaw: r.Yaw, Pitch: r.Pitch}
	switch r.Views {
	case defs.Ring:
		return raster.Ring(r.Count, first, r.Top)
	case defs.Rows:
		return r.Rows.Views(r.Yaw)
	case defs.Hemisphere:
		return raster.Hemisphere(r.Grid)
	case defs.Sphere:
		return raster.Sphere(r.Grid)
	}
	return []raster.View{first}
}

// framing is what a model's box tells of its frames, in metres, before they are drawn.
type framing struct {
	frames int
	// longest is the longer side of the largest frame. width and height are means.
	longest, width, height float64
}

func framingOf(asked state.Recipe, bounds [6]float64) framing {
	x, y, z := extents(bounds)
	if asked.AutoYaw || asked.AnyYaw && x < sides.NextToNothing*z {
		// The yaw is not known yet, but it will not be the narrow side's.
		x, z = max(x, z), max(x, z)
	}
	views := Views(asked)
	f := framing{frames: len(views)}
	for _, view := range views {
		sinYaw, cosYaw := portable.SinCos(view.Yaw)
		sinPitch, cosPitch := portable.SinCos(view.Pitch)
		// Few models reach the corners of their box, so a slanted view is taken as no longer than its sides.
		width := min(across(x, z, cosYaw, sinYaw), max(x, z))
		depth := min(across(x, z, sinYaw, cosYaw), max(x, z))
		height := min(across(y, depth, cosPitch, sinPitch), max(y, depth))
		f.longest = max(f.longest, width, height)
		f.width += width / float64(len(views))
		f.height += height / float64(len(views))
	}
	return f
}

// across is the extent of an a by b rectangle along a direction.
func across(a, b, alongA, alongB float64) float64 {
	return float64(a*math.Abs(alongA)) + float64(b*math.Abs(alongB))
}

// sizer decides which objects get a billboard, and how large.
type sizer struct {
	auto defs.Auto
	// focalLength is how many pixels of the screen one metre covers at a distance of one metre.
	focalLength float64
	// fitting gives the largest size at which that many frames fit one page.
	fitting func(frames int) int
	// shrink is the budget's factor on automatic sizes.
	shrink float64
}

func newSizer(auto defs.Auto, fitting func(frames int) int) sizer {
	sin, cos := portable.SinCos(auto.FOV / 2)
	return sizer{auto: auto, focalLength: auto.ScreenHeight * cos / (2 * sin), fitting: fitting, shrink: 1}
}

// whyNone gives the decision for an object that is too small for a billboard, and is empty for any other.
func (s sizer) whyNone(d *defs.Definition, bounds [6]float64) string {
	if d.Mode == defs.Automatic && LongestSide(bounds)*d.MaxScale < s.auto.MinSize*(1-slack) {
		return NoBillboard + fmt.Sprintf("%s, less than auto.minSize (%.4g m)", describeLength(d, bounds), s.auto.MinSize)
	}
	return ""
}

func describeLength(d *defs.Definition, bounds [6]float64) string {
	length := fmt.Sprintf("%.4g m", LongestSide(bounds))
	if d.MaxScale != 1 {
		length += fmt.Sprintf(" at a scale of %.4g is %.4g m", d.MaxScale, LongestSide(bounds)*d.MaxScale)
	}
	return length
}

// describeSize gives the decision for a billboard. why is empty if its size was given, and so is the
// decision if the definition asked for the billboard too.
func describeSize(d *defs.Definition, bounds [6]float64, size int, why string) string {
	if why == "" && d.Mode == defs.Always {
		return ""
	}
	return fmt.Sprintf("%d pixels: %s; %s", size, describeLength(d, bounds), cmp.Or(why, "the settings give the size"))
}

// distance is the one that an automatic size is for.
func (s sizer) distance(d *defs.Definition) float64 {
	return cmp.Or(d.Billboard.Distance, s.auto.Distance)
}

// screenPixel is the side of a pixel of the screen at that distance, in the model's metres.
func (s sizer) screenPixel(d *defs.Definition) float64 {
	// A scale of next to nothing would make it infinite, which a cache cannot hold.
	const greatest = 1e9
	return min(s.distance(d)/(d.MaxScale*s.focalLength), greatest)
}

// recipeScreenPixel gives a recipe's ScreenPixel, which is 0 if that is about a texel. It only picks mip
// levels, so it is rounded to let definitions of nearly one scale share a sprite. The steps are fine, because leaves
// that are about to fade away in those levels lose 2% of their area for each 1% of it.
func recipeScreenPixel(screenPixel, texel float64) float64 {
	const steps = 64
	if math.Abs(screenPixel/texel-1) <= 1.0/steps {
		return 0
	}
	fraction, exponent := math.Frexp(screenPixel)
	return math.Ldexp(math.Round(fraction*steps)/steps, exponent)
}

func (s sizer) automaticSize(f framing, d *defs.Definition) (size int, why string) {
	exact := f.longest * d.MaxScale * s.focalLength / s.distance(d)
	if exact > greatestAutoSize {
		exact, why = greatestAutoSize, "that is the greatest automatic size"
	}
	if s.shrink < 1 {
		exact, why = exact*s.shrink, fmt.Sprintf("shrunk to %.0f%% for videoMemory", 100*s.shrink)
	}
	if size = int(math.Ceil(exact * (1 - slack))); size < leastAutoSize {
		size, why = leastAutoSize, "that is the least automatic size"
	}
	if fits := s.fitting(f.frames); 0 < fits && fits < size {
		size, why = fits, "shrunk to fit one page"
	}
	// The switch distance follows from the finished picture, which may be larger or smaller than the box.
	return size, cmp.Or(why, fmt.Sprintf("that is its box on the screen from %.4g m", s.distance(d)))
}

// Pages returns the run's options for pages as they are for one recipe's sprite.
func Pages(run spritepages.Options, r state.Recipe) spritepages.Options {
	run.Encoding, run.Compact = cmp.Or(r.Compress, run.Encoding), r.Compact
	return run
}
