package report

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mattn/go-runewidth"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	shortID      = 8
	projectWidth = 14
)

// LogLine shows one decision. Its columns are fixed, so that lines can follow one by one.
func (t Terminal) LogLine(d audit.Decision) string {
	project := ""
	if d.Project != "" {
		project = text.Line(filepath.Base(d.Project), 100)
	}
	lead := fmt.Sprintf("%s  %s  %-8s  %s  ", d.ID[:min(len(d.ID), shortID)], d.Time.Local().Format("Jan 02 15:04"),
		text.Line(d.Host, 20), runewidth.FillRight(runewidth.Truncate(project, projectWidth, "…"), projectWidth))
	status := fmt.Sprintf("%-10s  ", d.Verdict.Status)
	gist := cmp.Or(d.Failure, d.Verdict.NextStep, d.Verdict.Warning, d.Verdict.Reason)
	if d.Withheld != "" && d.Verdict.Decision == verdict.Continue {
		gist = "(not sent: " + d.Withheld + ") " + gist
	} else if d.LedTo != "" && d.LedTo != audit.NotKnown {
		gist = "(led to " + effectTitle(d.LedTo) + ") " + gist
	}
	if d.Mark != "" {
		gist = "(marked " + d.Mark + ") " + gist
	}
	if gist = text.Line(gist, 2*gistBytes); t.Width > 0 {
		gist = runewidth.Truncate(gist, max(minWrap, t.Width-runewidth.StringWidth(lead+status)), "…")
	}
	s := t.sheet()
	s.line(span{dim, lead}, span{headline(d.Verdict.Status).style, status}, span{text: gist})
	return s.String()
}

func effectTitle(e audit.Effect) string {
	switch e {
	case audit.Finished:
		return "more work, then done"
	case audit.MoreWork:
		return "more work"
	case audit.NoProgress:
		return "no progress"
	case audit.Interrupted:
		return "your interrupt"
	}
	return string(e)
}

// Log shows the latest decisions, up to limit unless that is 0, and sums up all
// of them. They are given newest first.
func (t Terminal) Log(decisions []audit.Decision, limit int) string {
	shown := decisions[:min(len(decisions), cmp.Or(limit, len(decisions)))]
	s := t.sheet()
	for _, d := range slices.Backward(shown) {
		s.WriteString(t.LogLine(d))
	}
	nudges, effects := 0, map[audit.Effect]int{}
	for _, d := range decisions {
		if d.LedTo != "" {
			nudges++
			effects[d.LedTo]++
		}
	}
	title := plural(len(decisions), "decision")
	if len(shown) < len(decisions) {
		title += fmt.Sprintf(" (the last %d shown)", len(shown))
	}
	s.heading(title + ", " + plural(nudges, "nudge") + " sent")
	for _, e := range []audit.Effect{audit.Finished, audit.MoreWork, audit.NoProgress, audit.Interrupted, audit.NotKnown} {
		outcome := "led to " + effectTitle(e)
		if e == audit.NotKnown {
			outcome = "with no known outcome"
		}
		if effects[e] > 0 {
			s.line(span{text: fmt.Sprintf("%s%*d %s", indent, len(strconv.Itoa(nudges)), effects[e], outcome)})
		}
	}
	s.modelUse(decisions)
	return s.String()
}

// modelUse sums up what asking a model has cost.
func (s *sheet) modelUse(decisions []audit.Decision) {
	var sum verdict.Consultation
	stops := 0
	for _, d := range decisions {
		if c := d.Verdict.Model; c != nil && c.Calls > 0 {
			stops++
			sum.Calls, sum.Milliseconds = sum.Calls+c.Calls, sum.Milliseconds+c.Milliseconds
			sum.InputTokens, sum.OutputTokens = sum.InputTokens+c.InputTokens, sum.OutputTokens+c.OutputTokens
		}
	}
	if stops == 0 {
		return
	}
	tokens := fmt.Sprintf("%d tokens in, %d out", sum.InputTokens, sum.OutputTokens)
	if sum.InputTokens == 0 {
		tokens = "tokens not reported"
	}
	seconds := float64(sum.Milliseconds) / 1000
	s.heading(fmt.Sprintf("A model was asked about %d of %s", stops, plural(len(decisions), "stop")))
	s.line(span{text: indent + dotted(plural(sum.Calls, "call"), tokens, fmt.Sprintf("%.1f s in all, %.1f s a stop", seconds, seconds/float64(stops)))})
}

// Explain shows all that is known of one decision.
func (t Terminal) Explain(r store.Record) string {
	s, v := t.sheet(), r.Verdict
	s.decision(v)
	if r.Failure != "" && !strings.Contains(v.Reason+v.Note, r.Failure) {
		s.paragraph(span{text: indent}, span{yellow, "doneyet failed, and so allowed the stop: " + r.Failure})
	}
	s.section("Request", v.Objective)
	s.deliverables(v.Deliverables)
	if r.LastMessage != "" {
		s.heading("Last message")
		s.quote(r.LastMessage)
	}
	s.findings(v.Findings, true)
	s.verification(v.Verification)
	s.consultation(v.Model)
	if r.Withheld == "" {
		s.section("Next step", v.NextStep)
	} else {
		s.section("Next step (not sent: "+r.Withheld+")", v.NextStep)
	}
	s.section("Budget", plural(r.NudgesLeft, "nudge")+" left for this request")
	s.line()
	s.line(span{dim, dotted(r.ID, r.Time.Local().Format(time.DateTime), r.Host, r.Project)})
	s.line(span{dim, dotted(provenance(v), fmt.Sprintf("%d ms", r.Milliseconds))})
	if r.Transcript != "" {
		s.line(span{dim, r.Transcript})
	}
	return s.String()
}

func (s *sheet) deliverables(deliverables []verdict.Deliverable) {
	if len(deliverables) > 0 {
		s.heading("Checklist")
	}
	for _, d := range deliverables {
		box := span{dim, indent + "[?] "}
		switch d.State {
		case verdict.Present:
			box = span{green, indent + "[x] "}
		case verdict.Missing:
			box = span{red, indent + "[ ] "}
		}
		s.labelled(box, span{text: d.Name})
		if d.Evidence != "" {
			s.labelled(span{text: indent + "    "}, span{dim, d.Evidence})
		}
	}
}
