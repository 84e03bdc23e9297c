package bake

import (
	"slices"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/defs"
	"github.com/bakeatlas/bakeatlas/internal/diag"
)

// report gathers a run's messages, and calls the caller's functions one at a time.
type report struct {
	onMessage  func(cache.Message)
	onProgress func(done, total int)

	mutex sync.Mutex
	// lasting follow from the inputs' content, and go into the cache. passing and notes do not.
	lasting, passing, notes []diag.Message
	done, total             int
}

func (r *report) add(message diag.Message, lasts bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if lasts {
		r.lasting = append(r.lasting, message)
	} else {
		r.passing = append(r.passing, message)
	}
}

// note tells the user about the run itself, at once.
func (r *report) note(text string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	message := diag.Message{Level: diag.Info, Text: text}
	r.notes = append(r.notes, message)
	if r.onMessage != nil {
		r.onMessage(cache.Message(message))
	}
}

// advance adds to the steps that are done, and to those that are planned.
func (r *report) advance(done, planned int) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.done += done
	r.total += planned
	if r.onProgress != nil && r.total > 0 {
		r.onProgress(r.done, r.total)
	}
}

func (r *report) has(levels ...string) bool {
	return slices.ContainsFunc(slices.Concat(r.lasting, r.passing), func(m diag.Message) bool {
		return slices.Contains(levels, m.Level)
	})
}

// stored gives the messages for the cache's manifest.
func (r *report) stored() []cache.Message { return toCache(slices.Clone(r.lasting)) }

// storedWithoutLines is what counts for freshness, so that a new comment in a file changes nothing.
func (r *report) storedWithoutLines() []cache.Message {
	messages := slices.Clone(r.lasting)
	for i := range messages {
		messages[i].Line = 0
	}
	return toCache(messages)
}

// finish delivers the messages, and returns them after the notes.
func (r *report) finish() []cache.Message {
	messages := toCache(slices.Concat(r.lasting, r.passing))
	if r.onMessage != nil {
		for _, message := range messages {
			r.onMessage(message)
		}
	}
	return append(toCache(r.notes), messages...)
}

func isAboutPassingFault(message diag.Message, failed []defs.FailedMod) bool {
	return slices.ContainsFunc(failed, func(mod defs.FailedMod) bool {
		return mod.Passing && strings.HasPrefix(message.File+"/", modScheme+mod.Name+"/")
	})
}
