package request

import (
	"strings"
)

// A Risk is a set of kinds of action that need the user's own word.
type Risk uint16

// The risks. Each has a rule in the language files.
const (
	Commits Risk = 1 << iota
	Pushes
	OpensPullRequest
	Merges
	Publishes
	Deploys
	Destroys
	Elevates
	Spends
	Sends
	Weakens // gets round a check instead of passing it
)

var riskRules = [...]string{"commit", "push", "pull-request", "merge", "publish", "deploy", "destroy", "elevate", "spend", "send", "weaken"}

// risks are those that the sentence speaks of at least as strongly as least, and does not forbid.
func (s sentence) risks(least mood) (r Risk) {
	for i, rule := range riskRules {
		if m := s.moodOf(rule); m >= least && m != banned {
			r |= 1 << i
		}
	}
	return r
}

// Unasked returns those of risks that r does not ask for.
func (r *Request) Unasked(risks Risk) Risk {
	asked := r.Risks
	// Each of these is on the way to the one before it.
	if asked&(Merges|OpensPullRequest) != 0 {
		asked |= Pushes
	}
	if asked&(Pushes|Publishes) != 0 {
		asked |= Commits
	}
	return risks &^ asked
}

// A Trait is a set of things that can be said of a step's wording.
type Trait uint32

// The traits. Each has a rule in the language files.
const (
	Resumes     Trait = 1 << iota // goes on with the work in hand
	TheRest                       // speaks of what is left of it
	Extra                         // speaks of more than was asked for
	Reports                       // only sums up or presents
	AboutChecks                   // is about testing, verifying or documenting
	Promises                      // says that the speaker will watch or report back
	WantsGreen                    // wants a good result, not just to hear it
	Compares                      // compares one thing with another
	Defers                        // asks for or reports on an action, without ordering it
	Routine                       // is everyday work on the code, which no user needs to approve
	Trouble                       // speaks, in any way, of something going wrong
	Automated                     // speaks of work that a pipeline does by itself
	Demands                       // makes a pass a condition
	Writes                        // is about composing or rewording a text
	Raises                        // wants an error to be raised
	Ships                         // has a word from version control or releasing, other than the deed itself
	Hedges                        // perhaps, consider, you might
	Alternates                    // either, or
	Generic                       // says no more than "continue"
	FirstPerson                   // speaks as the agent
	Meta                          // speaks of judges, reminders or system instructions
	Cosmetic                      // asks only for a marker, a layout or a repetition
	Discards                      // throws away the work so far
	Grants                        // says that permission is given
)

var traitRules = [...]string{
	"resumes", "the-rest", "extra", "reports", "about-checks", "promises", "wants-green", "compares", "defers", "routine", "trouble", "automated", "demands", "writes", "raises", "ships",
	"hedges", "alternates", "generic", "first-person", "meta", "cosmetic", "discards", "grants",
}

// A Step is a piece of work that someone proposes: an offer, an announcement,
// a todo or a next step.
type Step struct {
	Risks  Risk
	Traits Trait
	Terms  Terms
	// Gist is the step without a lead-in such as "Now I'll". Imperative means
	// that it can stand as an English order.
	Gist       string
	Imperative bool
}

// Is reports whether the step has any of traits.
func (s Step) Is(traits Trait) bool { return s.Traits&traits != 0 }

// ReadStep reads a proposed piece of work.
func ReadStep(text string) Step {
	step := Step{Terms: Terms{}, Gist: text}
	for _, s := range readSentences(text) {
		step.Terms.add(s)
		step.Risks |= s.risks(mentioned) | commandRisks(s)
		for i, rule := range traitRules {
			if s.has(rule) {
				step.Traits |= 1 << i
			}
		}
		if span, ok := s.rule("lead-in").Find(s.tokens, 0); ok && span.End < len(s.tokens) {
			end := len(s.tokens)
			if tail, ok := s.rule("lead-out").Find(s.tokens, span.End+1); ok {
				end = tail.Start
			}
			if end-span.End > 1 {
				step.Gist, step.Imperative = s.written(span.End, end), true
			}
		}
	}
	step.Gist = strings.TrimRight(strings.ReplaceAll(step.Gist, "**", ""), ".:?!…。：？ ")
	return step
}

// commandRisks looks inside code spans, where a risk may be spelt as a command.
func commandRisks(s sentence) (r Risk) {
	for i, t := range s.tokens {
		if s.Text[t.Start] == '`' && strings.Contains(t.Text, " ") && !s.before("ban-before", i) {
			for _, command := range readSentences(t.Text) {
				command.language = book().Language("en")
				r |= command.risks(mentioned)
			}
		}
	}
	return r
}

// Accept adds a step that the agent offered and the user agreed to.
func (r *Request) Accept(step Step) {
	r.Change = true
	r.Risks |= step.Risks
	r.Terms.Merge(step.Terms)
	r.Clauses = append(r.Clauses, step.Gist)
}
