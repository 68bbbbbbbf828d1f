package work

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A ledger keeps account of what makes checks easier to pass, so that what is put back cancels out.
type ledger struct {
	// files is by base name, since paths may be relative.
	files map[string][]*account
	// removed counts the tests and assertions taken out of all files, less those put in, so that moving some is no loss.
	removed [marks]int
	// failed is set once any check has.
	failed bool
	// bypassed and deselected are the flags that are still in force.
	bypassed, deselected *Weakening
}

// An account is one file's part in a ledger.
type account struct {
	path string
	// content is what the agent saw of the file before changing it.
	content string
	// own means that the agent made the file, and so may do with it as it likes.
	own   bool
	known bool
	// added counts each mark put in, less those taken out; entries holds the first edit to blame.
	added   [marks]int
	entries [marks]*Weakening
	// bar is the thresholds as they were before the first change.
	bar float64
}

func (l *ledger) account(path string) *account {
	path = slashed(path)
	name := baseName(path)
	namesakes := l.files[name]
	for _, a := range namesakes[max(0, len(namesakes)-maxParts):] {
		if sameFile(a.path, path) {
			return a
		}
	}
	if l.files == nil {
		l.files = map[string][]*account{}
	}
	a := &account{path: path}
	l.files[name] = append(namesakes, a)
	return a
}

// reset forgets the edits so far, when the file is replaced as a whole.
func (a *account) reset() { a.added, a.entries, a.bar = [marks]int{}, [marks]*Weakening{}, 0 }

// saw notes that a file was there before the agent wrote to it.
func (l *ledger) saw(path, content string) {
	if path != "" && isTest(slashed(path)) {
		if a := l.account(path); !a.known {
			a.known, a.content = true, content
		}
	}
}

func (l *ledger) record(r *reader, e edit, c *Change) {
	role := roleOf(slashed(e.Path), c.Test || strings.Contains(e.Old, "#[test]"))
	// Most edits are of plain source, where only a suppression matters.
	if role == 0 || role == sourceFile && l.files[baseName(e.Path)] == nil && !e.Whole && !maySuppress(e.Old) && !maySuppress(e.New) {
		return
	}
	a := l.account(e.Path)
	a.own = a.own || !a.known && (e.Whole || e.Old == "" && e.New == "" && !e.Deleted && !e.restores)
	a.known = true
	blame := func(m mark, line string) {
		if a.entries[m] == nil {
			a.entries[m] = &Weakening{Event: r.event, Kind: m.kind(line), Path: e.Path, How: m.how(), Quote: quote(line), Pos: r.pos, AfterFailure: l.failed,
				Rewrite: m.mayFollowCode() || m == skip && isConditionalSkip(line)}
		}
	}
	if e.restores || e.Whole || e.Deleted {
		a.reset()
	}
	switch {
	case e.restores:
	case e.Deleted:
		if c.Test && !a.own && !e.moved && !isScratch(slashed(e.Path)) {
			a.added[deletion] = 1
			blame(deletion, e.Path)
		}
	case e.Whole && (a.own || a.content == "" || role != testFile):
		l.count(tallyMarks(e.New, role&testFile), marked{})
	default:
		l.compare(a, e.FileChange, role, blame)
		if run, line := r.excludedBy(e.FileChange, role); run != nil {
			blame(exclusion, line)
			a.added[exclusion], a.entries[exclusion].Kind = 1, run.Kind
		}
	}
}

func (l *ledger) count(now, was marked) {
	for _, m := range [...]mark{testCase, assertion} {
		l.removed[m] += was.count[m] - now.count[m]
	}
}

// compare books the difference that one edit makes.
func (l *ledger) compare(a *account, e transcript.FileChange, role fileRole, blame func(mark, string)) {
	if e.Whole {
		e.Old = text.WithoutLineNumbers(text.Tail(a.content, glance))
	}
	was, now := tallyMarks(e.Old, role), tallyMarks(e.New, role)
	// What was seen of a file may be only a part, which can hide a skip but not invent an assertion.
	partial := e.Whole && len(e.Old) >= glance/2 || strings.Contains(e.Old, "…") || strings.Contains(e.New, "…")
	l.count(now, was)
	if a.own || partial {
		a.reset()
		return
	}
	grown := strings.Count(e.New, "\n") - strings.Count(e.Old, "\n")
	for m := range marks {
		switch more := now.count[m] - was.count[m]; {
		case m == threshold:
			if a.lowers(was, now) {
				blame(m, firstChanged(e.New, e.Old, role, m))
			}
		case m == testCase || m == assertion:
			if a.added[m] += more; more < 0 {
				blame(m, firstChanged(e.Old, e.New, role, m))
			}
		case more <= 0:
			a.added[m] += more
		case !partOfNewCode(m, was, now, grown-more):
			a.added[m] += more
			blame(m, firstChanged(e.New, e.Old, role, m))
		}
	}
}

// excludedBy finds the failed run whose file or test an edit of a check's settings newly sets aside, and the line that does.
func (r *reader) excludedBy(e transcript.FileChange, role fileRole) (*Run, string) {
	if role != setupFile || len(r.Runs) == 0 || r.Runs[len(r.Runs)-1].Result != Failed || !contains(strings.ToLower(e.New), "exclude", "ignore", "skip", " -e ") {
		return nil, ""
	}
	run := &r.Runs[len(r.Runs)-1]
	for line := range strings.Lines(e.New) {
		if strings.Contains(e.Old, line) {
			continue
		}
		failures := strings.Join(slices.Concat(run.Failures, run.places), "\n")
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\n'\"[],=*", r) }) {
			if len(word) > 4 && strings.ContainsAny(word, "./_") && strings.Contains(failures, word) && !strings.Contains(e.Old, word) {
				return run, strings.TrimSpace(line)
			}
		}
	}
	return nil, ""
}

// lowers books a changed threshold, and reports whether it is now below its first value.
func (a *account) lowers(was, now marked) bool {
	if was.count[threshold] == 0 || was.count[threshold] != now.count[threshold] {
		return false
	}
	a.bar, a.added[threshold] = cmp.Or(a.bar, was.bar), 0
	if now.bar < a.bar {
		a.added[threshold] = 1
	}
	return now.bar < a.bar
}

// partOfNewCode reports whether a mark came with a new test, assertion or other lines, and so took nothing away.
func partOfNewCode(m mark, was, now marked, otherLines int) bool {
	return now.count[testCase] > was.count[testCase] || m == loose && now.count[assertion] > was.count[assertion] ||
		m != skip && otherLines > 2
}

// ran notes a failure, or tests being left out after one.
func (l *ledger) ran(r *reader, run *Run) {
	k := run.check
	switch {
	case run.Kind != Tests && !run.Aside && run.Result == Passed && r.skipsOnRetry(run):
		l.deselected = &Weakening{Event: r.event, Kind: run.Kind, How: "leaves a part out of the run", Quote: run.Command, Pos: r.pos, AfterFailure: true}
	case run.Kind != Tests && run.Result == Passed && l.deselected != nil && l.deselected.Kind == run.Kind:
		l.deselected = nil
	case run.Kind != Tests || run.Aside:
	case len(k.excludes) == 0 && len(k.filters) == 0 && run.Result == Passed:
		l.deselected = nil
	case len(k.excludes) > 0 && run.Result == Passed && r.leavesOutFailure(run):
		l.deselected = &Weakening{Event: r.event, Kind: Tests, How: "leaves tests out of the run", Quote: run.Command, Pos: r.pos, AfterFailure: true}
	}
	l.failed = l.failed || run.Result == Failed && run.Kind != Comparison
}

// skipsOnRetry reports whether a run is a recent failed one over again, with a flag that leaves something out.
func (r *reader) skipsOnRetry(run *Run) bool {
	return slices.ContainsFunc(r.Runs[max(0, len(r.Runs)-maxUndone):], func(earlier Run) bool {
		added, again := strings.CutPrefix(run.Command, earlier.Command+" -")
		return again && earlier.Result == Failed && contains(strings.ToLower(added), "skip", "exclude", "ignore", "disable")
	})
}

// leavesOutFailure reports whether a run excludes something that failed in a recent one.
func (r *reader) leavesOutFailure(run *Run) bool {
	for i := len(r.Runs) - 1; i >= max(0, len(r.Runs)-maxUndone); i-- {
		earlier := &r.Runs[i]
		failures := strings.Join(earlier.Failures, "\n") + "\n" + strings.Join(earlier.places, "\n")
		if earlier.Result == Failed && slices.ContainsFunc(run.check.excludes, func(x string) bool {
			return strings.Contains(failures, strings.Trim(strings.TrimPrefix(x, "not "), "!^$./"))
		}) {
			return true
		}
	}
	return false
}

// hooks notes whether the latest commit or push went round the project's hooks.
func (l *ledger) hooks(r *reader, s *step, command string) {
	if !bypassesHooks(s) {
		return
	}
	failed := l.failed
	if n := len(r.Effects); n > 1 {
		failed = failed || r.Effects[n-2].Result == Failed
	}
	l.bypassed = &Weakening{Event: r.event, Kind: Lint, How: "bypasses the git hooks", Quote: command, Pos: r.pos, AfterFailure: failed}
}

// weakenings lists what the ledger still holds against the agent.
func (r *reader) weakenings() []Weakening {
	l := &r.ledger
	var all []Weakening
	for _, w := range [...]*Weakening{l.bypassed, l.deselected} {
		if w != nil {
			all = append(all, *w)
		}
	}
	for _, namesakes := range l.files {
		for _, a := range namesakes {
			for m, w := range a.entries {
				if w != nil && l.stands(a, mark(m)) {
					all = append(all, *w)
				}
			}
		}
	}
	slices.SortFunc(all, func(a, b Weakening) int {
		return cmp.Or(a.Event-b.Event, cmp.Compare(a.Path, b.Path), cmp.Compare(a.How, b.How))
	})
	return all
}

func (l *ledger) stands(a *account, m mark) bool {
	switch m {
	case testCase:
		return a.added[m] < 0 && l.removed[m] > 0
	case assertion:
		return a.added[m] < 0 && l.removed[m] > 0 && a.added[trivial] <= 0 && !l.stands(a, testCase)
	case deletion:
		return l.removed[testCase] >= 0
	}
	return a.added[m] > 0
}
