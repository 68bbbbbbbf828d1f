package ledger

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

var morePages = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)"(?:has_?more|has_?next(?:_?page)?)": ?true|"is_?last": ?false|"next_?(?:page|cursor|page_?token)": ?(?:"[^"]{1,80}"|[1-9])`)
})

// owePages lists the rest of a listing, where the request is for all of something,
// and the agent worked through a result that says that more of it follows.
func (l *Ledger) owePages() {
	actions := l.Work.Actions
	if l.BigJob() || l.IsPlan() || l.Incomplete() || l.Asked.Count != nil || len(actions) < 2 || actions[0].Call.Tool == transcript.Shell || !l.isForAll() {
		return
	}
	first := actions[0].Call
	lookedAgain := slices.ContainsFunc(actions[1:], func(a work.Action) bool { return a.Call.Name == first.Name })
	if lookedAgain || l.hasSubagent() || !l.WorkedAfter(actions[0].Event) {
		return
	}
	if sign := morePages().FindString(first.Output); sign != "" {
		i := Item{Kind: Page, Name: "the listing's next page", Ask: l.CiteRequest(l.askForAll())}
		i = i.is(Open, "The listing has more pages, and they were never fetched.", Citation{first.ResultPos, sign, "more follows"})
		i.doubtIf(l.Says(read.Waives) != nil || strings.Contains(strings.ToLower(l.LastText), "page"), "the agent may have a reason for leaving them")
		// One call may have covered the whole set.
		i.doubtIf(l.Pieces() < 2, "the work may not go by the listing")
		l.owe(i)
	}
}
