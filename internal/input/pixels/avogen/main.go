// Command avogen writes the AVX2 code of package pixels. It uses integers only, so that it gives the
// same bits as its plain Go twins.
package main

import (
	"fmt"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

type vector = reg.VecVirtual

func main() {
	build.ConstraintExpr("!purego")
	unfilterUp()
	unfilterByPixel("Sub", predictSub)
	unfilterByPixel("Average", predictAverage)
	unfilterByPixel("Paeth", predictPaeth)
	expandRGB()
	inverseDCT()
	convertRow()
	build.Generate()
}

// function declares one function, whose body uses vector registers.
func function(name, parameters string, body func()) {
	build.TEXT(name+"AVX2", build.NOSPLIT, fmt.Sprintf("func(%s)", parameters))
	build.Pragma("noescape")
	body()
	build.VZEROUPPER()
	build.RET()
}

func parameter(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// loop runs body at least once, with an index that rises by step while it is below end.
func loop(end, step operand.Op, body func(index reg.Register)) {
	index := build.GP64()
	build.XORQ(index, index)
	build.Label("next")
	body(index)
	build.ADDQ(step, index)
	build.CMPQ(index, end)
	build.JLT(operand.LabelRef("next"))
}

func at(base, index reg.Register, scale uint8) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale}
}

// table adds 32-bit constants to the program's data.
func table(name string, values ...int32) operand.Mem {
	start := build.GLOBL(name, build.RODATA|build.NOPTR)
	for i, value := range values {
		build.DATA(4*i, operand.U32(value))
	}
	return start
}

// wide and narrow return a new register of 32 or 16 bytes, with the result of an instruction.
func wide(instruction func(...operand.Op), operands ...operand.Op) vector {
	result := build.YMM()
	instruction(append(operands, result)...)
	return result
}

func narrow(instruction func(...operand.Op), operands ...operand.Op) vector {
	result := build.XMM()
	instruction(append(operands, result)...)
	return result
}

// two, three and four give an instruction with that many operands the form that wide and narrow take.
func two(instruction func(a, b operand.Op)) func(...operand.Op) {
	return func(o ...operand.Op) { instruction(o[0], o[1]) }
}

func three(instruction func(a, b, c operand.Op)) func(...operand.Op) {
	return func(o ...operand.Op) { instruction(o[0], o[1], o[2]) }
}

func four(instruction func(a, b, c, d operand.Op)) func(...operand.Op) {
	return func(o ...operand.Op) { instruction(o[0], o[1], o[2], o[3]) }
}
