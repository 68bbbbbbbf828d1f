// Package qwen holds all that is particular to Qwen Code.
package qwen

import (
	"cmp"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/host/copilot"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes Qwen Code.
func Host() *host.Host {
	return &host.Host{
		Name: "qwen", Title: "Qwen Code", Program: "qwen",
		Folder:           folder,
		TranscriptFolder: func(m host.Machine) string { return cmp.Or(m.Expand(m.Getenv("QWEN_RUNTIME_DIR")), folder(m)) },
		TranscriptGlobs:  []string{"projects/*/chats/*.jsonl"},
		Sent:             sent,
		ReadPayload: func(p host.Payload, m host.Machine, s *host.Stop) {
			host.DecodeStopEvent(p, m, s)
			s.GivesFinal, s.Lags = true, true
			// A nudge leaves no record, so only the time tells a repeated reply
			// from a repeated delivery.
			s.Stamp += p.Text("timestamp")
			s.WakeUps = host.DecodeWakeUps(p, "background_tasks", "crons")
		},
		Sample: `"hook_event_name":"Stop","timestamp":"2026-01-01T00:00:00Z"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			l := host.HookList{
				Path:  m.Place(project, ".qwen", folder(m), "settings.json"),
				Event: "Stop", Shell: m.Shell(host.PowerShell), Milliseconds: true,
			}
			if m.Windows() {
				l.Extra = `"shell":"powershell"` // Its default, cmd.exe, fails on a quoted path.
			}
			return l
		},
		FindObstacle: host.SwitchedOff("disableAllHooks"),
		Reader:       transcript.Reader{Name: "qwen-code", Detect: detect, Decode: decode},
		Dialect:      dialect(),
	}
}

func folder(m host.Machine) string { return m.Folder("QWEN_HOME", ".qwen") }

// Qwen Code's payload is Claude Code's with a time added, and with a prompt ID
// of its own form, if any. Gemini CLI and Copilot CLI send a time too.
func sent(p host.Payload, m host.Machine) bool {
	if p.TranscriptHas("/.qwen/") || strings.Contains(p.Text("prompt_id"), "########") {
		return true
	}
	return p.Event() == "Stop" && p.Has("timestamp") && !p.Has("prompt_id") && !p.Has("turn_id") &&
		!p.TranscriptHas("/.claude/") && !copilot.Sent(p, m)
}
