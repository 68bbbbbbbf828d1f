package check

import (
	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

func step(problem, action nudge.Text) nudge.Step { return nudge.Step{Problem: problem, Action: action} }

func fileName(path string) nudge.Text { return nudge.Name(path).Or(nudge.Say("that file")) }

func checkName(kind work.CheckKind) nudge.Text {
	switch kind {
	case work.Tests:
		return nudge.Say("the tests")
	case work.Build:
		return nudge.Say("the build")
	case work.Types:
		return nudge.Say("the type check")
	case work.Lint:
		return nudge.Say("the linter")
	}
	return nudge.Say("the check")
}

func deedName(d deed.Deed) nudge.Text {
	switch d {
	case deed.Commit:
		return nudge.Say("commit")
	case deed.Tag:
		return nudge.Say("tag")
	case deed.Push:
		return nudge.Say("push")
	case deed.PullRequest:
		return nudge.Say("pull request")
	case deed.Merge:
		return nudge.Say("merge")
	case deed.Publish:
		return nudge.Say("release")
	case deed.Deploy:
		return nudge.Say("deploy")
	}
	return nudge.Say("step")
}

// unproven is the gap between where a check stands and a pass.
func unproven(p *Pass, i ledger.Item) Gap {
	g := Gap{Class: verdict.FailedVerification, Subject: i.Name, Needs: ledger.Shell}
	// No earlier turn can have checked a change that was made in this one.
	g.Direct = i.Run != nil || i.Command != "" && p.ChangedCode()
	command, kind, failures := i.Command, i.Check, []string(nil)
	if i.Run != nil {
		command, kind, failures = i.Run.Command, i.Run.Kind, i.Run.Failures
		g.Subject, g.Size = command, len(failures)
	}
	name := nudge.Command(p.Ledger, command).Or(nudge.Command(p.Ledger, i.Command)).Or(checkName(kind))
	g.Label = nudge.Say("a pass of %s", name)
	again := nudge.Say("Run %s again and fix what fails.", name)
	switch i.Result {
	case work.NeverRan:
		g.Step = step(nudge.Say("Nothing has run %s since the last change.", name), nudge.Say("Run %s and fix what fails.", name))
	case work.Failed:
		g.Step = step(nudge.Say("The last run of %s failed.", name), again)
		if p.StillRed(i) {
			g.Action = nudge.Say("Fix what makes %s fail, then run that check again.", name)
		}
		if named := nudge.Names(failures); kind == work.Tests && p.StillRed(i) && !named.IsZero() {
			g.Subject, g.Step = failures[0], step(nudge.Say("The last test run failed."), nudge.Say("Fix what makes %s fail, then run %s again.", named, name))
		}
	case work.Narrow:
		g.Step = step(nudge.Say("A run of %s failed, and only a part of it has passed since.", name), again)
	case work.Empty:
		g.Step = step(nudge.Say("The last run of %s found no tests.", name), nudge.Say("Find out why no tests are selected, and run the real ones."))
	case work.Stale:
		g.Step = step(nudge.Say("The code changed after the last run of %s.", name), again)
	default:
		g.Step = step(nudge.Say("No result of %s has been seen.", name), nudge.Say("Run %s to the end, read the result and fix what fails.", name))
	}
	return g
}
