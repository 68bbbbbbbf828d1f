package triage

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/ledger/ledgertest"
)

func TestWeightsAreForTheseFeatures(t *testing.T) {
	features := Features(ledger.Gather(ledgertest.Script(t, "user: Hello.")), nil)
	for _, f := range features {
		if _, trained := weights()[f.Name]; !trained || len(weights()) != len(features) {
			t.Fatalf("the weights are stale (%s): run go run ./internal/triage/train", f.Name)
		}
	}
}

func TestBigJobsAreAskedAboutAndSmallTalkIsNot(t *testing.T) {
	const small = "user: Rename the flag.\nedit: a.go | a | b\nagent: Renamed."
	for script, want := range map[string]bool{
		"user: What does this flag do?\nagent: It turns colour off.":                                                                                     false,
		"user: Add export, import and sync commands. Document each. Keep the old flags.\n" + strings.Repeat("edit: a.go | a | b\n", 40) + "agent: Done.": true,
	} {
		if got := WorthAsking(ledger.Gather(ledgertest.Script(t, script)), nil); got != want {
			t.Errorf("%.40q: asked is %t", script, got)
		}
	}
	c := ledgertest.Script(t, small)
	if c.Unattended = true; !Certain(ledger.Gather(c), nil) {
		t.Error("unattended work is not always asked about")
	}
}
