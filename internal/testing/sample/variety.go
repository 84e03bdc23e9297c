package sample

import "math"

// Variant returns one of endlessly many different models like the sample game's, as a GLB file.
func Variant(number int) ([]byte, error) {
	seed := uint64(number)
	d := newDice(seed)
	switch number % 5 {
	case 0:
		return encodeGLB(palm(seed, d.between(4, 8), d.between(-2, 2)))
	case 1:
		return encodeGLB(oak(seed, rgb(0x4f8a2c), mix(rgb(0xa5cb4e), rgb(0xf7b733), d.between(0, 1))))
	case 2:
		return encodeGLB(pine(seed))
	case 3:
		return encodeGLB(rock(seed, vec{d.between(1, 3), d.between(1, 3), d.between(1, 3)}))
	}
	return encodeGLB(hut(seed))
}

// Scan returns a GLB file like the scan of a boulder: at least so many triangles, in two halves that
// each have a noisy square texture.
func Scan(triangles, textureSide int) ([]byte, error) {
	const halves = 2
	quadsPerSide := int(math.Ceil(math.Sqrt(float64(triangles) / (2 * halves))))
	d := newDice(1)
	var parts []*part
	for half := range halves {
		stone := solid("stone", paint(textureSide, 255, func(x, y int) vec {
			return mix(rgb(0x6b655c), rgb(0xb0a99c), 0.5+0.4*math.Sin(float64(x+2*y)/40)).Add(grey(d.between(0, 0.06)))
		}))
		stone.sheet(quadsPerSide, quadsPerSide, func(u, v float64) vertex {
			out := direction((float64(half)+u)*fullTurn/halves, (v-0.5)*math.Pi)
			radius := 2 + 0.2*math.Sin(7*out.X())*math.Sin(9*out.Y()+5*out.Z())
			return vertex{up(2).Add(out.Mul(radius)), out, point{u, v}, grey(1)}
		})
		parts = append(parts, stone)
	}
	return encodeGLB(parts)
}
