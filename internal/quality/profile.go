package quality

import (
	"slices"

	"github.com/bakeatlas/bakeatlas/internal/sprite/spritemap"
	"github.com/bakeatlas/bakeatlas/raster"
)

// Profile is all that is kept of a model's trial pictures. It holds at any scale and for any quality.
type Profile struct {
	// Longest is the longer side of the largest picture, in metres. Width and Height are means, as shares of it.
	Longest, Width, Height float64
	// Edge and Fine are the shares of the silhouette that an alpha test gets wrong at trialSize. Edge lies along
	// its outline, and halves at twice the size. Fine is twigs and leaves that stay thinner than a texel.
	Edge, Fine float64
	// Hidden is the disocclusion: the fraction of a view's surface that neither of the views beside it shows.
	Hidden float64
	// Detail is how much its colours lose at half the resolution, as the function of that name gives it.
	Detail float64
	// Maps has those of the material, emission and backlight maps that a relit sprite of it needs.
	Maps spritemap.Set
	// Unlit says that none of it takes light.
	Unlit bool
}

// Typical stands in for the profile of a model that has not been measured.
func Typical(metres float64) Profile {
	return Profile{Longest: metres, Width: 0.8, Height: 0.8, Edge: 0.06, Fine: 0.01, Hidden: 0.05}
}

func (p *Profile) numbers() []*float64 {
	return []*float64{&p.Longest, &p.Width, &p.Height, &p.Edge, &p.Fine, &p.Hidden, &p.Detail}
}

// Values lists the profile as a cache remembers it.
func (p Profile) Values() []float64 {
	values := []float64{float64(p.Maps), 0}
	if p.Unlit {
		values[1] = 1
	}
	for _, number := range p.numbers() {
		values = append(values, *number)
	}
	return values
}

// ProfileOf is the inverse of Values.
func ProfileOf(values []float64) Profile {
	p := Profile{Maps: spritemap.Set(values[0]), Unlit: values[1] != 0}
	for i, number := range p.numbers() {
		*number = values[2+i]
	}
	return p
}

const (
	trialSize = 40
	// usualPixels is about how long a model is on the screen at its switch, for its textures' mip levels.
	usualPixels = 120
)

// trialStep is the angle from a player's view to those on either side of it, in degrees.
const trialStep = 20

// Trial says how to draw a model, whose box is that many metres long, for Measure. The views come in
// threes: one that a player might have, and those on either side of it. The last is from above.
func Trial(metres float64) raster.Options {
	var views []raster.View
	for _, view := range [...]raster.View{{Yaw: 12, Pitch: 10}, {Yaw: 125, Pitch: 2}, {Yaw: 238, Pitch: 22}, {Yaw: 283, Pitch: 6}} {
		views = append(views, view, raster.View{Yaw: view.Yaw - trialStep, Pitch: view.Pitch}, raster.View{Yaw: view.Yaw + trialStep, Pitch: view.Pitch})
	}
	return raster.Options{
		Size: trialSize, Views: append(views, raster.View{Pitch: 90}), Relit: true, Brightness: 1, ScreenPixel: metres / usualPixels,
	}
}

// Measure finds the profile, but for Detail, in the pictures that Trial asks for. Its Maps are all that those have.
func Measure(frames []raster.Frame) Profile {
	p := Profile{Maps: frames[0].Maps(), Unlit: true}
	pictures := make([]picture, len(frames))
	for i := range frames {
		pictures[i] = newPicture(&frames[i])
		quad := frames[i].Quad
		width, height := quad[2]-quad[0], quad[3]-quad[1]
		p.Longest, p.Width, p.Height = max(p.Longest, width, height), p.Width+width, p.Height+height
		p.Unlit = p.Unlit && !pictures[i].takesLight()
	}
	all := float64(p.Longest * float64(len(pictures)))
	p.Width, p.Height = p.Width/all, p.Height/all

	level := pictures[:len(pictures)-1]
	var wrong, wrongAtHalfSize float64
	for i := range level {
		wrong, wrongAtHalfSize = wrong+level[i].alphaTestError(1), wrongAtHalfSize+level[i].alphaTestError(2)
	}
	for three := range slices.Chunk(level, 3) {
		p.Hidden += three[0].disoccluded(&three[1], &three[2]) / float64(len(level)/3)
	}
	edge := min(max(wrongAtHalfSize-wrong, 0), wrong)
	p.Edge, p.Fine = edge/float64(len(level)), (wrong-edge)/float64(len(level))
	return p
}
