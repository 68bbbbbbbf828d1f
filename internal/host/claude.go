package host

import "strings"

func claude() *Host {
	return &Host{
		Name: "claude", Title: "Claude Code", program: "claude",
		folder:      claudeFolder,
		transcripts: []string{"projects/*/*.jsonl"},
		sent:        func(p payload, _ Machine) bool { return p.has("hook_event_name") || p.has("transcript_path") },
		decode:      decodeClaude,
		sample:      `"hook_event_name":"Stop"`,
		wiring: func(m Machine, project string) wiring {
			// On Windows, Claude Code runs hooks in Git Bash.
			return hookList{
				path:  m.place(project, ".claude", claudeFolder(m), "settings.json"),
				event: "Stop", subagentEvent: "SubagentStop", shell: m.shell(posix),
			}
		},
		obstacle:  switchedOff("disableAllHooks"),
		hasPlugin: claudeHasPlugin,
	}
}

func claudeFolder(m Machine) string { return m.folder("CLAUDE_CONFIG_DIR", ".claude") }

func decodeClaude(p payload, m Machine, s *Stop) {
	decodeStopEvent(p, m, s)
	s.GivesFinal, s.Lags = true, true
	if s.Subagent {
		return // The session's background work does not wake a subagent.
	}
	s.wakeUps = decodeWakeUps(p, "background_tasks", "session_crons")
	s.allWakeUps = p["background_tasks"].Kind() == '['
	switch present, entry := m.Getenv("CLAUDE_CODE_SESSION_ATTENDED"), m.Getenv("CLAUDE_CODE_ENTRYPOINT"); {
	case present == "1", present == "" && entry == "cli":
		s.attendance = attended
	case present == "0", present == "" && entry == "sdk-cli":
		s.attendance = unattended
	}
}

func claudeHasPlugin(m Machine) bool {
	plugins := readSettings(m.join(claudeFolder(m), "settings.json")).object("enabledPlugins")
	for name := range plugins {
		if strings.HasPrefix(name, pluginPrefix) && plugins.flag(name) {
			return true
		}
	}
	return false
}
