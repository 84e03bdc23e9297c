package main

import (
	"cmp"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/bakeatlas/bakeatlas/internal/run/abort"
)

const bytesPerMiB = 1 << 20

// job is a process to time.
type job struct {
	// before, if set, gets things ready for each run, and is not timed.
	before  func()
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
func (b *bench) measure(jobs ...job) []cost {
	costs, times := make([]cost, len(jobs)), make([][]time.Duration, len(jobs))
	for range b.runs {
		for i, j := range jobs {
			once := b.runOnce(j)
			times[i] = append(times[i], once.time)
			costs[i] = cost{median(times[i]), max(costs[i].peakBytes, once.peakBytes)}
		}
	}
	return costs
}

func (b *bench) runOnce(j job) (c cost) {
	if j.before != nil {
		j.before()
	}
	printed, figures, _ := strings.Cut(outputOf(append([]string{b.program("probe"), "measure"}, j.command...)...), "\nprobe measured ")
	if !strings.Contains("\n"+printed, j.says) {
		abort.With(fmt.Errorf("%s did not print %q:\n%s", strings.Join(j.command, " "), j.says, printed))
	}
	abort.Must(fmt.Sscan(figures, &c.time, &c.peakBytes))
	return c
}

func outputOf(command ...string) string {
	output, err := exec.Command(command[0], command[1:]...).CombinedOutput()
	if err != nil {
		abort.With(fmt.Errorf("%s: %w\n%s", command[0], err, output))
	}
	return string(output)
}

// compare times two jobs and prints their row.
func (b *bench) compare(what string, ours job, against string, theirs job) {
	costs := b.measure(ours, theirs)
	b.ratioRow(what, costs[0], against, costs[1])
}

func (b *bench) ratioRow(what string, ours cost, against string, theirs cost) {
	b.row(what, ours.String(), against+": "+seconds(theirs.time), fmt.Sprintf("%.3g×", ours.time.Seconds()/theirs.time.Seconds()))
}

func (b *bench) row(what, measured, against, ratio string) {
	fmt.Fprintf(b.out, "| %-52s | %-20s | %-46s | %-7s |\n", what, measured, against, ratio)
}
