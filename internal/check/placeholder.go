package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// placeholder finds a file whose last version stands in for its content.
func placeholder(p *Pass) {
	const mostFiles = 20
	if p.Asked.Has(request.Stubs) || p.Asked.Has(request.Templates) || p.partial() {
		return
	}
	seen := map[string]bool{}
	for _, c := range slices.Backward(p.Work.Changes) {
		if len(seen) == mostFiles {
			return
		}
		if c.Failed || seen[c.Path] {
			continue
		}
		seen[c.Path] = true
		requested := slices.ContainsFunc(p.Asked.Files, func(a request.Ask) bool { return samePath(c.Path, a.Name) })
		call := p.Events[c.Event].Call
		// Some edit tools take an elision to mean "keep what is here".
		elides := c.Relevant && work.Overwrites(call)
		for _, written := range call.Changes {
			if !written.Whole || written.Path != c.Path {
				continue
			}
			if line := work.Placeholder(written.New, requested, elides); line != "" {
				problem := code(c.Path) + " was written with " + code(line) + " in place of its content."
				p.gap(Gap{
					Class: verdict.MissingArtifact, Subject: c.Path, Needs: Writing, Reason: problem, Problem: problem,
					Action: "Give " + code(c.Path) + " its full, real content.", Advisory: p.excused() || p.Unseen(c.Event) || !p.terse(),
				}, p.cite(p.Pos(c.Event), line, "written to "+brief(c.Path)))
				return
			}
		}
	}
}
