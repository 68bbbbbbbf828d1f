//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestPlugin(t *testing.T) {
	each(t, []host{claude, codex}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		clone := filepath.Join(m.home, "doneyet")
		m.succeed("git", "-c", "safe.directory=*", "clone", "--quiet", must(filepath.Abs("..")), clone)
		m.succeed(h.name, "plugin", "marketplace", "add", clone)
		m.succeed(h.name, "plugin", map[string]string{"claude": "install", "codex": "add"}[h.name], "doneyet@doneyet")
		if h.name == codex.name {
			m.expectTrust(false)
			m.trustInCodex()
			m.model.Forget()
		}
		m.model.Script = fixesIt.script(m)
		m.succeed(h.withoutBypass()...)
		m.expect(fixesIt)
		m.succeed("doneyet", "doctor")
	})
}

func TestDoctorAgreesWithCodexOnTrust(t *testing.T) {
	each(t, []host{codex}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.succeed("doneyet", "install", h.name)
		m.expectTrust(false)
		m.trustInCodex()
		m.expectTrust(true)
		hooks := filepath.Join(m.home, ".codex", "hooks.json")
		m.write(hooks, strings.Replace(read(hooks), `"timeout": `, `"timeout": 1`, 1))
		m.expectTrust(false)
	})
}

// trustInCodex approves the hook as a user does, so that Codex itself stores the hash.
func (m *machine) trustInCodex() {
	m.Helper()
	settings := filepath.Join(m.home, ".codex", "config.toml")
	if !strings.Contains(read(settings), "trust_level") {
		m.write(settings, read(settings)+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", m.project))
	}
	term := m.openTerminal("codex", "--no-daemon", "--no-alt-screen")
	term.see("Hooks need review")
	term.press("2", func() bool { return strings.Contains(term.screen(), "› 2. Trust all") })
	term.press("Enter", func() bool { return strings.Contains(read(settings), "trusted_hash") })
	term.close()
}

// expectTrust compares what doctor says with whether Codex runs the hook.
func (m *machine) expectTrust(trusted bool) {
	m.Helper()
	before := len(m.decisions())
	m.model.Forget()
	m.model.Script = asks.script(m)
	m.succeed(m.host.withoutBypass()...)
	ran, report := len(m.decisions()) > before, m.run("", "doneyet", "doctor")
	if ran != trusted || (report.code == 0) != trusted || !trusted && !strings.Contains(report.stdout, "trust the hook") {
		m.Fatalf("Codex ran the hook: %v; doctor exited %d; want trusted: %v", ran, report.code, trusted)
	}
}

func (h host) withoutBypass() []string {
	return slices.DeleteFunc(h.command(request), func(word string) bool { return word == "--dangerously-bypass-hook-trust" })
}

func read(path string) string { return string(must(os.ReadFile(path))) }
