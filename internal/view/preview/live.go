package preview

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"sync"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
)

// Live is the http.Handler of a preview that updates itself in every browser that has it open. Its
// methods may be called from several goroutines.
//
// The caller listens on loopback and checks the Host header. An open page holds one request open until
// that request's context ends, so stop the server with Close, and give it no WriteTimeout.
type Live struct {
	mu      sync.Mutex
	current *snapshot
}

// snapshot is never changed. Its outdated channel is closed when another takes its place.
type snapshot struct {
	state    state
	pictures pictureSet
	// models is nil until a cache is shown.
	models   *models
	outdated chan struct{}
}

// NewLive returns a preview that says that it is waiting for the first bake. title is its heading.
func NewLive(title string) *Live {
	return &Live{current: &snapshot{state: state{Title: title, Live: true}, outdated: make(chan struct{})}}
}

// Show replaces what the page shows with the cache of a bake that succeeded, and that bake's messages.
// c must stay readable, as one from cache.Open does. A cache that cannot be read is shown as a failure.
// The models are read as the bake's options say, and updated names the definitions whose entries it changed.
func (l *Live) Show(c *cache.Cache, options bake.Options, updated []string, messages []cache.Message) {
	content, pictures, err := describe(c)
	if err != nil {
		l.Fail(err, messages)
		return
	}
	l.update(func(s *snapshot) {
		s.state.Content, s.pictures, s.state.Updated, s.state.Messages, s.state.Failure = content, pictures, updated, messages, ""
		s.models = &models{options: options, content: content}
	})
}

// Fail shows why a bake failed, and its messages, above the sprites of the last one that succeeded.
func (l *Live) Fail(err error, messages []cache.Message) {
	l.update(func(s *snapshot) { s.state.Updated, s.state.Messages, s.state.Failure = nil, messages, err.Error() })
}

// IsEmpty says that no cache has been shown yet.
func (l *Live) IsEmpty() bool { return l.latest().state.Content == nil }

func (l *Live) update(edit func(*snapshot)) {
	l.mu.Lock()
	defer l.mu.Unlock()
	next := *l.current
	next.outdated = make(chan struct{})
	edit(&next)
	close(l.current.outdated)
	l.current = &next
}

func (l *Live) latest() *snapshot {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.current
}

// ServeHTTP serves the page at "/", and what its script asks for below that.
func (l *Live) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	header := w.Header()
	header.Set("Cache-Control", "no-store")
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Content-Security-Policy", "frame-ancestors 'none'")
	key, isPicture := strings.CutPrefix(r.URL.Path, "/picture/")
	switch {
	case r.Method != http.MethodGet:
		header.Set("Allow", http.MethodGet)
		http.Error(w, "the preview can only be read", http.StatusMethodNotAllowed)
	case r.URL.Path == "/":
		header.Set("Content-Type", "text/html; charset=utf-8")
		_ = writePage(w, l.latest().state) // fails only if the browser has gone
	case r.URL.Path == "/events":
		l.serveEvents(w, r)
	case r.URL.Path == "/model" && !l.IsEmpty():
		l.latest().models.serve(w, r)
	case isPicture:
		l.servePicture(w, r, key)
	default:
		http.NotFound(w, r)
	}
}

func (l *Live) servePicture(w http.ResponseWriter, r *http.Request, key string) {
	picture := l.latest().pictures[key]
	if picture == nil {
		http.NotFound(w, r)
		return
	}
	file, err := picture()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "image/png")
	_, _ = w.Write(file)
}

// serveEvents sends the state as server-sent events: at once, and again whenever it changes.
func (l *Live) serveEvents(w http.ResponseWriter, r *http.Request) {
	const reconnectMilliseconds = 500
	w.Header().Set("Content-Type", "text/event-stream")
	for {
		shown := l.latest()
		data, err := json.Marshal(shown.state)
		if err != nil {
			return
		}
		fmt.Fprintf(w, "retry: %d\ndata: %s\n\n", reconnectMilliseconds, data)
		if http.NewResponseController(w).Flush() != nil {
			return
		}
		select {
		case <-shown.outdated:
		case <-r.Context().Done():
			return
		}
	}
}
