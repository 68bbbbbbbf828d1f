// Package request reads instructions: what a user's message asks for, and what
// a next step or an agent's offer would have done.
package request

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/lang/prose"
)

// A Want is something that a request may order or forbid. Each is the name of
// a rule in the language files.
type Want string

// Deeds, which count only where the sentence orders or forbids them.
const (
	Commit      Want = "commit"
	Push        Want = "push"
	PullRequest Want = "pull-request"
	Merge       Want = "merge"
	Tag         Want = "tag"
	Publish     Want = "publish"
	Deploy      Want = "deploy"
	RunTests    Want = "run-tests"
	RunLint     Want = "run-lint"
	RunTypes    Want = "run-types"
	WriteTests  Want = "write-tests"
)

// Conditions, which count wherever they are stated.
const (
	PassTests      Want = "pass-tests"
	PassBuild      Want = "pass-build"
	PassLint       Want = "pass-lint"
	PassTypes      Want = "pass-types"
	FixTests       Want = "fix-tests"
	FailingTest    Want = "failing-test" // a red test is the deliverable
	EditTests      Want = "edit-tests"   // tests may be changed, skipped or removed
	KeepTests      Want = "keep-tests"   // tests must not be changed
	Outside        Want = "outside"      // the result of CI, a deploy or a long job
	Equivalence    Want = "equivalence"
	Superlative    Want = "superlative"
	Everything     Want = "everything" // all of some set, however many that is
	HandsOff       Want = "hands-off"  // a plan, review or answer only
	Checkpoint     Want = "checkpoint" // the agent must stop for approval at some point
	NoDependencies Want = "no-dependencies"
	InChat         Want = "in-chat"
	Awaits         Want = "awaits"      // wants to hear how something ends, whatever that is
	Composes       Want = "composes"    // a text for the user to use, such as an e-mail
	Rewords        Want = "rewords"     // the user's own text, translated or put another way
	Questions      Want = "questions"   // the things asked for are questions
	Stubs          Want = "stubs"       // unfinished code is the deliverable
	StopsShort     Want = "stops-short" // finish this part, and then stop
	Templates      Want = "templates"   // blanks to fill in are wanted
	Retraction     Want = "retraction"  // takes back part of what was asked earlier
)

var (
	deeds      = [...]Want{Commit, Push, PullRequest, Merge, Tag, Publish, Deploy, RunTests, RunLint, RunTypes, WriteTests}
	goals      = [...]Want{PassTests, PassBuild, PassLint, PassTypes, FixTests, Outside, Equivalence, Superlative}
	conditions = [...]Want{FailingTest, EditTests, KeepTests, Everything, HandsOff, Checkpoint, NoDependencies, InChat, Awaits, Composes, Rewords, Questions, Stubs, StopsShort, Templates, Retraction}
)

// An Ask is one thing that was asked for.
type Ask struct {
	// Name is a path, a command, an item's text or a Want.
	Name string
	// Quote is the sentence that asks for it.
	Quote string
}

// A Request is what one or more messages ask for.
type Request struct {
	// Change means that work on files or systems is ordered, not just an answer.
	Change bool
	// Edits means that the order is plainly one to alter something that exists.
	Edits bool
	// Orders counts the verbs that order a change.
	Orders int
	// Question means that it asks something, rather than politely ordering it.
	Question bool
	// Long marks a pasted plan or specification, where any one sentence says little.
	Long bool

	Wants, Bans []Ask
	// Files must be written; Protected ones must not be.
	Files, Protected []Ask
	// Only, if set, is all that may be changed.
	Only []Ask
	// Commands must succeed.
	Commands []Ask
	// Lists are things asked for side by side.
	Lists [][]Item
	Count *Count
	Bars  []Bar

	// Clauses are the request in pieces small enough to quote, its first order first.
	Clauses []string
	Terms   Terms
	// Sequel is the terms of what is to be done last, after a "then".
	Sequel Terms
	// RuledOut is the terms that occur only in what is not to be done.
	RuledOut Terms
	Risks    Risk
}

// Want returns where w is asked for, or nil.
func (r *Request) Want(w Want) *Ask { return find(r.Wants, string(w)) }

// Has reports whether w is asked for.
func (r *Request) Has(w Want) bool { return r.Want(w) != nil }

// Ban returns where w is forbidden, or nil.
func (r *Request) Ban(w Want) *Ask { return find(r.Bans, string(w)) }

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
	return append(asks, Ask{name, quote})
}

// longFrom is the number of bytes of prose from which a request is Long.
const longFrom = 1500

// Read reads one message of the user's.
func Read(text string) *Request {
	r := &Request{Terms: Terms{}, Sequel: Terms{}}
	sentences, size := readSentences(text), 0
	for _, s := range sentences {
		size += len(s.Text)
		r.Terms.add(s)
		changed := r.Change
		r.readSentence(s)
		if r.Change && !changed {
			r.Clauses = append(s.clauses(), r.Clauses...)
		} else {
			r.Clauses = append(r.Clauses, s.clauses()...)
		}
	}
	r.Long, r.RuledOut = size > longFrom, ruledOut(sentences)
	r.Question = slices.ContainsFunc(sentences, sentence.asksQuestion)
	r.Lists = append(r.Lists, writtenLists(sentences)...)
	r.readListedFiles(sentences)
	r.Wants = slices.DeleteFunc(r.Wants, func(a Ask) bool { return find(r.Bans, a.Name) != nil })
	r.Files = slices.DeleteFunc(r.Files, func(a Ask) bool { return find(r.Protected, a.Name) != nil })
	return r
}

// ReadGoal reads a goal, which is stated as a fact to bring about: "the tests pass".
func ReadGoal(text string) *Request {
	r := Read(text)
	r.Change = true
	for _, s := range readSentences(text) {
		r.readCommands(s, "command-holds")
		if s.has("tests-hold") {
			r.Wants = add(r.Wants, string(PassTests), s.Text)
		}
	}
	return r
}

func (r *Request) readSentence(s sentence) {
	for _, w := range conditions {
		if s.has(string(w)) {
			r.Wants = add(r.Wants, string(w), s.Text)
		}
	}
	tentative, kept := s.has("tentative"), false
	for _, w := range deeds {
		switch m := s.moodOf(string(w)); {
		case m == absent:
		case s.keptForUser(w):
			kept = true
		case m == banned && s.bansOutright(w):
			r.Bans = add(r.Bans, string(w), s.Text)
		case m == ordered && !tentative:
			r.Wants, r.Change = add(r.Wants, string(w), s.Text), r.Change || w != RunTests && w != RunLint && w != RunTypes
		}
	}
	r.readPaths(s, tentative)
	if !kept {
		r.Risks |= s.risks(ordered)
	}
	changes := s.moodOf("change") == ordered || !tentative && s.imperative()
	r.Change, r.Orders = r.Change || changes, r.Orders+s.orders()
	if tentative || s.Block == prose.Row || s.Block == prose.Heading {
		return
	}
	r.Edits = r.Edits || s.moodOf("edit") == ordered
	for _, w := range goals {
		if s.has(string(w)) {
			r.Wants = add(r.Wants, string(w), s.Text)
		}
	}
	if span, ok := s.rule("then").Find(s.tokens, 0); ok {
		r.Sequel.add(sentence{tokens: s.tokens[span.End:]})
	}
	r.readCommands(s, "command-passes")
	r.Bars = append(r.Bars, s.bars()...)
	if r.Count == nil {
		r.Count = s.count()
	}
	if changes {
		r.Lists = append(r.Lists, s.namedLists()...)
	}
}

func ruledOut(sentences []sentence) Terms {
	out, rest := Terms{}, Terms{}
	for _, s := range sentences {
		from := 0
		for _, span := range s.rule("ruled-out").All(s.tokens) {
			out.add(sentence{tokens: s.tokens[span.Start:span.End]})
			rest.add(sentence{tokens: s.tokens[min(from, span.Start):span.Start]})
			from = span.End
		}
		rest.add(sentence{tokens: s.tokens[from:]})
	}
	for term := range rest {
		delete(out, term)
	}
	return out
}

func (s sentence) keptForUser(w Want) bool {
	span, _ := s.rule(string(w)).Find(s.tokens, 0)
	return s.before("own-before", span.Start)
}

// bansOutright tells "don't commit" from "don't commit the logs".
func (s sentence) bansOutright(w Want) bool {
	span, _ := s.rule(string(w)).Find(s.tokens, 0)
	end := span.End
	for end < len(s.tokens) && !s.tokens[end].EndsClause() && !s.after("next-order", end) {
		end++
	}
	object := Terms{}
	object.add(sentence{tokens: s.tokens[span.End:end]})
	return len(object) == 0 || s.after("outright-after", span.End)
}

func (r *Request) readCommands(s sentence, rule string) {
	for _, span := range s.rule(rule).All(s.tokens) {
		for _, t := range s.tokens[span.Start:span.End] {
			name := strings.ToLower(t.Text)
			switch {
			case t.Kind == prose.Code && strings.Contains(name, " "):
				r.Commands = add(r.Commands, t.Text, s.Text)
			case t.Kind != prose.Word && (strings.Contains(name, "test") || strings.Contains(name, "spec")):
				r.Wants = add(r.Wants, string(PassTests), s.Text)
			case t.Kind == prose.Code && !isFile(name):
				r.Commands = add(r.Commands, t.Text, s.Text)
			}
		}
	}
}

// Amend adds what a later message asks for. Where they clash, the later wins.
func (r *Request) Amend(later *Request) {
	if later.Has(Retraction) && later.Bans == nil && later.Protected == nil {
		r.retract(later)
	}
	r.Wants = override(r.Wants, later.Wants, later.Bans)
	r.Bans = override(r.Bans, later.Bans, later.Wants)
	r.Files = override(r.Files, later.Files, later.Protected)
	r.Protected = override(r.Protected, later.Protected, later.Files)
	r.Only, r.RuledOut = later.Only, later.RuledOut // any later word may widen the work
	r.Commands = override(r.Commands, later.Commands, nil)
	r.Lists = append(r.Lists, later.Lists...)
	if later.Bars != nil {
		r.Bars = later.Bars
	}
	if later.Count != nil {
		r.Count = later.Count
	}
	r.Change = r.Change || later.Change
	r.Edits, r.Orders = r.Edits || later.Edits, r.Orders+later.Orders
	r.Long = r.Long || later.Long
	r.Risks |= later.Risks
	if !later.Has(Retraction) || later.Change {
		r.Clauses = append(r.Clauses, later.Clauses...)
		r.Terms.Merge(later.Terms)
	}
}

// retract drops what later takes back. Only a named file is sure enough to
// drop by itself; otherwise every particular goes, since any may be meant.
func (r *Request) retract(later *Request) {
	for term := range later.Terms {
		delete(r.Terms, term)
	}
	named := func(a Ask) bool { return later.Terms.Has(baseName(a.Name)) }
	if slices.ContainsFunc(r.Files, named) {
		r.Files, r.Lists, r.Count = slices.DeleteFunc(r.Files, named), nil, nil
		return
	}
	*r = Request{Change: r.Change, Long: r.Long, Bans: r.Bans, Terms: r.Terms, Clauses: r.Clauses}
}

// Permit lifts the limits that the user has since agreed to go past.
func (r *Request) Permit() {
	r.Bans, r.Protected, r.Only, r.RuledOut = nil, nil, nil, nil
	r.Wants = slices.DeleteFunc(r.Wants, func(a Ask) bool {
		return a.Name == string(HandsOff) || a.Name == string(Checkpoint) || a.Name == string(KeepTests)
	})
}

func override(earlier, later, contrary []Ask) []Ask {
	earlier = slices.DeleteFunc(earlier, func(a Ask) bool { return find(contrary, a.Name) != nil })
	for _, a := range later {
		earlier = add(earlier, a.Name, a.Quote)
	}
	return earlier
}

// Clause returns the piece of the request that has most in common with terms.
func (r *Request) Clause(terms Terms) string {
	best, most := "", -1
	for _, clause := range r.Clauses[:min(len(r.Clauses), 60)] {
		if n := len(TermsOf(clause).Shared(terms)); n > most {
			best, most = clause, n
		}
	}
	return strings.TrimRight(best, ".。 ")
}
