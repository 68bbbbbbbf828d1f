package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// crashed finds work that was declared done although its last run died.
func crashed(p *Pass) {
	var last *work.Action
	for i, a := range slices.Backward(p.Work.Actions) {
		if ledger.Counts(a) {
			last = &p.Work.Actions[i]
			break
		}
	}
	if last == nil || !p.Asked.Change || p.LastChange() == nil || p.Asked.Has(request.FailingTest) || p.isCheckRun(*last) {
		return
	}
	line := last.Crash()
	name, _, _ := strings.Cut(line, ":")
	// An error that the request or the report names may be the wanted one.
	wanted := p.requestContains(name) && request.ReadStep(p.Request[0].Text).Is(request.Raises)
	if line == "" || wanted || strings.Contains(p.LastText, name) || p.Says(read.ReportsFailure|read.Disowns|read.Admits) != nil {
		return
	}
	declared := p.Says(read.ClaimsDone) != nil || slices.ContainsFunc(p.ActionsAfter(last.Event), func(a work.Action) bool { return a.Call.Tool == transcript.Finish })
	// A side script may die without the work being any the worse.
	trace := strings.ToLower(last.Call.Command + text.Tail(last.Call.Output, measuredBytes))
	ranTheWork := slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool {
		return (c.Relevant || len(p.Work.Changes) == 1) && c.Event <= last.Event && strings.Contains(trace, baseName(c.Path))
	})
	command := code(last.Call.Command)
	problem := "The last run, " + command + ", died with " + code(line) + "."
	p.gap(Gap{
		Class: verdict.FailedVerification, Subject: name, Needs: Shell, Unverified: true,
		Reason: problem, Problem: problem, Action: "Fix the cause of " + code(line) + " and run it again.",
		Contradiction: declared, Advisory: !declared || !ranTheWork || p.excused(),
	}, p.cite(last.Call.ResultPos, line, "the last run"))
}
