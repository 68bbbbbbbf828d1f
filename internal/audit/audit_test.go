package audit

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"runtime/metrics"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/doneyet-dev/doneyet"
	"github.com/doneyet-dev/doneyet/internal/audit/audittest"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const examples = "../../examples/transcripts"

func contentOf(t testing.TB, path string) []byte {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func folderOf(t *testing.T, files map[string][]byte) string {
	dir := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestVerdictsEqualThoseOfCheck(t *testing.T) {
	for _, policy := range []verdict.Policy{verdict.Auto, verdict.Mission} {
		r := Auditor{Judge: pipeline.Judge{Policy: policy}}.Run(t.Context(), Find(append(hoststest.Samples("*"), examples)))
		if len(r.Unreadable) > 0 || r.Total.Stops < 60 || r.Total.Unfinished < 10 {
			t.Fatalf("replayed %+v; could not read %v", r.Total, r.Unreadable)
		}
		for _, s := range r.Stops {
			content := contentOf(t, s.File)
			if filepath.Ext(s.File) == ".json" && s.Offset < int64(len(content)) {
				continue // the start of a document is no document
			}
			v, err := doneyet.Judge{Policy: doneyet.Policy(policy)}.CheckReader(t.Context(), bytes.NewReader(content[:s.Offset]))
			if err != nil || string(v.Status) != string(s.Status) || v.NextStep != s.NextStep {
				t.Errorf("%s:%d under %s: audit says %s %q, check %s %q, %v", s.File, s.Line, policy, s.Status, s.NextStep, v.Status, v.NextStep, err)
			}
		}
	}
}

func TestFilesOfEveryCondition(t *testing.T) {
	prodded := contentOf(t, examples+"/prodded.jsonl")
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(contentOf(t, examples+"/false-claim.jsonl"))
	_ = w.Close()
	dir := folderOf(t, map[string][]byte{
		"a.jsonl": prodded, "fork-of-a.jsonl": prodded, "b.JSONL.gz": zipped.Bytes(),
		"package.json": []byte(`{"name": "app"}`), "notes.txt": []byte("not looked at"),
	})
	files := Find([]string{dir, filepath.Join(dir, "a.jsonl"), filepath.Join(dir, "gone.jsonl")})

	var progress, size atomic.Int64
	r := Auditor{Progress: func(n int64) { progress.Add(n) }}.Run(t.Context(), files)
	r.Total.NeedsModel = 0
	if want := (Total{Stops: 3, Unfinished: 2, Spared: 1}); r.Total != want || len(r.Stops) != 5 {
		t.Errorf("got %+v from %d stops, want %+v", r.Total, len(r.Stops), want)
	}
	if len(r.Unreadable) != 1 || filepath.Base(r.Unreadable[0].File) != "gone.jsonl" || len(r.OtherFiles) != 1 {
		t.Errorf("unreadable: %v; other: %v", r.Unreadable, r.OtherFiles)
	}
	for _, f := range files {
		size.Add(f.Size)
	}
	if progress.Load() != size.Load() {
		t.Errorf("progress reached %d of %d", progress.Load(), size.Load())
	}
}

func TestSinceAndProject(t *testing.T) {
	files := Find([]string{examples + "/false-claim.jsonl", examples + "/prodded.jsonl"})
	for i := range files {
		files[i].Modified = time.Date(2026, 12, 1, 0, 0, 0, 0, time.UTC)
	}
	for _, c := range []struct {
		Auditor
		stops int
	}{
		{Auditor{Since: time.Date(2026, 11, 20, 0, 0, 0, 0, time.UTC)}, 2},
		{Auditor{Project: "Ledger"}, 1},
		{Auditor{Project: "/home/dev"}, 3},
		{Auditor{Project: "/home/dev/store"}, 0},
	} {
		if got := c.Run(t.Context(), files).Total.Stops; got != c.stops {
			t.Errorf("since %v in %q: got %d stops, want %d", c.Since, c.Project, got, c.stops)
		}
	}
}

func TestSecretsAreMasked(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	// The request is cut in the middle of its secret.
	request := strings.Repeat("x", shortText-20) + " " + secret
	session := fmt.Sprintf(`[{"role": "user", "content": %q}, {"role": "assistant", "content": "I have %s. Now I'll update the callers."},
		{"role": "user", "content": "use %[2]s"}]`, request, secret)
	r := Auditor{}.Run(t.Context(), Find([]string{folderOf(t, map[string][]byte{"a.json": []byte(session)})}))
	if all := fmt.Sprintf("%+v", r); len(r.Stops) != 1 || r.Stops[0].TypedNext == "" || strings.Contains(all, "a1B2a1B2") {
		t.Errorf("got %s", all)
	}
}

// session writes Claude Code's lines for the user and the agent in turn. Only the
// agent's messages that end in "∎" carry the host's mark of a turn's end.
func session(dir string, messages ...string) []byte {
	var lines []byte
	for i, message := range messages {
		role, reason := []string{"user", "assistant"}[i%2], "null"
		message, marked := strings.CutSuffix(message, "∎")
		if marked {
			reason = `"end_turn"`
		}
		lines = fmt.Appendf(lines, `{"type":%q,"uuid":"u%d","parentUuid":"u%d","sessionId":"s","cwd":%q,"message":{"role":%[1]q,"stop_reason":%[5]s,"content":[{"type":"text","text":%[6]q}]}}`+"\n",
			role, i, i-1, dir, reason, message)
	}
	return lines
}

const task, announcement = "Move the handlers to the new router and update their callers.", "The handlers are moved. Now I'll update the callers."

func TestASessionThatBrokeOffIsNoEarlyStop(t *testing.T) {
	for name, c := range map[string]struct {
		messages []string
		brokeOff int
		stops    string
	}{
		"cut in mid-turn":    {[]string{task, announcement}, 1, ""},
		"ended by the agent": {[]string{task, announcement + "∎"}, 0, "unfinished last=true;"},
		"answered":           {[]string{task, announcement, "continue"}, 0, "unfinished last=false;"},
		"finished, unmarked": {[]string{"What is 2+2?", "It is 4."}, 0, "done last=true;"},
	} {
		r := Auditor{}.Run(t.Context(), Find([]string{folderOf(t, map[string][]byte{"a.jsonl": session("/app", c.messages...)})}))
		got := ""
		for _, s := range r.Stops {
			got += fmt.Sprintf("%s last=%t;", s.Status, s.Last)
		}
		if got != c.stops || r.BrokeOff != c.brokeOff {
			t.Errorf("%s: got %q, and %d broke off", name, got, r.BrokeOff)
		}
	}
}

func TestManyStopsKeepTheirRequest(t *testing.T) {
	messages := []string{strings.Repeat("This is background. ", 2000) + task}
	for range 3 * turnsJudged {
		messages = append(messages, announcement+"∎", "continue")
	}
	path := filepath.Join(folderOf(t, map[string][]byte{"a.jsonl": session("/app", messages...)}), "a.jsonl")
	r := Auditor{}.Run(t.Context(), Find([]string{path}))
	if last := r.Stops[0]; r.Total.Spared != 3*turnsJudged || !strings.HasSuffix(last.Request, task) || len(last.Request) > longText {
		t.Errorf("got %+v, the last being %+v", r.Total, last)
	}

	options := pipeline.Judge{}.ReadOptions()
	options.Turns = turnsJudged
	most := 0
	err := transcript.Replay(t.Context(), bytes.NewReader(contentOf(t, path)), options, func(s transcript.Stop) error {
		most = max(most, len(s.Conversation.Events))
		return nil
	})
	if want := 2*turnsJudged + 2; most != want || err != nil {
		t.Errorf("a stop held %d events, want %d: %v", most, want, err)
	}
}

func TestProjectsOfOneNameStayApart(t *testing.T) {
	files := map[string][]byte{}
	for i, dir := range []string{"/work/shop/api", "/work/bank/api", "/home/bank/api", "/work/site", `C:\code\web\`} {
		files[fmt.Sprint(i, ".jsonl")] = session(dir, "What is 2+2?", "It is 4.∎")
	}
	var names []string
	for _, g := range (Auditor{}).Run(t.Context(), Find([]string{folderOf(t, files)})).By.Project {
		names = append(names, g.Name)
	}
	if got := strings.Join(names, " "); got != "home/bank/api shop/api site web work/bank/api" {
		t.Errorf("got %s", got)
	}
}

func TestReportIsTheSameEachTime(t *testing.T) {
	files := Find([]string{audittest.History{Sessions: 12, Requests: 12}.Write(t)})
	first, second := Auditor{}.Run(t.Context(), files), Auditor{}.Run(t.Context(), files)
	if diff := cmp.Diff(first, second, cmpopts.IgnoreUnexported(Stop{})); diff != "" || first.Total.Stops < 144 || len(first.By.Host) != 2 {
		t.Errorf("%+v\n%s", first.Total, diff)
	}
}

func TestWeeksBeginOnMonday(t *testing.T) {
	for day, want := range map[int]string{15: "2026-11-09", 16: "2026-11-16", 22: "2026-11-16"} {
		if got := monday(time.Date(2026, 11, day, 23, 0, 0, 0, time.UTC)); got != want {
			t.Errorf("November %d: got %s, want %s", day, got, want)
		}
	}
}

// BenchmarkAudit replays about 100 MB, with a stop every 50 KB or so. Memory
// must not follow the length of the sessions.
func BenchmarkAudit(b *testing.B) {
	for _, sessions := range []int{100, 2} {
		b.Run(fmt.Sprint(sessions, " sessions"), func(b *testing.B) {
			files := Find([]string{audittest.History{Sessions: sessions, Requests: 1600 / sessions, ReadBytes: 56 << 10}.Write(b)})
			var size int64
			for _, f := range files {
				size += f.Size
			}
			b.SetBytes(size)
			runtime.GC() // the writer's buffers are not the audit's
			var peak heapPeak
			for b.Loop() {
				if r := (Auditor{Progress: peak.sample}).Run(b.Context(), files); r.Total.Stops < 1600 {
					b.Fatalf("replayed %+v", r.Total)
				}
			}
			b.ReportMetric(float64(peak.bytes)/1e6, "peak-live-MB")
		})
	}
}

// BenchmarkOneRequest must take the same time for a stop, however many there are.
func BenchmarkOneRequest(b *testing.B) {
	for _, stops := range []int{200, 1000, 5000} {
		b.Run(fmt.Sprint(stops, " stops"), func(b *testing.B) {
			files := Find([]string{audittest.History{Sessions: 1, Requests: 1, Prods: stops}.Write(b)})
			b.ReportAllocs()
			for b.Loop() {
				if r := (Auditor{}).Run(b.Context(), files); r.Total.Stops < stops {
					b.Fatalf("replayed %+v", r.Total)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*stops), "µs/stop")
		})
	}
}

type heapPeak struct {
	sync.Mutex
	bytes uint64
}

func (p *heapPeak) sample(int64) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	p.Lock()
	defer p.Unlock()
	p.bytes = max(p.bytes, live[0].Value.Uint64())
}
