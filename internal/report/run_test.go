package report

import (
	"regexp"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/snapshot"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestARunsTextStaysText(t *testing.T) {
	const hostile = "x\n```\n::error::PLANTED ` <img src=PLANTED> @PLANTED\r\x1b[2J\n# PLANTED ````"
	s := drive.Summary{
		Status: verdict.GaveUp, Reason: hostile, Request: hostile, Warnings: []string{hostile},
		Items: []drive.Item{{Name: hostile, State: drive.Unmet, Evidence: hostile}, {Name: "`", State: drive.Met, Evidence: "PLANTED"}},
		Files: []snapshot.Change{{Path: hostile, Kind: snapshot.Added}},
	}
	if screen := (Terminal{Width: 30}).Run(s); regexp.MustCompile(`(?m)^\s*::|\x1b`).MatchString(screen) {
		t.Errorf("on the screen:\n%s", screen)
	}
	// As in CommonMark, code ends at the next run of exactly as many backticks.
	rest := RunMarkdown(s)
	ticks := regexp.MustCompile("`+")
	outside, open, from := "", 0, 0
	for _, at := range ticks.FindAllStringIndex(rest, -1) {
		if length := at[1] - at[0]; open == 0 {
			outside, open = outside+rest[from:at[0]], length
		} else if length == open {
			open, from = 0, at[1]
		}
	}
	if open != 0 || strings.Contains(outside+rest[from:], "PLANTED") || !strings.Contains(rest, "PLANTED") {
		t.Errorf("in Markdown:\n%s", rest)
	}
}
