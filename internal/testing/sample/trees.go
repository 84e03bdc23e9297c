package sample

import "math"

// goldenAngle, in radians, spreads any number of leaves evenly round a stem.
const goldenAngle = fullTurn / (math.Phi * math.Phi)

// palm is a coconut palm whose crown stands at height, and lean metres along X from its foot.
func palm(seed uint64, height, lean float64) []*part {
	const fronds = 26
	d := newDice(seed)
	crown := vec{lean, height, lean / 5}
	trunk := solid("trunk", grainTexture(d, rgb(0x9a7853), rgb(0xcdb088), ringJoints))
	trunk.tube(10, 28, height*1.4, curve(vec{}, vec{lean*0.85 - 0.3, height * 0.45, 0}, crown), func(t float64) float64 {
		return 0.21 - 0.08*t + 0.13*math.Pow(1-t, 10)
	})

	leaves := foliage("fronds", frondTexture(d))
	leaves.doubleSided = true
	for i := range fronds {
		age := float64(i) / (fronds - 1)
		yaw, pitch := goldenAngle*float64(i)+d.between(-0.2, 0.2), 1.4-1.65*age
		length := (2.3 + height/9) * d.between(0.9, 1.1) * (0.8 + 0.25*math.Sin(age*math.Pi))
		bend := crown.Add(direction(yaw, pitch).Mul(0.58 * length))
		rib := curve(crown, bend, bend.Add(direction(yaw, max(pitch-1.25, -1.3)).Mul(0.58*length)))
		leaves.drape(rib, direction(yaw+math.Pi/2, 0), 12, 1.25, 0.42, grey(1), mix(grey(1), vec{0.8, 0.72, 0.5}, age))
	}

	nuts := solid("coconuts", nil)
	for i := range 5 {
		nuts.ball(crown.Add(direction(goldenAngle*float64(i), d.between(-1, -0.6)).Mul(0.36)), 0.16, vec{0.2, 0.11, 0.04})
	}
	return []*part{trunk, leaves, nuts}
}

// drape hangs the texture over rib like a roof: width metres across, with its edges lower by sag.
// The normals lean upwards, as light that passes through leaves evens out their shading.
func (p *part) drape(rib func(t float64) vec, across vec, segments int, width, sag float64, tipColor, baseColor vec) {
	const step = 1e-3
	p.sheet(4, segments, func(u, v float64) vertex {
		t, offset := 1-v, 2*u-1
		top := rib(t + step).Sub(rib(t)).Cross(across).Normalize()
		position := rib(t).Add(across.Mul(offset * width / 2)).Sub(top.Mul(sag * math.Abs(offset) * (0.5 + 0.5*math.Abs(offset))))
		normal := top.Add(across.Mul(0.7 * offset)).Add(up(0.3))
		return vertex{position, normal, point{u, t}, mix(baseColor, tipColor, t)}
	})
}

// oak is a broadleaf tree of about nine metres, with leaves between two sRGB colours.
func oak(seed uint64, dark, light vec) []*part {
	const boughs, sprigsPerBough = 19, 46
	d := newDice(seed)
	wood := solid("trunk", grainTexture(d, rgb(0x5a4330), rgb(0x977957), noJoints))
	stem := curve(vec{}, vec{-0.35, 3, 0.1}, vec{0.3, 7, 0})
	wood.tube(12, 16, 4, stem, func(t float64) float64 { return 0.42 - 0.37*t + 0.28*math.Pow(1-t, 14) })

	leaves := foliage("leaves", sprigTexture(d, dark, light))
	heart := up(5.2)
	for i := range boughs {
		rise := (float64(i) + 0.5) / boughs
		out := direction(goldenAngle*float64(i), math.Asin(1.3*rise-0.3))
		end := heart.Add(out.Mul(d.between(2.3, 3.1)))
		fork := stem(0.26 + 0.45*rise)
		wood.tube(6, 6, 2, curve(fork, mix(fork, end, 0.55).Sub(up(0.35)), end), taper(0.17-0.08*rise, 0.03))

		radius := d.between(0.85, 1.2)
		for range sprigsPerBough {
			offset := d.direction()
			centre := end.Add(vec{offset[0], offset[1] * 0.65, offset[2]}.Mul(radius * d.between(0.6, 1)))
			shade := grey(d.between(0.85, 1) * (0.76 + 0.24*offset.Y()))
			leaves.sprig(centre, offset.Add(d.direction().Mul(0.8)), offset.Add(out.Mul(0.7)).Add(up(0.5)), shade)
		}
	}
	leaves.addBackFaces()
	return []*part{wood, leaves}
}

// sprig adds one card of leaves that looks along facing and is lit as if it looked along normal.
func (p *part) sprig(centre, facing, normal, color vec) {
	const sideMetres = 1.15
	right := perpendicular(facing)
	top := facing.Normalize().Cross(right)
	p.sheet(1, 1, func(u, v float64) vertex {
		offset := right.Mul(u - 0.5).Add(top.Mul(v - 0.5))
		return vertex{centre.Add(offset.Mul(sideMetres)), normal, point{u, v}, color}
	})
}

// pine is a conifer of about eleven metres.
func pine(seed uint64) []*part {
	const height, whorls, boughsPerWhorl = 10.5, 13, 8
	d := newDice(seed)
	trunk := solid("trunk", grainTexture(d, rgb(0x5c3a27), rgb(0x9c6a45), noJoints))
	trunk.tube(10, 12, 6, line(vec{}, up(height)), func(t float64) float64 { return 0.27 - 0.26*t + 0.12*math.Pow(1-t, 20) })

	needles := foliage("needles", boughTexture(d))
	for whorl := range whorls {
		rise := float64(whorl) / (whorls - 1)
		for i := range boughsPerWhorl {
			yaw := goldenAngle*float64(whorl) + fullTurn*float64(i)/boughsPerWhorl + d.between(-0.2, 0.2)
			reach := (2.7 - 2.25*rise) * d.between(0.72, 1.12)
			root := up(3 + (height-2.9)*rise*(1.25-0.25*rise) + (1.1-rise)*d.between(-0.35, 0.35))
			tip := root.Add(direction(yaw, 0).Mul(reach)).Sub(up(0.4 + 0.32*reach))
			rib := curve(root, mix(root, tip, 0.6).Sub(up(0.16*reach)), tip)
			needles.drape(rib, direction(yaw+math.Pi/2, 0), 3, 0.3+0.55*reach, 0.08+0.15*reach, grey(d.between(0.7, 1)), grey(0.2))
		}
	}
	for _, across := range []vec{{1, 0, 0}, {0, 0, 1}} {
		needles.drape(line(up(height-0.3), up(height+0.6)), across, 1, 0.3, 0.05, grey(1), grey(0.8))
	}
	needles.addBackFaces()
	return []*part{trunk, needles}
}
