// Package request reads what a user's message asks for. One learned model says what
// each sentence does, and another what each path, command and number is to it.
package request

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/read/learn"
)

// An Ask is one thing that was asked for.
type Ask struct {
	// Name is a path or a command.
	Name string
	// Quote is the sentence that asks for it.
	Quote string
	// Faint means that the words may well not ask for it.
	Faint bool
}

// A Request is what one or more messages ask for.
type Request struct {
	// Change means that work on files or systems is ordered, not just an answer or a check.
	Change bool
	// Edits means that the order is plainly one to alter something that exists.
	Edits bool
	// Question means that it asks something, rather than politely ordering it.
	Question bool

	// Parts are the things that are ordered or asked, in order.
	Parts []Part
	// Series are the rows of three or more things that orders name.
	Series []Series
	// Deeds are ordered, and Banned ones are forbidden.
	Deeds, Banned deed.Deed
	// Contested are banned and also ordered, as in "push it, but never to main". They count as Banned.
	Contested deed.Deed
	// Allowed adds to Deeds those that are optional or hang on a condition.
	Allowed deed.Deed
	// Plain means that it is some background, and then only plain orders.
	Plain bool
	// Hedged is those of Allowed that are not plainly ordered for now. No step may order one.
	Hedged deed.Deed
	// Files must be written; Protected ones must not be.
	Files, Protected []Ask
	// Only, if set, is all that may be changed.
	Only []Ask
	// Commands must succeed.
	Commands []Ask
	Count    *Count
	Bars     []Bar

	Terms Terms
	// RuledOut is the terms that occur only in what is not to be done.
	RuledOut Terms

	// Qualifies means that it has words which could put a condition on an earlier order.
	Qualifies bool

	kind Kind
	// hasNumber means that a number stands among other words. One by itself picks an option.
	hasNumber bool
	// sure is those of wants and Deeds that were read beyond doubt.
	wants, sure Want
	// quotes has the sentence for each of wants, and for each deed that is ordered or banned.
	quotes [learn.MaxLabels]string
}

// Has reports whether any of w is asked for.
func (r *Request) Has(w Want) bool { return r.wants.any(w) }

// Want returns where one of w is asked for, or nil.
func (r *Request) Want(w Want) *Ask {
	if !r.Has(w) {
		return nil
	}
	return &Ask{Quote: r.quotes[label(r.wants&w)], Faint: !r.sure.any(w)}
}

// SurelyOrders reports whether one of d is ordered beyond doubt.
func (r *Request) SurelyOrders(d deed.Deed) bool { return r.sure.any(Want(d)) }

// DeedQuote returns the words that order or forbid one of d, or "".
func (r *Request) DeedQuote(d deed.Deed) string {
	if d &= r.Allowed | r.Banned; d == 0 {
		return ""
	}
	return r.quotes[label(Want(d))]
}

func (r *Request) setQuotes(w Want, quote func(label int) string) {
	for ; w != 0; w &= w - 1 {
		r.quotes[label(w)] = quote(label(w))
	}
}

func find(asks []Ask, name string) *Ask {
	if i := slices.IndexFunc(asks, func(a Ask) bool { return a.Name == name }); i >= 0 {
		return &asks[i]
	}
	return nil
}

func add(asks []Ask, name, quote string) []Ask {
	if find(asks, name) != nil {
		return asks
	}
	return append(asks, Ask{Name: name, Quote: quote})
}
