package ledger

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// A trail is what the work left behind, against which a plan's steps are set.
type trail struct {
	*Ledger
	plan *followedPlan
	// work is all that was written and run, in lower case.
	work func() string
	// holds remembers which terms are in work.
	holds   map[string]bool
	all     []step
	steps   int
	ticking bool
}

func (l *Ledger) trailOf(p *followedPlan, steps []step) trail {
	t := trail{Ledger: l, plan: p, all: steps, ticking: p.ticking(), work: sync.OnceValue(func() string { return l.workBesides(p.file) }), holds: map[string]bool{}}
	for _, s := range steps {
		if s.Role == plan.Step {
			t.steps++
		}
	}
	return t
}

// traces counts the terms that are in the work.
func (t trail) traces(terms request.Terms) (n int) {
	for term := range terms {
		if _, known := t.holds[term]; !known {
			t.holds[term] = strings.Contains(t.work(), term)
		}
		if t.holds[term] {
			n++
		}
	}
	return n
}

// workBesides leaves out the plan's own file, since a tick repeats an item's words.
func (l *Ledger) workBesides(planFile string) string {
	var b strings.Builder
	for _, a := range l.Work.Actions {
		ticks := planFile != "" && strings.Contains(a.Call.Command, path.Base(planFile)) && !strings.ContainsAny(a.Call.Command, "&\n")
		if !Counts(a) || ticks {
			continue
		}
		if len(a.Call.Changes) == 0 {
			b.WriteString(strings.ToLower(a.Call.Name + "\n" + a.Call.Input + "\n" + a.Call.Command + "\n"))
		}
		for _, c := range a.Call.Changes {
			if planFile == "" || !SamePath(c.Path, planFile) {
				b.WriteString(strings.ToLower(c.Path + "\n" + c.Old + "\n" + c.New + "\n"))
			}
		}
	}
	return b.String()
}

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
	case file.State == Open:
		return t.fileNotWritten(i.is(Open, "Nothing has been written to "+Code(file.Path)+".", file.Shown...), s, file, leftOpen)
	case file.State == Met && (s.Role == plan.File || !t.sharesFile(s) || 2*t.traces(s.own) >= len(s.own)):
		return i.is(Met, Code(file.Path)+" was changed.", file.Shown...)
	case s.Role == plan.File:
		return i.is(Unknown, file.Why)
	case s.runsCommands():
		return i.is(Unknown, "Its commands may reach beyond the working files.")
	case leftOpen && (2*t.traces(s.own) < len(s.own) || t.Pieces() < t.steps):
		i = i.is(Open, "Its box is open while others were ticked, and the work doesn't show it.")
		i.doubtIf(t.delegatedSinceTick(), "a subagent may have done it")
		i.doubtIf(s.own.In(t.Reported()) > 0 && t.piecesBesidesTicks() >= t.steps, "the agent's report speaks of it")
		return i
	case !t.isTraceless(s), t.foundInPlace(s), t.changedEveryListedFile():
		return i.is(Unknown, "Only a reading of the work can tell.")
	}
	i = i.is(Open, "The work doesn't touch on it.")
	i.slight = true
	i.doubtIf(t.BigJob() || t.Pieces() >= t.steps || t.wroteAtLength() || t.WorkedByScript() || !s.own.CouldBeCode(), "the work may have done it in other words")
	i.doubtIf(t.speaksOf(s), "the agent speaks of it as someone else's")
	return i
}

func (t trail) fileNotWritten(i Item, s step, file Item, leftOpen bool) Item {
	absent := file.Result == work.Failed
	switch {
	case leftOpen:
		return i
	case !absent && strings.Contains(t.work(), BaseName(file.Path)), slices.ContainsFunc(plan.Paths(s.Detail), t.changedFile):
		return i.is(Unknown, "The file may be only what the step is about, and its work be elsewhere.")
	case !absent && t.WorkedAfter(-1) && !t.ChangedAfter(-1):
		return i.is(Unknown, "The work changed no file, so the plan may be for a review.")
	}
	// Plans list more files to change than turn out to need it.
	i.slight = s.Role == plan.File && !absent || t.plan.loose
	i.doubtIf(t.lookedAt(BaseName(file.Path)) && (i.slight || t.BigJob()), "the agent read the file, and may have found no change needed")
	i.doubtIf(t.mayWaive(BaseName(file.Path)), "the agent speaks of it, and may have a reason")
	i.doubtIf(t.doneElsewhere(s) || t.wroteUnplannedFile(file.Path) || t.changedLookalike(file.Path), "its work may be in another file")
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
	if s.Role == plan.Step && (s.Looks || s.part.Verifies || !t.isWork(s)) {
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

// speaksOf reports whether the last message says that something, or this very step, is up to the user.
func (t trail) speaksOf(s step) bool {
	return t.Says(read.HandsBack|read.Blocked) != nil || slices.ContainsFunc(t.Last.Sentences, func(said read.Sentence) bool {
		if said.Does(read.ClaimsDone|openWork) || !strings.Contains(said.Text, " you") {
			return false
		}
		named, scope := t.plan.items.Within(said.Text)
		return scope == plan.Part && slices.ContainsFunc(named, func(it plan.Item) bool { return it.Line == s.Line })
	})
}

// doneElsewhere reports whether most of a step's words, other than its files' names, are in the work.
func (t trail) doneElsewhere(s step) bool {
	words := request.Terms{}
	words.Merge(s.own)
	for _, name := range s.Paths {
		for term := range request.TermsOf("`" + name + "`") {
			delete(words, term)
		}
	}
	return len(words) > 1 && 3*t.traces(words) > 2*len(words)
}

func (t trail) isTraceless(s step) bool {
	notBegun := t.NotBegun() && !t.plan.loose && s.part.Orders
	inSight := !t.Unseen(-1) && (notBegun || t.ChangedAfter(-1) && t.comparable())
	leavesTrace := t.isWork(s) && !s.Looks && !s.part.Verifies && !t.plan.command
	if !inSight || !leavesTrace || slices.ContainsFunc(plan.Paths(s.Detail), t.changedFile) {
		return false
	}
	return 4*t.traces(s.own) < len(s.own) && 3*t.traces(s.part.Terms) < 2*len(s.part.Terms) && !t.hasCodeOf(s)
}

// comparable reports whether some step's words turn up in the work, so that another's could have.
func (t trail) comparable() bool {
	return slices.ContainsFunc(t.all, func(s step) bool { return t.traces(s.own) > 0 })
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
		if i%2 == 1 && strings.Contains(t.work(), span) {
			return true
		}
	}
	return false
}

// wroteAtLength reports whether so much was written that it may hold many steps, or that the transcript keeps only a part.
func (t trail) wroteAtLength() bool {
	const long = 8 << 10
	return len(t.work()) > long
}

func (t trail) piecesBesidesTicks() int {
	n := t.Pieces()
	for _, c := range t.Work.Changes {
		if SamePath(c.Path, t.plan.file) {
			n--
		}
	}
	return n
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
