package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"time"
	"unicode"
	"unicode/utf16"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/run/diag"
)

const (
	barRedraw  = 50 * time.Millisecond
	barColumns = 30
	// plainSteps is how many lines of progress a log gets at most.
	plainSteps = 10
)

// output is all that a run prints. Results go to standard output, and progress and messages to
// standard error; with --json, everything is an event on standard output. Names come from mods, so
// nothing is printed that a terminal would obey.
type output struct {
	stdout, stderr io.Writer
	json           bool

	bar       *progressbar.ProgressBar
	plainStep int
}

type progressEvent struct {
	Event string `json:"event"`
	Done  int    `json:"done"`
	Total int    `json:"total"`
}

type messageEvent struct {
	Event string `json:"event"`
	cache.Message
}

func (o *output) progress(done, total int) {
	switch {
	case o.json:
		o.event(progressEvent{Event: "progress", Done: done, Total: total})
	case isTerminal(o.stderr):
		o.drawBar(done, total)
	case total >= plainSteps && done*plainSteps/total > o.plainStep:
		o.plainStep = done * plainSteps / total
		fmt.Fprintf(o.stderr, "baking: %d of %d\n", done, total)
	}
}

func (o *output) drawBar(done, total int) {
	if o.bar == nil || o.bar.GetMax() != total {
		o.endProgress()
		o.bar = progressbar.NewOptions(total,
			progressbar.OptionSetWriter(o.stderr),
			progressbar.OptionSetDescription("baking"),
			progressbar.OptionSetWidth(barColumns),
			progressbar.OptionSetTheme(progressbar.ThemeASCII),
			progressbar.OptionShowCount(),
			progressbar.OptionThrottle(barRedraw),
			progressbar.OptionClearOnFinish())
	}
	_ = o.bar.Set(done)
}

// endProgress frees the line for other text.
func (o *output) endProgress() {
	if o.bar != nil {
		_ = o.bar.Clear()
	}
	o.bar, o.plainStep = nil, 0
}

func (o *output) message(m cache.Message) {
	if o.json {
		o.event(messageEvent{Event: "message", Message: m})
		return
	}
	o.endProgress()
	level := m.Level + ": "
	if m.Level == diag.Info {
		level = ""
	}
	fmt.Fprintln(o.stderr, level+diag.Message(m).String())
}

// fail reports the error that ends a run.
func (o *output) fail(err error) {
	o.message(failureMessage(err))
}

func failureMessage(err error) cache.Message {
	if errors.Is(err, context.Canceled) {
		return cache.Message{Level: diag.Error, Text: "interrupted; the old cache is untouched"}
	}
	return cache.Message{Level: diag.Error, Text: err.Error()}
}

// result prints the event with --json, and the lines without.
func (o *output) result(event any, lines ...string) {
	if o.json {
		o.event(event)
		return
	}
	o.lines(lines...)
}

func (o *output) lines(lines ...string) {
	o.endProgress()
	var text bytes.Buffer
	for _, line := range lines {
		text.WriteString(diag.Printable(line) + "\n")
	}
	_, _ = o.stdout.Write(text.Bytes())
}

// event prints one line of JSON in ASCII, which no terminal obeys and no code page garbles.
func (o *output) event(event any) {
	encoded, err := json.Marshal(event)
	if err != nil {
		o.fail(err)
		return
	}
	line := make([]byte, 0, len(encoded)+1)
	for _, r := range string(encoded) {
		if r < unicode.MaxASCII {
			line = append(line, byte(r))
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			line = fmt.Appendf(line, `\u%04x`, unit)
		}
	}
	_, _ = o.stdout.Write(append(line, '\n'))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
