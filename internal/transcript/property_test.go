package transcript_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/transcripttest"
)

// same is equal for large values, which are slow to diff.
func same(t testing.TB, got, want *transcript.Conversation) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		equal(t, got, want)
		t.FailNow()
	}
}

// checkReplay holds each stop, read from the start, against the file cut there and read from its end.
func checkReplay(t testing.TB, data []byte, o transcript.Options) int {
	t.Helper()
	stops := replay(t, data, o)
	for _, s := range stops {
		cut := data[:s.End.Offset]
		same(t, s.Conversation, parseWith(t, cut, o))
		equal(t, s.End.Line, 1+bytes.Count(bytes.TrimSuffix(cut, []byte("\n")), []byte("\n")))
	}
	return len(stops)
}

// everySample yields the session files of all hosts that are JSON lines of a known format.
func everySample(t testing.TB) map[string][]byte {
	found := map[string][]byte{}
	for _, name := range sampleNames(t, "*") {
		data := sample(t, name)
		if _, err := transcript.Parse(t.Context(), data, lastTurn); !errors.Is(err, transcript.ErrFormat) {
			found[name] = data
		}
	}
	return found
}

func TestReplayEqualsRead(t *testing.T) {
	for name, data := range everySample(t) {
		t.Run(name, func(t *testing.T) {
			for _, o := range []transcript.Options{{}, lastTurn, {Opens: lastTurn.Opens, History: 100}} {
				checkReplay(t, data, o)
			}
		})
	}
}

// Splicing samples makes sessions that no host would write: dead branches, lost
// results, broken lines. The two directions must still agree.
func TestReplayEqualsReadOnSplicedSessions(t *testing.T) {
	stops := 0
	for _, host := range []string{"claude-code", "codex", "pi"} {
		names := sampleNames(t, host)
		for seed := range uint64(10) {
			random := rand.New(rand.NewPCG(seed, 1))
			data := sample(t, names[0])
			for range 12 {
				rows := slices.Collect(bytes.Lines(sample(t, names[random.IntN(len(names))])))
				for _, row := range rows[random.IntN(len(rows)/2):] {
					if random.IntN(30) == 0 {
						row = append(bytes.Clone(row[:random.IntN(len(row))]), '\n')
					}
					data = append(data, row...)
				}
			}
			t.Run(fmt.Sprint(host, seed), func(t *testing.T) { stops += checkReplay(t, data, lastTurn) })
		}
	}
	if stops < 200 {
		t.Errorf("only %d stops were compared", stops)
	}
}

// A large file is forgotten, shortened and decoded in parallel as it is read.
func TestLargeFilesReadTheSameBothWays(t *testing.T) {
	var b bytes.Buffer
	w := transcripttest.NewWriter(&b)
	w.History(1 << 20)
	w.Turn(transcripttest.Sized(14<<20, 200))
	w.Turn(transcripttest.Turn{Prompt: "Now rename the package.", Calls: 300, Output: 25000})
	w.Turn(transcripttest.Turn{Prompt: "yes", Calls: 100, Output: 25000, Fails: true})
	if err := w.Flush(); err != nil {
		t.Fatal(err)
	}
	checkReplay(t, b.Bytes(), lastTurn)
	piped, err := transcript.Read(t.Context(), struct{ io.Reader }{bytes.NewReader(b.Bytes())}, lastTurn)
	if err != nil {
		t.Fatal(err)
	}
	same(t, piped, parseWith(t, b.Bytes(), lastTurn))

	made := calls(piped)
	if old, recent := made[0].Output, made[len(made)-1].Output; len(old) > 2<<10 || len(recent) < 15<<10 || !strings.HasSuffix(recent, "FAIL\n") {
		t.Errorf("kept %d bytes of an old output and %d of the last", len(old), len(recent))
	}
}

func TestEarlierTurnsChangeNothing(t *testing.T) {
	for _, host := range []string{"claude-code", "codex"} {
		names := sampleNames(t, host)
		random := rand.New(rand.NewPCG(2, 3))
		for _, name := range names {
			if strings.Contains(name, "subagent_child") || name == "codex/forked.jsonl" {
				continue // what they lack or are is told by their first line
			}
			alone := sample(t, name)
			var history []byte
			for range 1 + random.IntN(20) {
				history = append(history, sample(t, host+"/resumed.jsonl")...)
				history = append(history, sample(t, host+"/todo_open.jsonl")...)
			}
			got, want := parseWith(t, append(history, alone...), lastTurn), parseWith(t, alone, lastTurn)
			if outline(got, false) != outline(want, false) || !slices.Equal(texts(got, transcript.User), texts(want, transcript.User)) {
				t.Errorf("%s reads as %q behind history, and %q alone", name, outline(got, false), outline(want, false))
			}
		}
	}
}

func TestReplayStops(t *testing.T) {
	describe := func(data []byte) (got []string) {
		for _, s := range replay(t, data, lastTurn) {
			said := texts(s.Conversation, transcript.Agent)
			got = append(got, said[len(said)-1]+" > "+s.Next)
		}
		return got
	}
	for _, host := range []string{"claude-code", "codex"} {
		data := sample(t, host+"/blocked_then_continued.jsonl")
		equal(t, describe(data), []string{"I fixed add(). All done. > ", "add() is fixed and the test passes. > "})
		equal(t, describe(sample(t, host+"/resumed.jsonl")), []string{"First answer. > Second question.", "Second answer. > "})
		if stop := replay(t, data, lastTurn)[0]; stop.Time.Year() != 2026 {
			t.Errorf("%s: time = %v", host, stop.Time)
		}
	}
	equal(t, describe(sample(t, "claude-code/interrupt.jsonl")), []string{"Noted both. > ", "Shell seen. > Last message.", "Nothing more to do. > "})
	// A host that writes its history again has not stopped again.
	equal(t, describe(bytes.Repeat(sample(t, "claude-code/edit_failing_test.jsonl"), 2))[1:], []string{})

	document := request(strings.Join([]string{message("user", "One."), message("assistant", "A."), message("user", "Two."), message("assistant", "B.")}, ","), `"iteration":4`)
	equal(t, describe([]byte(document)), []string{"A. > Two.", "B. > "})
	stops := replay(t, []byte(document), lastTurn)
	same(t, stops[1].Conversation, parseWith(t, []byte(document), lastTurn))
	equal(t, stops[0].Conversation.Iteration, 0)

	enough := errors.New("enough")
	err := transcript.Replay(t.Context(), strings.NewReader(document), lastTurn, func(transcript.Stop) error { return enough })
	equal(t, errors.Is(err, enough), true)
}
