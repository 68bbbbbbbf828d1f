package host

import (
	"cmp"
	"strings"
)

func qwen() *Host {
	return &Host{
		Name: "qwen", Title: "Qwen Code", program: "qwen",
		folder:           qwenFolder,
		transcriptFolder: func(m Machine) string { return cmp.Or(m.expand(m.Getenv("QWEN_RUNTIME_DIR")), qwenFolder(m)) },
		transcripts:      []string{"projects/*/chats/*.jsonl"},
		sent:             sentByQwen,
		decode: func(p payload, m Machine, s *Stop) {
			decodeStopEvent(p, m, s)
			s.GivesFinal, s.Lags = true, true
			// A nudge leaves no record, so only the time tells a repeated reply
			// from a repeated delivery.
			s.Stamp += p.text("timestamp")
			s.wakeUps = decodeWakeUps(p, "background_tasks", "crons")
		},
		sample: `"hook_event_name":"Stop","timestamp":"2026-01-01T00:00:00Z"`,
		wiring: func(m Machine, project string) wiring {
			l := hookList{
				path:  m.place(project, ".qwen", qwenFolder(m), "settings.json"),
				event: "Stop", shell: m.shell(powerShell), neverFail: true, milliseconds: true,
			}
			if m.windows() {
				l.extra = `"shell":"powershell"` // Its default, cmd.exe, fails on a quoted path.
			}
			return l
		},
		obstacle: switchedOff("disableAllHooks"),
	}
}

func qwenFolder(m Machine) string { return m.folder("QWEN_HOME", ".qwen") }

// Qwen Code's payload is Claude Code's with a time added, and with a prompt ID
// of its own form, if any. Gemini CLI and Copilot CLI send a time too.
func sentByQwen(p payload, m Machine) bool {
	if p.transcriptHas("/.qwen/") || strings.Contains(p.text("prompt_id"), "########") {
		return true
	}
	return p.event() == "Stop" && p.has("timestamp") && !p.has("prompt_id") && !p.has("turn_id") &&
		!p.transcriptHas("/.claude/") && !sentByCopilot(p, m)
}
