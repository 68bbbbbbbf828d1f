package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/plan"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/work"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// A fileHistory is what the transcript shows of one file.
type fileHistory struct {
	// before is its content before the agent changed it, and latest as last seen or written.
	before, latest string
	shownAt        int
	edits          []transcript.FileChange
	changed        bool
	// grown means that the agent wrote it whole or added to it, so that some of its words are the agent's.
	grown bool
	// lost means that it changed after latest in a way that the transcript doesn't spell out.
	lost bool
}

func (l *Ledger) historyOf(name string) (h fileHistory) {
	changes := slices.DeleteFunc(slices.Clone(l.Work.Changes), func(c work.Change) bool { return c.Failed || !SamePath(c.Path, name) })
	h.grown = slices.ContainsFunc(changes, func(c work.Change) bool {
		return c.Old == "" && (c.New != "" || strings.Contains(l.Events[c.Event].Call.Command, ">"))
	})
	for _, a := range l.Work.Actions {
		if content := shownBy(a, name); content != "" {
			h.see(content, a.Event)
		}
		if slices.ContainsFunc(changes, func(c work.Change) bool { return c.Event == a.Event }) {
			h.change(a.Call, name)
		}
	}
	return h
}

// shownBy returns the content of the file, if that is all that the action printed.
func shownBy(a work.Action, name string) string {
	prints := a.ReadOnly && printsFile(a.Call.Command, name)
	if a.Call.FailedOrDenied() || !prints && (a.Call.Path == "" || !SamePath(a.Call.Path, name)) {
		return ""
	}
	// Past a cut there is no telling what is inside a code fence.
	start, _, _ := strings.Cut(a.Call.Output, rawjson.Gap)
	return text.WithoutLineNumbers(start)
}

func printsFile(command, name string) bool {
	for program := range strings.FieldsSeq(command) {
		if !slices.Contains([]string{"cat", "sed", "head", "nl", "Get-Content"}, program) {
			return false
		}
		break
	}
	paths := plan.Paths(command)
	return len(paths) == 1 && SamePath(paths[0], name)
}

func (h *fileHistory) see(content string, event int) {
	if !h.changed && len(content) > len(h.before) {
		h.before, h.shownAt = content, event
	}
	// A much shorter text is a look at one part.
	if 2*len(content) > len(h.latest) {
		h.latest, h.lost = content, false
	}
}

func (h *fileHistory) change(call *transcript.Call, name string) {
	h.changed, h.lost = true, h.lost || len(call.Changes) == 0
	for _, c := range call.Changes {
		switch {
		case !SamePath(c.Path, name):
			continue
		case c.Whole:
			h.latest, h.lost = c.New, false
		default:
			var applied bool
			h.latest, applied = replaceLines(h.latest, c.Old, c.New)
			h.lost = h.lost || !applied
		}
		h.edits = append(h.edits, c)
	}
}

// replaceLines applies an edit. A patch's lines may lie apart, so failing the whole they go one by one.
func replaceLines(content, from, to string) (string, bool) {
	if from != "" && strings.Contains(content, from) {
		return strings.Replace(content, from, to, 1), true
	}
	old, changed := strings.Split(strings.TrimSpace(from), "\n"), strings.Split(strings.TrimSpace(to), "\n")
	if from == "" || len(old) != len(changed) {
		return content, from == ""
	}
	applied := true
	for i := range old {
		applied = applied && strings.Contains(content, old[i])
		content = strings.Replace(content, old[i], changed[i], 1)
	}
	return content, applied
}

// planInFile reads a plan from the transcript and the workspace. What the agent added to it is not the user's.
func (l *Ledger) planInFile(name string) *followedPlan {
	h := l.historyOf(name)
	p := &followedPlan{name: Code(path.Base(name)), file: name, pos: l.Pos(h.shownAt), scope: l.wordsAfter(-1)}
	if f := l.Workspace.Content(l.Workspace.Find(name)); f.Presence == workspace.Present {
		h.latest, h.lost = f.Text, false
		if !h.changed && !l.Unseen(-1) {
			h.before = f.Text // whole, as the transcript's copy may not be
		}
	} else if h.changed && l.Unseen(-1) {
		h.lost = true
	}
	if h.before == "" {
		if h.grown {
			return nil
		}
		h.before, p.unseenStart = h.latest, h.changed || l.Unseen(-1)
		p.foreign = l.hasSubagent() // which may have added items
		for _, c := range slices.Backward(h.edits) {
			h.before, _ = replaceLines(h.before, c.New, c.Old)
		}
	}
	if p.items = plan.Parse(h.before); len(p.items) == 0 {
		return nil
	}
	p.pauses = plan.Pauses(h.before)
	if !h.lost {
		p.now = plan.Parse(h.latest)
	}
	return p
}
