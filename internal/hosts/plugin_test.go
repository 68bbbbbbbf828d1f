//go:build unix

package hosts_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/host"
)

func TestThePluginDoesNoHarmWithoutTheProgram(t *testing.T) {
	listing := host.ParseObject(host.ReadSettings("../../.claude-plugin/marketplace.json").List("plugins")[0])
	dir := filepath.Join("../..", listing.Text("source"))
	if name := host.ReadSettings(dir + "/.claude-plugin/plugin.json").Text("name"); name+"@" != host.PluginPrefix || name != listing.Text("name") {
		t.Errorf("the plugin is named %q", name)
	}
	events := host.ReadSettings(dir + "/hooks/hooks.json").Object("hooks")
	entry := host.ParseObject(host.ParseObject(events.List("Stop")[0]).List("hooks")[0])
	if got, want := string(entry["timeout"]), fmt.Sprint(host.Timeout.Seconds()); got != want {
		t.Errorf("its timeout is %s, want %s", got, want)
	}
	bin := t.TempDir()
	run := func() string {
		cmd := exec.Command("/bin/sh", "-c", entry.Text("command"))
		cmd.Env = []string{"PATH=" + bin}
		return string(must(cmd.Output()))
	}
	if r := host.DecodeReply(run()); r.Nudge != "" || !strings.Contains(r.Note, "PATH") {
		t.Errorf("with no program: %+v", r)
	}
	if err := os.WriteFile(filepath.Join(bin, "doneyet"), []byte("#!/bin/sh\necho \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := run(); got != "hook\n" {
		t.Errorf("with the program: %q", got)
	}
	write(t, filepath.Join(bin, "doneyet"), "#!/bin/sh\nexit 2\n")
	if r := host.DecodeReply(run()); r.Nudge != "" || r.Note == "" {
		t.Errorf("with a program that cannot start: %+v", r)
	}
}
