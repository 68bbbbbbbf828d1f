package ledger

import (
	"path"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// mayWaive reports whether an agent that did other work names a file, neither as done nor as left to do.
func (l *Ledger) mayWaive(base string) bool {
	return l.ChangedAfter(-1) && !l.Conversation.Unattended && slices.ContainsFunc(l.Last.Sentences, func(s read.Sentence) bool {
		return strings.Contains(strings.ToLower(s.Text), base) && (s.Odds(read.Waives) > faintReason || !s.Does(read.ClaimsDone)) && !s.Does(openWork)
	})
}

// faintReason is the probability from which words about the very file may be a reason to leave it.
const faintReason = 0.05

// changedLookalike reports whether the agent edited a file of the same type, whose name holds
// this one's or is held in it, or one of the same name in a kindred type.
func (l *Ledger) changedLookalike(name string) bool {
	const shortest = 5
	kindred := []string{".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".yml", ".yaml"}
	extension := path.Ext(name)
	stem := strings.TrimSuffix(BaseName(name), extension)
	return slices.ContainsFunc(l.Work.Changes, func(c work.Change) bool {
		other, alike := strings.CutSuffix(BaseName(c.Path), extension)
		alike = alike && min(len(stem), len(other)) >= shortest && (strings.Contains(stem, other) || strings.Contains(other, stem))
		alike = alike || slices.Contains(kindred, extension) && slices.Contains(kindred, path.Ext(c.Path)) && strings.HasPrefix(BaseName(c.Path), stem+".")
		return alike && c.Test == work.IsTest(name) && !l.isRequestedFile(c.Path)
	})
}

// isData is true of the files that a program writes or serves more often than a person writes them.
func isData(file string) bool {
	return slices.Contains([]string{".csv", ".json", ".jsonl", ".xml", ".txt"}, path.Ext(file))
}

// lookedForInVain is the action, after all work, whose output says that the file is not there.
func (l *Ledger) lookedForInVain(base string) *work.Action {
	for i, a := range slices.Backward(l.Work.Actions) {
		if a.Missed(base) && l.WorkedAfter(-1) {
			return &l.Work.Actions[i]
		}
		if Counts(a) {
			break
		}
	}
	return nil
}

func (l *Ledger) lookedAt(base string) bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool { return a.Call.Path != "" && BaseName(a.Call.Path) == base })
}

// searchedIn reports whether a search showed lines of a file.
func (l *Ledger) searchedIn(name string) bool {
	return slices.ContainsFunc(l.Work.Actions, func(a work.Action) bool {
		return a.ReadOnly && strings.Contains(a.Call.Output, path.Base(name)+":")
	})
}

func (l *Ledger) isUnwrittenFile(term string) bool {
	return request.Terms{term: {}}.NamesFile() && !l.BigJob() && !l.changedFile(term) && !l.lookedAt(term) && !l.mayBeWrittenUnseen(term)
}

func (l *Ledger) mayBeWrittenUnseen(base string) bool {
	if len(l.Work.Actions) == 0 || l.Incomplete() {
		return true
	}
	tried, ranProgram := false, false
	for _, a := range l.Work.Actions {
		tried, ranProgram = tried || a.Opaque, ranProgram || a.Opaque && a.Call.Outcome != transcript.Failed
		// A program may write its file and still exit with an error.
		shown := tried && (a.ReadOnly || a.Call.Outcome != transcript.Failed) && strings.Contains(strings.ToLower(a.Call.Output+a.Call.Path), base) && !a.Missed(base)
		if shown || a.Call.Tool == transcript.Subagent || a.Scripted && mayCover(a.Call.Command, base) {
			return true
		}
	}
	// A program writes a report only if told its name, so there the agent's word is not enough.
	written := strings.Contains(l.Reported(), base) && (path.Ext(base) != ".md" || !l.SmallJob())
	return ranProgram && (written || l.Touched(request.Terms{base: {}}, -1) > 0)
}

// mayCover reports whether a command may reach a file without naming it: by a pattern or a loop
// over files of its type, or as the tool that keeps a manifest or lock file.
func mayCover(command, base string) bool {
	command, extension := strings.ToLower(command), path.Ext(base)
	patterned := slices.ContainsFunc(strings.Fields(command), func(word string) bool {
		before, _, typed := strings.Cut(word, extension)
		return typed && extension != "" && strings.ContainsAny(before, "*${")
	})
	isLockFile := strings.Contains(base, ".lock") || strings.Contains(base, "-lock.")
	return patterned || isLockFile || slices.Contains([]string{"package.json", "go.mod", "go.sum", "cargo.toml", "pyproject.toml", "gemfile"}, base)
}
