package interpreter

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/bakeatlas/bakeatlas/internal/arithmetic/portable"
)

const (
	radiansPerDegree = math.Pi / 180
	// seriesSteps is the price of a function that package portable sums a series for.
	seriesSteps = 16
)

// whole gives the whole number that a series just missed, so that 8^(1/3) is 2 as it is in the game.
func whole(x float64) float64 {
	const seriesError = 4e-15
	if nearest := math.Round(x); math.Abs(x-nearest) <= float64(seriesError*math.Abs(x)) {
		return nearest
	}
	return x
}

func sine(x float64) float64   { sin, _ := portable.SinCos(x / radiansPerDegree); return sin }
func cosine(x float64) float64 { _, cos := portable.SinCos(x / radiansPerDegree); return cos }

func arcTangent(y, x float64) float64 { return portable.Atan2(y, x) * radiansPerDegree }

// otherSide is the length of a right triangle's other short side, if the long one is 1.
func otherSide(x float64) float64 { return math.Sqrt((1 - x) * (1 + x)) }

func logarithm(x, base float64) float64 { return whole(portable.Log(x) / portable.Log(base)) }

func (s *State) mathLibrary() library {
	lib := library{
		"atan":       atan,
		"atan2":      atan,
		"fmod":       s.fmod,
		"ldexp":      func(l *lua.LState) int { return number(l, math.Ldexp(checkNumber(l, 1), checkInt(l, 2))) },
		"log":        s.log,
		"max":        extreme(func(a, b float64) bool { return a > b }),
		"min":        extreme(func(a, b float64) bool { return a < b }),
		"modf":       modf,
		"pow":        s.power,
		"random":     s.randomNumber,
		"randomseed": s.randomSeed,
		"tointeger":  func(l *lua.LState) int { return ifWhole(l, l.Get(1), lua.LNil) },
		"type":       func(l *lua.LState) int { return ifWhole(l, lua.LString("integer"), lua.LString("float")) },
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt,
		"deg":   func(x float64) float64 { return x / radiansPerDegree },
		"rad":   func(x float64) float64 { return x * radiansPerDegree },
		"sin":   sine,
		"cos":   cosine,
		"tan":   func(x float64) float64 { return sine(x) / cosine(x) },
		"asin":  func(x float64) float64 { return arcTangent(x, otherSide(x)) },
		"acos":  func(x float64) float64 { return arcTangent(otherSide(x), x) },
		"exp":   portable.Exp,
		"log10": func(x float64) float64 { return logarithm(x, 10) },
		"sinh":  func(x float64) float64 { return (portable.Exp(x) - portable.Exp(-x)) / 2 },
		"cosh":  func(x float64) float64 { return (portable.Exp(x) + portable.Exp(-x)) / 2 },
		"tanh":  func(x float64) float64 { return 1 - 2/(portable.Exp(x+x)+1) },
	} {
		lib[name] = func(l *lua.LState) int {
			s.Spend(seriesSteps)
			return number(l, f(checkNumber(l, 1)))
		}
	}
	return lib.borrow(lua.OpenMath, "frexp")
}

func number(l *lua.LState, x float64) int { return Results(l, lua.LNumber(x)) }

func atan(l *lua.LState) int {
	x := 1.0
	if l.Get(2) != lua.LNil {
		x = checkNumber(l, 2)
	}
	return number(l, arcTangent(checkNumber(l, 1), x))
}

func (s *State) fmod(l *lua.LState) int {
	s.Spend(seriesSteps)
	return number(l, math.Mod(checkNumber(l, 1), checkNumber(l, 2)))
}

func (s *State) log(l *lua.LState) int {
	s.Spend(seriesSteps)
	if l.Get(2) == lua.LNil {
		return number(l, portable.Log(checkNumber(l, 1)))
	}
	return number(l, logarithm(checkNumber(l, 1), checkNumber(l, 2)))
}

func extreme(beats func(a, b float64) bool) lua.LGFunction {
	return func(l *lua.LState) int {
		best := checkNumber(l, 1)
		for i := 2; i <= l.GetTop(); i++ {
			if x := checkNumber(l, i); beats(x, best) {
				best = x
			}
		}
		return number(l, best)
	}
}

func modf(l *lua.LState) int {
	integer, fraction := math.Modf(checkNumber(l, 1))
	if math.IsInf(integer, 0) {
		fraction = math.Copysign(0, integer)
	}
	return number(l, integer) + number(l, fraction)
}

// ifWhole gives yes for a whole number, no for another number, and nil for anything else.
func ifWhole(l *lua.LState, yes, no lua.LValue) int {
	x, ok := l.CheckAny(1).(lua.LNumber)
	switch {
	case !ok:
		return Results(l, lua.LNil)
	case math.Mod(float64(x), 1) == 0:
		return Results(l, yes)
	}
	return Results(l, no)
}

func (s *State) randomNumber(l *lua.LState) int {
	const fractionBits = 53
	fraction := float64(s.random.Uint64()>>(64-fractionBits)) / (1 << fractionBits)
	low := 1.0
	switch l.GetTop() {
	case 0:
		return number(l, fraction)
	case 1:
	case 2:
		low = checkNumber(l, 1)
	default:
		s.Throw("wrong number of arguments")
	}
	high := checkNumber(l, l.GetTop())
	if low > high {
		l.ArgError(l.GetTop(), "interval is empty")
	}
	return number(l, math.Floor(fraction*(high-low+1))+low)
}

func (s *State) randomSeed(l *lua.LState) int {
	s.random.Seed(uint64(checkBits(l, 1)), 0)
	return 0
}
