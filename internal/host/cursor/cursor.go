// Package cursor holds all that is particular to Cursor.
package cursor

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Host describes Cursor.
func Host() *host.Host {
	return &host.Host{
		Name: "cursor", Title: "Cursor", Program: "cursor-agent",
		Folder:          folder,
		TranscriptGlobs: []string{"projects/*/agent-transcripts/*/*.jsonl", "projects/*/agent-transcripts/*.jsonl"},
		Sent: func(p host.Payload, _ host.Machine) bool {
			return p.Has("cursor_version") || p.Has("workspace_roots") || p.Event() == "stop"
		},
		ReadPayload: readPayload,
		WriteReply:  writeReply,
		Sample:      `"hook_event_name":"stop","status":"completed"`,
		Wiring: func(m host.Machine, project string) host.Wiring {
			// Cursor's own limit of 5 would drop nudges that the budget allows.
			return host.HookList{
				Path:  m.Place(project, ".cursor", folder(m), "hooks.json"),
				Event: "stop", Shell: m.Shell(host.PowerShell), Flat: true, Versioned: true, Extra: `"loop_limit":25`,
			}
		},
		ProjectAdvice: "Cursor reads a project's hooks only in a trusted workspace.",
		FindObstacle: func(_ host.Machine, e host.Entry) *host.Problem {
			if host.ReadSettings(e.Path).Has("version") {
				return nil
			}
			return &host.Problem{What: e.Path + " names no version, so Cursor may ignore it", Fix: `add "version": 1 to it`}
		},
		Reader: transcript.Reader{Name: "cursor", Detect: detect, Decode: decode, NoResults: true},
	}
}

func folder(m host.Machine) string { return m.Join(m.Home(), ".cursor") }

func readPayload(p host.Payload, m host.Machine, s *host.Stop) {
	s.Session = p.Text("conversation_id", "session_id")
	s.Ignore = p.Event() != "" && !strings.EqualFold(p.Event(), "stop")
	s.Lags = true
	if roots := p.List("workspace_roots"); len(roots) > 0 {
		s.Dir = host.Payload{"root": roots[0]}.Text("root")
		if m.Windows() && strings.Index(s.Dir, ":") == 2 {
			s.Dir = s.Dir[1:] // It comes as a URL's path: /c:/src.
		}
	}
	if s.Transcript == "" {
		s.Transcript = s.Host.Transcript(m, s.Session)
	}
	switch status := p.Text("status"); status {
	case "completed", "":
	case "aborted":
		s.Ending = transcript.Interrupted
	default:
		s.Ending, s.EndingText = transcript.Errored, status
	}
}

// Cursor has no field for a note to the user. Its Hooks output panel shows stderr.
func writeReply(r host.Reply) (stdout, stderr string) {
	if r.Note != "" {
		stderr = r.Note + "\n"
	}
	if r.Nudge == "" {
		return "{}\n", stderr
	}
	return `{"followup_message":` + host.Quote(r.Nudge) + "}\n", stderr
}
