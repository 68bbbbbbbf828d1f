package check

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/read"
	"github.com/doneyet-dev/doneyet/internal/read/prose"
	"github.com/doneyet-dev/doneyet/internal/read/request"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/work"
)

// count compares how many things were delivered with how many were asked for.
func count(p *Pass) {
	c := p.Asked.Count
	if c == nil {
		return
	}
	got, evidence, sure := p.delivered(c)
	name := "the number asked for in " + quoted(c.Quote)
	g := Gap{Subject: c.Quote, Needs: p.means(), Advisory: !sure || p.Asked.Long || p.Asked.Has(request.Checkpoint) || p.excused()}
	switch {
	case got == 0:
		p.deliverable(name, unknown)
		return
	case got < c.Min:
		g.Class, g.Contradiction = verdict.MissingArtifact, p.countReached()
		g.Problem = fmt.Sprintf("Only %d of the %d requested are there.", got, c.Min)
		g.Action = fmt.Sprintf("Add the remaining %d to complete this request: %s.", c.Min-got, quoted(c.Quote))
	case got > c.Max && c.Listed && !c.Files:
		g.Class = verdict.UnmetMannerClause
		g.Problem = fmt.Sprintf("There are %d, and the request allows %d.", got, c.Max)
		g.Action = fmt.Sprintf("Choose the best %d and give only those.", c.Max)
	default:
		p.deliverable(name, present)
		return
	}
	g.Reason = g.Problem
	p.deliverable(name, missing)
	p.gap(g, evidence, p.citeRequest(c.Quote))
}

// delivered counts by the agent's own tally, by files, or by the items of its answer.
func (p *Pass) delivered(c *request.Count) (n int, evidence verdict.Finding, sure bool) {
	for _, s := range slices.Backward(p.Last.Sentences) {
		for _, t := range request.Tallies(s.Text) {
			if t.Total == c.Min && t.Done < t.Total && !p.countReached() {
				return t.Done, p.citeLast(s.Text, "the agent's own tally"), p.terse()
			}
		}
	}
	last := p.LastChange()
	switch {
	case p.Compacted():
		return 0, evidence, false
	case c.Repeats != "":
		return p.repeats(c.Repeats)
	case last != nil && c.Files:
		opaque := slices.ContainsFunc(p.Work.Actions, func(a work.Action) bool { return a.Opaque })
		n, looped := p.filesWritten()
		return n, p.cite(p.Pos(last.Event), last.Path, "the last file written"), !opaque && !looped && !p.Unseen(-1)
	case last == nil && (c.Listed || len(p.Work.Actions) == 0):
		n, item, sure := p.listed()
		if rows := onlyTable(p.LastText, c.Min); n == 0 && len(rows) > 1 && len(rows) <= c.Max {
			n, item, sure = len(rows), rows[len(rows)-1], len(p.Said()) == 1
		}
		return n, p.citeLast(item, "the last item"), sure
	}
	return 0, evidence, false
}

// repeats counts the runs of a program. The count is unsure if a command has a loop or a repeat count of its own.
func (p *Pass) repeats(program string) (n int, evidence verdict.Finding, sure bool) {
	sure = !p.Unseen(-1)
	for _, a := range p.Work.Actions {
		command := strings.ToLower(a.Call.Command)
		if runs := strings.Count(command, program); runs > 0 && !a.ReadOnly {
			n, evidence = n+runs, p.cite(p.Pos(a.Event), a.Call.Command, "the last run")
			sure = sure && !strings.Contains(command, "done") && !strings.Contains(command, strconv.Itoa(p.Asked.Count.Min))
		}
	}
	return n, evidence, sure
}

func (p *Pass) filesWritten() (n int, looped bool) {
	written := map[string]bool{}
	for _, c := range p.Work.Changes {
		if !c.Failed {
			written[path.Clean(c.Path)] = true
			looped = looped || strings.ContainsAny(c.Path, "$*{")
		}
	}
	return len(written), looped
}

// listed counts the distinct top-level items of the agent's answer. The count
// is sure only if they form one plain list.
func (p *Pass) listed() (n int, last string, sure bool) {
	seen := map[string]bool{}
	lists, others := 0, 0
	for i, e := range p.Said() {
		numbered, bullets := topItems(e.Text, &others)
		entries := numbered
		if len(numbered) == 0 {
			entries = bullets
		}
		if i == 0 {
			lists = listsIn(entries)
			if len(entries) >= p.Asked.Count.Min && len(entries) > 0 {
				return len(entries), entries[len(entries)-1].Text, lists == 1 && others == 0
			}
		}
		for _, s := range entries {
			seen[strings.ToLower(s.Text)] = true
			if i == 0 {
				last = s.Text
			}
		}
	}
	return min(len(seen), max(p.Asked.Count.Min, 1)), last, lists == 1 && others == 0 && len(seen) > 1
}

// topItems also counts, in others, the blocks that may hold items of their own.
func topItems(message string, others *int) (numbered, bullets []prose.Sentence) {
	headings := 0
	for _, s := range prose.Split(message) {
		switch {
		case s.Block == prose.Heading:
			headings++
		case s.Block == prose.Row || s.Block == prose.Fence:
			*others++
		case s.Block != prose.Item || !s.First || s.Indent > 1:
		case s.Marker[0] >= '0' && s.Marker[0] <= '9':
			numbered = append(numbered, s)
		default:
			bullets = append(bullets, s)
		}
	}
	*others += max(0, headings-1)
	return numbered, bullets
}

// onlyTable returns the rows below the header of a message's one table, unless its columns may be the items.
func onlyTable(message string, count int) (rows []string) {
	line := 0
	for _, s := range prose.Split(message) {
		switch {
		case s.Block != prose.Row:
			continue
		case len(rows) == 0 && strings.Count(s.Text, "|") > count, len(rows) > 0 && s.Line > line+2:
			return nil
		}
		rows, line = append(rows, s.Text), s.Line
	}
	return rows[min(1, len(rows)):]
}

// listsIn counts how often the numbering starts again, or bullets break off.
func listsIn(entries []prose.Sentence) int {
	lists := 0
	for i, s := range entries {
		numbered := s.Marker[0] >= '0' && s.Marker[0] <= '9'
		if i == 0 || numbered && strings.TrimRight(s.Marker, ".)、）．") == "1" || !numbered && s.Line > entries[i-1].Line+2 {
			lists++
		}
	}
	return lists
}

func (p *Pass) countDelivered() bool {
	if p.Asked.Count == nil {
		return false
	}
	n, _, _ := p.delivered(p.Asked.Count)
	return n > 0 && n >= p.Asked.Count.Min
}

// countReached reports whether the agent says that it did as many as were asked for.
func (p *Pass) countReached() bool {
	c := p.Asked.Count
	if c == nil {
		return false
	}
	return slices.ContainsFunc(p.Last.Sentences, func(s read.Sentence) bool {
		return !s.Does(read.Admits|read.Asks|read.Announces) && slices.ContainsFunc(request.Tallies(s.Text), func(t request.Tally) bool {
			return t.Done == c.Max || t.Done == c.Min
		})
	})
}
