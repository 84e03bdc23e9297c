package sample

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
