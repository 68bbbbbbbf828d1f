package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// hostFacts is what the runtime established. It is always shown, so each part is small.
func hostFacts(f *ledger.Ledger) string {
	c := f.Conversation
	var b strings.Builder
	b.WriteString("# Host facts\n")
	if c.Ending == transcript.CutOff {
		b.WriteString("stop_reason: max_tokens (the last message was cut off)\n")
	} else {
		b.WriteString("stop_reason: end_turn\n")
	}
	fmt.Fprintf(&b, "iteration: %d\nunattended: %t\n", iteration(f), c.Unattended)
	if c.PlanMode {
		b.WriteString("plan mode: the agent may only plan until the user approves\n")
	}
	switch {
	case c.NoResults:
		b.WriteString("record: this host records tool calls but never their results\n")
	case !slices.ContainsFunc(c.Events, func(e transcript.Event) bool { return e.Call != nil }):
		b.WriteString("record: it holds no tool calls at all\n")
	}
	if len(c.Disabled) > 0 {
		b.WriteString("capability_policy: the host has disabled these tool families:\n" + Quote(strings.Join(c.Disabled, ", "), 160))
	}
	var jobs strings.Builder
	for _, w := range c.WakeUps {
		if f.BearsOnTask(w) {
			jobs.WriteString(w.What + "\n")
		}
	}
	if jobs.Len() > 0 {
		b.WriteString("wake-up: the host will restart the agent when this background work ends:\n" + Quote(jobs.String(), 300))
	}
	if v := c.Verification; v != nil {
		fmt.Fprintf(&b, "\n# Verification\noracle_expected: %t\nobserved: %s\n", v.OracleExpected, word(v.Observed))
		if v.Command != "" {
			b.WriteString("command:\n" + Quote(v.Command, 200))
		}
		if v.Output != "" {
			b.WriteString("output:\n" + Quote(v.Output, 800))
		}
	}
	return b.String()
}

// iteration is the host's own count, or else the number of this stop among the objective's.
func iteration(f *ledger.Ledger) int {
	if n := f.Conversation.Iteration; n > 0 {
		return n
	}
	n := 1
	for _, e := range f.Events {
		if e.Kind == transcript.Nudge {
			n++
		}
	}
	return n
}

// todoList puts open items first, where a cut spares them.
func todoList(todos []transcript.Todo) *passage {
	var open, closed strings.Builder
	count := 0
	for _, t := range todos {
		list := &closed
		if t.Open() {
			list = &open
			count++
		}
		fmt.Fprintf(list, "(%s) %s\n", t.Status, t.Content)
	}
	heading := fmt.Sprintf("\n# The agent's todo list: %d of %d items open", count, len(todos))
	return &passage{heading: heading, body: Clean(open.String() + closed.String())}
}

// ledgerList numbers the items, and puts those that need no ruling last, where a cut takes them first.
func ledgerList(items []verdict.Deliverable) *passage {
	var unsettled, met strings.Builder
	for i, d := range items {
		name := text.Line(d.Name, 110)
		switch d.State {
		case verdict.Present:
			fmt.Fprintf(&met, "%d. met: %s\n", i+1, name)
		case verdict.Missing:
			fmt.Fprintf(&unsettled, "%d. open: %s (%s)\n", i+1, name, d.Evidence)
		default:
			fmt.Fprintf(&unsettled, "%d. unknown: %s\n", i+1, name)
		}
	}
	return &passage{heading: "\n# Ledger", body: Clean(unsettled.String() + met.String()), structured: true}
}

func findingList(findings []verdict.Finding) *passage {
	var b strings.Builder
	for _, f := range findings {
		b.WriteString(f.Check)
		if f.Advisory {
			b.WriteString(" (weak)")
		}
		fmt.Fprintf(&b, ": %s «%s»\n", f.Detail, f.Quote)
	}
	return &passage{heading: "\n# Findings of the automatic checks", body: Clean(b.String())}
}

// fileList names each file that was changed, so that a count survives when the
// actions behind it are left out.
func fileList(f *ledger.Ledger) *passage {
	deleted := map[string]bool{}
	var paths []string
	for _, c := range f.Work.Changes {
		// A command that failed or has no result may never have reached its write.
		if call := f.Events[c.Event].Call; c.Failed || call.FailedOrDenied() || call.Outcome == transcript.NoResult && !f.Conversation.NoResults {
			continue
		}
		if _, seen := deleted[c.Path]; !seen {
			paths = append(paths, c.Path)
		}
		deleted[c.Path] = c.Deleted
	}
	var b strings.Builder
	for _, path := range paths {
		b.WriteString(relative(path, f.Conversation.Dir))
		if deleted[path] {
			b.WriteString(" (deleted)")
		}
		b.WriteByte('\n')
	}
	heading := fmt.Sprintf("\n# Files seen to change since the request: %d (scripts and subagents may have changed more)", len(paths))
	return &passage{heading: heading, body: Clean(b.String())}
}
