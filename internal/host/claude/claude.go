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
		Wiring: func(m host.Machine, project string) host.Wiring {
			// On Windows, Claude Code runs hooks in Git Bash.
			return host.HookList{
				Path:  m.Place(project, ".claude", folder(m), "settings.json"),
				Event: "Stop", SubagentEvent: "SubagentStop", Shell: m.Shell(host.POSIX),
			}
		},
		FindObstacle:  host.SwitchedOff("disableAllHooks"),
		PluginEnabled: hasPlugin,
		Reader:        transcript.Reader{Name: "claude-code", Detect: detect, Decode: decode},
		Dialect:       dialect(),
	}
}

func folder(m host.Machine) string { return m.Folder("CLAUDE_CONFIG_DIR", ".claude") }

func readPayload(p host.Payload, m host.Machine, s *host.Stop) {
	host.DecodeStopEvent(p, m, s)
	s.GivesFinal, s.Lags = true, true
	if s.Subagent {
		return // The session's background work does not wake a subagent.
	}
	s.WakeUps = host.DecodeWakeUps(p, "background_tasks", "session_crons")
	s.AllWakeUps = p["background_tasks"].Kind() == '['
	switch present, entry := m.Getenv("CLAUDE_CODE_SESSION_ATTENDED"), m.Getenv("CLAUDE_CODE_ENTRYPOINT"); {
	case present == "1", present == "" && entry == "cli":
		s.Attendance = host.Attended
	case present == "0", present == "" && entry == "sdk-cli":
		s.Attendance = host.Unattended
	}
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
