package main

import (
	"slices"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"

	"github.com/bakeatlas/bakeatlas/internal/input/pixels/dct"
)

const lanes, vectorBytes = 8, 32

func add(a vector, b operand.Op) vector      { return wide(build.VPADDD, b, a) }
func subtract(a vector, b operand.Op) vector { return wide(build.VPSUBD, b, a) }
func multiply(a vector, b operand.Op) vector { return wide(build.VPMULLD, b, a) }
func shiftRight(a vector, bits uint64) vector {
	return wide(build.VPSRAD, operand.Imm(bits), a)
}

// splats adds each value to the program's data, once for every lane, and returns a way to find it.
func splats(name string, values ...int32) func(int32) operand.Mem {
	var data []int32
	for _, value := range values {
		data = append(data, slices.Repeat([]int32{value}, lanes)...)
	}
	start := table(name, data...)
	return func(value int32) operand.Mem { return start.Offset(vectorBytes * slices.Index(values, value)) }
}

func inverseDCT() {
	constant := splats("dct", dct.Cos1, dct.Cos2, dct.Cos3, dct.Cos4, dct.Cos5, dct.Cos6, dct.Cos7, dct.FirstBias, dct.SecondBias)
	rowOrder := table("rowOrder", 0, 4, 1, 5, 2, 6, 3, 7)
	function("inverseDCT", "dst *byte, stride int, block *[64]int32", func() {
		dst, stride, block := parameter("dst"), parameter("stride"), operand.Mem{Base: parameter("block")}
		var rows [lanes]vector
		for i := range rows {
			rows[i] = wide(two(build.VMOVDQU), block.Offset(vectorBytes*i))
		}
		rows = transpose(transform(rows, constant, dct.FirstBias, dct.FirstShift))
		rows = transform(rows, constant, dct.SecondBias, dct.SecondShift)
		order := wide(two(build.VMOVDQU), rowOrder)
		for quad := range slices.Chunk(rows[:], 4) {
			packed := wide(build.VPERMD, packBytes(quad[0], quad[1], quad[2], quad[3]), order)
			for _, pair := range []operand.Op{packed.AsX(), narrow(three(build.VEXTRACTI128), operand.Imm(1), packed)} {
				build.VMOVQ(pair, operand.Mem{Base: dst})
				build.VPEXTRQ(operand.Imm(1), pair, at(dst, stride, 1))
				build.LEAQ(at(dst, stride, 2), dst)
			}
		}
	})
}

// transform is the one-dimensional transform, in every lane.
func transform(f [lanes]vector, constant func(int32) operand.Mem, bias int32, shift uint64) (samples [lanes]vector) {
	weighted := func(values []vector, weights ...int32) vector {
		sum := multiply(values[0], constant(weights[0]))
		for i, weight := range weights[1:] {
			if weight > 0 {
				sum = add(sum, multiply(values[i+1], constant(weight)))
			} else {
				sum = subtract(sum, multiply(values[i+1], constant(-weight)))
			}
		}
		return sum
	}
	sum := add(multiply(add(f[0], f[4]), constant(dct.Cos4)), constant(bias))
	difference := add(multiply(subtract(f[0], f[4]), constant(dct.Cos4)), constant(bias))
	outer, inner := weighted([]vector{f[2], f[6]}, dct.Cos2, dct.Cos6), weighted([]vector{f[2], f[6]}, dct.Cos6, -dct.Cos2)
	even := []vector{add(sum, outer), add(difference, inner), subtract(difference, inner), subtract(sum, outer)}
	for i, weights := range [][]int32{
		{dct.Cos1, dct.Cos3, dct.Cos5, dct.Cos7},
		{dct.Cos3, -dct.Cos7, -dct.Cos1, -dct.Cos5},
		{dct.Cos5, -dct.Cos1, dct.Cos7, dct.Cos3},
		{dct.Cos7, -dct.Cos5, dct.Cos3, -dct.Cos1},
	} {
		odd := weighted([]vector{f[1], f[3], f[5], f[7]}, weights...)
		samples[i], samples[lanes-1-i] = shiftRight(add(even[i], odd), shift), shiftRight(subtract(even[i], odd), shift)
	}
	return samples
}

// transpose interleaves rows by one lane, then by two, then by four.
func transpose(rows [lanes]vector) (columns [lanes]vector) {
	var ones, twos [lanes]vector
	for i := 0; i < lanes; i += 2 {
		ones[i], ones[i+1] = wide(build.VPUNPCKLDQ, rows[i+1], rows[i]), wide(build.VPUNPCKHDQ, rows[i+1], rows[i])
	}
	for i, from := range []int{0, 1, 4, 5} {
		twos[2*i], twos[2*i+1] = wide(build.VPUNPCKLQDQ, ones[from+2], ones[from]), wide(build.VPUNPCKHQDQ, ones[from+2], ones[from])
	}
	const lowHalves, highHalves = 0x20, 0x31
	for i := range lanes / 2 {
		columns[i] = wide(four(build.VPERM2I128), operand.Imm(lowHalves), twos[i+4], twos[i])
		columns[i+4] = wide(four(build.VPERM2I128), operand.Imm(highHalves), twos[i+4], twos[i])
	}
	return columns
}

// packBytes clamps every lane to a byte. Each half of the result has four lanes of a, b, c and d in turn.
func packBytes(a, b, c, d vector) vector {
	return wide(build.VPACKUSWB, wide(build.VPACKSSDW, d, c), wide(build.VPACKSSDW, b, a))
}

func convertRow() {
	const fractionBits, half, neutral, opaque = 16, 1 << 15, 128, 255
	constant := splats("color", half, neutral, opaque)
	laneNumbers := table("laneNumbers", 0, 1, 2, 3, 4, 5, 6, 7)
	interleave := table("interleave", 0x0c080400, 0x0d090501, 0x0e0a0602, 0x0f0b0703)
	function("convertRow", "dst, luma, cb, cr *byte, pixels int, chromaShift uint, matrix *int32", func() {
		dst, luma, cb, cr := parameter("dst"), parameter("luma"), parameter("cb"), parameter("cr")
		matrix := operand.Mem{Base: parameter("matrix")}
		field := func(i int) vector { return wide(build.VPBROADCASTD, matrix.Offset(4*i)) }
		black, gain, redPerCr, greenPerCb, greenPerCr, bluePerCb := field(0), field(1), field(2), field(3), field(4), field(5)
		build.Load(build.Param("chromaShift"), reg.RCX)
		chromaLanes := wide(build.VPSRLD, narrow(two(build.VMOVQ), reg.RCX), wide(two(build.VMOVDQU), laneNumbers))
		order, alpha := wide(two(build.VBROADCASTI128), interleave), wide(two(build.VMOVDQU), constant(opaque))
		loop(parameter("pixels"), operand.Imm(lanes), func(x reg.Register) {
			chromaX := build.GP64()
			build.MOVQ(x, chromaX)
			build.SHRQ(reg.CL, chromaX)
			chroma := func(plane reg.Register) vector {
				return subtract(wide(build.VPERMD, wide(build.VPMOVZXBD, at(plane, chromaX, 1)), chromaLanes), constant(neutral))
			}
			blue, red := chroma(cb), chroma(cr)
			grey := add(multiply(subtract(wide(build.VPMOVZXBD, at(luma, x, 1)), black), gain), constant(half))
			r := shiftRight(add(grey, multiply(red, redPerCr)), fractionBits)
			g := shiftRight(subtract(subtract(grey, multiply(blue, greenPerCb)), multiply(red, greenPerCr)), fractionBits)
			b := shiftRight(add(grey, multiply(blue, bluePerCb)), fractionBits)
			build.VMOVDQU(wide(build.VPSHUFB, order, packBytes(r, g, b, alpha)), at(dst, x, 4))
		})
	})
}
