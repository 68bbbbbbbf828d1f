// Package copilot holds all that is particular to GitHub Copilot CLI.
package copilot

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes GitHub Copilot CLI.
func Host() *host.Host {
	return &host.Host{
		Name: "copilot", Title: "Copilot CLI", Program: "copilot",
		Folder:          folder,
		TranscriptGlobs: []string{"session-state/*/events.jsonl"},
		Sent:            Sent,
		ReadPayload:     readPayload,
		WriteReply:      writeReply,
		Sample:          `"stopReason":"end_turn"`,
		Wiring:          func(m host.Machine, project string) host.Wiring { return HookFile(m, project, folder(m)) },
		ProjectAdvice:   "Copilot CLI reads a project's hooks only in a trusted folder.",
		FindObstacle:    host.SwitchedOff("disableAllHooks"),
		Reader:          transcript.Reader{Name: "copilot-cli", Detect: detect, Decode: decode},
		Dialect:         dialect(),
	}
}

// HookFile is doneyet's own file of hooks, in the project or else in userFolder.
func HookFile(m host.Machine, project, userFolder string) host.HookList {
	l := host.HookList{
		Path:  m.Place(project, ".github", userFolder, "hooks/doneyet.json"),
		Event: "agentStop", Shell: m.Shell(host.PowerShell),
		Flat: true, Versioned: true, CommandKey: "bash", TimeoutKey: "timeoutSec",
	}
	if m.Windows() {
		l.CommandKey = "powershell"
	}
	return l
}

func folder(m host.Machine) string { return m.Folder("COPILOT_HOME", ".copilot") }

// Sent recognises Copilot CLI's payload. A hook that it found in Claude Code's settings gets the same facts
// under Claude Code's names.
func Sent(p host.Payload, _ host.Machine) bool {
	return p.Has("transcriptPath") || p.Has("stopReason") || p.TranscriptHas("/events.jsonl") ||
		p.Has("stop_reason") && p.Has("timestamp") && !p.Has("last_assistant_message")
}

func readPayload(p host.Payload, m host.Machine, s *host.Stop) {
	s.Session = p.Text("sessionId", "session_id")
	s.Transcript = m.Expand(p.Text("transcriptPath", "transcript_path"))
	// A subagent has no transcript of its own to judge.
	s.Ignore = p.Text("agentId", "agent_id") != "" || !slices.Contains([]string{"", "Stop", "agentStop"}, p.Event())
	s.Lags = true
	at := timeOf(p)
	s.Stamp = strconv.FormatInt(at.UnixMilli(), 10)
	s.Mark = func() bool { return flushed(s.Transcript, at) }
}

func timeOf(p host.Payload) time.Time {
	if ms, err := strconv.ParseInt(string(p["timestamp"]), 10, 64); err == nil {
		return time.UnixMilli(ms)
	}
	at, _ := time.Parse(time.RFC3339, p.Text("timestamp")) // The zero time matches any stop.
	return at
}

// flushed reports whether the transcript reaches the stop made at the
// given time. Copilot CLI records the start of the hooks after the reply, with
// the very time that each of them is given.
func flushed(path string, at time.Time) bool {
	for _, line := range slices.Backward(bytes.Split(host.FileTail(path), []byte("\n"))) {
		record := host.ParseObject(line)
		if record.Has("agentId") {
			continue
		}
		switch data := record.Object("data"); record.Text("type") {
		case "hook.start":
			if kind := data.Text("hookType"); kind == "agentStop" || kind == "Stop" {
				return !at.After(timeOf(data.Object("input")))
			}
		case "assistant.message":
			return len(data.List("toolRequests")) == 0
		case "user.message", "tool.execution_start", "tool.execution_complete":
			return false
		}
	}
	return true
}

// Copilot CLI ignores systemMessage, but shows a progress line.
func writeReply(r host.Reply) (stdout, stderr string) {
	if r.Note != "" {
		stdout = `{"type":"progress","message":` + host.Quote(r.Note) + "}\n"
	}
	return stdout + host.EncodeDecision(host.Reply{Nudge: r.Nudge}), ""
}
