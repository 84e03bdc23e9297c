package cores

import (
	"errors"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func noShare(int) float64 { return 0 }

func TestNestedWorkNeverKeepsMoreCoresBusyThanAllowed(t *testing.T) {
	for _, count := range []int{1, 3} {
		c := New(count)
		values := NewMemo[int, int](c, 2)
		var busy, done atomic.Int32
		work := func() {
			if n := busy.Add(1); int(n) > count {
				t.Errorf("%d goroutines are busy on %d cores", n, count)
			}
			runtime.Gosched()
			busy.Add(-1)
		}
		err := c.Stream(t.Context(), 50, noShare, func(int) error {
			c.Each(8, func(i int) {
				got := values.Get(i, func() (int, int) { work(); return i, 1 })
				c.Each(2, func(int) { work() })
				done.Add(int32(got))
			})
			return nil
		})
		if err != nil || done.Load() != 50*28 {
			t.Errorf("the tasks add up to %d, with the error %v", done.Load(), err)
		}
	}
}

func TestIdleCoresHelpWithOneModel(t *testing.T) {
	c := New(3)
	var together sync.WaitGroup
	together.Add(3)
	// This ends only if all three parts run at once.
	err := c.Stream(t.Context(), 1, noShare, func(int) error {
		c.Each(3, func(int) { together.Done(); together.Wait() })
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}

func TestACoreThatWaitsForASharedValueStartsOtherWork(t *testing.T) {
	c := New(2)
	values := NewMemo[string, int](c, 1)
	thirdRan := make(chan struct{})
	var builds atomic.Int32
	err := c.Stream(t.Context(), 3, noShare, func(i int) error {
		if i == 2 {
			close(thirdRan)
		} else {
			values.Get("texture", func() (int, int) { <-thirdRan; return int(builds.Add(1)), 1 })
		}
		return nil
	})
	if err != nil || builds.Load() != 1 {
		t.Errorf("the value was made %d times, with the error %v", builds.Load(), err)
	}
}

func TestThePanicOfTheFirstTaskReachesTheCaller(t *testing.T) {
	c := New(4)
	err := Guard(func() error {
		c.Each(100, func(i int) {
			if i%10 == 7 {
				panic(i)
			}
		})
		return nil
	})
	if err == nil || !strings.HasSuffix(err.Error(), ": 7") {
		t.Errorf("the error is %v", err)
	}
}

func TestAStreamStopsAtItsFirstError(t *testing.T) {
	full, started := errors.New("the disk is full"), 0
	err := New(2).Stream(t.Context(), 100, func(int) float64 { return 1 }, func(int) error { started++; return full })
	if !errors.Is(err, full) || started != 1 {
		t.Errorf("%d tasks started, and the error is %v", started, err)
	}
}

func TestSharedValuesAreForgottenInTheOrderOfTheirLastUse(t *testing.T) {
	values := NewMemo[rune, bool](New(1), 2)
	built := ""
	for _, key := range "abacab" {
		values.Get(key, func() (bool, int) { built += string(key); return true, 1 })
	}
	if built != "abcb" {
		t.Errorf("built %q, want abcb", built)
	}
}
