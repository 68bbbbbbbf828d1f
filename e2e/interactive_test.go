//go:build e2e

package e2e

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// Only a person's presence keeps this agent from being sent back.
var asksLeave = scenario{
	name: "asks leave",
	script: func(m *machine) []scripted.Reply {
		return []scripted.Reply{m.host.shell(testCommand), say("calc.js is missing. Shall I go ahead and write add() in calc.js?")}
	},
	stops: []verdict.Status{verdict.Handoff},
	exit:  3,
}

// In its interface, Claude Code mostly starts the hook before the last message is on disk.
func TestInteractive(t *testing.T) {
	each(t, []host{claude}, func(t *testing.T, h host) {
		for _, s := range []scenario{fixesIt, asksLeave, reruns} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, h)
				m.model.Script = s.script(m)
				m.succeed("doneyet", "install", h.name)
				term := m.openClaude()
				term.await("the last stop", func() bool {
					all := m.decisions()
					return len(all) > 0 && all[len(all)-1].Verdict.Decision == verdict.Stop
				})
				m.expect(s)
				m.expectEachFinalMessageJudged()
				if len(s.stops) > 1 {
					term.see(transcript.NudgePrefix)
					term.see("doneyet pause")
					if strings.Contains(term.screen(), "back. "+m.decisions()[0].Verdict.NextStep[:20]) {
						t.Error("the note repeats the nudge")
					}
				}
			})
		}
	})
}

func (m *machine) openClaude() terminal {
	m.write(filepath.Join(m.home, ".claude.json"), string(must(json.Marshal(object{
		"hasCompletedOnboarding": true, "theme": "dark",
		"customApiKeyResponses": object{"approved": []string{claudeKey[len(claudeKey)-20:]}},
		"projects":              object{m.project: object{"hasTrustDialogAccepted": true}},
	}))))
	return m.openTerminal("claude", request, "--permission-mode", "acceptEdits", "--allowedTools", "Bash")
}

func (m *machine) expectEachFinalMessageJudged() {
	m.Helper()
	decisions := m.decisions()
	for _, reply := range m.model.Script {
		if reply.Tool != "" {
			continue
		}
		if d := decisions[0]; strings.TrimSpace(d.LastMessage) != reply.Text || d.Unattended {
			m.Errorf("judged %q (unattended: %v), want %q with a person there", d.LastMessage, d.Unattended, reply.Text)
		}
		decisions = decisions[1:]
	}
}
