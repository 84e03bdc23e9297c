package golden

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"testing"
)

// TestTheManualShowsWhatABakeGives stands the billboards on one line by their pivots. Automatic sizes
// give them all one scale, so no pixel is resampled.
func TestTheManualShowsWhatABakeGives(t *testing.T) {
	const width, height, groundY = 1600, 520, 480
	c := bakeSample(t, "auto = { distance = 18 }", `
		for _, object in pairs(def.object) do object.spawn = nil end
		def.object.summerOak = { model = "res://models/oak.glb" }
		def.object.hut.billboard = { yaw = -25 }`, autumnMod)

	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	for y := range height {
		blend := func(top, bottom int) uint8 { return uint8(top + (bottom-top)*y/groundY) }
		shade := color.RGBA{blend(176, 240), blend(214, 245), blend(242, 244), 255}
		if y >= groundY {
			shade = color.RGBA{222, 205, 164, 255}
		}
		draw.Draw(picture, image.Rect(0, y, width, y+1), image.NewUniform(shade), image.Point{}, draw.Src)
	}
	for _, place := range []struct {
		id string
		x  int
	}{
		{"palm1", 140}, {"palm2", 310}, {"palm3", 385}, {"hut", 610}, {"rock1", 215},
		{"pine", 1135}, {"summerOak", 885}, {"oak", 1400}, {"rock3", 1265}, {"rock2", 1010},
	} {
		entry := c.Manifest.Billboards["object."+place.id]
		sprite := framesOf(t, c, entry, "color")
		quad := entry.Frames[0].Quad
		pixelsPerMetre := float64(sprite.Rect.Dx()) / (quad[2] - quad[0])
		corner := image.Pt(place.x+int(math.Round(quad[0]*pixelsPerMetre)), groundY-int(math.Round(quad[3]*pixelsPerMetre)))
		draw.Draw(picture, sprite.Rect.Add(corner), sprite, image.Point{}, draw.Over)
	}
	expectPicture(t, "../docs/images/atlas.png", (*image.NRGBA)(picture))
}
