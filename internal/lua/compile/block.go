package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// breakLabel is where a break goes. No goto can name it, as it is a keyword.
const breakLabel = "break"

// block is a scope of locals and labels.
type block struct {
	outer *block
	// base is the number of locals outside the block.
	base   int
	labels map[string]place
	// gotos are those that wait for a label, by its name.
	gotos map[string][]place
}

// place is a label or a goto.
type place struct {
	address, locals, line int
	// closing is what closeVariables gave for a goto.
	closing int
}

func (f *function) enter() {
	f.block = &block{outer: f.block, base: len(f.locals)}
}

func (f *function) leave() {
	b := f.block
	f.closeDownTo(f.closeVariables(b.base), b.base)
	f.closeUpvalues()
	f.block, f.locals, f.top = b.outer, f.locals[:b.base], b.base
	if b.outer == nil {
		failLost(b.gotos)
	}
	for name, gotos := range b.gotos {
		for _, from := range gotos {
			from.locals = b.base
			f.seek(name, from)
		}
	}
}

// failLost reports the first goto that found no label.
func failLost(gotos map[string][]place) {
	lost, first := "", place{}
	for name, places := range gotos {
		if lost == "" || places[0].address < first.address {
			lost, first = name, places[0]
		}
	}
	switch lost {
	case "":
	case breakLabel:
		fail(first.line, "this break is not inside a loop")
	default:
		fail(first.line, "this goto has no visible label ::%s::", lost)
	}
}

// closeUpvalues gives the closures that were made in the block their own copies of its locals.
func (f *function) closeUpvalues() {
	if slices.ContainsFunc(f.locals[f.block.base:], func(l local) bool { return l.captured }) {
		f.emit(lua.OP_CLOSE, f.block.base, 0, 0)
	}
}

// closesFrom says whether there is a <close> variable in a register or above it.
func (f *function) closesFrom(register int) bool {
	return slices.ContainsFunc(f.locals[register:], func(l local) bool { return l.closes })
}

// closeVariables writes a call that closes <close> variables, and gives its address for closeDownTo.
// It writes nothing, and gives 0, if there is none from the register up.
func (f *function) closeVariables(register int) (address int) {
	if !f.closesFrom(register) {
		return 0
	}
	base := f.pushConstant(f.runtime.CloseFrom)
	address = f.next()
	f.emit(lua.OP_LOADK, f.reserve(1), 0, 0)
	f.finishCall(lua.OP_CALL, base, false, 0)
	return address
}

func (f *function) closeDownTo(address, register int) {
	if address != 0 {
		f.proto.Code[address] |= uint32(f.constant(lua.LNumber(register)))
	}
}

func (f *function) scoped(statements []ast.Stmt) {
	f.enter()
	// Labels at a block's end are outside the scope of its locals, so that a goto can skip those.
	end := len(statements)
	for ; end > 0; end-- {
		if _, isLabel := statements[end-1].(*ast.LabelStmt); !isLabel {
			break
		}
	}
	f.statements(statements[:end])
	for _, last := range statements[end:] {
		f.line = last.Line()
		f.label(last.(*ast.LabelStmt).Name, f.block.base)
	}
	f.leave()
}

func (f *function) goTo(name string) {
	closing := f.closeVariables(0)
	f.emit(lua.OP_CLOSE, 0, 0, 0)
	f.seek(name, place{address: f.jump(lua.OP_JMP, 0), locals: len(f.locals), line: f.line, closing: closing})
}

// seek links a goto to a label that the block already has, or lets it wait for one.
func (f *function) seek(name string, from place) {
	const seekSteps = 8
	f.runtime.Spend(seekSteps + len(name)/seekSteps)
	b := f.block
	if to, ok := b.labels[name]; ok {
		f.link(from, to)
		return
	}
	if b.gotos == nil {
		b.gotos = map[string][]place{}
	}
	b.gotos[name] = append(b.gotos[name], from)
}

func (f *function) label(name string, locals int) {
	b := f.block
	if earlier, ok := b.labels[name]; ok {
		fail(f.line, "the label ::%s:: is already on line %d", name, earlier.line)
	}
	if b.labels == nil {
		b.labels = map[string]place{}
	}
	to := place{address: f.next(), locals: locals, line: f.line}
	b.labels[name] = to
	for _, from := range b.gotos[name] {
		if from.locals < to.locals {
			fail(from.line, "goto %s jumps into the scope of the local '%s'", name, f.locals[from.locals].name)
		}
		f.link(from, to)
	}
	delete(b.gotos, name)
}

// link completes a goto's instructions: close the locals that it leaves, and jump.
func (f *function) link(from, to place) {
	f.closeDownTo(from.closing, to.locals)
	f.proto.Code[from.address-1] |= uint32(to.locals << aShift)
	f.aim(from.address, to.address)
}

// loop gives the breaks in the code that generate writes a place to go.
func (f *function) loop(generate func()) {
	f.enter()
	generate()
	f.label(breakLabel, f.block.base)
	f.leave()
}
