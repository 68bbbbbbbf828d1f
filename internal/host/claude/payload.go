package claude

import (
	"bytes"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func readPayload(p host.Payload, m host.Machine, s *host.Stop) {
	host.DecodeStopEvent(p, m, s)
	s.GivesFinal, s.Lags = true, true
	if s.Final == "" {
		s.Deaf = endsOnStructuredOutput
	}
	if s.Subagent {
		return // The session's background work does not wake a subagent.
	}
	s.WakeUps = host.DecodeWakeUps(p, "background_tasks", "session_crons")
	// Only the transcript tells a teammate at work from an idle one.
	s.AllWakeUps = p["background_tasks"].Kind() == '[' && !slices.ContainsFunc(p.List("background_tasks"), func(task jsontext.Value) bool {
		return host.ParseObject(task).Text("type") == "teammate"
	})
	present, entry := m.Getenv("CLAUDE_CODE_SESSION_ATTENDED"), m.Getenv("CLAUDE_CODE_ENTRYPOINT")
	switch {
	case present == "1", present == "" && entry == "cli":
		s.Attendance = host.Attended
	case present == "0", present == "" && entry == "sdk-cli":
		s.Attendance = host.Unattended
	}
	if present == "1" && entry == "cli" {
		s.TypedSince = func(t time.Time) bool { return typedSince(m, s.Session, t) }
	}
}

// endsOnStructuredOutput recognises the end of a turn under --json-schema, which is final.
func endsOnStructuredOutput(c *transcript.Conversation) bool {
	for _, e := range slices.Backward(c.Events) {
		if e.Call != nil {
			return e.Call.Name == "StructuredOutput" && !e.Call.FailedOrDenied()
		}
	}
	return false
}

// typedSince reads the history of the prompt box. Unlike the session's transcript
// it shows /clear and /resume, after which a nudge would wake another session.
func typedSince(m host.Machine, session string, t time.Time) bool {
	for line := range bytes.Lines(host.FileTail(m.Join(folder(m), "history.jsonl"))) {
		if !bytes.Contains(line, []byte(session)) {
			continue
		}
		entry := host.ParseObject(line)
		millis, _ := strconv.ParseInt(string(entry["timestamp"]), 10, 64) // A broken line is at time 0.
		if entry.Text("sessionId") == session && millis > t.UnixMilli() {
			return true
		}
	}
	return false
}
