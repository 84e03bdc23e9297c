package compile

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

// gopher-lua's parser does not know Lua 5.4's operators. The scanner disguises each as operators that it
// does know, around a mark: a hexadecimal number, which the scanner writes for nothing else. This file
// puts the disguises on, and takes them off the syntax tree.
//
//	a // b     a / mark / b
//	~a         mark ^ - a
//	a & b      a .. mark .. b, and so for the other bit operators, which bind just less than ..
//	(a & b)    (a .. mark .. b or mark), since the tree keeps no other trace of brackets
const mark = "0x0"

// bitOperators are in the order of how tightly they bind. The shifts bind alike.
var bitOperators = []string{"|", "~", "&", "<<", ">>"}

// An attribute travels through the parser as the ending of its variable's name.
const constEnding, closeEnding = "__attribute_const", "__attribute_close"

var attributePattern = regexp.MustCompile(`^<[ \t]*(const|close)[ \t]*>`)

// disguise gives what the parser is to read for a token, which the scanner has yet to begin.
func (s *scanner) disguise(token string) string {
	bitOperator := slices.Index(bitOperators, token)
	switch {
	case token == "!=":
		return "~="
	case token == "//":
		s.tokens += 2
		s.divisions = append(s.divisions, s.line)
		return "/ " + mark + " /"
	case token == "~" && !s.afterOperand():
		s.tokens += 2
		return mark + " ^ -"
	case bitOperator >= 0 && !s.afterOperand():
		fail(s.line, "syntax error near '%s'", token)
	case bitOperator >= 0:
		s.tokens += 2
		s.inner().hasBitOperator = true
		return ".. " + mark + string(rune('0'+bitOperator)) + " .."
	case token == ",":
		s.inner().hasBitOperator = false
	case token == ")" && s.inner().hasBitOperator && s.afterOperand():
		s.tokens += 2
		return "or " + mark + " )"
	}
	return token
}

// attribute reads <const> or <close>, if one is next.
func (s *scanner) attribute() bool {
	if !s.declaring || s.last != nameToken {
		return false
	}
	match := attributePattern.FindSubmatch(s.source[s.at:])
	if match == nil {
		return false
	}
	s.at += len(match[0])
	s.out = append(s.out, map[string]string{"const": constEnding, "close": closeEnding}[string(match[1])]...)
	return true
}

// newLocal takes the attribute off a name.
func newLocal(name string) local {
	name, closes := strings.CutSuffix(name, closeEnding)
	name, constant := strings.CutSuffix(name, constEnding)
	return local{name: name, constant: constant || closes, closes: closes}
}

func isMark(e ast.Expr) bool {
	number, ok := e.(*ast.NumberExpr)
	return ok && strings.HasPrefix(number.Value, mark)
}

// chain is operands that are joined by .. alone, or, until it is unmasked, also by bit operators.
type chain struct {
	ast.ExprBase
	operands []ast.Expr
}

// unmask gives the expression that was written. A new operator is an ast.ArithmeticOpExpr with its sign,
// "bnot" for the unary one.
func (f *function) unmask(expression ast.Expr) ast.Expr {
	switch e := expression.(type) {
	case *ast.LogicalOpExpr:
		if isMark(e.Rhs) {
			return f.unmask(e.Lhs)
		}
	case *ast.ArithmeticOpExpr:
		if isMark(e.Lhs) {
			return operation(e.Rhs.(*ast.UnaryMinusOpExpr).Expr, "bnot", nil)
		}
		if left, ok := e.Lhs.(*ast.ArithmeticOpExpr); ok && isMark(left.Rhs) {
			return operation(left.Lhs, "//", e.Rhs)
		}
	case *ast.StringConcatOpExpr:
		var operands []ast.Expr
		for link := e; link != nil; link, _ = expression.(*ast.StringConcatOpExpr) {
			operands, expression = append(operands, link.Lhs), link.Rhs
		}
		return f.regroup(append(operands, expression))
	}
	return expression
}

// regroup splits a chain at the last of its loosest bit operators, and so on in both halves.
func (f *function) regroup(operands []ast.Expr) ast.Expr {
	if len(operands) == 1 {
		return operands[0]
	}
	f.runtime.Spend(len(operands))
	split, sign, loosest := 0, "", len(bitOperators)
	for i, operand := range operands {
		if isMark(operand) {
			index := int(operand.(*ast.NumberExpr).Value[len(mark)] - '0')
			if binding := min(index, slices.Index(bitOperators, "<<")); binding <= loosest {
				split, sign, loosest = i, bitOperators[index], binding
			}
		}
	}
	if sign != "" {
		return operation(f.regroup(operands[:split]), sign, f.regroup(operands[split+1:]))
	}
	joined := &chain{operands: operands}
	joined.SetLine(operands[0].Line())
	return joined
}

func operation(left ast.Expr, sign string, right ast.Expr) ast.Expr {
	e := &ast.ArithmeticOpExpr{Lhs: left, Operator: sign, Rhs: right}
	e.SetLine(left.Line())
	return e
}
