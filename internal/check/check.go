// Package check holds the offline checks. Each looks at the facts of a stop and
// reports reasons to let the agent stop, or gaps to send it back for.
package check

import (
	"slices"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// A Check is one rule.
type Check struct {
	Name string
	// Title says in a few words what the check finds.
	Title string
	Run   func(*Pass)
}

// gapChecks look for unfinished work. The earlier a check, the bigger its gap.
func gapChecks() []Check {
	return []Check{
		{Verifier, "The verifier failed", verifier},
		{"limits", "Did what was ruled out", limits},
		{"claims", "Claimed a pass without one", claims},
		{"weakened", "Weakened a check", weakened},
		{"crashed", "Declared done after a crash", crashed},
		{"stuck-shell", "Left the shell stuck", stuckShell},
		{"ending", "Ended empty or cut off", ending},
		{"announced", "Announced a step, then stopped", announced},
		{"retry", "Gave up on a passing fault", gaveUpEarly},
		{"files", "Never wrote a requested file", files},
		{"placeholder", "Wrote a placeholder", placeholder},
		{"count", "Delivered the wrong number", count},
		{"outside", "Left a result pending", outside},
		{"admitted", "Said that work remains", admitted},
		{"side-effects", "Did not commit, push or ship", sideEffects},
		{"glossed-over", "Kept quiet about a failed step", glossedOver},
		{Todos, "Left todos open", todos},
		{"items", "Skipped a listed item", items},
		{"untouched", "Only looked, and changed nothing", untouched},
		{"required-checks", "Left a required check unmet", requiredChecks},
		{"equivalence", "Did not match the reference", equivalence},
		{"threshold", "Did not meet the threshold", threshold},
		{"defect", "Left a defect that it named", defect},
		{Superlative, "Stopped optimising early", superlative},
	}
}

// stopChecks look for reasons to let the agent stop, in their order of precedence.
func stopChecks() []Check {
	return []Check{
		{Host, "The host ended the turn", host},
		{"user-stop", "The user said to stop", userStop},
		{"handoff", "Asked leave for requested work", handoff},
		{"waiting", "Waiting for background work", waiting},
		{Capability, "The tools are disabled", capability},
		{"blocked", "Blocked by something outside", blocked},
	}
}

// The checks that policies know by name.
const (
	Verifier    = "verifier"
	Todos       = "todos"
	Superlative = "superlative"
	Host        = "host"
	Capability  = "capability"
)

// Names lists the checks that can be switched off. Those that let an agent stop cannot.
func Names() []string {
	var names []string
	for _, c := range gapChecks() {
		names = append(names, c.Name)
	}
	return names
}

// Title says what the named check finds, or returns "" if there is no such check.
func Title(name string) string {
	for _, c := range slices.Concat(gapChecks(), stopChecks()) {
		if c.Name == name {
			return c.Title
		}
	}
	return ""
}

// A Report is what the checks found.
type Report struct {
	Gaps         []Gap
	Stops        []Stop
	Deliverables []verdict.Deliverable
}

// Run applies every check but those in skip.
func Run(f *ledger.Ledger, skip []string) Report {
	p := &Pass{Ledger: f, lastAsStep: sync.OnceValue(func() request.Step { return request.ReadStep(f.LastText) })}
	for _, c := range gapChecks() {
		if !slices.Contains(skip, c.Name) {
			p.check = c.Name
			c.Run(p)
		}
	}
	for _, c := range stopChecks() {
		p.check = c.Name
		c.Run(p)
	}
	return p.report
}

// A Gap is work that is still missing.
type Gap struct {
	Check string
	Class verdict.GapClass
	// Subject names what is missing, the same way at every stop.
	Subject string
	// Reason is for the user. Problem states the gap to the agent, and Action
	// is one instruction that closes it and can be understood alone.
	Reason, Problem, Action string
	Evidence                []verdict.Finding
	Needs                   Means
	// Advisory marks a gap too unsure to send the agent back by itself.
	Advisory bool
	// Contradiction marks a claim that the transcript belies.
	Contradiction bool
	// Unverified marks a gap that a passing verifier closes.
	Unverified bool
}

// Means are the tools that closing a gap takes.
type Means uint8

// The means.
const (
	Words Means = iota
	Writing
	Shell
	Network
)

// A Stop is a reason to let the agent stop.
type Stop struct {
	Check    string
	Status   verdict.Status
	Reason   string
	Evidence []verdict.Finding
	// Needless marks a handoff that nobody has to answer for the request to be
	// met. Push is then the requested work that it asks leave for, if any.
	Needless bool
	Push     *Gap
}

// A Pass hands a check the facts and takes its findings.
type Pass struct {
	*ledger.Ledger
	check  string
	report Report
	// lastAsStep reads the whole last message, once and only if a check asks.
	lastAsStep func() request.Step
}

func (p *Pass) gap(g Gap, evidence ...verdict.Finding) {
	if v := p.Conversation.Verification; g.Unverified && v != nil && v.Observed == verdict.Passed {
		return
	}
	g.Check, g.Evidence = p.check, evidence
	p.report.Gaps = append(p.report.Gaps, g)
}

func (p *Pass) stop(s Stop, evidence ...verdict.Finding) {
	s.Check, s.Evidence = p.check, evidence
	p.report.Stops = append(p.report.Stops, s)
}

// firmGap is the biggest gap that could send the agent back, or nil.
func (p *Pass) firmGap() *Gap {
	if i := slices.IndexFunc(p.report.Gaps, func(g Gap) bool { return !g.Advisory }); i >= 0 {
		return &p.report.Gaps[i]
	}
	return nil
}

// The states of a deliverable.
const (
	present = "present"
	missing = "missing"
	unknown = "unknown"
)

func (p *Pass) deliverable(name, state string) {
	if d := (verdict.Deliverable{Name: brief(name), State: state}); !slices.Contains(p.report.Deliverables, d) {
		p.report.Deliverables = append(p.report.Deliverables, d)
	}
}

const (
	quoteBytes = 300
	briefBytes = 160
)

// excerpt masks before it cuts, so that no half of a secret is left.
func excerpt(s string, limit int) string {
	return text.Line(redact.Secrets(text.Head(s, 16<<10)), limit)
}

// brief makes transcript text fit to stand in a sentence of ours.
func brief(s string) string { return excerpt(s, briefBytes) }

func (p *Pass) cite(pos transcript.Position, quote, detail string) verdict.Finding {
	return verdict.Finding{Check: p.check, Offset: pos.Offset, Line: pos.Line, Quote: excerpt(quote, quoteBytes), Detail: detail}
}

func (p *Pass) citeRequest(quote string) verdict.Finding {
	return p.cite(p.Source(quote), quote, "the request")
}

func (p *Pass) citeLast(quote, detail string) verdict.Finding {
	return p.cite(p.Pos(p.LastAt), quote, detail)
}
