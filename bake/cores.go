package bake

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/semaphore"
)

// cores keeps a run to a number of busy goroutines. A goroutine works only while it holds a core, and
// gives it up whenever it waits for another. The one that calls newCores holds the first.
//
// A core that comes free goes to a goroutine that asked for one, and only otherwise helps with a
// batch: whole models keep cores busy with less waiting than the parts of one do.
type cores struct {
	count int

	mutex sync.Mutex
	idle  int
	// asking are woken in order, each with a core.
	asking  []chan struct{}
	batches []*batch
}

func newCores(count int) *cores { return &cores{count: count, idle: count - 1} }

func (c *cores) take() {
	c.mutex.Lock()
	if c.idle > 0 {
		c.idle--
		c.mutex.Unlock()
		return
	}
	granted := make(chan struct{})
	c.asking = append(c.asking, granted)
	c.mutex.Unlock()
	<-granted
}

func (c *cores) give() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.asking) > 0 {
		close(c.asking[0])
		c.asking = c.asking[1:]
	} else if i := slices.IndexFunc(c.batches, (*batch).hasTasks); i >= 0 {
		go c.help(c.batches[i])
	} else {
		c.idle++
	}
}

func (c *cores) help(b *batch) {
	defer c.give()
	for b.runNext() {
		c.mutex.Lock()
		wanted := len(c.asking) > 0
		c.mutex.Unlock()
		if wanted {
			return
		}
	}
}

// wait lends the caller's core to others until done is closed.
func (c *cores) wait(done <-chan struct{}) {
	select {
	case <-done:
	default:
		c.give()
		<-done
		c.take()
	}
}

// reserve takes an amount of something that is limited, and lends the caller's core while it has to wait.
func (c *cores) reserve(ctx context.Context, limited *semaphore.Weighted, amount int64) error {
	if limited.TryAcquire(amount) {
		return nil
	}
	c.give()
	defer c.take()
	return limited.Acquire(ctx, amount)
}

// each calls task(0) to task(n-1), and cores that are or become idle help. If tasks panic, the one
// with the lowest number does so again in the caller, once all have ended.
func (c *cores) each(n int, task func(i int)) {
	if n <= 1 || c.count == 1 {
		for i := range n {
			task(i)
		}
		return
	}
	b := &batch{size: n, task: task, done: make(chan struct{}), firstPanicked: n}
	c.mutex.Lock()
	c.batches = append(c.batches, b)
	for range min(c.idle, n-1) {
		c.idle--
		go c.help(b)
	}
	c.mutex.Unlock()
	for b.runNext() {
	}
	c.mutex.Lock()
	c.batches = slices.DeleteFunc(c.batches, func(other *batch) bool { return other == b })
	c.mutex.Unlock()
	c.wait(b.done)
	if b.firstPanicked < n {
		panic(b.panicValue)
	}
}

// batch is one call of each.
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

// stream starts task(0) to task(n-1) in order, each as soon as there is a core for it and room for
// its share, from 0 to 1, of what may be under way at once. Unlike each, it goes on to the next
// task when one waits. It ends early with the first error, or with ctx.
func (c *cores) stream(ctx context.Context, n int, share func(i int) float64, task func(i int) error) error {
	const whole = 1 << 20
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	room := semaphore.NewWeighted(whole)
	var running sync.WaitGroup
	c.give()
	defer c.take()
	for i := range n {
		weight := int64(min(share(i), 1) * whole)
		if room.Acquire(ctx, weight) != nil {
			break
		}
		c.take()
		running.Go(func() {
			defer room.Release(weight)
			defer c.give()
			if err := guard(func() error { return task(i) }); err != nil {
				stop(err)
			}
		})
	}
	running.Wait()
	return context.Cause(ctx)
}

// guard turns a panic into an error, so that a fault which one model brings out costs only that model.
func guard(work func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			firstLine, _, _ := strings.Cut(fmt.Sprint(value), "\n")
			err = fmt.Errorf("a fault in bakeatlas, please report it: %s", firstLine)
		}
	}()
	return work()
}
