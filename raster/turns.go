package raster

// goldenTurn is a share of 2¹⁶ that starts at 0 and steps by the golden ratio. No other steps spread as evenly,
// and they keep time with no pattern in a texture.
func goldenTurn(turn int) int { return int(uint16(turn) * 0x9e37) }

// somewhereIn returns a place between slot and slot + 1: the middle of the first, and another in each of the rest.
func somewhereIn(slot int) float32 {
	const whole = 1 << 16
	return float32(slot) + mul(float32((goldenTurn(slot)+whole/2)%whole), 1.0/whole)
}
