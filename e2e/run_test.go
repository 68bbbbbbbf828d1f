//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/drive"
	"github.com/doneyet-dev/doneyet/internal/proc"
)

func TestRun(t *testing.T) {
	each(t, allHosts, func(t *testing.T, h host) {
		for _, s := range []scenario{fixesIt, asks, idles} {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				m := newMachine(t, h)
				m.drive(s, "", h.command(request))
			})
		}
		t.Run("with the hook installed too, a verifier, and the request on stdin", func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, h)
			m.succeed("doneyet", "install", h.name)
			argv := slices.DeleteFunc(strings.Fields(h.headless), func(word string) bool { return word == "$PROMPT" || word == "-p" })
			m.drive(fixesIt, request, slices.Concat([]string{"--verify", testCommand}, argv))
		})
		t.Run("in a session that the user continues", func(t *testing.T) {
			t.Parallel()
			m := newMachine(t, h)
			m.model.Script = []scripted.Reply{say("Hello.")}
			m.succeed(h.command("Say hello.")...)
			m.model.Forget()
			m.drive(fixesIt, "", h.continued(request))
		})
	})
}

// Hosts start their shells outside their own process group.
func TestSignalLeavesNoProcess(t *testing.T) {
	each(t, allHosts, func(t *testing.T, h host) {
		m := newMachine(t, h)
		m.write(filepath.Join(m.project, "server.js"), `process.on("SIGTERM", () => {}).on("SIGHUP", () => {});
require("fs").writeFileSync("pid", process.pid + "\n");
setTimeout(() => {}, 600000);`)
		m.model.Script = []scripted.Reply{h.shell("node server.js"), say("It has ended.")}
		cmd := m.command(slices.Concat([]string{"doneyet", "run"}, h.command("Run server.js."))...)
		p, err := proc.Start(t.Context(), cmd)
		m.check(err)
		var pid int
		m.await("the agent's command to start", func() bool {
			written, _ := os.ReadFile(filepath.Join(m.project, "pid"))
			_, err := fmt.Sscanf(string(written), "%d\n", &pid)
			return err == nil
		})
		server := must(os.FindProcess(pid))
		p.Signal(syscall.SIGTERM)
		if err := p.Wait(); cmd.ProcessState.ExitCode() != 3 {
			t.Errorf("doneyet run ended with %v, want exit status 3", err)
		}
		if server.Kill() == nil && runtime.GOOS == "linux" {
			t.Error("the agent's command outlived the run")
		}
	})
}

func (m *machine) drive(s scenario, stdin string, argv []string) {
	m.Helper()
	m.model.Script = s.script(m)
	r := m.run(stdin, slices.Concat([]string{"doneyet", "run", "--json"}, argv)...)
	m.expect(s)
	var summary drive.Summary
	m.check(json.Unmarshal([]byte(r.stdout), &summary))
	if r.code != s.exit || summary.ExitCode != s.exit || len(summary.Rounds) != len(s.stops) {
		m.Errorf("exit code %d after %d rounds, want %d after %d", r.code, len(summary.Rounds), s.exit, len(s.stops))
	}
	if last := m.model.Script[len(m.model.Script)-1].Text; !strings.Contains(r.stderr, last) {
		m.Errorf("the agent's last message, %q, was not passed on", last)
	}
}
