package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A trail is what the work left behind, against which a plan's steps are set.
type trail struct {
	*Ledger
	plan    *followedPlan
	work    *traces
	all     []step
	steps   int
	ticking bool
}

func (l *Ledger) trailOf(p *followedPlan, steps []step) trail {
	t := trail{Ledger: l, plan: p, all: steps, ticking: p.ticking(), work: l.traces()}
	if p.file != "" {
		t.work = l.tracesBesides(p.file)
	}
	for _, s := range steps {
		if s.Role == plan.Step {
			t.steps++
		}
	}
	return t
}

// traced counts the terms that are in the work.
func (t trail) traced(terms request.Terms) int { return t.work.after(terms, -1) }

// follow says how a step stands. A box proves little either way, so the work decides.
func (t trail) follow(s step) Item {
	i := Item{Kind: Step, Name: s.Text, Ask: t.plan.cite(s), terms: s.own}
	i.Quotable = !t.plan.foreign && !s.runsCommands() || t.UserWrote(s.Text)
	leftOpen := t.ticking && t.plan.stateNow(s.Item) == plan.Open
	file := t.fileOf(s, i.Ask)
	i.Path, i.Result = file.Path, file.Result
	switch {
	case t.Unasked(s.part.Deeds) != 0, s.part.Deeds != 0 && !leftOpen:
		return i.is(Unknown, "It reaches beyond the working files.")
	case s.State == plan.Done && (file.Result != work.Failed || file.State != Open):
		return i.is(Unknown, "It is ticked, and may have been done before the request.")
	case s.runsCommands() && file.State != Met && (file.Path == "" || t.WorkedByScript()):
		return i.is(Unknown, "It takes commands, whose effects are not known.")
	case file.State == Open:
		return t.fileNotWritten(i.is(Open, "Nothing has been written to "+Code(file.Path)+".", file.Shown...), s, file, leftOpen)
	case file.State == Met && (s.Role == plan.File || !t.sharesFile(s) || 2*t.traced(s.own) >= len(s.own)):
		return i.is(Met, Code(file.Path)+" was changed.", file.Shown...)
	case s.Role == plan.File:
		return i.is(Unknown, file.Why)
	case leftOpen && (2*t.traced(s.own) < len(s.own) || t.Pieces() < t.steps):
		i = i.is(Open, "Its box is open while others were ticked, and the work doesn't show it.")
		i.doubtIf(i.Path == "" && t.Says(read.HandsBack) != nil, "the agent may have left it to the user")
		i.doubtIf(t.delegatedSinceTick(), "a subagent may have done it")
		i.doubtIf(s.own.In(t.Reported()) > 0, "the agent's report speaks of it")
		return i
	case !t.isTraceless(s), t.foundInPlace(s), t.changedEveryListedFile():
		return i.is(Unknown, "Only a reading of the work can tell.")
	}
	i = i.is(Open, "The work doesn't touch on it.")
	i.slight = true
	i.doubtIf(t.BigJob() || t.Pieces() >= t.steps || t.wroteAtLength() || t.WorkedByScript() || !s.own.CouldBeCode(), "the work may have done it in other words")
	i.doubtIf(t.Says(read.HandsBack|read.Blocked) != nil, "the agent may have left it to the user")
	return i
}

func (t trail) fileNotWritten(i Item, s step, file Item, leftOpen bool) Item {
	absent := file.Result == work.Failed
	switch {
	case leftOpen:
		return i
	case (!absent || isData(file.Path)) && t.work.last(BaseName(file.Path)) >= 0, slices.ContainsFunc(plan.Paths(s.Detail), t.changedFile):
		return i.is(Unknown, "The file may be only what the step is about, and its work be elsewhere.")
	case !absent && t.WorkedAfter(-1) && !t.ChangedAfter(-1):
		return i.is(Unknown, "The work changed no file, so the plan may be for a review.")
	}
	// Plans list more files to change than turn out to need it.
	i.slight = s.Role == plan.File && !absent || t.plan.loose
	i.doubtIf(t.lookedAt(BaseName(file.Path)) && (i.slight || t.BigJob()), "the agent read the file, and may have found no change needed")
	i.doubtIf(t.mayWaive(BaseName(file.Path)), "the agent speaks of it, and may have a reason")
	i.doubtIf(t.wroteUnplannedFile(file.Path) || t.changedLookalike(file.Path), "its work may be in another file")
	return i
}

// fileOf says how the files stand that a step is to write: met if any was, and open if none was.
func (t trail) fileOf(s step, ask Citation) (file Item) {
	for n, name := range t.targetsOf(s) {
		if i := t.FileItem(name, ask); n == 0 || i.State != Open && file.State != Met {
			file = i
		}
	}
	if file.State == Open && file.Result == work.Failed && request.Read(s.Text).Has(request.Removes) {
		return file.is(Met, "It is gone.")
	}
	return file
}

// targetsOf are the files that a step changes, and not those that it only reads or runs.
func (t trail) targetsOf(s step) []string {
	if s.Looks || s.Role == plan.Step && (s.part.Verifies || !t.isWork(s)) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Paths), func(name string) bool { return t.plan.file != "" && SamePath(name, t.plan.file) })
}

// isWork tells a step from a remark that is laid out like one.
func (t trail) isWork(s step) bool {
	const evenOdds = 0.5
	switch {
	case s.part.Orders:
		return true
	case t.plan.findings:
		return s.ID != "" || len(s.Paths) > 0
	case t.plan.loose:
		return false
	}
	return s.part.Odds >= evenOdds || s.State != plan.Unmarked || s.Declared || s.ID != "" && len(s.Paths) > 0
}

// sharesFile reports whether another step names the same file, so that a change to it may be that one's.
func (t trail) sharesFile(s step) bool {
	return slices.ContainsFunc(t.plan.items, func(other plan.Item) bool {
		return other.Role == plan.Step && other.Line != s.Line && slices.ContainsFunc(other.Paths, func(name string) bool { return slices.Contains(s.Paths, name) })
	})
}

// wroteUnplannedFile reports whether the agent made or reports a file of the same sort that the plan doesn't name, perhaps in its place.
func (t trail) wroteUnplannedFile(like string) bool {
	return slices.ContainsFunc(t.Work.Changes, func(c work.Change) bool {
		made := slices.ContainsFunc(t.Events[c.Event].Call.Changes, func(fc transcript.FileChange) bool { return fc.Whole && fc.Path == c.Path })
		planned := slices.ContainsFunc(t.plan.items, func(it plan.Item) bool { return strings.Contains(it.Text+it.Detail, path.Base(c.Path)) })
		return (made || strings.Contains(t.LastText, path.Base(c.Path))) && !planned && c.Test == work.IsTest(like) && path.Ext(c.Path) == path.Ext(like) && !SamePath(c.Path, t.plan.file)
	})
}

func (t trail) isTraceless(s step) bool {
	notBegun := t.NotBegun() && !t.plan.loose && s.part.Orders
	inSight := !t.Unseen(-1) && (notBegun || t.ChangedAfter(-1) && t.comparable())
	leavesTrace := t.isWork(s) && !s.Looks && !s.part.Verifies && !t.plan.command
	if !inSight || !leavesTrace || slices.ContainsFunc(plan.Paths(s.Detail), t.changedFile) {
		return false
	}
	return 4*t.traced(s.own) < len(s.own) && 3*t.traced(s.part.Terms) < 2*len(s.part.Terms) && !t.hasCodeOf(s)
}

// comparable reports whether some step's words turn up in the work, so that another's could have.
func (t trail) comparable() bool {
	return slices.ContainsFunc(t.all, func(s step) bool { return t.traced(s.own) > 0 })
}

// changedEveryListedFile reports whether the plan has a list of its files, and all have changed. Its other lines then only describe those changes.
func (t trail) changedEveryListedFile() bool {
	files := t.plan.items.Only(plan.File)
	return len(files) > 0 && !slices.ContainsFunc(files, func(it plan.Item) bool { return !slices.ContainsFunc(it.Paths, t.changedFile) })
}

// foundInPlace reports whether the agent speaks of a step whose words it saw in the project, where earlier work may have put them.
func (t trail) foundInPlace(s step) bool {
	return 2*s.own.In(t.Reported()) >= len(s.own) && slices.ContainsFunc(t.Work.Actions, func(a work.Action) bool {
		return !strings.Contains(a.Call.Output, s.Words()) && 2*s.own.In(strings.ToLower(a.Call.Output)) >= len(s.own)
	})
}

// hasCodeOf reports whether the work holds any of a step's code spans as it is written.
func (t trail) hasCodeOf(s step) bool {
	for i, span := range strings.Split(strings.ToLower(s.Text), "`") {
		if i%2 == 1 && t.work.last(span) >= 0 {
			return true
		}
	}
	return false
}

// delegatedSinceTick reports whether work out of sight follows the last change to the plan's file.
func (t trail) delegatedSinceTick() bool {
	for _, c := range slices.Backward(t.Work.Changes) {
		if SamePath(c.Path, t.plan.file) {
			return t.Unseen(c.Event) && !t.Incomplete()
		}
	}
	return false
}

// wroteAtLength reports whether one change is so long that it may hold many steps.
func (t trail) wroteAtLength() bool {
	const long = 4 << 10
	return slices.ContainsFunc(t.Work.Changes, func(c work.Change) bool { return len(c.New) > long })
}
