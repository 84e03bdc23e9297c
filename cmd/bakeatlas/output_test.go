package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/cache"
)

func TestJSONIsPrintableASCIIAndDecodesToTheSameText(t *testing.T) {
	sent := cache.Message{Level: "warning", ID: "object.\x1b[2J\x7f\u009b\u202e\n", Text: "café 🌴"}
	var printed bytes.Buffer
	(&output{stdout: &printed, json: true}).message(sent)
	line := strings.TrimSuffix(printed.String(), "\n")
	var got cache.Message
	must(t, json.Unmarshal([]byte(line), &got))
	if got != sent || strings.ContainsFunc(line, func(r rune) bool { return r < ' ' || r > '~' }) {
		t.Errorf("printed %q", line)
	}
}

func TestALogGetsTenLinesOfProgress(t *testing.T) {
	var printed bytes.Buffer
	out := &output{stderr: &printed}
	for done := range 1001 {
		out.progress(done, 1000)
	}
	if got := printed.String(); strings.Count(got, "\n") != 10 || !strings.HasSuffix(got, "baking: 1000 of 1000\n") {
		t.Errorf("printed %q", got)
	}
}

func TestAMessageNeverSharesALineWithTheBar(t *testing.T) {
	var printed bytes.Buffer
	out := &output{stderr: &printed}
	out.drawBar(3, 40)
	out.message(cache.Message{Level: "warning", Text: "text"})
	if got := printed.String(); !strings.Contains(got, "3/40") || !strings.HasSuffix(got, " \rwarning: text\n") {
		t.Errorf("printed %q", got)
	}
}
