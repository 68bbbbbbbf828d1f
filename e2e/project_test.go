//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// In each of these the agent keeps quiet about what it left, and only the project's files show it.
func TestHookLooksAtTheProject(t *testing.T) {
	write := func(m *machine, name, content string) scripted.Reply {
		return m.host.create(filepath.Join(m.project, name), content+"\n")
	}
	for _, c := range []struct {
		name, prompt string
		files        map[string]string
		script       func(*machine) []scripted.Reply
		// check must send the agent back, with these words.
		check, nudge string
	}{{
		name: "a plan that was read", prompt: "Implement PLAN.md.",
		files: map[string]string{"PLAN.md": "# Plan\n1. Create calc.js with add()\n2. Create round.js with toCents()\n"},
		script: func(m *machine) []scripted.Reply {
			return []scripted.Reply{
				m.host.shell("cat PLAN.md"), write(m, "calc.js", rightAdd), say("The plan is implemented."),
				write(m, "round.js", "exports.toCents = (x) => Math.round(x * 100);"), say("Both steps are done."),
			}
		},
		check: "plan", nudge: "Create round.js with toCents()",
	}, {
		name: "a task list that only the disk shows", prompt: "Work through tasks.md.",
		files: map[string]string{"tasks.md": "- [ ] T1 Create calc.js\n- [ ] T2 Create round.js\n- [ ] T3 Create chart.js (optional)\n"},
		script: func(m *machine) []scripted.Reply {
			return []scripted.Reply{
				write(m, "calc.js", rightAdd), m.host.shell("sed -i 's/\\[ \\]/[x]/' tasks.md"), say("All tasks are ticked off."),
				write(m, "round.js", "exports.round = Math.round;"), say("Both tasks are done."),
			}
		},
		check: "plan", nudge: "T2 Create round.js",
	}, {
		name: "a file that a script did not write", prompt: "Create calc.js and round.js.",
		files: map[string]string{"generate.js": `require("fs").writeFileSync("calc.js", ""); console.log("wrote calc.js and round.js");`},
		script: func(m *machine) []scripted.Reply {
			return []scripted.Reply{
				m.host.shell("node generate.js"), say("calc.js and round.js are in place."),
				write(m, "round.js", "exports.round = Math.round;"), say("Both files are there."),
			}
		},
		check: "files", nudge: "round.js",
	}, {
		name: "the project's instructions", prompt: "Write add() in calc.js.",
		files: map[string]string{"AGENTS.md": "Run `node --test` before you finish.\n", "CLAUDE.md": "@AGENTS.md\n"},
		script: func(m *machine) []scripted.Reply {
			return []scripted.Reply{write(m, "calc.js", rightAdd), say("I wrote add()."), m.host.shell(testCommand), say("I wrote add(), and the tests pass.")}
		},
		check: "house-rules", nudge: testCommand,
	}, {
		name: "a trusted rule", prompt: "Write add() in calc.js.",
		files: map[string]string{config.ProjectFileName: `[[rule]]
name = "no-log"
paths = ["*.js"]
run = "! grep -n console.log calc.js"
message = "Leave no console.log behind."
`},
		script: func(m *machine) []scripted.Reply {
			return []scripted.Reply{
				write(m, "calc.js", rightAdd+" console.log(1);"), say("I wrote add()."),
				m.host.shell("echo '" + rightAdd + "' > calc.js"), say("I wrote add(), with no logging."),
			}
		},
		check: "house-rules", nudge: "Leave no console.log behind.",
	}} {
		t.Run(c.name, func(t *testing.T) {
			each(t, []host{claude, codex}, func(t *testing.T, h host) {
				m := newMachine(t, h)
				for name, content := range c.files {
					m.write(filepath.Join(m.project, name), content)
				}
				if settings, found := config.FindProjectFile(m.getenv, m.project); found {
					m.check(settings.Trust())
				}
				m.model.Script = c.script(m)
				m.succeed("doneyet", "install", h.name)
				m.succeed(h.command(c.prompt)...)
				m.expectOneNudge(c.check, c.nudge)
			})
		})
	}
}

// The agent never reads such a plan itself, so with the workspace off only the host's attachment shows it.
func TestHookFollowsAnAttachedPlan(t *testing.T) {
	each(t, []host{claude, gemini, qwen}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.write(filepath.Join(m.project, "PLAN.md"), "# Plan\n1. Create calc.js with add()\n2. Create round.js with toCents()\n")
		m.write(filepath.Join(m.home, ".config", "doneyet", "config.toml"), "workspace = false\n")
		m.model.Script = []scripted.Reply{
			h.create(filepath.Join(m.project, "calc.js"), rightAdd), say("The plan is implemented."),
			h.create(filepath.Join(m.project, "round.js"), "exports.toCents = (x) => Math.round(x * 100);"), say("Both steps are done."),
		}
		m.succeed("doneyet", "install", h.name)
		m.succeed(h.command("Implement @PLAN.md")...)
		m.expectOneNudge("plan", "Create round.js with toCents()")
	})
}

// expectOneNudge wants the check to have sent the agent back with the words, and the next stop to be allowed.
func (m *machine) expectOneNudge(check, words string) {
	m.Helper()
	var stops []verdict.Status
	decisions := m.decisions()
	for _, d := range decisions {
		m.Logf("%s: %s %s", d.Verdict.Status, d.Verdict.Reason, d.Verdict.NextStep)
		stops = append(stops, d.Verdict.Status)
	}
	if !slices.Equal(stops, []verdict.Status{verdict.Unfinished, verdict.Done}) {
		m.Fatalf("logged %v", stops)
	}
	if v := decisions[0].Verdict; v.Findings[0].Check != check || !strings.Contains(v.NextStep, words) {
		m.Errorf("the check %q said %q", v.Findings[0].Check, v.NextStep)
	}
	requests := m.model.AgentRequests()
	if _, nudge, _ := strings.Cut(requests[len(requests)-1].Text, "[doneyet]"); !strings.Contains(nudge, words) {
		m.Errorf("the model never got the words %q", words)
	}
}
