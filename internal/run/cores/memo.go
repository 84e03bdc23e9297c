package cores

import (
	"container/list"
	"sync"
)

// Memo makes each value once, however many goroutines ask for it, and forgets those that were used
// longest ago when all together outgrow a limit. It always keeps the newest.
type Memo[K comparable, V any] struct {
	cores      *Pool
	limitBytes int

	mutex     sync.Mutex
	byKey     map[K]*memoValue[K, V]
	byLastUse list.List
	usedBytes int
}

type memoValue[K comparable, V any] struct {
	key   K
	ready chan struct{}
	value V
	bytes int
	// place is nil until the value is made.
	place *list.Element
}

// NewMemo returns an empty Memo, whose callers hold cores of the pool.
func NewMemo[K comparable, V any](cores *Pool, limitBytes int) *Memo[K, V] {
	return &Memo[K, V]{cores: cores, limitBytes: limitBytes, byKey: map[K]*memoValue[K, V]{}}
}

// Get returns the value for key. If there is none, build makes it and says how many bytes it takes.
// If build panics, those who waited for it try their own.
func (s *Memo[K, V]) Get(key K, build func() (V, int)) V {
	for {
		entry, isNew := s.find(key)
		if isNew {
			s.fill(entry, build)
			return entry.value
		}
		s.cores.wait(entry.ready)
		if entry.place != nil {
			return entry.value
		}
	}
}

func (s *Memo[K, V]) find(key K) (entry *memoValue[K, V], isNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry, found := s.byKey[key]
	if !found {
		entry = &memoValue[K, V]{key: key, ready: make(chan struct{})}
		s.byKey[key] = entry
	} else if entry.place != nil {
		s.byLastUse.MoveToFront(entry.place)
	}
	return entry, !found
}

func (s *Memo[K, V]) fill(entry *memoValue[K, V], build func() (V, int)) {
	built := false
	defer func() {
		s.mutex.Lock()
		defer s.mutex.Unlock()
		defer close(entry.ready)
		if !built {
			delete(s.byKey, entry.key)
			return
		}
		entry.place = s.byLastUse.PushFront(entry)
		s.usedBytes += entry.bytes
		for s.usedBytes > s.limitBytes && s.byLastUse.Len() > 1 {
			oldest := s.byLastUse.Remove(s.byLastUse.Back()).(*memoValue[K, V])
			delete(s.byKey, oldest.key)
			s.usedBytes -= oldest.bytes
		}
	}()
	entry.value, entry.bytes = build()
	built = true
}
