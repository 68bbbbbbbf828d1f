//go:build e2e

package e2e

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/proc"
)

// A terminal is a host's interactive interface, in a tmux server of its own.
type terminal struct {
	*machine
	socket string
}

func (m *machine) openTerminal(argv ...string) terminal {
	m.Helper()
	t := terminal{m, filepath.Join(m.getenv("TMPDIR"), "tmux")}
	// With -D the server stays in the foreground, as this test's own process.
	server, err := proc.Start(context.Background(), m.command("tmux", "-S", t.socket, "-f", "/dev/null", "-D"))
	m.check(err)
	m.Cleanup(func() {
		if m.Failed() {
			m.Logf("the screen:\n%s", t.screen())
		}
		t.close()
		_ = server.Wait()
	})
	t.await("tmux to start", func() bool { return t.tmux("-N", "list-sessions") == nil })
	m.check(t.tmux(slices.Concat([]string{"new-session", "-d", "-x", "200", "-y", "100", "-c", m.project}, argv)...))
	return t
}

func (t terminal) close() { _ = t.tmux("kill-server") } // it may be closed already

func (t terminal) tmux(args ...string) error {
	return t.command(slices.Concat([]string{"tmux", "-S", t.socket}, args)...).Run()
}

// screen has its words joined by single spaces, however the interface wraps them.
func (t terminal) screen() string {
	out, _ := t.command("tmux", "-S", t.socket, "capture-pane", "-p", "-S", "-").Output() // empty once closed
	return strings.Join(strings.Fields(strings.ReplaceAll(string(out), "│", " ")), " ")
}

func (t terminal) see(text string) {
	t.Helper()
	t.await(text, func() bool { return strings.Contains(t.screen(), text) })
}

// press repeats a key until it has had its effect, since an interface that is
// still starting, or takes fast typing for a paste, drops keys.
func (t terminal) press(key string, effect func() bool) {
	t.Helper()
	var pressed time.Time
	t.await("the effect of "+key, func() bool {
		if effect() {
			return true
		}
		if time.Since(pressed) > 3*time.Second {
			t.check(t.tmux("send-keys", key))
			pressed = time.Now()
		}
		return false
	})
}
