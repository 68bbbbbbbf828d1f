// Package pipeline runs the stages in order: ledger, checks, policy, model.
package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/consult"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/triage"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// A Verifier runs the project's own check.
type Verifier interface {
	// Verify reports how the check went. A check that could not run or timed
	// out is "not_run".
	Verify(ctx context.Context) verdict.Verification
}

// A Judge is a policy with its helpers. The zero Judge is auto, offline.
type Judge struct {
	Policy   verdict.Policy
	Model    model.Model
	Verifier Verifier
	// Unattended is set where nobody will answer, whatever the transcript says.
	Unattended bool
	// SkipChecks names checks to switch off.
	SkipChecks   []string
	Limits       budget.Limits
	ContextBytes int
	// Workspace is the project to look at, or nil.
	Workspace *workspace.Project
	Rules     house.Rules
	// ToolRoles says what the agent's own tools do, by their names.
	ToolRoles map[string]string
	// Ask is which stops the Model is asked about under auto: "open", or else the likely ones.
	Ask string
	// Changed, unless it is nil, is every file that changed, as a snapshot shows it.
	Changed []string
	// WarnOnly names the checks whose findings warn the user, and never nudge.
	WarnOnly []string
	// Replays promises that no caller will use Result.Spend or Result.Marks.
	Replays bool
}

// IsQuick reports whether j neither asks a model nor runs a command.
func (j Judge) IsQuick() bool { return j.Model == nil && j.Verifier == nil && len(j.Rules.List) == 0 }

// A Result is a verdict with what the budget and the log need besides.
type Result struct {
	Verdict verdict.Verdict
	Marks   budget.Marks
	Ledger  *ledger.Ledger
	// Ruling is what the checks alone made of the stop.
	Ruling policy.Ruling
	// Open means that a model would be asked, if there were one.
	Open bool

	bill *bill
}

const (
	// referentBytes of earlier conversation show a model what "fix those" refers to.
	referentBytes  = 8 << 10
	objectiveBytes = 600
)

// ReadOptions say how much of a transcript j needs.
func (j Judge) ReadOptions() transcript.Options {
	o := transcript.Options{Hosts: hosts.Readers(), Opens: ledger.Opens}
	switch {
	case j.Model == nil:
	case j.Policy == verdict.Reminder || j.Policy == verdict.Mission:
		o.History = cmp.Or(j.ContextBytes, consult.DefaultContextBytes)
	default:
		o.History = referentBytes
	}
	return o
}

// Decide judges the stop at the end of c. It applies the budget as far as c
// itself shows earlier nudges; a caller with state uses Result.Spend instead.
func (j Judge) Decide(ctx context.Context, c *transcript.Conversation) Result {
	own := *c
	own.Unattended = c.Unattended || j.Unattended
	own.ToolRoles = c.ToolRoles.Over(j.ToolRoles)
	f, p := ledger.GatherIn(&own, j.Workspace), policy.Named(j.Policy)
	p.Skip, p.WarnOnly = j.SkipChecks, slices.Concat(p.WarnOnly, j.WarnOnly)
	r := p.Decide(f)
	if j.runCommands(ctx, f, r.Verdict) {
		r = p.Decide(f)
	}

	history := j.history(f)
	r.Settled = r.Settled || j.exhausted(f, history, r) || j.notWorthAsking(f, r)
	v := r.Verdict
	if j.Model != nil && !r.Settled {
		v = consult.Review(ctx, j.Model, f, r, j.ContextBytes)
	}
	return j.budgeted(complete(v, f, r), f, history, r)
}

// history spares a replay the measuring of progress where there is no nudge to measure it from.
func (j Judge) history(f *ledger.Ledger) ledger.History {
	if j.Replays && !slices.ContainsFunc(f.Events, func(e transcript.Event) bool { return e.Kind == transcript.Nudge }) {
		return ledger.History{}
	}
	return f.History()
}

// notWorthAsking spares the call where auto finds nothing, and the stop is unlikely to be unfinished.
// After a nudge the model is asked again, since it alone may know whether the gap is closed.
func (j Judge) notWorthAsking(f *ledger.Ledger, r policy.Ruling) bool {
	triaged := r.Verdict.Policy == verdict.Auto && j.Ask != "open" && r.Verdict.Decision == verdict.Stop && f.LastPrompt() == f.Turn
	return triaged && !triage.WorthAsking(f, r.Gaps)
}

// complete adds what every verdict carries, whoever gave it.
func complete(v verdict.Verdict, f *ledger.Ledger, r policy.Ruling) verdict.Verdict {
	if v.Decision == verdict.Stop {
		v.Warning = cmp.Or(v.Warning, r.Warning)
	}
	if len(f.Request) > 0 {
		first := f.Request[0]
		request := strings.TrimSpace(first.Command + " " + text.Head(first.Text, 16*objectiveBytes))
		v.Objective = text.Head(text.Printable(redact.Secrets(request)), objectiveBytes)
	}
	if v.Findings == nil {
		v.Findings = []verdict.Finding{}
	}
	if v.Verification = f.Conversation.Verification; v.Verification != nil && v.Verification.Observed == verdict.NotRun && v.Verification.Output != "" {
		v.Note = strings.TrimSpace(v.Note + " The verifier gave no result: " + text.Line(v.Verification.Output, 200))
	}
	for _, rule := range f.Rules {
		if rule.Observed == verdict.NotRun {
			v.Note = strings.TrimSpace(v.Note + " The rule " + ledger.Code(rule.Name) + " gave no result: " + text.Line(rule.Output, 200))
		}
	}
	v = allowForUnread(v, f.Conversation)
	v.Skipped = f.Conversation.Skipped
	v.Native = verdict.Native(v)
	return v
}
