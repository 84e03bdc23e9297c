package interpreter

import (
	"math"
	"math/bits"

	lua "github.com/yuin/gopher-lua"
)

const wordBits = 32

// checkBits gives a number modulo 2^32.
func checkBits(l *lua.LState, n int) uint32 {
	x := math.Mod(math.RoundToEven(checkNumber(l, n)), 1<<wordBits)
	if math.IsNaN(x) {
		return 0
	}
	return uint32(int64(x))
}

func word(l *lua.LState, value uint32) int { return number(l, float64(value)) }

func bitLibrary() library {
	fold := func(l *lua.LState, value uint32, combine func(a, b uint32) uint32) uint32 {
		for i := 1; i <= l.GetTop(); i++ {
			value = combine(value, checkBits(l, i))
		}
		return value
	}
	and := func(a, b uint32) uint32 { return a & b }
	displace := func(move func(value uint32, by int) uint32) lua.LGFunction {
		return func(l *lua.LState) int { return word(l, move(checkBits(l, 1), checkInt(l, 2))) }
	}
	return library{
		"band":    func(l *lua.LState) int { return word(l, fold(l, math.MaxUint32, and)) },
		"btest":   func(l *lua.LState) int { return Results(l, lua.LBool(fold(l, math.MaxUint32, and) != 0)) },
		"bor":     func(l *lua.LState) int { return word(l, fold(l, 0, func(a, b uint32) uint32 { return a | b })) },
		"bxor":    func(l *lua.LState) int { return word(l, fold(l, 0, func(a, b uint32) uint32 { return a ^ b })) },
		"bnot":    func(l *lua.LState) int { return word(l, ^checkBits(l, 1)) },
		"lshift":  displace(func(value uint32, by int) uint32 { return uint32(shift(int64(value), int64(by))) }),
		"rshift":  displace(func(value uint32, by int) uint32 { return uint32(shift(int64(value), int64(-by))) }),
		"lrotate": displace(bits.RotateLeft32),
		"rrotate": displace(func(value uint32, by int) uint32 { return bits.RotateLeft32(value, -by) }),
		"arshift": displace(func(value uint32, by int) uint32 {
			if by < 0 {
				return value << -by
			}
			return uint32(int32(value) >> by)
		}),
		"extract": func(l *lua.LState) int {
			mask, offset := checkBitField(l, 2)
			return word(l, checkBits(l, 1)&mask>>offset)
		},
		"replace": func(l *lua.LState) int {
			mask, offset := checkBitField(l, 3)
			return word(l, checkBits(l, 1)&^mask|checkBits(l, 2)<<offset&mask)
		},
	}
}

func checkBitField(l *lua.LState, n int) (mask uint32, offset int) {
	offset, width := checkInt(l, n), optionalInt(l, n+1, 1)
	if offset < 0 || width < 1 || offset+width > wordBits {
		l.ArgError(n, "trying to access non-existent bits")
	}
	return uint32(math.MaxUint32) >> (wordBits - width) << offset, offset
}
