package host

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func cursor() *Host {
	return &Host{
		Name: "cursor", Title: "Cursor", program: "cursor-agent",
		folder:      cursorFolder,
		transcripts: []string{"projects/*/agent-transcripts/*/*.jsonl", "projects/*/agent-transcripts/*.jsonl"},
		sent: func(p payload, _ Machine) bool {
			return p.has("cursor_version") || p.has("workspace_roots") || p.event() == "stop"
		},
		decode: decodeCursor,
		encode: encodeCursor,
		sample: `"hook_event_name":"stop","status":"completed"`,
		wiring: func(m Machine, project string) wiring {
			// Cursor's own limit of 5 would drop nudges that the budget allows.
			return hookList{
				path:  m.place(project, ".cursor", cursorFolder(m), "hooks.json"),
				event: "stop", shell: m.shell(powerShell), flat: true, versioned: true, extra: `"loop_limit":25`,
			}
		},
		afterProjectInstall: "Cursor reads a project's hooks only in a trusted workspace.",
		obstacle: func(_ Machine, e Entry) *Problem {
			if readSettings(e.Path).has("version") {
				return nil
			}
			return &Problem{e.Path + " names no version, so Cursor may ignore it", `add "version": 1 to it`}
		},
	}
}

func cursorFolder(m Machine) string { return m.join(m.Home(), ".cursor") }

func decodeCursor(p payload, m Machine, s *Stop) {
	s.Session = p.text("conversation_id", "session_id")
	s.Ignore = p.event() != "" && !strings.EqualFold(p.event(), "stop")
	s.Lags = true
	if roots := p.list("workspace_roots"); len(roots) > 0 {
		s.Dir = payload{"root": roots[0]}.text("root")
		if m.windows() && strings.Index(s.Dir, ":") == 2 {
			s.Dir = s.Dir[1:] // It comes as a URL's path: /c:/src.
		}
	}
	if s.Transcript == "" {
		s.Transcript = s.Host.Transcript(m, s.Session)
	}
	switch status := p.text("status"); status {
	case "completed", "":
	case "aborted":
		s.Ending = transcript.Interrupted
	default:
		s.Ending, s.EndingText = transcript.Errored, status
	}
}

// Cursor has no field for a note to the user. Its Hooks output panel shows stderr.
func encodeCursor(r Reply) (stdout, stderr string) {
	if r.Note != "" {
		stderr = r.Note + "\n"
	}
	if r.Nudge == "" {
		return "{}\n", stderr
	}
	return `{"followup_message":` + quote(r.Nudge) + "}\n", stderr
}
