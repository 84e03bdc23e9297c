package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// push evaluates an expression into a new register, which it gives.
func (f *function) push(expression ast.Expr) int {
	expression = f.unmask(expression)
	f.descend(expression)
	target := f.top
	switch e := expression.(type) {
	case *ast.NilExpr:
		f.pushConstant(lua.LNil)
	case *ast.TrueExpr:
		f.pushConstant(lua.LTrue)
	case *ast.FalseExpr:
		f.pushConstant(lua.LFalse)
	case *ast.NumberExpr, *ast.StringExpr:
		f.pushConstant(literal(e))
	case *ast.IdentExpr:
		f.variable(e)
	case *ast.AttrGetExpr:
		f.binary(lua.OP_GETTABLE, e.Key.Line(), f.register(e.Object), e.Key, target)
		f.describe(e.Object)
	case *ast.FuncCallExpr, *ast.Comma3Expr:
		f.pushResults(e, 1)
	case *ast.TableExpr:
		f.table(e)
	case *ast.FunctionExpr:
		f.closure(e)
	default:
		f.operator(e, target)
	}
	f.top = target
	f.ascend()
	return f.reserve(1)
}

// literal gives the value of a number or a string, and nil for any other expression.
func literal(expression ast.Expr) lua.LValue {
	switch e := expression.(type) {
	case *ast.StringExpr:
		return lua.LString(e.Value)
	case *ast.NumberExpr:
		value, _ := Number(e.Value) // the scanner wrote it
		return lua.LNumber(value)
	}
	return nil
}

func (f *function) pushConstant(value lua.LValue) int {
	f.emit(lua.OP_LOADK, f.top, f.constant(value), 0)
	return f.reserve(1)
}

func (f *function) pushCopy(register int) {
	f.emit(lua.OP_MOVE, f.reserve(1), register, 0)
}

// register is push, except that a local stays where it is.
func (f *function) register(e ast.Expr) int {
	if name, ok := e.(*ast.IdentExpr); ok {
		if register := f.findLocal(name.Value); register >= 0 {
			return register
		}
	}
	return f.push(e)
}

// operand is register, except that a literal may stay among the constants.
func (f *function) operand(e ast.Expr) int {
	if value := literal(e); value != nil {
		if index := f.constant(value); index < constantBit {
			return index | constantBit
		}
	}
	return f.register(e)
}

func (f *function) binary(opcode, line, left int, right ast.Expr, a int) {
	c := f.operand(right)
	f.line = line
	f.emit(opcode, a, left, c)
}

func (f *function) variable(e *ast.IdentExpr) {
	if register := f.findLocal(e.Value); register >= 0 {
		f.pushCopy(register)
	} else if index := f.findUpvalue(e.Value); index >= 0 {
		f.emit(lua.OP_GETUPVAL, f.top, index, 0)
	} else {
		f.push(f.asField(e))
	}
}

func (f *function) operator(expression ast.Expr, target int) {
	switch e := expression.(type) {
	case *ast.UnaryNotOpExpr:
		f.emit(lua.OP_NOT, target, f.register(e.Expr), 0)
	case *ast.UnaryMinusOpExpr:
		f.emit(lua.OP_UNM, target, f.register(e.Expr), 0)
		f.describe(e.Expr)
	case *ast.UnaryLenOpExpr:
		f.helper(f.runtime.Length, 1, e.Line(), e.Expr)
		f.describe(e.Expr)
	case *ast.ArithmeticOpExpr:
		f.arithmetic(e, target)
	case *ast.RelationalOpExpr:
		f.comparison(e, target)
	case *ast.LogicalOpExpr:
		f.top = f.push(e.Lhs)
		f.emit(lua.OP_TEST, target, 0, bit(e.Operator == "or"))
		decided := f.jump(lua.OP_JMP, 0)
		f.push(e.Rhs)
		f.aim(decided, f.next())
	case *chain:
		f.helper(f.runtime.Concat, 1, e.Line(), e.operands...)
		f.describe(e.operands...)
	}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

func (f *function) arithmetic(e *ast.ArithmeticOpExpr, target int) {
	native := func(opcode int) { f.binary(opcode, e.Line(), f.operand(e.Lhs), e.Rhs, target) }
	switch e.Operator {
	case "+":
		native(lua.OP_ADD)
	case "-":
		native(lua.OP_SUB)
	case "*":
		native(lua.OP_MUL)
	case "/":
		native(lua.OP_DIV)
	case "bnot":
		f.helper(f.runtime.Operators[e.Operator], 1, e.Line(), e.Lhs)
	default:
		f.infix(f.runtime.Operators[e.Operator], e.Line(), e.Lhs, e.Rhs, false)
	}
	f.describe(e.Lhs, e.Rhs)
}

func (f *function) comparison(e *ast.RelationalOpExpr, target int) {
	switch e.Operator {
	case "<", ">":
		f.infix(f.runtime.Less, e.Line(), e.Lhs, e.Rhs, e.Operator == ">")
	case "<=", ">=":
		f.infix(f.runtime.LessOrEqual, e.Line(), e.Lhs, e.Rhs, e.Operator == ">=")
	default:
		// OP_EQ skips the next instruction, which loads false and skips in turn, unless the outcome is A.
		f.binary(lua.OP_EQ, e.Line(), f.operand(e.Lhs), e.Rhs, bit(e.Operator == "~="))
		f.emit(lua.OP_LOADBOOL, target, 0, 1)
		f.emit(lua.OP_LOADBOOL, target, 1, 0)
	}
}

// infix evaluates left, then right, and calls an operator's helper with them, swapped if asked.
// Left comes before the helper, so that a long chain needs no more registers than one link.
func (f *function) infix(helper *lua.LFunction, line int, left, right ast.Expr, swap bool) {
	base := f.push(left)
	f.pushCopy(base)
	f.push(right)
	f.line = line
	if swap {
		f.emit(lua.OP_MOVE, base+1, base+2, 0)
		f.emit(lua.OP_MOVE, base+2, base, 0)
	}
	f.emit(lua.OP_LOADK, base, f.constant(helper), 0)
	f.finishCall(lua.OP_CALL, base, false, 1)
}

func (f *function) closure(e *ast.FunctionExpr) {
	inner := newFunction(f.unit, f)
	if len(f.proto.FunctionPrototypes) > maxBx {
		fail(f.line, "the function or file holds more than %d functions: split it", maxBx)
	}
	f.proto.FunctionPrototypes = append(f.proto.FunctionPrototypes, inner.body(e))
	base := f.pushConstant(f.runtime.Closure)
	f.pushConstant(lua.LNumber(len(inner.upvalues)))
	f.finishCall(lua.OP_CALL, base, false, 0)
	f.emit(lua.OP_CLOSURE, base, len(f.proto.FunctionPrototypes)-1, 0)
	for _, captured := range inner.upvalues {
		if captured.isLocal {
			f.emit(lua.OP_MOVE, 0, captured.index, 0)
		} else {
			f.emit(lua.OP_GETUPVAL, 0, captured.index, 0)
		}
	}
}
