// Package vscode holds all that is particular to the agent in Visual Studio Code.
package vscode

import (
	"slices"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/host/copilot"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes VS Code.
func Host() *host.Host {
	return &host.Host{
		Name: "vscode", Title: "VS Code",
		// The editor counts as present only once its agent has been used.
		Folder:           func(m host.Machine) string { return m.Join(userFolder(m), "globalStorage/github.copilot-chat") },
		TranscriptFolder: userFolder,
		TranscriptGlobs:  []string{"workspaceStorage/*/GitHub.copilot-chat/transcripts/*.jsonl"},
		Sent:             sent,
		ReadPayload:      readPayload,
		WriteReply:       writeReply,
		Sample:           `"hookEventName":"Stop"`,
		// It loads Copilot CLI's hook files, so a file of its own would run the hook twice in both.
		Wiring: func(m host.Machine, project string) host.Wiring {
			return copilot.HookFile(m, project, m.Join(m.Home(), ".copilot"))
		},
		Advice: "VS Code and Copilot CLI share this file.",
		Reader: transcript.Reader{Name: "vscode", Detect: detect, Decode: decode, Steers: true, NoResults: true},
	}
}

func userFolder(m host.Machine) string {
	switch m.OS {
	case "windows":
		return m.Join(m.Getenv("APPDATA"), "Code/User")
	case "darwin":
		return m.Join(m.Home(), "Library/Application Support/Code/User")
	}
	return m.Join(m.Folder("XDG_CONFIG_HOME", ".config"), "Code/User")
}

// sent knows a payload with no transcript by how little it has: the other hosts
// that send a time also send a mode, a reason or a prompt.
func sent(p host.Payload, _ host.Machine) bool {
	if p.Has("hookEventName") || p.TranscriptHas(".copilot-chat/transcripts/") {
		return true
	}
	others := []string{"permission_mode", "last_assistant_message", "stop_reason", "prompt"}
	return p.Event() == "Stop" && p.Has("timestamp") && p.Has("stop_hook_active") && !slices.ContainsFunc(others, p.Has)
}

// readPayload takes the names in either spelling, as VS Code has had both.
func readPayload(p host.Payload, _ host.Machine, s *host.Stop) {
	s.Session = p.Text("session_id", "sessionId")
	s.Ignore = p.Text("hook_event_name", "hookEventName") != "Stop"
	s.Continued = p.Flag("stop_hook_active")
	// A nudge leaves no record, so only the time tells a repeated reply from a repeated delivery.
	s.Stamp = p.Text("timestamp")
	// The hook also fires after a failed request, and then the transcript lacks a reply.
	s.Lags = true
}

// writeReply nests the decision, which VS Code ignores at the top level.
func writeReply(r host.Reply) (stdout, stderr string) {
	if r.Nudge == "" {
		return host.EncodeDecision(r), ""
	}
	reply := `{"hookSpecificOutput":{"hookEventName":"Stop","decision":"block","reason":` + host.Quote(r.Nudge) + "}"
	if r.Note != "" {
		reply += `,"systemMessage":` + host.Quote(r.Note)
	}
	return reply + "}\n", ""
}
