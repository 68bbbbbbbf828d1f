//go:build unix

package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func TestThePluginDoesNoHarmWithoutTheProgram(t *testing.T) {
	listing := parseObject(readSettings("../../.claude-plugin/marketplace.json").list("plugins")[0])
	dir := filepath.Join("../..", listing.text("source"))
	if name := readSettings(dir + "/.claude-plugin/plugin.json").text("name"); name+"@" != pluginPrefix || name != listing.text("name") {
		t.Errorf("the plugin is named %q", name)
	}
	events := readSettings(dir + "/hooks/hooks.json").object("hooks")
	entry := parseObject(parseObject(events.list("Stop")[0]).list("hooks")[0])
	if got, want := string(entry["timeout"]), (hookList{}).timeout(); got != want {
		t.Errorf("its timeout is %s, want %s", got, want)
	}
	bin := t.TempDir()
	run := func() string {
		cmd := exec.Command("/bin/sh", "-c", entry.text("command"))
		cmd.Env = []string{"PATH=" + bin}
		return string(must(cmd.Output()))
	}
	if r := DecodeReply(run()); r.Nudge != "" || !strings.Contains(r.Note, "PATH") {
		t.Errorf("with no program: %+v", r)
	}
	if err := os.WriteFile(filepath.Join(bin, "doneyet"), []byte("#!/bin/sh\necho \"$@\"\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	if got := run(); got != "hook\n" {
		t.Errorf("with the program: %q", got)
	}
}
