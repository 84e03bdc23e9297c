// Package cores shares a fixed number of cores among nested work.
package cores

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// Pool keeps a run to a number of busy goroutines. A goroutine works only while it holds a core, and
// gives it up whenever it waits for another. The one that calls New holds the first.
//
// A core that comes free goes to a goroutine that asked for one, and only otherwise helps with a
// batch: whole models keep cores busy with less waiting than the parts of one do.
type Pool struct {
	count int

	mutex sync.Mutex
	idle  int
	// asking are woken in order, each with a core.
	asking  []chan struct{}
	batches []*batch
}

// New returns a pool of that many cores.
func New(count int) *Pool { return &Pool{count: count, idle: count - 1} }

// Count is the number of cores.
func (p *Pool) Count() int { return p.count }

func (p *Pool) take() {
	p.mutex.Lock()
	if p.idle > 0 {
		p.idle--
		p.mutex.Unlock()
		return
	}
	granted := make(chan struct{})
	p.asking = append(p.asking, granted)
	p.mutex.Unlock()
	<-granted
}

func (p *Pool) give() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.asking) > 0 {
		close(p.asking[0])
		p.asking = p.asking[1:]
	} else if i := slices.IndexFunc(p.batches, (*batch).hasTasks); i >= 0 {
		go p.help(p.batches[i])
	} else {
		p.idle++
	}
}

func (p *Pool) help(b *batch) {
	defer p.give()
	for b.runNext() {
		p.mutex.Lock()
		wanted := len(p.asking) > 0
		p.mutex.Unlock()
		if wanted {
			return
		}
	}
}

// wait lends the caller's core to others until done is closed.
func (p *Pool) wait(done <-chan struct{}) {
	select {
	case <-done:
	default:
		p.give()
		<-done
		p.take()
	}
}

// Reserve takes an amount of something that is limited, and lends the caller's core while it has to wait.
func (p *Pool) Reserve(ctx context.Context, limited *semaphore.Weighted, amount int64) error {
	if limited.TryAcquire(amount) {
		return nil
	}
	p.give()
	defer p.take()
	return limited.Acquire(ctx, amount)
}

// Each calls task(0) to task(n-1), and cores that are or become idle help. If tasks panic, the one
// with the lowest number does so again in the caller, once all have ended.
func (p *Pool) Each(n int, task func(i int)) {
	if n <= 1 || p.count == 1 {
		for i := range n {
			task(i)
		}
		return
	}
	b := &batch{size: n, task: task, done: make(chan struct{}), firstPanicked: n}
	p.mutex.Lock()
	p.batches = append(p.batches, b)
	for range min(p.idle, n-1) {
		p.idle--
		go p.help(b)
	}
	p.mutex.Unlock()
	for b.runNext() {
	}
	p.mutex.Lock()
	p.batches = slices.DeleteFunc(p.batches, func(other *batch) bool { return other == b })
	p.mutex.Unlock()
	p.wait(b.done)
	if b.firstPanicked < n {
		panic(b.panicValue)
	}
}

// batch is one call of Each.
type batch struct {
	size           int
	task           func(i int)
	started, ended atomic.Int64
	done           chan struct{}

	mutex         sync.Mutex
	firstPanicked int
	panicValue    any
}

func (b *batch) hasTasks() bool { return b.started.Load() < int64(b.size) }

func (b *batch) runNext() bool {
	i := int(b.started.Add(1)) - 1
	if i < b.size {
		b.call(i)
	}
	return i < b.size
}

func (b *batch) call(i int) {
	defer func() {
		if value := recover(); value != nil {
			b.mutex.Lock()
			if i < b.firstPanicked {
				b.firstPanicked, b.panicValue = i, value
			}
			b.mutex.Unlock()
		}
		if b.ended.Add(1) == int64(b.size) {
			close(b.done)
		}
	}()
	b.task(i)
}

// Stream starts task(0) to task(n-1) in order, each as soon as there is a core for it and room for
// its share, from 0 to 1, of what may be under way at once. Unlike Each, it goes on to the next
// task when one waits. It ends early with the first error, or with ctx.
func (p *Pool) Stream(ctx context.Context, n int, share func(i int) float64, task func(i int) error) error {
	const whole = 1 << 20
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	room := semaphore.NewWeighted(whole)
	var running sync.WaitGroup
	p.give()
	defer p.take()
	for i := range n {
		weight := int64(min(share(i), 1) * whole)
		if room.Acquire(ctx, weight) != nil {
			break
		}
		p.take()
		running.Go(func() {
			defer room.Release(weight)
			defer p.give()
			if err := Guard(func() error { return task(i) }); err != nil {
				stop(err)
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

// Guard turns a panic into an error, so that a fault which one model brings out costs only that model.
func Guard(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			firstLine, _, _ := strings.Cut(fmt.Sprint(value), "\n")
			err = fmt.Errorf("a fault in bakeatlas, please report it: %s", firstLine)
		}
	}()
	return work()
}
