package host

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"time"
)

func copilot() *Host {
	return &Host{
		Name: "copilot", Title: "Copilot CLI", program: "copilot",
		folder:      copilotFolder,
		transcripts: []string{"session-state/*/events.jsonl"},
		sent:        sentByCopilot,
		decode:      decodeCopilot,
		encode:      encodeCopilot,
		sample:      `"stopReason":"end_turn"`,
		wiring: func(m Machine, project string) wiring {
			l := hookList{
				path:  m.place(project, ".github", copilotFolder(m), "hooks/doneyet.json"),
				event: "agentStop", shell: m.shell(powerShell),
				flat: true, versioned: true, commandKey: "bash", timeoutKey: "timeoutSec",
			}
			if m.windows() {
				l.commandKey = "powershell"
			}
			return l
		},
		afterProjectInstall: "Copilot CLI reads a project's hooks only in a trusted folder.",
		obstacle:            switchedOff("disableAllHooks"),
	}
}

func copilotFolder(m Machine) string { return m.folder("COPILOT_HOME", ".copilot") }

// A hook that Copilot CLI found in Claude Code's settings gets the same facts
// under Claude Code's names.
func sentByCopilot(p payload, _ Machine) bool {
	return p.has("transcriptPath") || p.has("stopReason") || p.transcriptHas("/events.jsonl") ||
		p.has("stop_reason") && p.has("timestamp") && !p.has("last_assistant_message")
}

func decodeCopilot(p payload, m Machine, s *Stop) {
	s.Session = p.text("sessionId", "session_id")
	s.Transcript = m.expand(p.text("transcriptPath", "transcript_path"))
	// A subagent has no transcript of its own to judge.
	s.Ignore = p.text("agentId", "agent_id") != "" || !slices.Contains([]string{"", "Stop", "agentStop"}, p.event())
	s.Lags = true
	at := copilotTime(p)
	s.Stamp = strconv.FormatInt(at.UnixMilli(), 10)
	s.flushed = func() bool { return copilotFlushed(s.Transcript, at) }
}

func copilotTime(p payload) time.Time {
	if ms, err := strconv.ParseInt(string(p["timestamp"]), 10, 64); err == nil {
		return time.UnixMilli(ms)
	}
	at, _ := time.Parse(time.RFC3339, p.text("timestamp")) // The zero time matches any stop.
	return at
}

// copilotFlushed reports whether the transcript reaches the stop made at the
// given time. Copilot CLI records the start of the hooks after the reply, with
// the very time that each of them is given.
func copilotFlushed(path string, at time.Time) bool {
	for _, line := range slices.Backward(bytes.Split(fileTail(path), []byte("\n"))) {
		record := parseObject(line)
		if record.has("agentId") {
			continue
		}
		switch data := record.object("data"); record.text("type") {
		case "hook.start":
			if kind := data.text("hookType"); kind == "agentStop" || kind == "Stop" {
				return !at.After(copilotTime(data.object("input")))
			}
		case "assistant.message":
			return len(data.list("toolRequests")) == 0
		case "user.message", "tool.execution_start", "tool.execution_complete":
			return false
		}
	}
	return true
}

func fileTail(path string) []byte {
	const most = 256 << 10
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	tail := make([]byte, min(info.Size(), most))
	n, _ := f.ReadAt(tail, info.Size()-int64(len(tail)))
	return tail[:n]
}

// Copilot CLI ignores systemMessage, but shows a progress line.
func encodeCopilot(r Reply) (stdout, stderr string) {
	if r.Note != "" {
		stdout = `{"type":"progress","message":` + quote(r.Note) + "}\n"
	}
	return stdout + encodeDecision(Reply{Nudge: r.Nudge}), ""
}
