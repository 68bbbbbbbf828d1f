package drive

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/budget"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Summary says how a run ended. Its JSON names are a public contract.
type Summary struct {
	Status   verdict.Status `json:"status"`
	Reason   string         `json:"reason"`
	ExitCode int            `json:"exit_code"`
	// Limit is the one that ended the run, if any did.
	Limit *Limit `json:"limit,omitempty"`

	Request  string            `json:"request,omitempty"`
	Items    []Item            `json:"items"`
	Warnings []string          `json:"warnings,omitempty"`
	Files    []snapshot.Change `json:"files"`
	Usage    *host.Usage       `json:"usage,omitempty"`

	Host         string  `json:"host"`
	Session      string  `json:"session,omitempty"`
	Transcript   string  `json:"transcript,omitempty"`
	Rounds       []Round `json:"rounds"`
	Milliseconds int64   `json:"milliseconds"`
}

// A Round is one run of the agent, and the verdict on its stop.
type Round struct {
	Number int `json:"round"`
	// DecisionID names the round's record in the log.
	DecisionID   string          `json:"decision_id,omitempty"`
	Verdict      verdict.Verdict `json:"verdict"`
	Milliseconds int64           `json:"milliseconds"`
	// WaitMilliseconds is the pause after a fault of the provider, before the next round.
	WaitMilliseconds int64 `json:"wait_milliseconds,omitzero"`
}

// An Item is one thing that the run was to bring about.
type Item struct {
	Name string `json:"name"`
	// State is Met, Unmet or "unknown".
	State string `json:"state"`
	// Evidence may have several lines.
	Evidence string `json:"evidence,omitempty"`
}

// The states of an Item.
const (
	Met     = "met"
	Unmet   = "open"
	unknown = "unknown"
)

// A Limit is a bound on a run, and the flag that raises it, if there is one.
type Limit struct {
	Name string `json:"name"`
	Flag string `json:"flag,omitempty"`
}

var (
	byRounds = &Limit{"rounds", "--max-rounds"}
	byTime   = &Limit{"time", "--timeout"}
)

func byBudget(reached budget.Bound) *Limit {
	switch reached {
	case budget.Stalled:
		return &Limit{Name: "progress"}
	case budget.SameGap:
		return &Limit{"same_gap", "--max-per-gap"}
	}
	return &Limit{"nudges", "--max-nudges"}
}

func (l *Limit) advice() string {
	if l.Flag == "" {
		return " No flag lifts this limit, since another round would only repeat the last."
	}
	return " To allow more, raise " + l.Flag + "."
}

func exitCode(s verdict.Status) int {
	switch s {
	case verdict.Done:
		return 0
	case verdict.GaveUp:
		return 1
	case verdict.HostError:
		return 2
	case verdict.Handoff, verdict.Blocked, verdict.UserStop:
		return 3
	}
	return 4
}

func (r *run) summary(ctx context.Context, rounds []Round) Summary {
	// A round that was cut short may have done most of the work.
	if !r.scanned {
		if e := r.effortIn(r.scan(ctx)); r.Checklist != nil {
			r.Checklist.update(len(rounds), e)
		}
	}
	v, at := rounds[len(rounds)-1].Verdict, r.Agent.Place()
	s := Summary{
		Status: v.Status, Reason: v.Reason, ExitCode: exitCode(v.Status), Limit: r.limit, Request: cmp.Or(r.judged.Objective, r.request), Items: r.items(),
		Host: at.Host, Session: at.Session, Transcript: at.Path, Rounds: rounds,
	}
	if !strings.Contains(v.Reason, v.Warning) {
		s.Warnings = append(s.Warnings, v.Warning)
	}
	for _, t := range r.tamperings {
		if !t.Weakens && !t.suspect {
			s.Warnings = append(s.Warnings, t.String())
		}
	}
	if r.blind != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("The files were not compared with a snapshot: %v.", r.blind))
	} else {
		s.Files = slices.DeleteFunc(r.files.Changes(), r.incidental)
	}
	if metered, ok := r.Agent.(host.Metered); ok {
		s.Usage = metered.Usage()
	}
	return s
}

// items are, but for the checklist's, as the last round that could be judged left them.
func (r *run) items() (items []Item) {
	for _, t := range r.tamperings {
		if item := (Item{t.String(), Unmet, plain(t.Quote, 200)}); t.Weakens {
			items = append(items, item)
		} else if item.State = unknown; t.suspect {
			items = append(items, item)
		}
	}
	if check := r.judged.Verification; check != nil && check.Command != "" {
		item := Item{"The verifier " + literal(check.Command), unknown, check.Output}
		switch {
		case check.Observed == verdict.Failed:
			item.State = Unmet
		case check.Observed == verdict.Passed && items == nil:
			item.State, item.Evidence = Met, "passed"
		case check.Observed == verdict.Passed:
			item.State, item.Evidence = items[0].State, "passed, but not as it was before the run"
		}
		items = append(items, item)
	}
	for _, t := range r.Checklist.all() {
		item := Item{plain(t.Text, 200), Met, string(t.standing)}
		if t.open() {
			item.State = Unmet
		} else if t.standing == ruledOut {
			item.State = unknown
		} else if t.round > 0 {
			item.Evidence = fmt.Sprint("ticked, with work, in round ", t.round)
		}
		items = append(items, item)
	}
	return append(items, r.deliverables(items)...)
}

func (r *run) deliverables(known []Item) (items []Item) {
	states := map[string]string{verdict.Present: Met, verdict.Missing: Unmet, verdict.Unknown: unknown}
	for _, d := range r.judged.Deliverables {
		if !slices.ContainsFunc(known, func(k Item) bool { return k.Name == d.Name }) {
			items = append(items, Item{d.Name, states[d.State], d.Evidence})
		}
	}
	// A gap such as an announced step belongs to no item.
	v, isOpen := r.judged, func(i Item) bool { return i.State == Unmet }
	if v.Decision == verdict.Continue && len(v.Findings) > 0 && !slices.ContainsFunc(slices.Concat(known, items), isOpen) {
		items = append(items, Item{v.Reason, Unmet, v.Findings[0].Quote})
	}
	return items
}
