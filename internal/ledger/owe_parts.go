package ledger

import (
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// maxParts bounds how many of a request's orders are looked into.
const maxParts = 40

// sureOrder is the probability from which words are held against the agent as an order.
const sureOrder = 0.8

// oweParts lists what is ordered in words. Only traces can settle that: a part
// is open if nothing touches on it, while something touches on its neighbours.
func (l *Ledger) oweParts() {
	items := l.partItems()
	keepOwnTerms(items)
	if len(items) == 0 {
		return
	}
	told := sync.OnceValue(l.toldText)
	traceless := func(i Item) bool {
		return len(i.terms) > 0 && i.terms.In(l.Reported()) == 0 && i.terms.In(told()) == 0 && l.Touched(i.terms, -1) == 0
	}
	// An unknown tool leaves its name and arguments as a trace, which a subagent's work does not.
	hidden := l.Incomplete() || l.hasSubagent()
	comparable := !hidden && l.WorkedAfter(-1) && slices.ContainsFunc(items, func(i Item) bool { return !traceless(i) })
	workedOnAName := sync.OnceValue(func() bool {
		return slices.ContainsFunc(items, func(i Item) bool { return i.Path != "" && l.Touched(i.terms, -1) > 0 })
	})
	for _, i := range items {
		switch {
		case i.onlyFiles, slices.ContainsFunc(l.Items, func(other Item) bool { return other.Name == i.Name }):
			continue
		case comparable && traceless(i):
			i = i.is(Open, "Neither the work nor the agent's messages touch on it.")
			i.doubtIf(i.unsure, "those words may be no order of their own")
			i.doubtIf(i.Path != "" && l.lookedAt(BaseName(i.Path)), "the agent read it, and may have found no change needed")
			i.doubtIf(i.Path != "" && !workedOnAName(), "the names may only say where a fault shows")
			i.doubtIf(l.WorkedByScript(), "a command may have done it")
			i.doubtIf(l.Asked.Question, "the request is partly a question")
			i.doubtIf(l.thingsReported() > len(items), "the agent reports as many things in other words")
			// An item's words may be missing only because the agent chose others.
			i.doubtIf(i.Path == "" && (l.Pieces() >= len(items) || l.rewroteFile()), "there was enough work for all the parts")
			i.doubtIf(i.Path == "" && (len(i.terms) < 2 && !l.Conversation.Unattended || !i.terms.CouldBeCode()), "the work may have it in other words")
		case l.ChangedAfter(-1) && 2*i.terms.In(l.Reported()) > len(i.terms) && 2*l.Touched(i.terms, -1) > len(i.terms):
			i = i.is(Met, "The work touches on it, and the agent reports it.")
		default:
			i = i.is(Unknown, "Only a reading of the work can tell.")
		}
		l.owe(i)
	}
}

// toldText is the agent's messages before the last one, in lower case.
func (l *Ledger) toldText() string {
	var messages strings.Builder
	for _, e := range l.told() {
		if e.Pos != l.Pos(l.LastAt) || !strings.Contains(l.LastText, e.Text) {
			messages.WriteString(e.Text)
		}
	}
	return strings.ToLower(messages.String())
}

// rewroteFile reports whether the agent wrote anew a file that it had read, which may have done many things at once.
func (l *Ledger) rewroteFile() bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return slices.ContainsFunc(a.Call.Changes, func(c transcript.FileChange) bool { return c.Whole && l.lookedAt(BaseName(c.Path)) })
	})
}

func (l *Ledger) hasSubagent() bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Call.Tool == transcript.Subagent })
}

// partItems leaves out what other sources list, and splits "/orders and /invoices" in two.
func (l *Ledger) partItems() []Item {
	var items []Item
	orders := l.Orders()
	for _, p := range orders[:min(len(orders), maxParts)] {
		if p.Deeds&deed.Shipping != 0 || p.Verifies || len(p.Commands) > 0 || slices.ContainsFunc(l.Asked.Bars, func(b request.Bar) bool { return b.Quote == p.Quote }) {
			continue
		}
		item := Item{Kind: Part, Name: p.Quote, Ask: l.CiteRequest(p.Quote), terms: maps.Clone(p.Terms)}
		item.unsure = p.Odds < sureOrder || len(p.Terms) < 2 && len(p.Names) == 0 || strings.HasSuffix(p.Quote, ":") || strings.HasSuffix(p.Quote, "?")
		// A piece too small to stand alone is given its whole sentence as a quote.
		item.unsure = item.unsure || 2*len(p.Terms) < len(request.TermsOf(p.Quote)) && len(p.Names) == 0
		names := slices.DeleteFunc(slices.Clone(p.Names), l.isRequestedFile)
		item.onlyFiles = len(names) == 0 && l.onlyNamesFiles(p)
		if len(names) < 2 {
			items = append(items, item)
			continue
		}
		for _, name := range names {
			item.Name, item.Path, item.terms = name, name, request.TermsOf("`"+name+"`")
			items = append(items, item)
		}
	}
	return items
}

// keepOwnTerms leaves each item the terms that no other has.
func keepOwnTerms(items []Item) {
	uses := map[string]int{}
	for _, i := range items {
		for term := range i.terms {
			uses[term]++
		}
	}
	for _, i := range items {
		for term := range i.terms {
			if uses[term] > 1 {
				delete(i.terms, term)
			}
		}
	}
}

// thingsReported counts the last message's entries and claims of work done.
func (l *Ledger) thingsReported() (n int) {
	for _, s := range l.Last.Sentences {
		if s.Listed || s.Does(read.ClaimsDone) {
			n++
		}
	}
	return n
}

// onlyNamesFiles reports whether a part says little more than which files to write. Those are items of their own.
func (l *Ledger) onlyNamesFiles(p request.Part) bool {
	rest := p.Quote
	for _, f := range l.Asked.Files {
		rest = strings.ReplaceAll(rest, f.Name, "")
	}
	return rest != p.Quote && len(request.TermsOf(rest)) <= 1
}
