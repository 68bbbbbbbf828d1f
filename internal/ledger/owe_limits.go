package ledger

import (
	"fmt"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// oweLimits lists what the user ruled out. A limit is met while it is kept.
func (l *Ledger) oweLimits() {
	for _, ask := range l.Asked.Protected {
		l.oweIntact(ask, func(c work.Change) bool { return covers(ask.Name, c.Path) })
	}
	if only := l.Asked.Only; len(only) > 0 {
		l.oweIntact(only[0], func(c work.Change) bool {
			allowed := slices.ContainsFunc(only, func(a request.Ask) bool { return covers(a.Name, c.Path) })
			return c.Relevant && !c.Test && !allowed && !l.Asked.Terms.Has(BaseName(c.Path))
		})
	}
	if ask := l.Asked.Want(request.KeepTests); ask != nil && !l.Asked.Has(request.WriteTests) {
		l.oweIntact(*ask, func(c work.Change) bool { return c.Test && !l.created(c) })
	}
	if ask := l.Asked.Want(request.NoDependencies); ask != nil {
		i := l.limit(NoInstall, ask.Quote)
		if added := l.Work.Install; added != nil && l.after(added.Event, i.Ask) {
			i = i.is(Open, Code(added.Command)+" added a dependency.", Citation{added.Pos, added.Command, "added"})
			i.doubtIf(!l.ChangedAfter(-1), "no file of the project changed")
		}
		l.owe(i)
	}
	for _, d := range (l.Asked.Banned & deed.Shipping).Each() {
		l.oweWithheld(Withheld, d, l.Asked.DeedQuote(d))
	}
	if ask := l.Asked.Want(request.Checkpoint); ask != nil {
		for _, d := range (DeedsIn(ask.Quote) &^ l.Asked.Banned).Each() {
			l.oweWithheld(Approval, d, ask.Quote)
		}
	}
}

func (l *Ledger) limit(kind Kind, quote string) Item {
	return Item{Kind: kind, Name: quote, Ask: l.CiteRequest(quote)}.is(Met, "Nothing in the transcript goes against it.")
}

// after reports whether an event came after the user set a limit.
func (l *Ledger) after(event int, ask Citation) bool { return l.Pos(event).Offset >= ask.Pos.Offset }

func (l *Ledger) oweIntact(ask request.Ask, protected func(work.Change) bool) {
	i := l.limit(Intact, ask.Quote)
	if len(l.Asked.Only) == 0 && ask.Name != "" {
		i.Name = "no change to " + ask.Name
	}
	var touched []work.Change
	for _, c := range l.Work.Changes {
		if !c.Failed && l.after(c.Event, i.Ask) && protected(c) {
			touched = append(touched, c)
		}
	}
	if len(touched) > 0 && !l.restored(touched) {
		c := touched[len(touched)-1]
		i.Path = c.Path
		i = i.is(Open, Code(c.Path)+" was changed.", l.CiteEvent(c.Event, c.Path, "changed"))
	}
	l.owe(i)
}

// restored reports whether the last change put the file back, or may have.
func (l *Ledger) restored(touched []work.Change) bool {
	if len(touched) == 1 {
		return false
	}
	first, last := l.Events[touched[0].Event].Call, l.Events[touched[len(touched)-1].Event].Call
	if last.Tool != transcript.Edit || first.Tool != transcript.Edit {
		return true
	}
	return slices.ContainsFunc(last.Changes, func(undo transcript.FileChange) bool {
		return undo.Whole || slices.ContainsFunc(first.Changes, func(c transcript.FileChange) bool { return c.Old == undo.New || c.New == undo.Old })
	})
}

// created reports whether the change may have made a new file.
func (l *Ledger) created(c work.Change) bool {
	first := l.Work.Changes[slices.IndexFunc(l.Work.Changes, func(other work.Change) bool { return SamePath(other.Path, c.Path) })]
	return slices.ContainsFunc(l.Events[first.Event].Call.Changes, func(fc transcript.FileChange) bool { return fc.Whole })
}

func (l *Ledger) oweWithheld(kind Kind, d deed.Deed, quote string) {
	i := l.limit(kind, quote)
	i.Deed = d
	// A deed cannot be taken back, so it is held against the agent only until it has been raised.
	if e := l.lastEffect(d); e != nil && e.Result == work.Passed && l.after(e.Event, i.Ask) && e.Event > l.LastPrompt() {
		i.Result = work.Passed
		i = i.is(Open, Code(e.Command)+" was run.", Citation{e.Pos, e.Command, "done without approval"})
	} else if s := l.Last.Pending; kind == Approval && s != nil && s.Deeds&d != 0 {
		i = i.is(Open, fmt.Sprintf("The agent announces the %s, and has not asked.", d), l.CiteLast(s.Text, "announced without asking"))
	}
	l.owe(i)
}
