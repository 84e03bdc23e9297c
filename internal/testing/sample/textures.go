package sample

import (
	"image"
	"image/color"
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

type point = mgl64.Vec2

// Colours in this file are sRGB, from 0 to 1.
func rgb(hex uint32) vec {
	return vec{float64(hex >> 16), float64(hex >> 8 & 0xff), float64(hex & 0xff)}.Mul(1.0 / 255)
}

func texel(c vec, alpha uint8) color.NRGBA {
	return color.NRGBA{toByte(c[0]), toByte(c[1]), toByte(c[2]), alpha}
}

// paint makes a square texture from a formula over its texels.
func paint(side int, alpha uint8, at func(x, y int) vec) *image.NRGBA {
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			img.SetNRGBA(x, y, texel(at(x, y), alpha))
		}
	}
	return img
}

// leafCanvas is clear, but has the leaves' colour, so that filtering gives them no dark edge.
func leafCanvas(c vec) *image.NRGBA {
	const side = 256
	return paint(side, 0, func(int, int) vec { return c })
}

// drawLeaf paints a pointed leaf, with one half a little darker. Lengths are in texture coordinates.
func drawLeaf(img *image.NRGBA, stem, tip point, width float64, c vec) {
	side := float64(img.Rect.Dx())
	axis := tip.Sub(stem)
	area := image.Rect(int(stem[0]*side), int(stem[1]*side), int(tip[0]*side), int(tip[1]*side)).
		Inset(-int(width*side) - 2).Intersect(img.Rect)
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			p := point{(float64(x) + 0.5) / side, (float64(y) + 0.5) / side}.Sub(stem)
			along, across := p.Dot(axis)/axis.LenSqr(), (p[0]*axis[1]-p[1]*axis[0])/axis.Len()
			if snap(math.Abs(across)) >= snap(2*width*along*(1-along)) {
				continue
			}
			shade := 1.0
			if snap(across) < 0 {
				shade = 0.9
			}
			img.SetNRGBA(x, y, texel(c.Mul(shade), 255))
		}
	}
}

// frondTexture is a palm's leaf, with its stalk at the top.
func frondTexture(d dice) *image.NRGBA {
	const pairs = 26
	dark, light := rgb(0x4a9a33), rgb(0x9fd04c)
	img := leafCanvas(mix(dark, light, 0.5))
	for i := range pairs {
		t := float64(i) / pairs
		reach := 0.49 * math.Sin(math.Pi*(0.2+0.74*t))
		for _, side := range []float64{-1, 1} {
			stem := point{0.5 - 0.03*side, 0.1 + 0.8*t}
			tip := point{0.5 + side*reach*d.between(0.88, 1), stem[1] + d.between(0.1, 0.125)}
			drawLeaf(img, stem, tip, 0.027, mix(dark, light, 0.5*t+d.between(0, 0.5)))
		}
	}
	drawLeaf(img, point{0.5, -0.7}, point{0.5, 0.99}, 0.06, rgb(0xb5cf62))
	return img
}

// sprigTexture is a round bunch of broad leaves.
func sprigTexture(d dice, dark, light vec) *image.NRGBA {
	const leaves = 34
	img := leafCanvas(mix(dark, light, 0.5))
	for i := range leaves {
		t := float64(i) / leaves
		angle := goldenAngle * float64(i)
		stem := point{0.5, 0.5}.Add(heading(angle).Mul(0.29 * math.Sqrt(1-t)))
		tip := stem.Add(heading(angle + d.between(-0.7, 0.7)).Mul(d.between(0.15, 0.2)))
		drawLeaf(img, stem, tip, 0.1, mix(dark, light, d.between(0.1, 1)))
	}
	return img
}

// boughTexture is a pine's branch, with the trunk's end at the top.
func boughTexture(d dice) *image.NRGBA {
	const twigs = 11
	dark, light := rgb(0x2b6b45), rgb(0x6aa85c)
	img := leafCanvas(mix(dark, light, 0.5))
	drawTwig := func(from, to point) {
		angle := math.Atan2(to[1]-from[1], to[0]-from[0])
		for range 70 {
			t := d.between(0, 1)
			stem := from.Add(to.Sub(from).Mul(t))
			drawLeaf(img, stem, stem.Add(heading(angle+d.between(-0.8, 0.8)).Mul(0.07)), 0.016, mix(dark, light, t*d.between(0.4, 1)))
		}
	}
	for i := range twigs {
		t := float64(i) / twigs
		from, reach := point{0.5, 0.04 + 0.76*t}, 0.41*math.Sin(math.Pi*(0.22+0.72*t))
		drawTwig(from, from.Add(point{-reach, 0.17}))
		drawTwig(from, from.Add(point{reach, 0.17}))
		drawTwig(from, from.Add(point{0, 0.19}))
	}
	return img
}

const grainSide = 64

// grainTexture has upright streaks, as bark, planks and straw do. shade draws joints over them.
func grainTexture(d dice, dark, light vec, shade func(x, y int) float64) *image.NRGBA {
	var level, phase [grainSide]float64
	for x := range grainSide {
		level[x], phase[x] = d.between(0.2, 0.8), d.between(0, fullTurn)
	}
	return paint(grainSide, 255, func(x, y int) vec {
		streak := level[x] + 0.2*math.Sin(phase[x]+fullTurn*float64(y)/grainSide)
		return mix(dark, light, streak).Mul(shade(x, y))
	})
}

func noJoints(int, int) float64 { return 1 }

// ringJoints darken towards the top of each of two bands.
func ringJoints(_, y int) float64 {
	return 0.68 + 0.32*math.Sqrt(float64(y%(grainSide/2))/(grainSide/2))
}

// plankJoints part four upright boards.
func plankJoints(x, _ int) float64 {
	const plankTexels = grainSide / 4
	if x%plankTexels < 2 {
		return 0.6
	}
	return 1 - 0.07*float64(x/plankTexels%3)
}

func heading(angle float64) point { return point{math.Cos(angle), math.Sin(angle)} }
