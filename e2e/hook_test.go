//go:build e2e

package e2e

import "testing"

func TestHook(t *testing.T) {
	each(t, allHosts, func(t *testing.T, h host) {
		for _, s := range []scenario{fixesIt, asks, idles, looksAround, reruns} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, h)
				m.model.Script = s.script(m)
				m.succeed("doneyet", "install", h.name)
				m.succeed(h.command(request)...)
				m.expect(s)
			})
		}
	})
}

// Copilot CLI also runs the hooks in a trusted project's settings for Claude Code.
func TestTwoEntriesMakeOneDecision(t *testing.T) {
	each(t, []host{copilot}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.env = append(m.env, "COPILOT_ALLOW_ALL=true")
		m.model.Script = reruns.script(m)
		m.succeed("doneyet", "install", h.name)
		m.succeed("doneyet", "install", "--project", claude.name)
		m.succeed(h.command(request)...)
		m.expect(reruns)
	})
}
