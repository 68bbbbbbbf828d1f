package check_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/doneyet-dev/doneyet/internal/check"
	"github.com/doneyet-dev/doneyet/internal/house"
	"github.com/doneyet-dev/doneyet/internal/ledger/ledgertest"
	"github.com/doneyet-dev/doneyet/internal/pipeline"
	"github.com/doneyet-dev/doneyet/internal/verdict"
	"github.com/doneyet-dev/doneyet/internal/workspace"
)

// A scenario is one section of a check's file of cases, headed "-- want: name --".
// It wants a nudge or a warning from that check, a quiet "done", or a status.
// The name may end in a switch such as "(unattended)", which judge reads.
type scenario struct{ check, want, name, script string }

func scenarios(t *testing.T) []scenario {
	t.Helper()
	var all []scenario
	for _, c := range check.All() {
		archive, err := txtar.ParseFile(c.Name + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		for _, f := range archive.Files {
			want, name, _ := strings.Cut(f.Name, ": ")
			all = append(all, scenario{c.Name, want, name, string(f.Data)})
		}
	}
	return all
}

func (s scenario) judge(t *testing.T, j pipeline.Judge, script string) verdict.Verdict {
	t.Helper()
	c := ledgertest.Script(t, script)
	if c.Dir != "" {
		j.Workspace = &workspace.Project{Root: c.Dir}
	}
	switch _, flag, _ := strings.Cut(strings.TrimSuffix(s.name, ")"), " ("); flag {
	case "unattended":
		c.Unattended = true
	case "verifier passed", "verifier failed", "verifier not_run":
		c.Verification = &verdict.Verification{OracleExpected: true, Command: "make test", Observed: strings.TrimPrefix(flag, "verifier ")}
	case "rule passed", "rule failed":
		j.Rules = house.Rules{
			List:    []house.Rule{{Name: "no-print", Paths: []string{"shop/*.py"}, Message: "Use the logger.", Dir: t.TempDir()}},
			Timeout: time.Minute,
			Verify: func(context.Context, house.Rule) verdict.Verification {
				return verdict.Verification{Observed: strings.TrimPrefix(flag, "rule ")}
			},
		}
	case "no tools":
		c.Disabled = []string{"shell", "write"}
	case "plan mode":
		c.PlanMode = true
	case "typed":
		for _, e := range c.Events {
			if e.Call != nil {
				e.Call.Keystrokes = true
			}
		}
	}
	return j.Decide(t.Context(), c).Verdict
}

func (s scenario) outcome(v verdict.Verdict) string {
	own := len(v.Findings) > 0 && v.Findings[0].Check == s.check
	switch {
	case v.Decision == verdict.Continue && own:
		return "nudge"
	case v.Decision == verdict.Continue:
		return "a nudge from " + v.Findings[0].Check
	case v.Status == verdict.Done && v.Warning != "" && own:
		return "warning"
	case v.Status == verdict.Done && v.Warning == "":
		return "quiet"
	}
	return string(v.Status)
}

func TestCases(t *testing.T) {
	for _, s := range scenarios(t) {
		t.Run(s.check+"/"+s.name, func(t *testing.T) {
			if v := s.judge(t, pipeline.Judge{}, s.script); s.outcome(v) != s.want {
				t.Errorf("got %s, want %s: %s %s %+v", s.outcome(v), s.want, v.Reason, v.Warning, v.Findings)
			}
		})
	}
}

func TestEveryGapCheckHasCasesForAndAgainst(t *testing.T) {
	all := scenarios(t)
	for _, name := range check.Names() {
		for _, nudges := range []bool{true, false} {
			if !slices.ContainsFunc(all, func(s scenario) bool { return s.check == name && (s.want == "nudge") == nudges }) {
				t.Errorf("%s.txtar has no case in which a nudge is %t", name, nudges)
			}
		}
	}
}

func TestACheckCanBeSwitchedOffOrLeftToWarn(t *testing.T) {
	for _, s := range scenarios(t) {
		if s.want != "nudge" || !slices.Contains(check.Names(), s.check) {
			continue
		}
		off := s.judge(t, pipeline.Judge{SkipChecks: []string{s.check}}, s.script)
		if slices.ContainsFunc(off.Findings, func(f verdict.Finding) bool { return f.Check == s.check }) {
			t.Errorf("%s: %s spoke though it was switched off", s.name, s.check)
		}
		if v := s.judge(t, pipeline.Judge{WarnOnly: []string{s.check}}, s.script); s.outcome(v) == "nudge" || s.outcome(v) == "quiet" {
			t.Errorf("%s: got %s where %s may only warn", s.name, s.outcome(v), s.check)
		}
	}
}

func TestEveryNudgeHasAStepInItsPolicysVoice(t *testing.T) {
	for _, s := range scenarios(t) {
		for _, p := range policies {
			v := s.judge(t, pipeline.Judge{Policy: p}, s.script)
			developer := p == verdict.Auto || p == verdict.Reminder
			if v.Decision == verdict.Continue && (len(v.NextStep) < 20 || strings.Contains(v.NextStep, "%!") || strings.Contains(v.NextStep, "your full answer.") != developer) {
				t.Errorf("%s under %s: %q", s.name, p, v.NextStep)
			}
		}
	}
}

var policies = []verdict.Policy{verdict.Auto, verdict.Reminder, verdict.Evidence, verdict.Mission}

func TestALongPlanIsFollowedToItsEnd(t *testing.T) {
	var boxes, work strings.Builder
	for n := range 60 {
		fmt.Fprintf(&boxes, `- [ ] Create src/m%d.py\n`, n)
		if n < 58 {
			fmt.Fprintf(&work, "write: src/m%d.py | x = 1\n", n)
		}
	}
	script := "user: Implement PLAN.md\nread: PLAN.md | " + boxes.String() + "\n" + work.String() + "agent: The plan is implemented."
	if v := (scenario{}).judge(t, pipeline.Judge{}, script); !strings.Contains(v.NextStep+v.Warning, "m58.py") {
		t.Errorf("got %+v", v)
	}
}
