//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
)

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

// With so little address space the Go runtime gives up before main, and exits with 2.
func TestAHookThatCannotStartDoesNotBlock(t *testing.T) {
	each(t, []host{claude, codex, gemini, copilot, qwen}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.model.Script = m.falseClaim()
		m.succeed("doneyet", "install", h.name)
		program := strings.TrimSpace(m.run("", "sh", "-c", "command -v doneyet").stdout)
		m.check(os.Rename(program, program+".real"))
		m.write(program+".sh", `#!/bin/sh
(ulimit -v 200000; exec "$0.real" "$@")
code=$?; echo $code >"$HOME/exit"; exit $code
`)
		m.succeed("install", "-m", "700", program+".sh", program)
		m.succeed(h.command(request)...)
		if code, n := read(filepath.Join(m.home, "exit")), len(m.model.AgentRequests()); code != "2\n" || n != len(m.model.Script) {
			t.Errorf("doneyet exited with %q, and the agent made %d requests", code, n)
		}
	})
}

func TestStructuredOutputIsNotNudged(t *testing.T) {
	each(t, []host{claude}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.model.Script = append(m.falseClaim()[:2], scripted.Reply{Tool: "StructuredOutput", Input: object{"summary": claim}})
		m.succeed("doneyet", "install", h.name)
		r := m.run("", append(h.command(request), "--json-schema", `{"type":"object"}`, "--output-format", "stream-json", "--verbose")...)
		if d := m.decisions(); len(d) != 1 || d[0].Withheld != "host_ignores" || !strings.Contains(r.stdout, "doneyet run") {
			t.Errorf("logged %+v", d)
		}
	})
}
