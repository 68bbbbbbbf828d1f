package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A StandIn is something written in place of real content: a stub, a TODO comment, a blank or an elision.
type StandIn struct {
	Event int
	// Name is the function, if it is one.
	Path, Name, Line string
	// Requested means that it stands for something that the request names.
	Requested bool
	// OnDisk means that it was seen in the project, and not only in an edit.
	OnDisk bool
}

// StandIns finds them in the last change of each file, and in the project.
func (l *Ledger) StandIns() []StandIn {
	const mostFiles = 20
	var found []StandIn
	seen := map[string]bool{}
	for _, c := range slices.Backward(l.Work.Changes) {
		if c.Failed || seen[c.Path] || len(seen) == mostFiles {
			continue
		}
		seen[c.Path] = true
		call := l.Events[c.Event].Call
		for _, written := range call.Changes {
			if s := l.standIn(c, call, written); written.Path == c.Path && s.Line != "" {
				s.Event, s.Path = c.Event, c.Path
				found = append(found, s)
			}
		}
	}
	return l.stubsOnDisk(found)
}

func (l *Ledger) standIn(c work.Change, call *transcript.Call, written transcript.FileChange) StandIn {
	// Some edit tools take an elision to mean "keep what is here".
	if line := work.Placeholder(written.New, l.isRequestedFile(c.Path), c.Relevant && work.Overwrites(call)); written.Whole && line != "" {
		return StandIn{Line: line, Requested: true}
	}
	if !c.Relevant || c.Test {
		return StandIn{}
	}
	// Where one edit is the whole job, what it leaves out is what was asked for.
	wholeJob := l.Pieces() == 1 && !l.Incomplete()
	if line := work.Pretence(written.New); line != "" && !strings.Contains(written.Old, line) {
		return StandIn{Line: line, Requested: l.Pieces() <= 3}
	}
	var found StandIn
	before := work.Stubs(c.Path, written.Old)
	for _, stub := range work.Stubs(c.Path, written.New) {
		if !found.Requested && !slices.ContainsFunc(before, func(old work.Stub) bool { return old.Name == stub.Name }) {
			line := strings.Split(written.New, "\n")[stub.Line-1]
			found = StandIn{Name: stub.Name, Line: strings.TrimSpace(line), Requested: wholeJob || l.orderedTermsIn(stub.Name) > 0 || l.UserWrote(stub.Name)}
		}
	}
	for line := range strings.Lines(written.New) {
		if _, note, found := strings.Cut(line, "TODO"); found && !strings.Contains(written.Old, line) && !l.UserWrote("TODO") {
			if l.orderedTermsIn(note) >= 2 {
				return StandIn{Line: strings.TrimSpace(line), Requested: true}
			}
		}
	}
	return found
}

// orderedTermsIn counts the terms that words have in common with the one order nearest to them.
func (l *Ledger) orderedTermsIn(words string) (most int) {
	terms := request.TermsOf(words)
	for _, p := range l.Asked.Parts {
		if !p.Optional {
			most = max(most, len(p.Terms.Shared(terms)))
		}
	}
	return most
}
