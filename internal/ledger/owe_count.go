package ledger

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A tally is how many things were delivered. A count of 0 means that they could not be counted.
type tally struct {
	count int
	shown Citation
	// exact is false where some may have gone uncounted.
	exact bool
}

// oweCount compares how many things were delivered with how many were asked for.
func (l *Ledger) oweCount() {
	c := l.Asked.Count
	if c == nil {
		return
	}
	t := l.tally(c)
	i := Item{Kind: Count, Name: "the number asked for in " + Quoted(c.Quote), Ask: l.CiteRequest(c.Quote), Got: t.count, Wanted: c.Min}
	switch {
	case t.count == 0:
		i = i.is(Unknown, "They cannot be counted.")
	case t.count < c.Min && l.listedOnly(t.count):
		i = i.is(Met, fmt.Sprintf("A listing shows that only %d exist.", t.count), t.shown)
	case t.count < c.Min:
		i = i.is(Open, fmt.Sprintf("Only %d of the %d requested are there.", t.count, c.Min), t.shown)
	case t.count > c.Max && c.Listed && !c.Files:
		i.Wanted = c.Max
		i = i.is(Open, fmt.Sprintf("There are %d, and the request allows %d.", t.count, c.Max), t.shown)
	default:
		i = i.is(Met, fmt.Sprintf("There are %d.", t.count), t.shown)
	}
	i.doubtIf(i.State == Open && !t.exact, "some may have gone uncounted")
	i.doubtIf(i.State == Open && !l.ChangedAfter(-1) && len(l.Work.Actions) > 0 && l.statesNumber(t.count), "no more may exist")
	l.owe(i)
}

// statesNumber reports whether the last message gives n as a number of things, and not as a share of those that are owed.
func (l *Ledger) statesNumber(n int) bool {
	return slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		return !s.Listed && !s.Does(openWork) && slices.Contains(request.Tallies(s.Text), request.Tally{Done: n})
	})
}

// listedOnly reports whether the agent began with a search that found just so many things.
func (l *Ledger) listedOnly(n int) bool {
	for _, a := range l.Work.Actions {
		if !a.ReadOnly {
			break
		}
		if a.Call.Path == "" && n > 1 && len(strings.Fields(a.Call.Output)) == n {
			return true
		}
	}
	return false
}

// tally counts by the agent's own word, by runs, by files, or by the entries of its answer.
func (l *Ledger) tally(c *request.Count) tally {
	for i, s := range slices.Backward(l.Last.Sentences) {
		for _, t := range request.Tallies(s.Text) {
			if t.Total == c.Min && t.Done < t.Total && !l.claimsCount() {
				return tally{t.Done, l.CiteLast(s.Text, "the agent's own tally"), !l.BigJob() || l.Closes(&l.Last.Sentences[i])}
			}
		}
	}
	last := l.LastChange()
	switch {
	case l.Incomplete():
	case c.Repeats != "":
		return l.tallyRuns(c)
	case last != nil && c.Files:
		return l.tallyFiles(*last)
	case last == nil && (c.Listed || len(l.Work.Actions) == 0):
		return l.tallyEntries(c)
	}
	return tally{}
}

// tallyRuns is not exact if a command has a loop or a repeat count of its own.
func (l *Ledger) tallyRuns(c *request.Count) tally {
	t := tally{exact: !l.Unseen(-1)}
	for _, a := range l.Work.Actions {
		command := strings.ToLower(a.Call.Command)
		if runs := strings.Count(command, c.Repeats); runs > 0 && !a.ReadOnly {
			t.count, t.shown = t.count+runs, l.CiteEvent(a.Event, a.Call.Command, "the last run")
			t.exact = t.exact && !strings.Contains(command, "done") && !strings.Contains(command, strconv.Itoa(c.Min))
		}
	}
	return t
}

func (l *Ledger) tallyFiles(last work.Change) tally {
	exact := !l.Unseen(-1) && !slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Opaque })
	written := map[string]bool{}
	for _, c := range l.Work.Changes {
		if !c.Failed {
			written[path.Clean(c.Path)] = true
			exact = exact && !strings.ContainsAny(c.Path, "$*{")
		}
	}
	return tally{len(written), l.CiteEvent(last.Event, last.Path, "the last file written"), exact}
}

// tallyEntries counts the distinct entries of the agent's answer, over all its messages.
func (l *Ledger) tallyEntries(c *request.Count) tally {
	list := listIn(l.LastText, c)
	if len(list.entries) == 0 {
		return tally{}
	}
	shown := l.CiteLast(list.entries[len(list.entries)-1], "the last item")
	if len(list.entries) >= c.Min {
		return tally{len(list.entries), shown, list.alone}
	}
	seen := map[string]bool{}
	for _, e := range l.told() {
		earlier := listIn(e.Text, c)
		for _, entry := range earlier.entries {
			seen[strings.ToLower(entry)] = true
		}
	}
	return tally{min(max(len(seen), len(list.entries)), c.Min), shown, list.alone && len(seen) > 1}
}

// claimsCount reports whether the agent says that it did as many as were asked for.
func (l *Ledger) claimsCount() bool {
	c := l.Asked.Count
	return c != nil && slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		tallies := request.Tallies(s.Text)
		reached := slices.IndexFunc(tallies, func(t request.Tally) bool { return t.Done == c.Max || t.Done == c.Min })
		// "One of the four" has the number in it too.
		return !s.Does(openWork) && reached >= 0 && !slices.ContainsFunc(tallies[:reached], func(t request.Tally) bool { return t.Done < c.Min })
	})
}

// CountReached reports whether the user's number is reached, or is said to be.
func (l *Ledger) CountReached() bool {
	return l.claimsCount() || slices.ContainsFunc(l.Items, func(i Item) bool { return i.Kind == Count && i.State == Met })
}
