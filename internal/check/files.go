package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func files() Check {
	return Check{"files", "Never wrote a requested file", "A file that the request names as an output, or the tests that it asks for, were never written.", func(p *Pass) {
		for i := range p.Open(ledger.File) {
			name := nudge.Name(i.Path).Or(nudge.Say("the file in %s", nudge.Quote(p.Ledger, i.Ask.Quote))).Or(nudge.Say("a requested file"))
			claimed := slices.ContainsFunc(p.Last.Sentences, func(s read.Sentence) bool {
				return s.Does(read.ClaimsDone) && !s.Does(read.Admits) && strings.Contains(strings.ToLower(s.Text), ledger.BaseName(i.Path))
			})
			p.open(i, Gap{
				Class: verdict.MissingArtifact, Needs: ledger.Writing, Contradiction: claimed, Label: name,
				Reason: "The request asks for " + ledger.Code(i.Path) + ". " + i.Why,
				Step:   step(nudge.Say("Nothing has been written to %s.", name), nudge.Say("Write %s as requested.", name)),
			}).
				dropIf(p.Excused(request.TermsOf("`"+i.Path+"`")), excused)
		}
		for i := range p.Open(ledger.NewTests) {
			p.open(i, Gap{
				Class: verdict.MissingArtifact, Needs: ledger.Writing, Label: nudge.Say("the requested tests"),
				Reason: "The request asks for tests, and none was written.",
				Step: step(nudge.Say("No test has been written."),
					nudge.Say("Write the tests that this asks for: %s.", nudge.Quote(p.Ledger, i.Ask.Quote)).Or(nudge.Say("Write the requested tests."))),
			}).dropIf(p.Excused(nil), excused)
		}
	}}
}
