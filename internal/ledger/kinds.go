package ledger

import (
	"hash/maphash"
	"sync"
	"sync/atomic"

	"github.com/doneyet-dev/doneyet/internal/read/request"
)

// kinds remembers recent answers of request.KindOf, which a stop needs several times
// and an audit again at each later stop. An entry is a text's hash, with the kind
// in its lowest byte, so no text is kept.
var (
	kinds    [1024]atomic.Uint64
	kindSeed = sync.OnceValue(maphash.MakeSeed)
)

func rememberedKind(text string) request.Kind {
	const kindBits = 0xff
	hash := maphash.String(kindSeed(), text)
	slot := &kinds[hash%uint64(len(kinds))]
	if entry := slot.Load(); entry&^kindBits == hash&^kindBits {
		return request.Kind(entry & kindBits)
	}
	kind := request.KindOf(text)
	slot.Store(hash&^kindBits | uint64(kind))
	return kind
}
