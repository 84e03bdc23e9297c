package sample

import (
	"image"
	"math"
)

// spruce is a conifer of about seven metres, with blended boughs that fade out softly.
func spruce(seed uint64) []*part {
	const height, boughs = 7, 110
	d := newDice(seed)
	trunk := solid("trunk", grainTexture(d, rgb(0x5c4a3a), rgb(0x8c7560), noJoints))
	trunk.tube(8, 6, 4, line(vec{}, up(height)), taper(0.16, 0.01))

	needles := foliage("needles", featherTexture())
	needles.masked, needles.blended, needles.doubleSided = false, true, true
	for range boughs {
		rise, yaw := d.between(0, 1), d.between(0, fullTurn)
		reach, root := (2.1-1.7*rise)*d.between(0.7, 1.1), up(1.6+(height-1.5)*rise)
		rib := line(root, root.Add(direction(yaw, d.between(-0.5, -0.1)).Mul(reach)))
		needles.drape(rib, direction(yaw+math.Pi/2, 0), 1, 0.2+0.4*reach, 0.05+0.12*reach, grey(1), grey(0.6))
	}
	return []*part{trunk, needles}
}

// featherTexture is a bough that is dense along its middle, and thins out to nothing.
func featherTexture() *image.NRGBA {
	const side = 64
	img := image.NewNRGBA(image.Rect(0, 0, side, side))
	for y := range side {
		for x := range side {
			across, along := math.Abs(2*(float64(x)+0.5)/side-1), (float64(y)+0.5)/side
			density := (1 - across) * (1.1 - along) * (1 + 0.3*math.Sin(40*(along-0.3*across)))
			img.SetNRGBA(x, y, texel(mix(rgb(0x35694a), rgb(0x7aa860), along), toByte(density)))
		}
	}
	return img
}

// alder is a tree of about seven metres whose sparse leaves are smaller than a pixel at the switch. Its scene,
// models/alder/alder.tscn, is plain text in testdata, and lets light through them.
func alder(seed uint64) []*part {
	const height, boughs, leavesPerBough, leafMetres = 7, 14, 170, 0.06
	d := newDice(seed)
	wood := solid("trunk", nil)
	stem := curve(vec{}, vec{-0.3, height / 2, 0.1}, up(height))
	wood.tube(8, 8, 1, stem, taper(0.13, 0.02))

	leaves := solid("leaves", nil)
	for i := range boughs {
		rise := (float64(i) + 0.5) / boughs
		fork := stem(0.3 + 0.6*rise)
		end := fork.Add(direction(goldenAngle*float64(i), 0.6).Mul(1.7 - rise))
		wood.tube(4, 1, 1, line(fork, end), taper(0.035, 0.01))
		for range leavesPerBough {
			centre, facing := end.Add(d.direction().Mul(0.8*math.Cbrt(d.between(0, 1)))), d.direction()
			right := perpendicular(facing).Mul(leafMetres)
			top := facing.Cross(right)
			leaves.face(grey(1), centre.Sub(right), centre.Add(right).Sub(top.Mul(0.6)), centre.Add(top))
		}
	}
	return []*part{wood, leaves}
}
