package pipeline

import (
	"context"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/ledger/ledgertest"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

var script = ledgertest.Script

func decide(t testing.TB, j Judge, lines string) verdict.Verdict {
	t.Helper()
	return j.Decide(context.Background(), script(t, lines)).Verdict
}

// outcome is the status, or for a nudge the check that decided.
func outcome(v verdict.Verdict) string {
	if v.Decision == verdict.Continue {
		return v.Findings[0].Check
	}
	return string(v.Status)
}

const redRun, greenRun = ledgertest.RedRun, ledgertest.GreenRun
