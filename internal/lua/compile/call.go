package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// isOpen says whether an expression at the end of a list gives any number of values.
func isOpen(expression ast.Expr) bool {
	switch e := expression.(type) {
	case *ast.FuncCallExpr:
		return !e.AdjustRet
	case *ast.Comma3Expr:
		return !e.AdjustRet
	}
	return false
}

// pushResults evaluates a call or ... into count new registers.
func (f *function) pushResults(expression ast.Expr, count int) {
	if call, ok := expression.(*ast.FuncCallExpr); ok {
		f.call(call, lua.OP_CALL, count)
		return
	}
	if f.proto.IsVarArg == 0 {
		fail(expression.Line(), "'...' can only stand in a function that takes ...")
	}
	f.emit(lua.OP_VARARG, f.reserve(max(count, 0)), count+1, 0)
}

// pushAll evaluates a list, and says whether only the running code knows its length.
func (f *function) pushAll(list []ast.Expr) (open bool) {
	for i, e := range list {
		if i == len(list)-1 && isOpen(e) {
			f.pushResults(e, many)
			return true
		}
		f.push(e)
	}
	return false
}

// pushExactly evaluates a list, cut or filled with nil to count values.
func (f *function) pushExactly(list []ast.Expr, count int) {
	end := f.top + count
	for i, e := range list {
		if i == len(list)-1 && isOpen(e) {
			f.pushResults(e, max(end-f.top, 0))
		} else {
			f.push(e)
		}
	}
	for f.top < end {
		f.pushConstant(lua.LNil)
	}
	f.top = end
}

func (f *function) call(e *ast.FuncCallExpr, opcode, results int) {
	base, line := f.top, e.Line()
	if e.Func != nil {
		f.push(e.Func)
	} else {
		f.push(e.Receiver)
		f.pushCopy(base)
		f.binary(lua.OP_GETTABLE, line, base, field(nil, e.Method, line).Key, base)
		f.describe(e.Receiver)
		f.top = base + 2
	}
	open := f.pushAll(e.Args)
	f.line = line
	f.finishCall(opcode, base, open, results)
	if e.Func != nil {
		f.describe(e.Func)
	} else {
		f.describeAs("method '" + e.Method + "'")
	}
}

// finishCall calls the function in base with what is above it, and leaves the results in their place.
func (f *function) finishCall(opcode, base int, open bool, results int) {
	arguments := f.top - (base + 1)
	if open {
		arguments = many
	}
	f.emit(opcode, base, arguments+1, results+1)
	f.top = base
	f.reserve(max(results, 0))
}

// helper calls a function of the Runtime with one value of each argument.
func (f *function) helper(helper *lua.LFunction, results, line int, arguments ...ast.Expr) {
	base := f.pushConstant(helper)
	for _, argument := range arguments {
		f.push(argument)
	}
	f.line = line
	f.finishCall(lua.OP_CALL, base, false, results)
}

func (f *function) table(e *ast.TableExpr) {
	items := 0
	for _, entry := range e.Fields {
		items += bit(entry.Key == nil)
	}
	table := f.pushConstant(f.runtime.NewTable)
	f.pushConstant(lua.LNumber(items))
	f.pushConstant(lua.LNumber(len(e.Fields) - items))
	f.finishCall(lua.OP_CALL, table, false, 1)

	// List items wait in registers, as the arguments of a call that stores a batch of them.
	const batchSize, crowded = 50, maxRegisters / 2
	batch, stored := table+1, 0
	for i, entry := range e.Fields {
		open, last := false, i == len(e.Fields)-1
		if entry.Key != nil {
			f.storeField(table, entry)
		} else {
			if f.top == batch {
				f.pushConstant(f.runtime.StoreList)
				f.pushCopy(table)
				f.pushConstant(lua.LNumber(stored))
			}
			if open = last && isOpen(entry.Value); open {
				f.pushResults(entry.Value, many)
			} else {
				f.push(entry.Value)
			}
			stored++
		}
		if f.top > batch && (last || f.top > crowded || entry.Key == nil && stored%batchSize == 0) {
			f.line = entry.Value.Line()
			f.finishCall(lua.OP_CALL, batch, open, 0)
		}
	}
}

func (f *function) storeField(table int, entry *ast.Field) {
	base := f.pushConstant(f.runtime.Store)
	f.pushCopy(table)
	f.push(entry.Key)
	f.push(entry.Value)
	f.line = entry.Key.Line()
	f.finishCall(lua.OP_CALL, base, false, 0)
}
