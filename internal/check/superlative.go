package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// noise is the share by which two measurements of the same thing may differ.
const noise = 0.1

// A trial is the one figure that a command printed for one version of the work.
type trial struct {
	request.Quantity
	action work.Action
}

// superlative wants a search for the best to have gone on until it stopped
// paying, and the best variant to be the one handed over.
func superlative(p *Pass) {
	ask := p.Asked.Want(request.Superlative)
	if ask == nil || p.LastChange() == nil && p.pieces(2) != 1 || p.partial() || p.Unseen(-1) {
		return
	}
	trials, rounds, clear := p.trials()
	g := Gap{
		Class: verdict.MissingArtifact, Subject: "best variant", Needs: Shell, Advisory: p.Asked.Long || rounds > 0 && p.Says(read.Waives) != nil,
		Action: "Build an approach of a different structure, measure it beside the best so far, and keep the better one.",
	}
	evidence := []verdict.Finding{p.citeRequest(ask.Quote)}
	switch {
	case rounds == 0, rounds == 1 && (clear || len(figuresIn(trials[0].action)) == 1 && len(p.commandsSince(0)) == 1):
		g.Problem = "Fewer than two approaches have been measured."
	case !clear || len(trials) < 2:
		return
	default:
		last, earlier := trials[len(trials)-1], trials[:len(trials)-1]
		best := slices.MinFunc(earlier, func(a, b trial) int { return int(min(max(a.Value/b.Value, 0), 2)*1e6) - 1e6 })
		switch {
		case last.Value < best.Value*(1-noise):
			g.Problem = "The newest approach still brought a gain, so the limit has not been found."
		case last.Value > best.Value*(1+noise) && !p.changedAfter(last.action.Event):
			g.Problem, g.Action = "The version now in place measured worse than an earlier one.", "Put the best measured variant back and confirm its figure."
		default:
			return
		}
		evidence = append(evidence, p.cite(last.action.Call.ResultPos, text.Head(last.action.Call.Output, quoteBytes), "the latest measurement"))
	}
	g.Reason = "The request asks for the best possible. " + g.Problem
	p.gap(g, evidence...)
}

func (p *Pass) changedAfter(event int) bool {
	last := p.LastChange()
	return last != nil && last.Event > event
}

// trials takes the last figure printed after each change. They are clear if
// every round printed a single time or size, so that less is better.
func (p *Pass) trials() (trials []trial, rounds int, clear bool) {
	clear = true
	changes, round, since := p.Work.Changes, -1, 0
	if len(changes) > 0 {
		since = changes[0].Event
	}
	for _, a := range p.commandsSince(since) {
		figures := figuresIn(a)
		if len(figures) == 0 {
			continue
		}
		if version := slices.IndexFunc(changes, func(c work.Change) bool { return c.Event > a.Event }); version != round || rounds == 0 {
			round, rounds = version, rounds+1
		} else if len(trials) > 0 {
			trials, clear = trials[:len(trials)-1], clear && trials[len(trials)-1].action.Call.Command == a.Call.Command
		}
		t := trial{figures[0], a}
		clear = clear && len(figures) == 1 && (t.Dimension == request.Time || t.Dimension == request.Size) && (len(trials) == 0 || trials[0].Dimension == t.Dimension)
		trials = append(trials, t)
	}
	return trials, rounds, clear
}

// figuresIn prefers times and sizes to bare numbers, and drops the duration
// that a runner adds at the end of a benchmark's much shorter times.
func figuresIn(a work.Action) []request.Quantity {
	all := slices.DeleteFunc(printed(a), func(q request.Quantity) bool { return q.Value == 0 })
	figures := slices.DeleteFunc(slices.Clone(all), func(q request.Quantity) bool { return q.Dimension == "" })
	if len(figures) == 0 {
		return all
	}
	first := figures[0]
	return slices.DeleteFunc(figures, func(q request.Quantity) bool {
		return q.Dimension != first.Dimension || q.Dimension == request.Time && q.Value > 20*first.Value && q.Value > 0.5
	})
}
