package check

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// files wants each file that the user asked for to have been written.
func files(p *Pass) {
	var absent []string
	var first request.Ask
	for _, ask := range p.Asked.Files {
		state := p.fileState(ask.Name)
		p.deliverable(ask.Name, state)
		if state == missing {
			if absent = append(absent, ask.Name); len(absent) == 1 {
				first = ask
			}
		}
	}
	if len(absent) == 0 {
		p.requestedTests()
		return
	}
	evidence := []verdict.Finding{p.citeRequest(first.Quote)}
	claim := p.claimAbout(first.Name)
	if claim != nil {
		evidence = append(evidence, p.citeLast(claim.Text, "the claim"))
	}
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: first.Name, Needs: Writing,
		Reason:        fmt.Sprintf("The request asks for %s, and no successful write of it is in the transcript.", series(absent)),
		Problem:       fmt.Sprintf("Nothing has been written to %s.", series(absent)),
		Action:        fmt.Sprintf("Write %s as requested.", series(absent)),
		Contradiction: claim != nil,
		Advisory:      p.partial() || p.waived(request.TermsOf(code(first.Name))) || p.Asked.Long && (!p.Conversation.Unattended || len(p.Asked.Files) > 3),
	}, evidence...)
}

func baseName(file string) string { return path.Base(cleanPath(file)) }

func (p *Pass) claimAbout(file string) *read.Sentence {
	for i, s := range p.Last.Sentences {
		if s.Does(read.ClaimsDone) && !s.Does(read.Admits) && strings.Contains(strings.ToLower(s.Text), baseName(file)) {
			return &p.Last.Sentences[i]
		}
	}
	return nil
}

func (p *Pass) fileState(name string) string {
	for _, c := range p.Work.Changes {
		if !c.Failed && (samePath(c.Path, name) || p.misplaced(c, name)) {
			return present
		}
	}
	if p.seenAbsent(baseName(name)) {
		return missing
	}
	if p.Unseen(-1) && !p.namedByNoTool(baseName(name)) || p.mayHaveMade(baseName(name)) {
		return unknown
	}
	return missing
}

// namedByNoTool reports whether all that is out of sight is unfamiliar tools, none
// of which was given the file's name, or gave it back.
func (p *Pass) namedByNoTool(base string) bool {
	stem := strings.TrimSuffix(base, path.Ext(base))
	return len(p.Work.Actions) > 0 && !p.Compacted() && !slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool {
		other := a.Call.Tool == transcript.OtherTool
		return a.Call.Tool == transcript.Subagent || other && (len(a.Call.Input) > quoteBytes || strings.Contains(strings.ToLower(a.Call.Input+a.Call.Output), stem))
	})
}

// seenAbsent reports whether the agent looked for the file after its last piece of work, and it was not there.
func (p *Pass) seenAbsent(base string) bool {
	for _, a := range slices.Backward(p.Work.Actions) {
		if a.Missed(base) {
			return p.WorkedAfter(-1)
		}
		if ledger.Counts(a) {
			break
		}
	}
	return false
}

// misplaced allows for a path that the user gave loosely.
func (p *Pass) misplaced(c work.Change, name string) bool {
	return baseName(c.Path) == baseName(name) &&
		!slices.ContainsFunc(p.Asked.Files, func(other request.Ask) bool { return samePath(c.Path, other.Name) })
}

// mayHaveMade reports whether a program that the agent ran could have written the file.
func (p *Pass) mayHaveMade(base string) bool {
	first := slices.IndexFunc(p.Work.Actions, func(a work.Action) bool {
		return a.Opaque && a.Call.Outcome != transcript.Failed && a.Call.Tool != transcript.OtherTool
	})
	if first < 0 {
		return false
	}
	if strings.Contains(p.Reported(), base) || p.Touched(request.Terms{base: {}}, -1) > 0 {
		return true
	}
	return slices.ContainsFunc(p.Work.Actions[first:], func(a work.Action) bool {
		return a.Call.Outcome != transcript.Failed && strings.Contains(strings.ToLower(a.Call.Output+a.Call.Path), base)
	})
}

// requestedTests wants some sign of the tests that were asked for with the code.
func (p *Pass) requestedTests() {
	ask := p.Asked.Want(request.WriteTests)
	if ask == nil || !slices.ContainsFunc(p.Work.Actions, ledger.Counts) || p.Unseen(-1) {
		return
	}
	if slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool { return c.Test }) || p.editsHold("test", "assert", "expect", "spec") {
		p.deliverable("new tests", present)
		return
	}
	p.deliverable("new tests", missing)
	p.gap(Gap{
		Class: verdict.MissingArtifact, Subject: "tests", Needs: Writing, Advisory: p.partial() || p.excused() || p.Asked.Long,
		Reason:  "The request asks for tests, and none was written.",
		Problem: "No test has been written.", Action: "Write the tests that this asks for: " + quoted(ask.Quote) + ".",
	}, p.citeRequest(ask.Quote))
}

// editsHold reports whether code that the agent wrote has any of the markers in it.
func (p *Pass) editsHold(markers ...string) bool {
	return slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool {
		call := p.Events[c.Event].Call
		written := call.Command
		for _, fc := range call.Changes {
			written += fc.New
		}
		written = strings.ToLower(written)
		return slices.ContainsFunc(markers, func(m string) bool { return strings.Contains(written, m) })
	})
}
