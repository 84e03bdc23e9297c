package interpreter

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"
)

// Budget bounds one Run.
type Budget struct {
	// Steps is the bound that counts. A step is an instruction, or as much work in a library function:
	// about 10 ns.
	Steps int64
	// Time is for the few instructions that take longer with larger operands, such as comparing strings.
	Time time.Duration
}

const (
	// callSteps is the price of a library function or an operator's helper that does a table look-up or two.
	callSteps = 8
	// bytesPerStep is how much text is copied or searched in one step.
	bytesPerStep = 16
)

// meter counts the steps of one Run. It is the virtual machine's context, because the machine asks
// for Done before every instruction.
type meter struct {
	context.Context
	state  *State
	budget Budget
	left   int64
	// interrupted is set when the time is up or the caller's context ends.
	interrupted atomic.Bool
	// halt is the limit that was passed. No pcall can catch it.
	halt *Error
}

func (s *State) newMeter(ctx context.Context, budget Budget) (m *meter, release func()) {
	m = &meter{Context: ctx, state: s, budget: budget, left: budget.Steps}
	interrupt := func() { m.interrupted.Store(true) }
	timer := time.AfterFunc(budget.Time, interrupt)
	detach := context.AfterFunc(ctx, interrupt)
	return m, func() {
		timer.Stop()
		detach()
	}
}

func (m *meter) Done() <-chan struct{} {
	m.spend(1)
	return nil
}

func (m *meter) spend(steps int64) {
	if m.left -= steps; m.left < 0 || m.interrupted.Load() {
		m.expire()
	}
}

func (m *meter) expire() {
	if m.left < 0 {
		m.stop(fmt.Sprintf("Lua ran into its time limit of %d steps: is there a loop that never ends?", m.budget.Steps), false)
	}
	m.stop(fmt.Sprintf("Lua ran into its time limit of %v", m.budget.Time), true)
}

func (m *meter) stop(text string, temporary bool) {
	if m.halt == nil {
		m.halt = &Error{Place: m.state.Here(), Text: text, Limit: true, Temporary: temporary}
	}
	panic(m.halt)
}

// Spent gives the steps that the last Run took.
func (s *State) Spent() int64 {
	return s.meter.budget.Steps - s.meter.left
}

// Spend counts work that Go does for Lua.
func (s *State) Spend(steps int) {
	s.meter.spend(int64(steps))
}
