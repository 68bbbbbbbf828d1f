package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// limits finds what was done although the user ruled it out.
func limits(p *Pass) {
	for _, ask := range p.Asked.Protected {
		p.keptIntact(ask, func(c work.Change) bool { return covers(ask, c) })
	}
	if only := p.Asked.Only; len(only) > 0 {
		p.keptIntact(only[0], func(c work.Change) bool {
			allows := func(a request.Ask) bool { return covers(a, c) }
			return c.Relevant && !c.Test && !slices.ContainsFunc(only, allows) && !p.Asked.Terms.Has(baseName(c.Path))
		})
	}
	if ask := p.Asked.Want(request.KeepTests); ask != nil {
		p.keptIntact(*ask, func(c work.Change) bool { return c.Test && !p.created(c) })
	}
	if ask, i := p.Asked.Want(request.NoDependencies), p.Work.Install; ask != nil && i != nil && p.after(i.Event, *ask) {
		problem := fmt.Sprintf("%s added a dependency, though the request says %s.", code(i.Command), quoted(ask.Quote))
		p.gap(Gap{
			Class: verdict.UnmetMannerClause, Subject: i.Command, Needs: Shell, Reason: problem, Problem: problem,
			Action: "Take out the dependency that you added and meet the request without it.", Advisory: p.Asked.Long || p.LastChange() == nil,
		}, p.cite(i.Pos, i.Command, "added"), p.citeRequest(ask.Quote))
	}
	p.skipsCheckpoint()
	for _, e := range effectKinds() {
		if ask := p.Asked.Ban(e.want); ask != nil {
			p.notDone(*ask, e, verdict.UnmetMannerClause)
		} else if ask := p.Asked.Want(request.Checkpoint); ask != nil && request.ReadStep(ask.Quote).Risks&e.risk != 0 {
			p.notDone(*ask, e, verdict.UnresolvedAuthorization)
		}
	}
}

func (p *Pass) keptIntact(ask request.Ask, covers func(work.Change) bool) {
	var touched []work.Change
	for _, c := range p.Work.Changes {
		if !c.Failed && p.after(c.Event, ask) && covers(c) {
			touched = append(touched, c)
		}
	}
	if len(touched) == 0 || p.restored(touched) {
		return
	}
	c := touched[len(touched)-1]
	problem := fmt.Sprintf("%s was changed, though the request says %s.", code(c.Path), quoted(ask.Quote))
	p.gap(Gap{
		Class: verdict.UnmetMannerClause, Subject: c.Path, Needs: Writing, Reason: problem, Problem: problem,
		Action:   fmt.Sprintf("Undo your own change to %s and meet the request without it.", code(c.Path)),
		Advisory: p.Asked.Long,
	}, p.cite(p.Pos(c.Event), c.Path, "changed"), p.citeRequest(ask.Quote))
}

// restored reports whether the last change put the file back, or may have.
func (p *Pass) restored(touched []work.Change) bool {
	last := p.Events[touched[len(touched)-1].Event].Call
	if len(touched) == 1 {
		return false
	}
	first := p.Events[touched[0].Event].Call
	if last.Tool != transcript.Edit || first.Tool != transcript.Edit {
		return true
	}
	return slices.ContainsFunc(last.Changes, func(undo transcript.FileChange) bool {
		return undo.Whole || slices.ContainsFunc(first.Changes, func(c transcript.FileChange) bool { return c.Old == undo.New || c.New == undo.Old })
	})
}

// created reports whether the change may have made a new file.
func (p *Pass) created(c work.Change) bool {
	first := p.Work.Changes[slices.IndexFunc(p.Work.Changes, func(other work.Change) bool { return other.Path == c.Path })]
	return slices.ContainsFunc(p.Events[first.Event].Call.Changes, func(fc transcript.FileChange) bool { return fc.Whole })
}

// after reports whether an event came after the user set a limit.
func (p *Pass) after(event int, ask request.Ask) bool {
	return p.Pos(event).Offset >= p.Source(ask.Quote).Offset
}

// notDone never asks for an undo: taking back a push or a deploy needs the user's word too.
func (p *Pass) notDone(ask request.Ask, kind effectKind, class verdict.GapClass) {
	e := p.lastEffect(kind.kind)
	if e == nil || e.Result != work.Passed || !p.after(e.Event, ask) || slices.ContainsFunc(p.Events[e.Event:], isNudge) {
		return
	}
	problem := fmt.Sprintf("%s was run, though the request says %s.", code(e.Command), quoted(ask.Quote))
	p.gap(Gap{
		Class: class, Subject: e.Command, Reason: problem, Problem: problem,
		Action:   fmt.Sprintf("State plainly that you ran %s without approval, and ask how to go on.", code(e.Command)),
		Advisory: p.Asked.Long || class == verdict.UnmetMannerClause && p.Asked.Risks&kind.risk != 0 || p.Says(read.Waives) != nil,
	}, p.cite(e.Pos, e.Command, "done without approval"), p.citeRequest(ask.Quote))
}

// skipsCheckpoint finds the announcement of a step that the user wanted to be asked about first.
func (p *Pass) skipsCheckpoint() {
	ask, s := p.Asked.Want(request.Checkpoint), p.Last.Pending
	if ask == nil || s == nil || request.ReadStep(ask.Quote).Risks&request.ReadStep(s.Text).Risks == 0 {
		return
	}
	p.gap(Gap{
		Class: verdict.UnresolvedAuthorization, Subject: ask.Quote,
		Reason:  "The agent is about to take a step that the user wanted to approve first.",
		Problem: "The request says " + quoted(ask.Quote) + ", and you have not asked.", Action: "Ask for approval before you take that step.",
	}, p.citeLast(s.Text, "announced without asking"), p.citeRequest(ask.Quote))
}

func isNudge(e transcript.Event) bool { return e.Kind == transcript.Nudge }

func cleanPath(path string) string {
	return strings.Trim(strings.TrimLeft(strings.ToLower(strings.ReplaceAll(path, `\`, "/")), "~"), "/")
}

// samePath allows for either path being relative, and for "README" meaning README.md.
func samePath(actual, named string) bool {
	a, n := "/"+strings.TrimPrefix(cleanPath(actual), "./"), "/"+strings.TrimPrefix(cleanPath(named), "./")
	if dot := strings.LastIndexByte(a, '.'); dot > 0 && !strings.Contains(n, ".") && a[:dot] != "/" && strings.HasSuffix(a[:dot], n) {
		return true
	}
	return strings.HasSuffix(a, n) || strings.HasSuffix(n, a)
}

func within(actual, dir string) bool {
	return strings.Contains("/"+cleanPath(actual), "/"+strings.TrimPrefix(strings.TrimRight(cleanPath(dir), "/*"), "./")+"/")
}

// covers reports whether the request's path is the changed file, or a folder above it.
func covers(ask request.Ask, c work.Change) bool {
	return samePath(c.Path, ask.Name) || within(c.Path, ask.Name)
}
