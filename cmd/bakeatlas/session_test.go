//go:build unix

package main

import (
	"bufio"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"
)

// patience is only there to end a test that would hang.
const patience = 2 * time.Minute

// session is a running command, whose two outputs are read line by line.
type session struct {
	t       *testing.T
	command *exec.Cmd
	printed *os.File
	lines   *bufio.Scanner
}

func start(t *testing.T, command *exec.Cmd) *session {
	printed, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	command.Stdout, command.Stderr = writer, writer
	must(t, command.Start())
	t.Cleanup(func() {
		_ = command.Process.Kill()
		_ = command.Wait()
		printed.Close()
	})
	return &session{t: t, command: command, printed: printed, lines: bufio.NewScanner(printed)}
}

// await reads up to a line that matches pattern, and returns the match and its groups.
func (s *session) await(pattern string) []string {
	s.t.Helper()
	must(s.t, s.printed.SetReadDeadline(time.Now().Add(patience)))
	wanted := regexp.MustCompile(pattern)
	var skipped []string
	for s.lines.Scan() {
		if match := wanted.FindStringSubmatch(s.lines.Text()); match != nil {
			return match
		}
		skipped = append(skipped, s.lines.Text())
	}
	s.t.Fatalf("no line matches %s (%v):\n%s", pattern, s.lines.Err(), strings.Join(skipped, "\n"))
	return nil
}

// interrupt presses Ctrl-C.
func (s *session) interrupt(want exitCode) {
	s.t.Helper()
	must(s.t, s.command.Process.Signal(os.Interrupt))
	if err := s.command.Wait(); exitCodeOf(err) != int(want) {
		s.t.Errorf("after Ctrl-C: %v, want exit code %d", err, want)
	}
}
