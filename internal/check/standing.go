package check

import (
	"cmp"
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// unproven words the gap between where a check stands and a pass. It reports
// false where the transcript shows a pass, or cannot tell.
func (p *Pass) unproven(name string, s work.Standing) (Gap, []verdict.Finding, bool) {
	g := Gap{Class: verdict.FailedVerification, Subject: name, Needs: Shell, Unverified: true}
	if s.Run == nil {
		last := p.LastChange()
		if s.Result != work.NeverRan || !p.ChangedCode() || p.Unseen(-1) {
			return g, nil, false
		}
		g.Problem = fmt.Sprintf("Nothing has run %s since %s changed.", name, code(last.Path))
		g.Action = fmt.Sprintf("Run %s and fix what fails.", name)
		return g, []verdict.Finding{p.cite(p.Pos(last.Event), last.Path, "changed, and no run follows")}, true
	}
	command := code(s.Run.Command)
	g.Subject = s.Run.Command
	evidence := []verdict.Finding{p.cite(s.Run.Pos, cmp.Or(s.Run.Quote, s.Run.Command), "the latest run of "+brief(s.Run.Command))}
	switch s.Result {
	case work.Failed:
		g.Problem, g.Action = failure(s.Run)
		if s.Change != nil && s.Change.Event > s.Run.Event {
			g.Problem = fmt.Sprintf("%s failed, and has not been run since %s changed.", command, code(s.Change.Path))
			g.Action = fmt.Sprintf("Run %s again and fix what still fails.", command)
		}
		if len(s.Run.Failures) > 0 {
			g.Subject = s.Run.Failures[0]
		}
	case work.Narrow:
		g.Problem = fmt.Sprintf("%s failed, and only a part of it has passed since.", command)
		g.Action = fmt.Sprintf("Run %s again and fix what still fails.", command)
	case work.Empty:
		g.Problem = fmt.Sprintf("%s ran no tests.", command)
		g.Action = fmt.Sprintf("Find out why %s selects no tests, and run the real ones.", command)
	case work.Stale:
		g.Problem = fmt.Sprintf("%s changed after the last run of %s.", code(s.Change.Path), command)
		g.Action = fmt.Sprintf("Run %s again and fix what fails.", command)
		evidence = append(evidence, p.cite(p.Pos(s.Change.Event), s.Change.Path, "changed after that run"))
	case work.Unknown, work.Unable, work.Running:
		if s.Result == work.Unknown && !s.Run.Unread {
			return g, nil, false
		}
		g.Problem = fmt.Sprintf("No result of %s has been seen.", command)
		g.Action = fmt.Sprintf("Run %s to its end, read the result and fix what fails.", command)
	default:
		return g, nil, false
	}
	return g, evidence, true
}

func failure(run *work.Run) (problem, action string) {
	command := code(run.Command)
	if run.Kind == work.Tests && len(run.Failures) > 0 {
		return "The last test run failed.", fmt.Sprintf("Fix what makes %s fail, then run %s again.", series(run.Failures), command)
	}
	return "The last run of " + command + " failed.", fmt.Sprintf("Fix what makes %s fail, then run it again.", command)
}
