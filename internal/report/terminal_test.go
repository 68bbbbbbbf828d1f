package report

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"github.com/mattn/go-runewidth"

	"github.com/doneyet-dev/doneyet/internal/audit"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/eval"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// everyView renders each view with s in every place that takes text.
func everyView(t Terminal, s string) map[string]string {
	v := verdict.Verdict{
		Status: verdict.Unfinished, Reason: s, NextStep: s, Warning: s, Note: s, Objective: s,
		Findings:     []verdict.Finding{{Check: s, Quote: s, Detail: s}},
		Deliverables: []verdict.Deliverable{{Name: s, State: s}},
		Verification: &verdict.Verification{Command: s, Output: s},
		Model:        &verdict.Consultation{Answer: s, Overruled: s, Error: s},
	}
	record := store.Record{ID: s, Session: store.Session{Host: s}, Project: s, Transcript: s, LastMessage: s, Withheld: s, Verdict: v}
	groups := []audit.Group{{Name: s, Title: s, Stops: 1, Unfinished: 1}}
	return map[string]string{
		"verdict": t.Verdict(v),
		"explain": t.Explain(record),
		"log":     t.Log([]audit.Decision{{Record: record}}, 0),
		"trust":   t.ProjectFile(config.ProjectFile{Path: s}, []config.Entry{{Key: "verify", Value: s}}),
		"score":   t.Score(eval.Report{Sets: []eval.Row{{Set: s}}, Misses: []eval.Miss{{ID: s, Reason: s, Quote: s, Why: s}}}),
		"audit": t.Audit(audit.Report{
			By:         audit.Breakdown{Kind: groups, Project: groups},
			Stops:      []audit.Stop{{Status: verdict.Unfinished, File: s, Project: s, Request: s, LastMessage: s, Reason: s, TypedNext: s}},
			Unreadable: []audit.Unreadable{{File: s, Error: s}},
		}, 0),
	}
}

func FuzzEscapeCodesNeverReachTheTerminal(f *testing.F) {
	f.Add("a\x1b[2Jb\x1b]52;c;eA==\x07c\u009b31md\u202ee\rf\x08", 80)
	f.Add("\x1b", 0)
	f.Add("日本語 "+strings.Repeat("long ", 50)+"\xff", 1)
	ownCodes := regexp.MustCompile("\x1b\\[(0|1|2|1;3[1236])m")
	f.Fuzz(func(t *testing.T, s string, width int) {
		for _, color := range []bool{false, true} {
			for name, out := range everyView(Terminal{Color: color, Width: width % 300}, s) {
				if color {
					out = ownCodes.ReplaceAllString(out, "")
				}
				if strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) }) {
					t.Errorf("%s: %q", name, out)
				}
			}
		}
	})
}

func TestParagraphsFitTheTerminal(t *testing.T) {
	words := strings.Repeat("word 日本語 ", 30)
	out := Terminal{Width: 60}.Verdict(verdict.Verdict{Reason: words})
	for line := range strings.Lines(out) {
		if runewidth.StringWidth(line) > 60 {
			t.Errorf("too wide: %q", line)
		}
	}
	if strings.Count(out, "word") != 30 || strings.Count(out, "日本語") != 30 {
		t.Errorf("words were lost:\n%s", out)
	}
}

func TestEscapeControlsKeepsTheValue(t *testing.T) {
	const value = "é\u009b\u202e\x7f"
	escaped := EscapeControls(`"` + value + `"`)
	var got string
	if err := json.Unmarshal([]byte(escaped), &got); err != nil || got != value || escaped != `"é\u009b\u202e\u007f"` {
		t.Errorf("got %s: %q, %v", escaped, got, err)
	}
}
