// Package claude holds all that is particular to Claude Code.
package claude

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes Claude Code.
func Host() *host.Host {
	return &host.Host{
		Name: "claude", Title: "Claude Code", Program: "claude",
		Folder:          folder,
		TranscriptGlobs: []string{"projects/*/*.jsonl"},
		Sent:            func(p host.Payload, _ host.Machine) bool { return p.Has("hook_event_name") || p.Has("transcript_path") },
		ReadPayload:     readPayload,
		Sample:          `"hook_event_name":"Stop"`,
		ShowsNudge:      true,
		Wiring:          wiring,
		FindObstacle:    host.SwitchedOff("disableAllHooks"),
		PluginEnabled:   hasPlugin,
		Reader:          transcript.Reader{Name: "claude-code", Detect: detect, Decode: decode},
		Dialect:         dialect(),
	}
}

func folder(m host.Machine) string { return m.Folder("CLAUDE_CONFIG_DIR", ".claude") }

// inBackground has the summary that Claude Code shows in place of the nudge.
const inBackground = `"asyncRewake":true,"rewakeSummary":"doneyet sent the agent back (doneyet explain says why; doneyet pause stops it)"`

func wiring(m host.Machine, project string) host.Wiring {
	l := host.HookList{Path: m.Place(project, ".claude", folder(m), "settings.json"), Event: "Stop", SubagentEvent: "SubagentStop"}
	switch {
	case !m.Windows():
		l.Background = inBackground
	case m.Getenv("CLAUDE_CODE_GIT_BASH_PATH") != "", m.LookPath("git") != "":
		l.Shell = host.GitBash
	default:
		l.Shell = host.PowerShell
	}
	return l
}

func hasPlugin(m host.Machine) bool {
	plugins := host.ReadSettings(m.Join(folder(m), "settings.json")).Object("enabledPlugins")
	for name := range plugins {
		if strings.HasPrefix(name, host.PluginPrefix) && plugins.Flag(name) {
			return true
		}
	}
	return false
}
