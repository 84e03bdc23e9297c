// Package compile turns Lua 5.2 source, with the syntax that 5.4 adds, into code for gopher-lua's virtual machine.
//
// gopher-lua's parser builds the syntax tree, from source that scan has respelled for it. Its code
// generator is not used: it gets assignments, goto, break, loops and table constructors wrong (see
// the tests), and takes time by the square of a file's length.
package compile

import (
	"bytes"
	"errors"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"
)

// Runtime has the functions that compiled code calls for whatever takes memory, and for the
// operators that the virtual machine gets wrong.
type Runtime struct {
	// NewTable takes the number of list items and of other fields to come.
	NewTable *lua.LFunction
	// Store takes a table, a key and a value.
	Store *lua.LFunction
	// StoreList takes a table, the number of items that it has, and further items.
	StoreList *lua.LFunction
	// Closure is told the number of upvalues of a function that is about to be made.
	Closure *lua.LFunction
	// SetsUpvalue is told the index of the caller's upvalue that is about to be set.
	SetsUpvalue *lua.LFunction
	// LoopBound takes a numeric for's start, limit or step, and gives it as a number.
	LoopBound *lua.LFunction
	// Concat takes two or more operands.
	Concat *lua.LFunction

	// MarkToClose takes the register, the value and the name of a new <close> variable.
	MarkToClose *lua.LFunction
	// CloseFrom closes the caller's <close> variables from a register up, and returns its other arguments.
	CloseFrom *lua.LFunction

	Length, Less, LessOrEqual *lua.LFunction
	// Operators has %, ^, //, the bit operators, and "bnot" for the unary ~.
	Operators map[string]*lua.LFunction

	// Spend and Reserve are told of the compiler's own work, in steps and bytes. They may panic.
	Spend, Reserve func(int)
}

// Error is a fault in the source. As a warning, it is something that was read with good will.
type Error struct {
	Line int
	Text string
}

func (e *Error) Error() string { return fmt.Sprintf("%d: %s", e.Line, e.Text) }

// fail ends the compilation, from any depth.
func fail(line int, format string, args ...any) {
	panic(&Error{line, fmt.Sprintf(format, args...)})
}

// Chunk is compiled source.
type Chunk struct {
	// Main has one upvalue, _ENV. In each function, DbgCalls describes the operands of instructions
	// that can fail, in order: "global 'x'", "field 'y'" and the like, or "".
	Main     *lua.FunctionProto
	Warnings []Error
}

// Source compiles the source under a name for messages. Its error is an *Error.
func Source(name string, source []byte, runtime *Runtime) (chunk Chunk, err error) {
	s := scanner{source: source, line: 1}
	defer func() {
		switch fault := recover().(type) {
		case nil:
		case *Error:
			if slices.Contains(s.divisions, fault.Line) {
				fault.Text += " (// divides: a comment starts with --)"
			}
			err = fault
		default:
			panic(fault)
		}
	}()
	// A token's share of the syntax tree and of the code.
	const tokenSteps, tokenBytes = 30, 96
	runtime.Spend(len(source))
	s.scan()
	chunk.Warnings = s.warnings
	runtime.Spend(s.tokens * tokenSteps)
	runtime.Reserve(len(source) + s.tokens*tokenBytes)
	statements, err := parse.Parse(bytes.NewReader(s.out), name)
	if err != nil {
		panic(syntaxError(err, s.line))
	}
	f := newFunction(&unit{name: name, runtime: runtime}, nil)
	f.upvalues = []upvalue{{name: environment}}
	// A file of definitions is one long function, with a little over one instruction for each token.
	room := s.tokens + s.tokens/2
	f.proto.Code, f.proto.DbgSourcePositions = make([]uint32, 0, room), make([]int, 0, room)
	chunk.Main = f.body(&ast.FunctionExpr{ParList: &ast.ParList{HasVargs: true}, Stmts: statements})
	return chunk, nil
}

func syntaxError(err error, lastLine int) *Error {
	fault, ok := errors.AsType[*parse.Error](err)
	if !ok || fault.Pos.Line == parse.EOF {
		return &Error{lastLine, "syntax error: the file ends in the middle of a statement"}
	}
	return &Error{fault.Pos.Line, fmt.Sprintf("syntax error near '%.40s'", fault.Token)}
}
