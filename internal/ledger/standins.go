package ledger

import (
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read"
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
	// Blank means that it is a function which does nothing, perhaps on purpose.
	Blank bool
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
	found = l.stubsOnDisk(append(found, l.announcedStandIn()...))
	byDesign := sync.OnceValue(l.asksForEmptyMethods)
	return slices.DeleteFunc(found, func(s StandIn) bool { return s.Name != "" && byDesign() })
}

// asksForEmptyMethods reports whether the request is for something that has them by design.
func (l *Ledger) asksForEmptyMethods() bool {
	return request.Terms{"abstract": {}, "base class": {}, "notimplemented": {}, " raise": {}, " throw": {}}.In(strings.ToLower(l.wordsAfter(-1))) > 0
}

// announcedStandIn is the last write of an unattended job, if it is of a requested file and the words that go with it call it a placeholder.
func (l *Ledger) announcedStandIn() []StandIn {
	c := l.LastChange()
	if !l.Conversation.Unattended || c == nil || c.Event == 0 || l.Events[c.Event-1].Kind != transcript.Agent || !l.isRequestedFile(c.Path) {
		return nil
	}
	if s := l.Message(c.Event - 1).Find(read.Stubbed); s != nil && s.Odds(read.Stubbed) > sureStub {
		return []StandIn{{Event: c.Event - 1, Path: c.Path, Line: s.Text, Requested: true}}
	}
	return nil
}

// sureStub is the probability from which words count as owning to a stand-in.
const sureStub = 0.8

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
	if line := l.pretence(written); line != "" {
		return StandIn{Line: line, Requested: true}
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

// pretence is a new comment which says that the code only pretends to work, where so little was written that this is the work.
func (l *Ledger) pretence(written transcript.FileChange) string {
	const fewPieces = 3
	if l.Pieces() > fewPieces {
		return ""
	}
	for line, comment := range work.Comments(written.New) {
		if strings.Contains(written.Old, line) {
			continue
		}
		m := read.ReadMessage(comment)
		if s := m.Find(read.Stubbed); s != nil && s.Odds(read.Stubbed) > sureStub {
			return line
		}
	}
	return ""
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
