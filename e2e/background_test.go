//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/store"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// slowJudge answers only once the test lets it, so no timing is involved.
const slowJudge = `cat >/dev/null; touch "$HOME/asked"; until [ -e "$HOME/answer" ]; do sleep 0.1; done; exit 1`

// newWaitingMachine has an agent that has made a false claim, and a model that is
// thinking about it. When that fails, the checks' own nudge stands.
func newWaitingMachine(t *testing.T, script func(*machine) []scripted.Reply) (*machine, terminal) {
	m := newMachine(t, claude)
	m.env = append(m.env, "DONEYET_POLICY=evidence", "DONEYET_MODEL_TIMEOUT=4m")
	m.model.Script = script(m)
	m.succeed("doneyet", "install", claude.name, "--model", "exec:"+slowJudge)
	term := m.openClaude()
	term.await("the model to be asked", func() bool {
		_, err := os.Stat(filepath.Join(m.home, "asked"))
		return err == nil
	})
	term.see("· done") // The turn is over, and the prompt is back.
	return m, term
}

func TestBackground(t *testing.T) {
	each(t, []host{claude}, func(t *testing.T, _ host) {
		for _, s := range []scenario{fixesIt, reruns} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				m, term := newWaitingMachine(t, s.script)
				m.write(filepath.Join(m.home, "answer"), "")
				term.await("the last stop", func() bool { return len(m.decisions()) == len(s.stops) })
				m.expect(s)
				term.see("doneyet sent the agent back")
				term.see("at the previous stop")
			})
		}
		for name, typed := range map[string]string{"a new prompt": "Stop, leave it as it is.", "a cleared session": "/clear"} {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				m, term := newWaitingMachine(t, func(m *machine) []scripted.Reply { return append(m.falseClaim(), say("I have stopped.")) })
				m.check(term.tmux("send-keys", "-l", typed))
				term.press("Enter", func() bool {
					return slices.ContainsFunc(m.decisions(), func(r store.Record) bool { return strings.Contains(r.Verdict.Reason, "moved on") })
				})
				if slices.ContainsFunc(m.decisions(), func(r store.Record) bool { return r.Verdict.Decision == verdict.Continue }) {
					t.Errorf("the agent was woken: %+v", m.decisions())
				}
			})
		}
	})
}
