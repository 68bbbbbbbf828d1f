package file

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/storetest"
)

// A limit on file size cuts a write short, as a full disk does.
func TestFullDisk(t *testing.T) {
	// The limit covers the whole process, so it gets one to itself.
	const alone = "DONEYET_TEST_FULL_DISK"
	if os.Getenv(alone) == "" {
		child := exec.Command(os.Args[0], "-test.run=^TestFullDisk$")
		child.Env = append(os.Environ(), alone+"=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	for _, full := range []string{"log", "ledger"} {
		t.Run(full, func(t *testing.T) {
			s := New(t.TempDir())
			storetest.Spend(t, s, session, "")
			room, grow := must(os.Stat(s.log.segmentPath(1))).Size()+20, 0
			if full == "ledger" {
				room, grow = 2000, 4000
			}
			var usual syscall.Rlimit
			check(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
			check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: uint64(room), Max: usual.Max}))
			_, _, err := s.Decide(t.Context(), session, "key", func(b *budget.State) store.Record {
				b.LastStop = string(make([]byte, grow))
				return storetest.Count(b)
			})
			check(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual))

			if err == nil {
				t.Fatal("decided on a full disk")
			}
			if got := storetest.Spend(t, s, session, "key").Progress; got != 2 {
				t.Errorf("%d nudges are counted, want 2", got)
			}
			if got := len(storetest.List(t, s, store.Query{})); got != 2 {
				t.Errorf("the log has %d records, want 2", got)
			}
		})
	}
}
