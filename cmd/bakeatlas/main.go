// Bakeatlas turns a game's Lua definitions and glTF models into one cache of billboards and icons,
// and keeps it up to date. Run "bakeatlas --help", or see docs/reference/command.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// exitCode is how a run ends. A command returns any but exitOK as its error.
type exitCode int

const (
	exitOK         exitCode = 0
	exitFailed     exitCode = 1
	exitUsage      exitCode = 2
	exitStale      exitCode = 3
	exitIncomplete exitCode = 4
)

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second Ctrl-C ends the process at once, which the cache also survives.
	context.AfterFunc(ctx, stop)
	paceCollector()
	os.Exit(int(run(ctx, os.Args[1:])))
}

func run(ctx context.Context, args []string) exitCode {
	var line commandLine
	parser := newParser(&line)
	if answerCompletion(parser) {
		return exitOK
	}
	out := &output{stdout: os.Stdout, stderr: os.Stderr}
	if len(args) == 0 {
		args, parser.Stdout = []string{"--help"}, os.Stderr
		parser.Exit = func(int) { os.Exit(int(exitUsage)) }
	}
	parsed, err := parser.Parse(translateHabits(args))
	if err == nil {
		err = refuseRepeats(parsed)
	}
	if err != nil {
		out.fail(explainUsage(parser, args, err))
		fmt.Fprintln(out.stderr, `Run "bakeatlas --help" for usage.`)
		return exitUsage
	}
	out.json = wantsJSON(parsed)
	parsed.BindTo(ctx, (*context.Context)(nil))
	err = parsed.Run(out)
	var code exitCode
	if err == nil || errors.As(err, &code) {
		return code
	}
	out.fail(err)
	return exitFailed
}
