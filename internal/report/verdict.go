package report

import (
	"fmt"

	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Verdict shows a decision, its next step and the lines behind it.
func (t Terminal) Verdict(v verdict.Verdict) string {
	s := t.sheet()
	s.decision(v)
	s.section("Request", text.Line(v.Objective, 300))
	s.findings(v.Findings, false)
	s.verification(v.Verification)
	s.consultation(v.Model)
	s.section("Next step", v.NextStep)
	s.line()
	s.line(span{dim, provenance(v)})
	return s.String()
}

func headline(status verdict.Status) span {
	switch status {
	case verdict.Unfinished:
		return span{red, "✗ Not done yet"}
	case verdict.Done:
		return span{green, "✓ Done"}
	case verdict.Handoff:
		return span{cyan, "→ Over to you"}
	case verdict.UserStop:
		return span{cyan, "■ Stopped by you"}
	case verdict.Waiting:
		return span{cyan, "… Waiting for background work"}
	case verdict.Blocked:
		return span{yellow, "■ Blocked"}
	case verdict.HostError:
		return span{yellow, "! Ended by an error"}
	case verdict.GaveUp:
		return span{yellow, "! Still unfinished, but let go"}
	}
	return span{cyan, "? Nothing shows that it is unfinished"}
}

func (s *sheet) decision(v verdict.Verdict) {
	gap := ""
	if v.Decision == verdict.Continue && v.GapClass != verdict.OtherGap {
		gap = string(v.GapClass)
	}
	s.line(headline(v.Status), span{dim, indent + dotted(string(v.Decision), string(v.Status), gap)})
	s.paragraph(span{text: indent}, span{text: v.Reason})
	if v.Warning != "" {
		s.paragraph(span{text: indent}, span{yellow, "Warning: " + v.Warning})
	}
	if v.Note != "" {
		s.paragraph(span{text: indent}, span{yellow, "Note: " + v.Note})
	}
}

// findings quotes the evidence. Hints, which decided nothing, are optional.
func (s *sheet) findings(findings []verdict.Finding, withHints bool) {
	titled := false
	for _, f := range findings {
		if f.Advisory && !withHints {
			continue
		}
		if !titled {
			s.heading("Evidence")
			titled = true
		}
		check := f.Check
		if f.Advisory {
			check += " (a hint only)"
		}
		s.paragraph(span{text: indent}, span{dim, dotted(place(f), check, text.Line(f.Detail, 300))})
		s.quote(f.Quote)
	}
}

func place(f verdict.Finding) string {
	switch {
	case f.Line > 0:
		return fmt.Sprintf("line %d", f.Line)
	case f.Offset > 0:
		return fmt.Sprintf("byte %d", f.Offset)
	}
	return ""
}

func (s *sheet) verification(v *verdict.Verification) {
	if v == nil {
		return
	}
	s.heading("Verifier")
	result := span{yellow, "not run"}
	switch v.Observed {
	case verdict.Passed:
		result = span{green, "passed"}
	case verdict.Failed:
		result = span{red, "failed"}
	}
	s.line(span{text: indent}, result, span{text: indent + v.Command})
	s.quote(v.Output)
}

func (s *sheet) consultation(c *verdict.Consultation) {
	if c == nil {
		return
	}
	s.heading("Model")
	s.quote(c.Answer)
	if c.Overruled != "" {
		s.paragraph(span{text: indent}, span{yellow, "Overruled: " + c.Overruled})
	}
	if c.Error != "" {
		s.paragraph(span{text: indent}, span{yellow, "Failed: " + c.Error})
	}
	s.line(span{text: indent + "The checks alone said " + string(c.RulesDecision) + "."})
	s.line(span{dim, fmt.Sprintf("%s%s · %d bytes sent · %d tokens in, %d out · %d ms",
		indent, plural(c.Calls, "call"), c.BytesSent, c.InputTokens, c.OutputTokens, c.Milliseconds)})
}

func provenance(v verdict.Verdict) string {
	skipped := ""
	if v.Skipped > 0 {
		skipped = plural(v.Skipped, "unreadable or unknown record") + " skipped"
	}
	return dotted("policy "+string(v.Policy), "decided by the "+v.Source, skipped)
}
