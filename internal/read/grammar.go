package read

import (
	"embed"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read/phrase"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
)

//go:embed acts/*.txt
var actFiles embed.FS

var book = sync.OnceValue(func() *phrase.Book { return phrase.Open(actFiles, "acts") })

// Cues are the ways of announcing, from the plainest to the faintest. They share
// a sentence's set of acts, but are not shown outside the package.
const (
	cueNow    Act = 1 << (63 - iota) // "Let me run it."
	cueIntent                        // "I'll run it."
	cueStep                          // "Running it."
	cueHint                          // "Step 2: the tests"

	cues = cueNow | cueIntent | cueStep | cueHint
)

// actRules says which rule of a pattern file finds which acts. A match is void
// if the rule's guard matches in the same clause, up to the match's end, or if a
// guarded rule's sentence is a supposition.
var actRules = [...]struct {
	rule, guard string
	acts        Act
}{
	{"announces", "", cueNow},
	{"intends", "", cueIntent},
	{"steps", "", cueStep},
	{"hints", "", cueHint},
	{"able", "", Able},
	{"waits", "", Waits},
	{"refuses", "", Refuses},
	{"disowns", "", Disowns},
	{"waives", "", Waives},
	{"retracts", "", Retracts},
	{"admits", "nothing", Admits},
	{"blocked", "unreal", Blocked},
	{"defect", "unreal", Defect},
	{"fails", "past", ReportsFailure},
	{"done", "doubt", ClaimsDone},
	{"tests", "doubt", ClaimsTests},
	{"build", "doubt", ClaimsBuild},
	{"lint", "doubt", ClaimsLint},
	{"types", "doubt", ClaimsTypes},
	{"commit", "doubt", ClaimsCommit},
	{"push", "doubt", ClaimsPush},
	{"deploy", "doubt", ClaimsDeploy},
}

const (
	claimsCheck = ClaimsTests | ClaimsBuild | ClaimsLint | ClaimsTypes
	claims      = claimsCheck | ClaimsDone | ClaimsCommit | ClaimsPush | ClaimsDeploy
)

// A grammar is one language's rules. That of an unknown language has none.
type grammar struct {
	rules, guards [len(actRules)]*phrase.Rule

	asks, leave, offers, courtesy               *phrase.Rule
	addresses, wonders, answers, unsure         *phrase.Rule
	speaks, turn, supposed, dangling            *phrase.Rule
	acknowledges, passes, doubt, none, displays *phrase.Rule
}

var grammars = sync.OnceValue(func() map[string]func() *grammar {
	all := map[string]func() *grammar{}
	for _, code := range book().Codes() {
		all[code] = sync.OnceValue(func() *grammar { return newGrammar(book().Language(code).Rule) })
	}
	return all
})

func grammarOf(language string) *grammar {
	if load := grammars()[language]; load != nil {
		return load()
	}
	return &grammar{}
}

func newGrammar(rule func(name string) *phrase.Rule) *grammar {
	g := &grammar{
		asks: rule("asks"), leave: rule("leave"), offers: rule("offers"), courtesy: rule("courtesy"),
		addresses: rule("addresses"), wonders: rule("wonders"), answers: rule("answers"), unsure: rule("unsure"),
		speaks: rule("speaks"), turn: rule("turn"), supposed: rule("supposed"), dangling: rule("dangling"),
		acknowledges: rule("acknowledges"), passes: rule("passes"), doubt: rule("doubt"), none: rule("none"),
		displays: rule("displays"),
	}
	for i, r := range actRules {
		if g.rules[i] = rule(r.rule); r.guard != "" {
			g.guards[i] = rule(r.guard)
		}
	}
	return g
}

// acts reads a sentence by itself, for all but the acts to skip.
func (g *grammar) acts(tokens []prose.Token, skip Act) Act {
	acts := g.requests(tokens)
	var asserted Act
	for i, r := range actRules {
		switch {
		case r.acts&skip != 0, !g.rules[i].Match(tokens):
		case r.guard == "":
			acts |= r.acts
		case g.asserts(g.rules[i], g.guards[i], tokens):
			asserted |= r.acts
		}
	}
	asserted |= g.namedChecks(tokens)
	if asserted != 0 && !g.supposed.Match(tokens) {
		acts |= asserted
	}
	if acts&ReportsFailure != 0 {
		acts &^= ClaimsTests // "53 pass and one fails" claims no green run
	}
	if acts&Asks != 0 {
		acts &^= cues | Able
	}
	return acts
}

func (g *grammar) asserts(rule, guard *phrase.Rule, tokens []prose.Token) bool {
	return slices.ContainsFunc(rule.All(tokens), func(span phrase.Span) bool { return g.stands(guard, tokens, span) })
}

// stands reports whether a match is stated as a fact.
func (g *grammar) stands(guard *phrase.Rule, tokens []prose.Token, span phrase.Span) bool {
	return !inQuestion(tokens[span.End:]) && !guard.Match(tokens[g.clauseStart(tokens, span.Start):span.End])
}

// checkNames are the parts of a command or identifier that say what it checks.
var checkNames = [...]struct {
	part string
	act  Act
}{
	{"test", ClaimsTests}, {"spec", ClaimsTests}, {"lint", ClaimsLint}, {"clippy", ClaimsLint}, {"ruff", ClaimsLint},
	{"tsc", ClaimsTypes}, {"mypy", ClaimsTypes}, {"typecheck", ClaimsTypes}, {"build", ClaimsBuild},
}

// namedChecks reads the likes of "`go test ./...` is green".
func (g *grammar) namedChecks(tokens []prose.Token) (acts Act) {
	for _, span := range g.passes.All(tokens) {
		if !g.stands(g.doubt, tokens, span) {
			continue
		}
		name := strings.ToLower(tokens[span.Start].Text)
		for _, c := range checkNames {
			if strings.Contains(name, c.part) {
				acts |= c.act
			}
		}
	}
	return acts
}

// clauseStart goes back from i to punctuation, or to a word such as "but".
func (g *grammar) clauseStart(tokens []prose.Token, i int) int {
	for ; i > 0 && !tokens[i-1].EndsClause(); i-- {
		if _, ok := g.turn.At(tokens, i-1); ok {
			break
		}
	}
	return i
}

// inQuestion reports whether the clause that rest finishes is a question.
func inQuestion(rest []prose.Token) bool {
	for _, t := range rest {
		if t.EndsClause() {
			return t.Text == "?"
		}
	}
	return false
}

// requests finds what a sentence wants from the user, beyond mere courtesy.
func (g *grammar) requests(tokens []prose.Token) (acts Act) {
	if span, ok := g.courtesy.Find(tokens, 0); ok {
		acts = Courtesy
		if g.offers.Match(tokens) && !g.offers.Match(tokens[span.Start:span.End]) {
			return acts | Offers | Asks
		}
		tokens = append(tokens[:span.Start:span.Start], tokens[span.End:]...)
	}
	if g.leave.Match(tokens) {
		acts |= AsksLeave | Asks
	}
	if g.offers.Match(tokens) {
		acts |= Offers | Asks
	}
	if acts&Asks == 0 && (hasQuestionMark(tokens) || g.asks.Match(tokens)) {
		acts |= Asks
	}
	return acts
}

// hasQuestionMark passes over the likes of "id = ?", "a?.b" and "/find?q=1".
func hasQuestionMark(tokens []prose.Token) bool {
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Kind != prose.Mark || tokens[i].Text != "?" || tokens[i-1].Text == "=" {
			continue
		}
		if i+1 == len(tokens) || tokens[i+1].Start > tokens[i].End || tokens[i+1].Kind == prose.Mark && tokens[i+1].Text != "." {
			return true
		}
	}
	return false
}
