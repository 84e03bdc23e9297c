package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// The layout of an instruction is: opcode (6 bits), A (8), C (9), B (9). Bx spans C and B.
const (
	opcodeShift = 26
	aShift      = 18
	cShift      = 9
	maxBx       = 1<<aShift - 1
	jumpBias    = maxBx >> 1
	// constantBit marks an operand as the index of a constant, not of a register.
	constantBit = 1 << 8

	maxRegisters = 250
	maxLocals    = 200
	maxUpvalues  = 255
	// maxDepth bounds our own recursion, which chains such as a.b.c or elseif deepen.
	maxDepth = 10_000
	// many, as a number of values, stands for all that there are.
	many = -1

	environment = "_ENV"
)

// unit is what the functions of one chunk share.
type unit struct {
	name    string
	runtime *Runtime
	depth   int
}

// function generates one function's code. Registers are a stack: the locals, then temporaries.
type function struct {
	*unit
	parent    *function
	proto     *lua.FunctionProto
	constants map[lua.LValue]int
	locals    []local
	upvalues  []upvalue
	block     *block
	// top is the first free register.
	top  int
	line int
}

type local struct {
	name     string
	captured bool
	// constant and closes are the attributes <const> and <close>.
	constant, closes bool
}

// upvalue is the parent's local or upvalue at index.
type upvalue struct {
	name    string
	isLocal bool
	index   int
}

func newFunction(u *unit, parent *function) *function {
	return &function{unit: u, parent: parent, proto: &lua.FunctionProto{SourceName: u.name}, constants: map[lua.LValue]int{}}
}

func (f *function) body(e *ast.FunctionExpr) *lua.FunctionProto {
	p := f.proto
	f.line = e.Line()
	p.LineDefined, p.LastLineDefined = e.Line(), e.LastLine()
	if e.ParList.HasVargs {
		p.IsVarArg = lua.VarArgIsVarArg
	}
	f.reserve(len(e.ParList.Names))
	f.declare(e.ParList.Names...)
	p.NumParameters = uint8(len(f.locals))
	f.scoped(e.Stmts)
	f.emit(lua.OP_RETURN, 0, 1, 0)
	p.NumUpvalues = uint8(len(f.upvalues))
	return p
}

// descend notes the line of a node, and guards the recursion. The caller ends with ascend.
func (f *function) descend(node ast.PositionHolder) {
	f.line = node.Line()
	if f.depth++; f.depth > maxDepth {
		fail(f.line, "the code is nested more than %d deep", maxDepth)
	}
}

func (f *function) ascend() { f.depth-- }

// next is the address of the next instruction.
func (f *function) next() int { return len(f.proto.Code) }

// emit writes an instruction. One with a Bx operand passes it as b.
func (f *function) emit(opcode, a, b, c int) {
	f.proto.Code = append(f.proto.Code, uint32(opcode)<<opcodeShift|uint32(a<<aShift|c<<cShift|b))
	f.proto.DbgSourcePositions = append(f.proto.DbgSourcePositions, f.line)
}

// Operand gives the register of what an instruction calls or negates, if it does either.
func Operand(instruction uint32) (register int, ok bool) {
	switch int(instruction >> opcodeShift) {
	case lua.OP_CALL, lua.OP_TAILCALL, lua.OP_TFORLOOP:
		return int(uint8(instruction >> aShift)), true
	case lua.OP_UNM:
		return int(uint8(instruction)), true
	}
	return 0, false
}

// jump writes an instruction that jumps, and gives its address for aim.
func (f *function) jump(opcode, a int) int {
	f.emit(opcode, a, 0, 0)
	return f.next() - 1
}

func (f *function) aim(jump, target int) {
	distance := target - (jump + 1)
	if distance < -jumpBias || distance > jumpBias {
		fail(f.proto.DbgSourcePositions[jump], "this block is too long to jump over: split it")
	}
	f.proto.Code[jump] |= uint32(distance + jumpBias)
}

// reserve takes n registers, and gives the first.
func (f *function) reserve(n int) int {
	first := f.top
	if f.top += n; f.top > maxRegisters {
		fail(f.line, "the function or expression needs more than %d values at once", maxRegisters)
	}
	// A tail call copies one register too few, and a generic for uses three beyond its own.
	const spare = 3
	f.proto.NumUsedRegisters = max(f.proto.NumUsedRegisters, uint8(f.top+spare))
	return first
}

func (f *function) constant(value lua.LValue) int {
	index, ok := f.constants[value]
	if !ok {
		if index = len(f.proto.Constants); index > maxBx {
			fail(f.line, "the function or file has more than %d different constants: split it", maxBx)
		}
		f.constants[value] = index
		f.proto.Constants = append(f.proto.Constants, value)
	}
	return index
}

// declare names the registers above the last local.
func (f *function) declare(names ...string) {
	for _, name := range names {
		f.locals = append(f.locals, newLocal(name))
	}
	if len(f.locals) > maxLocals {
		fail(f.line, "the function or file has more than %d local variables", maxLocals)
	}
}

// findLocal gives a local's register, or -1.
func (f *function) findLocal(name string) int {
	for register, variable := range slices.Backward(f.locals) {
		if variable.name == name {
			return register
		}
	}
	return -1
}

// findUpvalue gives the index of an enclosing function's variable, or -1 for a global.
func (f *function) findUpvalue(name string) int {
	f.runtime.Spend(1 + (len(f.locals)+len(f.upvalues)+len(name))/4)
	index := slices.IndexFunc(f.upvalues, func(u upvalue) bool { return u.name == name })
	if index >= 0 || f.parent == nil {
		return index
	}
	found := upvalue{name: name, index: f.parent.findLocal(name)}
	if found.isLocal = found.index >= 0; found.isLocal {
		f.parent.locals[found.index].captured = true
	} else if found.index = f.parent.findUpvalue(name); found.index < 0 {
		return -1
	}
	if len(f.upvalues) == maxUpvalues {
		fail(f.line, "the function uses more than %d variables from outside", maxUpvalues)
	}
	f.upvalues = append(f.upvalues, found)
	return len(f.upvalues) - 1
}

// isConstant says whether a name is that of a variable with an attribute, here or in an enclosing function.
func (f *function) isConstant(name string) bool {
	for ; f != nil; f = f.parent {
		f.runtime.Spend(1 + len(f.locals)/4)
		if register := f.findLocal(name); register >= 0 {
			return f.locals[register].constant
		}
	}
	return false
}

func (f *function) isGlobal(name string) bool {
	return f.findLocal(name) < 0 && f.findUpvalue(name) < 0
}

// describe records, for messages, where the operands of the last instruction come from.
func (f *function) describe(operands ...ast.Expr) {
	for _, operand := range operands {
		description := ""
		switch e := operand.(type) {
		case *ast.IdentExpr:
			switch {
			case f.findLocal(e.Value) >= 0:
				description = "local '" + e.Value + "'"
			case f.findUpvalue(e.Value) >= 0:
				description = "upvalue '" + e.Value + "'"
			default:
				description = "global '" + e.Value + "'"
			}
		case *ast.AttrGetExpr:
			if key, ok := e.Key.(*ast.StringExpr); ok {
				description = "field '" + key.Value + "'"
			}
		}
		if description != "" || len(operands) > 1 {
			f.describeAs(description)
		}
	}
}

func (f *function) describeAs(description string) {
	f.proto.DbgCalls = append(f.proto.DbgCalls, lua.DbgCall{Name: description, Pc: f.next() - 1})
}
