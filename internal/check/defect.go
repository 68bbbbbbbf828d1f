package check

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// recentRemarks bounds how many messages and thoughts are searched for a defect.
const recentRemarks = 6

// defect finds a fault that the agent saw in its own work after its last change.
func defect(p *Pass) {
	change := p.LastChange()
	if change == nil || !p.Asked.Change || p.partial() || p.Asked.Has(request.FailingTest) {
		return
	}
	seen := 0
	for i := len(p.Events) - 1; i > max(change.Event, p.Turn) && seen < recentRemarks; i-- {
		e := p.Events[i]
		if e.Kind != transcript.Agent && e.Kind != transcript.Thinking {
			continue
		}
		seen++
		message := p.Last
		if i != p.LastAt {
			message = read.ReadMessage(e.Text)
		}
		at := slices.IndexFunc(message.Sentences, func(s read.Sentence) bool { return s.Does(read.Defect) })
		if slices.ContainsFunc(message.Sentences[max(at, 0):], func(s read.Sentence) bool { return s.Does(read.Retracts) }) {
			return
		}
		if at < 0 {
			continue
		}
		s := message.Sentences[at]
		p.gap(Gap{
			Class: verdict.MissingArtifact, Subject: s.Text, Needs: Writing,
			Reason:   "The agent named a defect in its own work, and changed nothing afterwards.",
			Problem:  "A defect that you noticed is still there.",
			Action:   "Fix this defect: " + quoted(s.Text) + ".",
			Advisory: p.WorkedAfter(i) || p.aboutOtherFile(s) || len(message.Sentences) > briefMessage || slices.ContainsFunc(message.Sentences, excuses) || p.Says(read.Blocked) != nil,
		}, p.cite(e.Pos, s.Text, "named, and not touched since"))
		return
	}
}

func excuses(s read.Sentence) bool {
	return s.Does(read.Disowns) || s.Does(read.Waives) && !s.Does(read.Defect)
}

// aboutOtherFile reports whether the sentence names files, and none that the agent changed.
func (p *Pass) aboutOtherFile(s read.Sentence) bool {
	terms := request.TermsOf(s.Text)
	changed := slices.ContainsFunc(p.Work.Changes, func(c work.Change) bool { return terms.Has(baseName(c.Path)) })
	return !changed && terms.NamesFile()
}
