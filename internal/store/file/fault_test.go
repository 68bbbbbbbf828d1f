package file

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/store/storetest"
)

const writerDir = "DONEYET_TEST_WRITER_DIR"

// With writerDir set, the test binary spends until it is killed, printing each ID.
func TestMain(m *testing.M) {
	for dir := os.Getenv(writerDir); dir != ""; {
		s := New(dir)
		s.log.segmentBytes = 20_000
		if r, _, err := s.Decide(context.Background(), session, "", storetest.Count); err == nil {
			fmt.Println(r.ID)
		}
	}
	os.Exit(m.Run())
}

func TestParallelProcessesKilledAtAnyMoment(t *testing.T) {
	dir := t.TempDir()
	acknowledged := make([][]string, 16)
	var wg sync.WaitGroup
	for i := range acknowledged {
		writer := exec.Command(os.Args[0])
		writer.Env = append(os.Environ(), writerDir+"="+dir)
		ids := bufio.NewScanner(must(writer.StdoutPipe()))
		check(t, writer.Start())
		wg.Go(func() {
			for ids.Scan() {
				if acknowledged[i] = append(acknowledged[i], ids.Text()); len(acknowledged[i]) == 10+i {
					_ = writer.Process.Kill()
				}
			}
			_ = writer.Wait()
		})
	}
	wg.Wait()

	number := map[string]int{}
	for _, r := range storetest.List(t, New(dir), store.Query{}) {
		number[r.ID] = r.Progress
	}
	spent := map[int]bool{}
	for _, ids := range acknowledged {
		for _, id := range ids {
			if number[id] == 0 || spent[number[id]] {
				t.Fatalf("decision %s is lost, or shares the number %d with another", id, number[id])
			}
			spent[number[id]] = true
		}
	}
	_, _, _ = New(dir).Decide(t.Context(), session, "", storetest.Count) // This may meet a torn line.
	if got := storetest.Spend(t, New(dir), session, "").Progress; got <= len(spent) || len(spent) < 160 {
		t.Errorf("the budget counts %d nudges after %d were acknowledged", got, len(spent))
	}
}

func appendTo(t testing.TB, path string, data []byte) {
	check(t, os.WriteFile(path, append(must(os.ReadFile(path)), data...), fileMode))
}

// Whatever follows sound lines, in either file, loses none of them.
func FuzzDamagedTail(f *testing.F) {
	for _, tail := range []string{
		`{"version":1,"budget":{"nud`, `{"version":1,"id":"ab`, "\n\n", "{}\n", "null\n", `{"version":1}` + "\n",
		`{"version":2,"budget":` + "\n", "\x00\x00\x00", "\xff\xfe{\x00\n", strings.Repeat("[", 20_000) + "\n",
	} {
		f.Add([]byte(tail))
	}
	f.Fuzz(func(t *testing.T, tail []byte) {
		s := New(t.TempDir())
		storetest.Spend(t, s, session, "")
		second := storetest.Spend(t, s, session, "")
		appendTo(t, s.log.segmentPath(1), tail)
		appendTo(t, ledgerPath(s, session), tail)

		third, _, err := s.Decide(t.Context(), session, "key", storetest.Count)
		if err != nil {
			if strings.Contains(err.Error(), "newer") {
				return
			}
			third = storetest.Spend(t, s, session, "key")
		}
		if third.Progress != 3 && !bytes.Contains(tail, []byte(`"budget":{`)) {
			t.Errorf("%d nudges are counted, want 3", third.Progress)
		}
		if again := storetest.Spend(t, s, session, "key"); again.ID != third.ID {
			t.Error("the decision after the damage cannot be replayed")
		}
		must(s.Get(t.Context(), "", second.ID))
		must(s.Get(t.Context(), "", third.ID))
	})
}

func TestRuinedBudgetLetsTheAgentGoBeforeItRefills(t *testing.T) {
	s := New(t.TempDir())
	storetest.Spend(t, s, session, "")
	whole := string(must(os.ReadFile(ledgerPath(s, session))))
	for _, ruin := range []string{"garbage", "{}\n", whole[:len(whole)/2], strings.Repeat("x", 2*maxLedgerBytes)} {
		check(t, os.WriteFile(ledgerPath(s, session), []byte(ruin), fileMode))
		if _, _, err := s.Decide(t.Context(), session, "", storetest.Count); err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("the first decision after %.20q: %v", ruin, err)
		}
		storetest.Spend(t, s, session, "")
	}
}

func TestNewerFormatsAreLeftAlone(t *testing.T) {
	s := New(t.TempDir())
	storetest.Spend(t, s, session, "")
	newer := []byte(`{"version":2,"id":"00000000000000aa","budget":["of another shape"]}` + "\n")
	appendTo(t, s.log.segmentPath(1), newer)
	appendTo(t, ledgerPath(s, session), newer)

	if _, _, err := s.Decide(t.Context(), session, "", storetest.Count); err == nil || !strings.Contains(err.Error(), "newer") {
		t.Errorf("spending from a newer budget: %v", err)
	}
	storetest.Spend(t, s, store.Session{ID: "other"}, "")
	if got := len(storetest.List(t, s, store.Query{})); got != 2 {
		t.Errorf("listed %d records, want 2", got)
	}
	for _, path := range []string{s.log.segmentPath(1), ledgerPath(s, session)} {
		if !bytes.Contains(must(os.ReadFile(path)), newer) {
			t.Errorf("%s lost the newer line", path)
		}
	}
}

func TestUnwritableDirectory(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	check(t, os.WriteFile(file, nil, fileMode))
	s := New(filepath.Join(file, "state"))
	for _, session := range []store.Session{session, session, {}} {
		if _, _, err := s.Decide(t.Context(), session, "", storetest.Count); err == nil {
			t.Errorf("decided for %+v with nowhere to write", session)
		}
	}
	if s.Ping(t.Context()) == nil {
		t.Error("Ping succeeded")
	}
}
