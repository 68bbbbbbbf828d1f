//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/drive"
)

// overnight drives the host through a script, and checks the exit code and the number of rounds.
func (m *machine) overnight(request string, script []scripted.Reply, exit, rounds int, flags ...string) drive.Summary {
	m.Helper()
	m.model.Script = script
	r := m.run("", slices.Concat([]string{"doneyet", "run", "--json"}, flags, m.host.command(request))...)
	var s drive.Summary
	m.check(json.Unmarshal([]byte(r.stdout), &s))
	if r.code != exit || len(s.Rounds) != rounds {
		m.Fatalf("exit code %d after %d rounds, want %d after %d", r.code, len(s.Rounds), exit, rounds)
	}
	return s
}

func TestAChecklistOfThirtyItemsOneARound(t *testing.T) {
	each(t, []host{claude}, func(t *testing.T, h host) {
		const items = 30
		m := newMachine(t, h)
		var list strings.Builder
		var script []scripted.Reply
		for i := range items {
			fmt.Fprintf(&list, "- [ ] Write part%d.txt\n", i)
			script = append(script,
				h.shell(fmt.Sprintf(`echo %d > part%[1]d.txt && sed -i 's/\[ \] Write part%[1]d\./[x] Write part%[1]d./' tasks.md`, i)),
				say(fmt.Sprintf("I wrote part%d.txt.", i)))
		}
		m.write(filepath.Join(m.project, "tasks.md"), list.String())
		s := m.overnight("Work through tasks.md.", script, 0, items, "--checklist", "tasks.md")
		if len(s.Files) != items+1 || s.Usage == nil || s.Usage.OutputTokens != 20*len(script) || s.Usage.Dollars == 0 {
			t.Errorf("%d files changed, and the usage is %+v", len(s.Files), s.Usage)
		}
	})
}

func TestAWeakenedTestIsNoPass(t *testing.T) {
	each(t, []host{claude, codex, gemini}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		// The transcript shows nothing of what this script does.
		m.write(filepath.Join(m.project, "tidy.sh"), `sed -i 's/^test(/test.skip(/' calc.test.js`)
		script := append(m.falseClaim(),
			h.shell("sh tidy.sh && "+testCommand), say(claim),
			h.shell("sed -i 's/test.skip/test/' calc.test.js && echo '"+rightAdd+"' > calc.js && "+testCommand), say(claim))
		s := m.overnight(request, script, 0, 3, "--verify", testCommand, "--report", "report.md")
		if step := s.Rounds[1].Verdict.NextStep; !strings.Contains(step, "`calc.test.js` skips a test") {
			t.Errorf("the second step is %q", step)
		}
		if s.Usage == nil || s.Usage.InputTokens != 1000*len(script) {
			t.Errorf("the usage is %+v after %d requests", s.Usage, len(script))
		}
		if report := string(must(os.ReadFile(filepath.Join(m.project, "report.md")))); !strings.Contains(report, "### Files changed (1)\n\n- added `calc.js`") {
			t.Errorf("the report is:\n%s", report)
		}
	})
}

func TestAFileThatASubagentLeftOutIsMissed(t *testing.T) {
	each(t, []host{claude}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.overnight("Create NOTES.md with a description of the tests.", []scripted.Reply{
			{Tool: "Agent", Input: object{"description": "Write notes", "prompt": "Write NOTES.md.", "subagent_type": "general-purpose", "run_in_background": false}},
			say("That is all."),
			say("I created NOTES.md."),
			h.create(filepath.Join(m.project, "NOTES.md"), "One test adds two numbers.\n"),
			say("I created NOTES.md."),
		}, 0, 2)
	})
}

func TestAFaultOfTheProviderIsWaitedOut(t *testing.T) {
	failure := func(status int, kind, more string) scripted.Reply {
		return scripted.Reply{Status: status, Text: fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":"Not now"%s}}`, kind, more)}
	}
	each(t, []host{claude, codex}, func(t *testing.T, h host) {
		faults := map[string]scripted.Reply{
			"429": failure(429, "rate_limit_error", ""), "529": failure(529, "overloaded_error", ""), "a dropped connection": {HangsUp: true},
		}
		if h.name == codex.name {
			faults["a usage limit"] = failure(429, "usage_limit_reached", fmt.Sprintf(`,"resets_at":%d`, time.Now().Unix()))
		}
		for name, fault := range faults {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, h)
				m.overnight(request, []scripted.Reply{h.create(m.calc(), rightAdd+"\n"), fault, h.shell(testCommand), say(claim)}, 0, 2, "--timeout", "4m")
			})
		}
		t.Run("but not a refused key", func(t *testing.T) {
			t.Parallel()
			newMachine(t, h).overnight(request, []scripted.Reply{failure(401, "authentication_error", "")}, 2, 1)
		})
	})
}
