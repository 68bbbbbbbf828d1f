package report

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestLogSumsUpTheModel(t *testing.T) {
	decisions := make([]audit.Decision, 3)
	if got := (Terminal{}).Log(decisions, 1); strings.Contains(got, "model") {
		t.Errorf("with no model:\n%s", got)
	}
	decisions[0].Verdict.Model = &verdict.Consultation{Calls: 1, InputTokens: 900, OutputTokens: 40, Milliseconds: 1000}
	decisions[2].Verdict.Model = &verdict.Consultation{Calls: 2, InputTokens: 100, OutputTokens: 2, Milliseconds: 2000}
	const want = "A model was asked about 2 of 3 stops\n  3 calls · 1000 tokens in, 42 out · 3.0 s in all, 1.5 s a stop\n"
	if got := (Terminal{}).Log(decisions, 1); !strings.HasSuffix(got, want) {
		t.Errorf("got\n%s", got)
	}
}
