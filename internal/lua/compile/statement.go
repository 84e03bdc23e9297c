package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

func (f *function) statements(list []ast.Stmt) {
	for _, statement := range list {
		f.descend(statement)
		f.statement(statement)
		f.top = len(f.locals)
		f.ascend()
	}
}

func (f *function) statement(statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		f.assign(s.Lhs, s.Rhs)
	case *ast.LocalAssignStmt:
		f.localAssign(s)
	case *ast.FuncDefStmt:
		f.functionStatement(s)
	case *ast.FuncCallStmt:
		f.call(s.Expr.(*ast.FuncCallExpr), lua.OP_CALL, 0)
	case *ast.ReturnStmt:
		f.returnValues(s.Exprs)
	case *ast.DoBlockStmt:
		f.scoped(s.Stmts)
	case *ast.IfStmt:
		f.ifElse(s)
	case *ast.WhileStmt:
		f.loop(func() { f.while(s) })
	case *ast.RepeatStmt:
		f.loop(func() { f.repeat(s) })
	case *ast.NumberForStmt:
		f.loop(func() { f.numericFor(s) })
	case *ast.GenericForStmt:
		f.loop(func() { f.genericFor(s) })
	case *ast.BreakStmt:
		f.goTo(breakLabel)
	case *ast.GotoStmt:
		f.goTo(s.Label)
	case *ast.LabelStmt:
		f.label(s.Name, len(f.locals))
	}
}

func (f *function) localAssign(s *ast.LocalAssignStmt) {
	// The tree tells "local function f", which sees itself, from "local f = function" only by this.
	if s.LastLine() != 0 {
		f.declare(s.Names...)
		f.push(s.Exprs[0])
		return
	}
	f.pushExactly(s.Exprs, len(s.Names))
	f.declare(s.Names...)
	for register := len(f.locals) - len(s.Names); register < len(f.locals); register++ {
		if variable := f.locals[register]; variable.closes {
			base := f.pushConstant(f.runtime.MarkToClose)
			f.pushConstant(lua.LNumber(register))
			f.pushCopy(register)
			f.pushConstant(lua.LString(variable.name))
			f.finishCall(lua.OP_CALL, base, false, 0)
		}
	}
}

func (f *function) functionStatement(s *ast.FuncDefStmt) {
	target := s.Name.Func
	if target == nil {
		target = field(s.Name.Receiver, s.Name.Method, s.Line())
		s.Func.ParList.Names = slices.Insert(s.Func.ParList.Names, 0, "self")
	}
	f.assign([]ast.Expr{target}, []ast.Expr{s.Func})
}

// field makes the tree of object.name.
func field(object ast.Expr, name string, line int) *ast.AttrGetExpr {
	e := &ast.AttrGetExpr{Object: object, Key: &ast.StringExpr{Value: name}}
	e.SetLine(line)
	e.Key.SetLine(line)
	return e
}

// asField gives a table's field as it is, a global as a field of _ENV, and nil for another variable.
func (f *function) asField(target ast.Expr) *ast.AttrGetExpr {
	name, ok := target.(*ast.IdentExpr)
	if !ok {
		return target.(*ast.AttrGetExpr)
	}
	if !f.isGlobal(name.Value) {
		return nil
	}
	globals := &ast.IdentExpr{Value: environment}
	globals.SetLine(name.Line())
	return field(globals, name.Value, name.Line())
}

// assign evaluates every table, key and value before it stores any, and then stores from the right.
func (f *function) assign(targets, values []ast.Expr) {
	if only := f.asField(targets[0]); only != nil && len(targets) == 1 && len(values) == 1 {
		f.helper(f.runtime.Store, 0, only.Line(), only.Object, only.Key, values[0])
		f.describe(only.Object)
		return
	}
	tables := make([]int, len(targets))
	for i, target := range targets {
		if e := f.asField(target); e != nil {
			tables[i] = f.push(e.Object)
			f.push(e.Key)
		}
	}
	first := f.top
	f.pushExactly(values, len(targets))
	for i, target := range slices.Backward(targets) {
		f.line = target.Line()
		if e := f.asField(target); e != nil {
			base := f.pushConstant(f.runtime.Store)
			f.pushCopy(tables[i])
			f.pushCopy(tables[i] + 1)
			f.pushCopy(first + i)
			f.finishCall(lua.OP_CALL, base, false, 0)
			f.describe(e.Object)
		} else if name := target.(*ast.IdentExpr).Value; f.isConstant(name) {
			fail(f.line, "attempt to assign to const variable '%s'", name)
		} else if f.findLocal(name) >= 0 {
			f.emit(lua.OP_MOVE, f.findLocal(name), first+i, 0)
		} else {
			base := f.pushConstant(f.runtime.SetsUpvalue)
			f.pushConstant(lua.LNumber(f.findUpvalue(name)))
			f.finishCall(lua.OP_CALL, base, false, 0)
			f.emit(lua.OP_SETUPVAL, first+i, f.findUpvalue(name), 0)
		}
	}
}

func (f *function) returnValues(values []ast.Expr) {
	if f.closesFrom(0) {
		base := f.pushConstant(f.runtime.CloseFrom)
		f.pushConstant(lua.LNumber(0))
		f.finishCall(lua.OP_CALL, base, f.pushAll(values), many)
		f.emit(lua.OP_RETURN, base, many+1, 0)
		return
	}
	if len(values) == 1 {
		if call, ok := values[0].(*ast.FuncCallExpr); ok && !call.AdjustRet {
			f.call(call, lua.OP_TAILCALL, many)
			return
		}
	}
	first, count := f.top, len(values)
	if f.pushAll(values) {
		count = many
	}
	f.emit(lua.OP_RETURN, first, count+1, 0)
}

// jumpUnless gives the jump that is taken if the condition is false.
func (f *function) jumpUnless(condition ast.Expr) int {
	f.top = f.push(condition)
	f.emit(lua.OP_TEST, f.top, 0, 0)
	return f.jump(lua.OP_JMP, 0)
}

func (f *function) ifElse(s *ast.IfStmt) {
	skip := f.jumpUnless(s.Condition)
	f.scoped(s.Then)
	if len(s.Else) > 0 {
		end := f.jump(lua.OP_JMP, 0)
		f.aim(skip, f.next())
		f.scoped(s.Else)
		skip = end
	}
	f.aim(skip, f.next())
}

func (f *function) while(s *ast.WhileStmt) {
	start := f.next()
	exit := f.jumpUnless(s.Condition)
	f.scoped(s.Stmts)
	f.aim(f.jump(lua.OP_JMP, 0), start)
	f.aim(exit, f.next())
}

func (f *function) repeat(s *ast.RepeatStmt) {
	start := f.next()
	f.enter()
	f.statements(s.Stmts)
	condition := f.push(s.Condition)
	f.leave()
	f.emit(lua.OP_TEST, condition, 0, 0)
	f.aim(f.jump(lua.OP_JMP, 0), start)
}

// loopBody gives each turn of a for loop its own variables.
func (f *function) loopBody(names []string, body []ast.Stmt, line int) {
	f.enter()
	f.reserve(len(names))
	f.declare(names...)
	f.scoped(body)
	f.leave()
	f.line = line
}

func (f *function) numericFor(s *ast.NumberForStmt) {
	base := f.top
	for _, bound := range []ast.Expr{s.Init, s.Limit, s.Step} {
		if bound == nil {
			f.pushConstant(lua.LNumber(1))
			continue
		}
		f.helper(f.runtime.LoopBound, 1, s.Line(), bound)
		f.describe(bound)
	}
	f.declare("(index)", "(limit)", "(step)")
	prepare := f.jump(lua.OP_FORPREP, base)
	f.loopBody([]string{s.Name}, s.Stmts, s.Line())
	f.aim(prepare, f.next())
	f.aim(f.jump(lua.OP_FORLOOP, base), prepare+1)
}

func (f *function) genericFor(s *ast.GenericForStmt) {
	hidden := []string{"(iterator)", "(state)", "(control)"}
	base := f.top
	f.pushExactly(s.Exprs, len(hidden))
	f.declare(hidden...)
	prepare := f.jump(lua.OP_JMP, 0)
	f.loopBody(s.Names, s.Stmts, s.Line())
	f.aim(prepare, f.next())
	f.emit(lua.OP_TFORLOOP, base, 0, len(s.Names))
	f.aim(f.jump(lua.OP_JMP, 0), prepare+1)
}
