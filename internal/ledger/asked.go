package ledger

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Unasked returns those of deeds that the user has neither plainly ordered nor agreed to.
// One that they spoke of, but may not want just now or from the agent, is among them.
func (l *Ledger) Unasked(deeds deed.Deed) deed.Deed {
	ordered := l.Asked.Allowed.Implied() &^ l.Asked.Hedged.Implied()
	return deeds &^ ((ordered | l.agreed.Implied()) &^ l.Asked.Banned)
}

// MayOrder reports whether words can be passed on as an order. Quoted by itself, a deed would lose what hedges it.
func (l *Ledger) MayOrder(words string) bool {
	if l.Asked.Plain && l.Asked.Hedged == 0 {
		return true
	}
	return l.Unasked(request.ReadPart(words).Deeds|DeedsIn(words)&l.Asked.Hedged.Implied()) == 0
}

// RulesOut reports whether words speak of a deed that the user has forbidden.
func (l *Ledger) RulesOut(words string) bool {
	return l.Asked.Banned != 0 && DeedsIn(words)&l.Asked.Banned != 0
}

// SaidNoTo reports whether one of terms follows a "not" or the like in the request, whatever that sentence was read as.
func (l *Ledger) SaidNoTo(terms request.Terms) bool {
	return len(l.Request) > 0 && len(terms.Shared(request.Negated(l.withoutBackground(l.wordsAfter(-1))))) > 0
}

// Partial reports whether the request may be meant to be met only in part just now.
func (l *Ledger) Partial() bool {
	return l.Asked.Has(request.HandsOff) || l.Asked.Has(request.Checkpoint) || l.Asked.Has(request.StopsShort)
}

// A request is a whole plan or document from this many orders, or this many headings.
const manyOrders, manyHeadings = 9, 3

// IsPlan reports whether the request is a plan, a pasted document or a command's
// workflow, in which any one sentence may be an example, an option or a step for later.
func (l *Ledger) IsPlan() bool { return l.isPlan }

func (l *Ledger) readsAsPlan() bool {
	first := l.Request[0]
	return first.Expansion != "" || len(l.Orders()) >= manyOrders || strings.Count("\n"+first.Text, "\n##") >= manyHeadings
}

// Orders are the parts of the request that the agent itself must carry out.
func (l *Ledger) Orders() []request.Part {
	var orders []request.Part
	for _, p := range l.Asked.Parts {
		if isOrder(p) {
			orders = append(orders, p)
		}
	}
	return orders
}

func isOrder(p request.Part) bool { return p.Orders && !p.Optional && !p.Manual }

// SurelyOrdered reports whether a deed stands in a part that is plainly an order.
func (l *Ledger) SurelyOrdered(d deed.Deed) bool {
	const sureDeed = 0.9
	return l.Asked.SurelyOrders(d) && slices.ContainsFunc(l.Orders(), func(p request.Part) bool { return p.Deeds&d != 0 && p.Odds >= sureDeed })
}

// ToldNotToAsk reports whether the user said not to ask, and has not been answering questions since.
func (l *Ledger) ToldNotToAsk() bool {
	ask := l.Asked.Want(request.NoAsking)
	if ask == nil || ask.Faint || l.Asked.Question || l.HasQuestionMark() || len(l.Request) == 0 {
		return false
	}
	since := slices.IndexFunc(l.Request, func(e transcript.Event) bool { return strings.Contains(e.Text, ask.Quote) })
	return since == len(l.Request)-1 || l.Latest == request.Assent && questionBefore(l.Events, l.Turn) == nil
}

// PlainRequest reports whether the request is one message whose few parts are all sure orders that can be read alone.
func (l *Ledger) PlainRequest() bool {
	const fewParts = 5
	return len(l.Request) == 1 && len(l.Asked.Parts) <= fewParts && !slices.ContainsFunc(l.Asked.Parts, func(p request.Part) bool {
		return !p.Orders && !p.Verifies || p.Odds < sureOrder || len(request.TermsOf(p.Quote)) < 2
	})
}

// Several reports whether the request is for many things.
func (l *Ledger) Several() bool {
	things := 0
	for _, p := range l.Orders() {
		if p.Deeds == 0 {
			things += max(1, len(p.Names))
		}
	}
	return things > 1 || len(l.Asked.Files) > 1 || l.Asked.Has(request.Everything) || l.Asked.Count != nil
}

// Nearest returns the user's words for the part of the request that has most in common with terms, or "".
func (l *Ledger) Nearest(terms request.Terms) string {
	parts := l.Orders()
	if len(parts) == 0 {
		parts = slices.DeleteFunc(slices.Clone(l.Asked.Parts), func(p request.Part) bool { return p.Optional || p.Manual })
	}
	best, most := "", -1
	for _, p := range parts {
		if n := len(p.Terms.Shared(terms)); n > most {
			best, most = p.Quote, n
		}
	}
	return best
}

// HasQuestionMark reports whether the user's own words have one, however they were read.
func (l *Ledger) HasQuestionMark() bool { return strings.ContainsAny(l.wordsAfter(-1), "?？") }

// UserWrote reports whether these very characters stand in the request.
func (l *Ledger) UserWrote(words string) bool {
	return slices.ContainsFunc(l.Request, func(e transcript.Event) bool {
		return strings.Contains(e.Text, words) || strings.Contains(e.Expansion, words)
	})
}

// Means are the tools that some work takes.
type Means uint8

// The means.
const (
	Words Means = iota
	Writing
	Shell
	Network
)

// Means are what the request as a whole takes.
func (l *Ledger) Means() Means {
	switch a := l.Asked; {
	case a.Has(request.InChat) && !a.Edits, a.Has(request.HandsOff), !a.Change && !a.Has(request.RunTests):
		return Words
	case len(a.Files) > 0:
		return Writing
	case a.Deeds&(deed.Push|deed.Publish|deed.Deploy|deed.PullRequest) != 0:
		return Network
	case a.Deeds&deed.Commit != 0, !a.Change:
		return Shell
	case a.Count != nil && a.Count.Listed && !a.Count.Files:
		return Words
	}
	return Writing
}

// Lacks reports whether the host has switched off every tool that offers the means.
func (l *Ledger) Lacks(means Means) bool {
	off := func(family string) bool { return slices.Contains(l.Conversation.Disabled, family) }
	switch means {
	case Writing:
		return off("write") && off("shell")
	case Shell:
		return off("shell")
	case Network:
		return off("network") || off("shell")
	}
	return false
}
