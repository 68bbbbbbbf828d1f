// Package memo remembers what was lately worked out from a text. A stop reads
// some texts several times, and an audit reads them again at each later stop.
package memo

import (
	"strings"
	"sync"
)

const (
	// generationBytes is how much text is taken in before the older half is forgotten.
	generationBytes = 96 << 10
	// entryBytes is charged for each text, so that short ones are bounded too.
	entryBytes = 256
)

// A Recent holds the results for the texts that were last asked about. The zero
// value is ready, and safe for concurrent use.
type Recent[V any] struct {
	mu           sync.Mutex
	newer, older map[string]V
	bytes        int
}

// Get returns compute(text), which must depend on nothing but text. Callers
// share the result, so they must not change it.
func (r *Recent[V]) Get(text string, compute func(string) V) V {
	if len(text) > generationBytes {
		return compute(text)
	}
	r.mu.Lock()
	v, isNew := r.newer[text]
	old, isOld := r.older[text]
	r.mu.Unlock()
	if isNew {
		return v
	}
	// A part of a longer text would keep all of it in memory.
	text = strings.Clone(text)
	if v = old; !isOld {
		v = compute(text)
	}
	r.put(text, v)
	return v
}

func (r *Recent[V]) put(text string, v V) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.newer == nil || r.bytes > generationBytes {
		r.newer, r.older, r.bytes = map[string]V{}, r.newer, 0
	}
	r.newer[text] = v
	r.bytes += len(text) + entryBytes
}
