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
		m.model.Script = fixesIt.script(m)
		clone := filepath.Join(m.home, "doneyet")
		m.succeed("git", "-c", "safe.directory=*", "clone", "--quiet", must(filepath.Abs("..")), clone)
		m.succeed(h.name, "plugin", "marketplace", "add", clone)
		m.succeed(h.name, "plugin", map[string]string{"claude": "install", "codex": "add"}[h.name], "doneyet@doneyet")
		m.succeed(h.command(request)...)
		m.expect(fixesIt)
	})
}

func TestDoctorAgreesWithCodexOnTrust(t *testing.T) {
	each(t, []host{codex}, func(t *testing.T, h host) {
		m := newMachine(t, h)
		settings, hooks := filepath.Join(m.home, ".codex", "config.toml"), filepath.Join(m.home, ".codex", "hooks.json")
		read := func(path string) string { return string(must(os.ReadFile(path))) }
		agree := func(trusted bool) {
			t.Helper()
			before := len(m.decisions())
			m.model.Forget()
			m.model.Script = asks.script(m)
			m.succeed(slices.DeleteFunc(h.command(request), func(word string) bool { return word == "--dangerously-bypass-hook-trust" })...)
			ran, report := len(m.decisions()) > before, m.run("", "doneyet", "doctor")
			if ran != trusted || (report.code == 0) != trusted || !trusted && !strings.Contains(report.stdout, "trust the hook") {
				t.Fatalf("Codex ran the hook: %v; doctor exited %d; want trusted: %v", ran, report.code, trusted)
			}
		}
		m.write(settings, read(settings)+fmt.Sprintf("[projects.%q]\ntrust_level = \"trusted\"\n", m.project))
		m.succeed("doneyet", "install", h.name)
		agree(false)

		term := m.openTerminal("codex", "--no-daemon", "--no-alt-screen")
		term.see("Hooks need review")
		term.press("2", func() bool { return strings.Contains(term.screen(), "› 2. Trust all") })
		term.press("Enter", func() bool { return strings.Contains(read(settings), "trusted_hash") })
		term.close()
		agree(true)

		m.write(hooks, strings.Replace(read(hooks), `"timeout": `, `"timeout": 1`, 1))
		agree(false)
	})
}
