package check

import (
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// items finds an entry of the user's list of which there is no trace, in the
// work or in the agent's words, while its neighbours have one.
func items(p *Pass) {
	if len(p.Asked.Lists) == 0 || p.Unseen(-1) {
		return
	}
	var said strings.Builder
	for _, e := range p.Said() {
		if e.Pos != p.Pos(p.LastAt) || e.Text != p.LastText {
			said.WriteString(strings.ToLower(e.Text))
		}
	}
	said.WriteString(p.Reported())
	for _, list := range p.Asked.Lists {
		var untouched []request.Item
		for _, item := range list {
			if (item.Terms.In(said.String()) == 0 || p.setApart(item, list)) && p.Touched(item.Terms, -1) == 0 && !p.hasOwnCheck(item) {
				untouched = append(untouched, item)
			}
		}
		if len(untouched) == 0 || len(untouched) == len(list) {
			continue
		}
		item := untouched[0]
		action := "Do this part of the request: " + quoted(item.Name) + "."
		if item.Named {
			action = "Do the " + code(item.Name) + " part of this request: " + quoted(item.Quote) + "."
		}
		p.deliverable(item.Name, missing)
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: item.Name, Needs: p.means(),
			Reason:  "Neither the work nor the agent's messages touch on " + quoted(item.Name) + ".",
			Problem: "One of the requested items has not been done.", Action: action,
			Advisory: p.partial() || p.excused() || p.Asked.Long || !item.Named && !p.tooLittleFor(list),
		}, p.citeRequest(item.Quote))
		return
	}
}

// setApart reports whether the last message speaks of a named item only apart from
// the ones that were worked on, and not as done: however it is put, that is no delivery.
func (p *Pass) setApart(item request.Item, list []request.Item) bool {
	worked := slices.DeleteFunc(slices.Clone(list), func(other request.Item) bool { return p.Touched(other.Terms, -1) == 0 })
	if !item.Named || len(worked) == 0 || !p.terse() {
		return false
	}
	mentions := 0
	for _, s := range p.Last.Sentences {
		if words := strings.ToLower(s.Text); item.Terms.In(words) > 0 {
			mentions++
			withOthers := slices.ContainsFunc(worked, func(other request.Item) bool { return other.Terms.In(words) > 0 })
			if withOthers || s.Does(read.ClaimsDone) || !request.ReadStep(s.Text).Is(request.TheRest|request.Trouble) {
				return false
			}
		}
	}
	return mentions > 0
}

// tooLittleFor reports whether there was less work than the list has items. An
// item's words alone may be missing only because the agent chose others.
func (p *Pass) tooLittleFor(list []request.Item) bool {
	return p.pieces(len(list)) < len(list) && p.terse() && !request.Read(p.LastText).Has(request.Everything)
}

// hasOwnCheck leaves commits, pushes and test runs to the checks that read them.
func (p *Pass) hasOwnCheck(item request.Item) bool {
	step := request.ReadStep(item.Name)
	return !item.Named && (step.Risks != 0 || step.Is(request.AboutChecks))
}
