package bake

import (
	"cmp"
	"fmt"
	"math"

	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/portable"
	"github.com/bakeatlas/bakeatlas/raster"
)

const (
	// An automatic size is kept between these, in pixels.
	leastAutoSize, greatestAutoSize = 16, 512
	// slack is the relative error of a model's float32 positions, which must not tip a decision.
	slack = 1e-6
	// noBillboard starts the decision for an object that gets none.
	noBillboard = "no billboard: "
)

func sides(bounds [6]float64) (x, y, z float64) {
	return bounds[3] - bounds[0], bounds[4] - bounds[1], bounds[5] - bounds[2]
}

func longestSide(bounds [6]float64) float64 {
	x, y, z := sides(bounds)
	return max(x, y, z)
}

// views lists a recipe's cameras, starting from yaw.
func (r recipe) views(yaw float64) []raster.View {
	first := raster.View{Yaw: yaw, Pitch: r.Pitch}
	switch r.Views {
	case defs.Ring:
		return raster.Ring(r.Count, first, r.Top)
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

func framingOf(asked recipe, bounds [6]float64) framing {
	x, y, z := sides(bounds)
	if asked.AutoYaw {
		// The yaw is not known yet, but it will not be the narrow side's.
		x, z = max(x, z), max(x, z)
	}
	views := asked.views(asked.Yaw)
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

// decide gives a picture's size in pixels, or 0 for none, and the reason if it was not the author's choice.
func (s sizer) decide(p *picture, bounds [6]float64) (size int, reason string) {
	d := p.definition
	if p.asked.Icon || d.Mode == defs.Always && p.asked.Size > 0 {
		return p.asked.Size, ""
	}
	largest := longestSide(bounds) * d.MaxScale
	measured := fmt.Sprintf("%.4g m", longestSide(bounds))
	if d.MaxScale != 1 {
		measured += fmt.Sprintf(" at a scale of %.4g is %.4g m", d.MaxScale, largest)
	}
	if d.Mode == defs.Automatic && largest < s.auto.MinSize*(1-slack) {
		return 0, noBillboard + fmt.Sprintf("%s, less than auto.minSize (%.4g m)", measured, s.auto.MinSize)
	}
	size, why := p.asked.Size, "the settings give the size"
	if size == 0 {
		size, why = s.automaticSize(framingOf(p.asked, bounds), d.MaxScale)
	}
	return size, fmt.Sprintf("%d pixels: %s; %s", size, measured, why)
}

func (s sizer) automaticSize(f framing, scale float64) (size int, why string) {
	exact := f.longest * scale * s.focalLength / s.auto.Distance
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
	return size, cmp.Or(why, fmt.Sprintf("one texel is one pixel at %.4g m", s.auto.Distance))
}
