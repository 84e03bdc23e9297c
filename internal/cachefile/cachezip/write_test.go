package cachezip

import (
	"io"
	"strings"
	"testing"
)

func newDiscarding(t *testing.T) *Writer {
	t.Helper()
	w, err := NewWriter(io.Discard, 1)
	if err != nil {
		t.Fatal(err)
	}
	return w
}

func TestNothingIsWrittenThatAReaderWouldRefuse(t *testing.T) {
	w := newDiscarding(t)
	if err := w.Deflate(ManifestName, make([]byte, MaxTextBytes+1)); err == nil {
		t.Error("a manifest over the limit was written")
	}
	written := 1 // the marker
	for written <= maxMembers && w.Store("page", 0, 0, strings.NewReader("")) == nil {
		written++
	}
	if written != maxMembers {
		t.Errorf("%d members were written, and a reader takes %d", written, maxMembers)
	}
}

func TestAMemberThatChangedSinceItWasCheckedIsNotCopied(t *testing.T) {
	const checkValue = 0xcbf43926 // of "123456789", from the definition of CRC-32
	for content, whole := range map[string]bool{"123456789": true, "123456780": false, "1234": false} {
		if err := newDiscarding(t).Store("page", 9, checkValue, strings.NewReader(content)); (err == nil) != whole {
			t.Errorf("%s: %v", content, err)
		}
	}
}
