package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func unfilterUp() {
	function("unfilterUp", "row, filtered, above *byte, size int", func() {
		row, filtered, above := parameter("row"), parameter("filtered"), parameter("above")
		loop(parameter("size"), operand.Imm(32), func(i reg.Register) {
			build.VMOVDQU(wide(build.VPADDB, at(above, i, 1), wide(two(build.VMOVDQU), at(filtered, i, 1))), at(row, i, 1))
		})
	})
}

// unfilterByPixel restores one pixel at a time, with each of eight bytes in a 16-bit lane. Lanes beyond
// the pixel hold rubbish, which the next pixel overwrites.
func unfilterByPixel(name string, predict func(left, up, corner vector) vector) {
	function("unfilter"+name, "row, filtered, above *byte, size, step int", func() {
		row, filtered, above := parameter("row"), parameter("filtered"), parameter("above")
		left, corner := build.XMM(), build.XMM()
		build.VPXOR(left, left, left)
		build.VPXOR(corner, corner, corner)
		loop(parameter("size"), parameter("step"), func(i reg.Register) {
			up := narrow(build.VPMOVZXBW, at(above, i, 1))
			build.VPADDB(narrow(build.VPMOVZXBW, at(filtered, i, 1)), predict(left, up, corner), left)
			build.VMOVDQA(up, corner)
			build.VMOVQ(narrow(build.VPACKUSWB, left, left), at(row, i, 1))
		})
	})
}

func predictSub(left, _, _ vector) vector { return left }

func predictAverage(left, up, _ vector) vector {
	return narrow(build.VPSRLW, operand.Imm(1), narrow(build.VPADDW, left, up))
}

func predictPaeth(left, up, corner vector) vector {
	tripled := narrow(build.VPADDW, corner, narrow(build.VPADDW, corner, corner))
	third := narrow(build.VPSUBW, left, narrow(build.VPSUBW, up, tripled))
	low, high := narrow(build.VPMINSW, left, up), narrow(build.VPMAXSW, left, up)
	belowHigh, aboveLow := narrow(build.VPCMPGTW, third, high), narrow(build.VPCMPGTW, low, third)
	nearest := narrow(four(build.VPBLENDVB), belowHigh, corner, low)
	return narrow(four(build.VPBLENDVB), aboveLow, nearest, high)
}

func expandRGB() {
	const opaque = -1 << 24 // in a shuffle, this top byte also asks for a zero
	spread := table("spreadRGB", opaque|0x020100, opaque|0x050403, opaque|0x080706, opaque|0x0b0a09)
	alpha := table("opaque", opaque)
	function("expandRGB", "dst, row *byte, pixels int", func() {
		dst, row := parameter("dst"), parameter("row")
		order, alphas := wide(two(build.VBROADCASTI128), spread), wide(build.VPBROADCASTD, alpha)
		loop(parameter("pixels"), operand.Imm(8), func(i reg.Register) {
			source := operand.Mem{Base: row}
			rgb := wide(four(build.VINSERTI128), operand.Imm(1), source.Offset(12), wide(two(build.VBROADCASTI128), source))
			build.VMOVDQU(wide(three(build.VPOR), alphas, wide(build.VPSHUFB, order, rgb)), at(dst, i, 4))
			build.ADDQ(operand.Imm(24), row)
		})
	})
}
