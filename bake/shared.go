package bake

import (
	"container/list"
	"sync"
)

// shared makes each value once, however many goroutines ask for it, and forgets those that were used
// longest ago when all together outgrow a limit. It always keeps the newest.
type shared[K comparable, V any] struct {
	cores      *cores
	limitBytes int

	mutex     sync.Mutex
	byKey     map[K]*sharedValue[K, V]
	byLastUse list.List
	usedBytes int
}

type sharedValue[K comparable, V any] struct {
	key   K
	ready chan struct{}
	value V
	bytes int
	// place is nil until the value is made.
	place *list.Element
}

func newShared[K comparable, V any](cores *cores, limitBytes int) *shared[K, V] {
	return &shared[K, V]{cores: cores, limitBytes: limitBytes, byKey: map[K]*sharedValue[K, V]{}}
}

// get returns the value for key. If there is none, build makes it and says how many bytes it takes.
// If build panics, those who waited for it try their own.
func (s *shared[K, V]) get(key K, build func() (V, int)) V {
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

func (s *shared[K, V]) find(key K) (entry *sharedValue[K, V], isNew bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	entry, found := s.byKey[key]
	if !found {
		entry = &sharedValue[K, V]{key: key, ready: make(chan struct{})}
		s.byKey[key] = entry
	} else if entry.place != nil {
		s.byLastUse.MoveToFront(entry.place)
	}
	return entry, !found
}

func (s *shared[K, V]) fill(entry *sharedValue[K, V], build func() (V, int)) {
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
			oldest := s.byLastUse.Remove(s.byLastUse.Back()).(*sharedValue[K, V])
			delete(s.byKey, oldest.key)
			s.usedBytes -= oldest.bytes
		}
	}()
	entry.value, entry.bytes = build()
	built = true
}
