package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

const bytesPerMiB = 1 << 20

// job is a process to time.
type job struct {
	// before, if set, gets things ready for each run, and is not timed.
	before  func() error
	command []string
	// says is a part of what the process must print, as proof that it did the work that is timed.
	says string
}

// cost is a job's median time, and the highest peak of its memory.
type cost struct {
	time      time.Duration
	peakBytes int64
}

func (c cost) String() string {
	return fmt.Sprintf("%s, %d MiB", seconds(c.time), c.peakBytes/bytesPerMiB)
}

func seconds(d time.Duration) string { return fmt.Sprintf("%.3f s", d.Seconds()) }

func median[T cmp.Ordered](values []T) T { return slices.Sorted(slices.Values(values))[len(values)/2] }

// measure runs the jobs in turn, round after round, so that a slow minute costs them all alike.
func (b *bench) measure(jobs ...job) ([]cost, error) {
	costs, times := make([]cost, len(jobs)), make([][]time.Duration, len(jobs))
	for range b.runs {
		for i, j := range jobs {
			once, err := b.runOnce(j)
			if err != nil {
				return nil, err
			}
			times[i] = append(times[i], once.time)
			costs[i] = cost{median(times[i]), max(costs[i].peakBytes, once.peakBytes)}
		}
	}
	return costs, nil
}

func (b *bench) runOnce(j job) (c cost, err error) {
	if j.before != nil {
		if err := j.before(); err != nil {
			return c, err
		}
	}
	var printed bytes.Buffer
	probe := exec.Command(b.program("probe"), append([]string{"measure"}, j.command...)...)
	probe.Stderr = &printed
	figures, err := probe.Output()
	if err == nil && !strings.Contains("\n"+printed.String(), j.says) {
		err = fmt.Errorf("it did not print %q", j.says)
	}
	if err != nil {
		return c, fmt.Errorf("%s: %w\n%s", strings.Join(j.command, " "), err, &printed)
	}
	_, err = fmt.Sscan(string(figures), &c.time, &c.peakBytes)
	return c, err
}

// compare times two jobs and prints their row. goal is the highest ratio that is wanted, or noGoal.
func (b *bench) compare(what string, ours job, against string, theirs job, goal float64) error {
	costs, err := b.measure(ours, theirs)
	if err == nil {
		b.ratioRow(what, costs[0], against, costs[1], goal)
	}
	return err
}

const noGoal = 0

func (b *bench) ratioRow(what string, ours cost, against string, theirs cost, goal float64) {
	ratio := ours.time.Seconds() / theirs.time.Seconds()
	b.row(what, ours.String(), against+": "+seconds(theirs.time), fmt.Sprintf("%.3g×", ratio), verdict(ratio, goal, "×"))
}

func verdict(value, goal float64, unit string) string {
	switch {
	case goal == noGoal:
		return ""
	case value > goal:
		return fmt.Sprintf("%g%s: MISSED", goal, unit)
	}
	return fmt.Sprintf("%g%s: met", goal, unit)
}

func (b *bench) row(what, measured, against, ratio, goal string) {
	fmt.Fprintf(b.out, "| %-52s | %-20s | %-46s | %-7s | %-15s |\n", what, measured, against, ratio, goal)
}
