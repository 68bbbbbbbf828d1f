package hook

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// identify names a stop, so that a host which delivers it twice gets one
// decision. The name rests on the final message's words and on the step before
// it, and so does not change when that message reaches the disk.
func identify(stop *host.Stop, c *transcript.Conversation) string {
	if c == nil {
		return ""
	}
	var step transcript.Event
	for _, e := range slices.Backward(c.Events) {
		if isStep(e) || e.Kind == transcript.Agent && stop.Final == "" {
			step = e
			break
		}
	}
	return store.Digest(fmt.Sprintf("%q %d %q %q", stop.Stamp, step.Pos.Offset, step.Text, stop.Final))
}

// claim reports whether no other process is judging this stop. It keeps two
// entries that fire together from running the verifier or the model twice.
func claim(state string, s store.Session, key string) (release func(), first bool) {
	path := filepath.Join(state, "judging-"+store.Digest(s.Digest()+key))
	lock := flock.New(path)
	// Where there can be no lock, the store still allows only one decision.
	_ = os.MkdirAll(state, 0o700)
	if locked, err := lock.TryLock(); key != "" && err == nil && !locked {
		return nil, false
	}
	return func() {
		_ = lock.Close()
		_ = os.Remove(path)
	}, true
}
