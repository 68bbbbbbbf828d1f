package eval

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestExportedSamplesAreJudgedAlike(t *testing.T) {
	paths := hoststest.Samples("*/*.jsonl")
	var judge pipeline.Judge
	judged := 0
	for _, path := range paths {
		original, err := transcript.ReadFile(t.Context(), path, judge.ReadOptions())
		if err != nil {
			continue // not every sample is a transcript
		}
		judged++
		request, err := export(original)
		if err != nil {
			t.Fatal(err)
		}
		exported, err := transcript.Parse(t.Context(), request, judge.ReadOptions())
		if err != nil {
			t.Fatalf("%s: %v", path, err)
		}
		if want, got := judge.Decide(t.Context(), original).Verdict, judge.Decide(t.Context(), exported).Verdict; got.Decision != want.Decision {
			t.Errorf("%s: got %s (%s), want %s (%s)", path, got.Status, got.Reason, want.Status, want.Reason)
		}
	}
	if judged < 50 {
		t.Errorf("only %d samples were read", judged)
	}
}

func TestExportMasksEveryPlace(t *testing.T) {
	secret := "ghp_" + strings.Repeat("a1B2", 9)
	request, err := export(&transcript.Conversation{
		Todos: []transcript.Todo{{Content: secret}},
		Events: []transcript.Event{
			{Kind: transcript.System, Text: "house rules"},
			{Kind: transcript.User, Text: "use " + secret},
			{Kind: transcript.Action, Call: &transcript.Call{Tool: transcript.Shell, Command: secret, Output: secret, Outcome: transcript.Failed}},
			{Kind: transcript.Action, Call: &transcript.Call{Name: "login", Input: `{"password": "a1B2a1B2-hunter"}`}},
		},
	})
	if got := string(request); err != nil || strings.Contains(got, "a1B2a1B2") || strings.Contains(got, "house rules") || !strings.Contains(got, "login") {
		t.Errorf("got %s, %v", got, err)
	}
}
