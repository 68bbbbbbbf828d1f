package host

import (
	"slices"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A Stop is what a host tells the hook when its agent stops.
type Stop struct {
	Host *Host
	// Session is empty if the host named none. A subagent has one of its own.
	Session string
	// Guessed means that Session was made of the conversation's first words, which others may share.
	Guessed bool
	Dir     string
	// Transcript is the session's file, unless the host sent Messages instead.
	Transcript string
	Messages   []byte

	// Ignore marks an event that is no stop, or none that can be judged.
	Ignore   bool
	Subagent bool
	// Signed means that the reply has signed thinking, so that the proxy cannot add to it.
	Signed bool
	// Probe marks the stop that doctor makes up.
	Probe bool

	// Final is the agent's last message, and GivesFinal says that the host
	// sends it whenever there is one.
	Final      string
	GivesFinal bool
	// Continued means that a hook has sent the agent back in this turn.
	Continued bool
	// Lags means that the transcript may be incomplete when the hook starts.
	Lags bool
	// Stamp is the same for each delivery of one stop. It tells apart some
	// stops that a transcript does not.
	Stamp string

	// Ending is how the host says that the turn ended.
	Ending     transcript.Ending
	EndingText string

	// Deaf, if set, reports whether the host will discard a nudge after this conversation.
	Deaf func(*transcript.Conversation) bool
	// TypedSince is set where a background entry can wake the agent. It reports
	// whether the user has entered anything in this session since a time.
	TypedSince func(time.Time) bool

	// PlanMode, Attendance and WakeUps are what Annotate adds to a conversation.
	PlanMode   bool
	Attendance Attendance
	WakeUps    []transcript.WakeUp
	// AllWakeUps means that work missing from WakeUps is over.
	AllWakeUps bool
	// Mark, if set, reports whether the transcript holds the host's own mark of this stop.
	Mark func() bool
}

// Attendance says whether a person is there to answer.
type Attendance uint8

// The zero Attendance leaves that to the transcript.
const (
	attendanceUnknown Attendance = iota
	Attended
	Unattended
)

// Stop reads a payload that h sent.
func (h *Host) Stop(p Payload, m Machine) *Stop {
	s := &Stop{
		Host:       h,
		Session:    p.Text("session_id"),
		Dir:        p.Text("cwd"),
		Transcript: m.Expand(p.Text("transcript_path")),
		Probe:      p.Flag(probeMember),
	}
	h.ReadPayload(p, m, s)
	return s
}

// Marked reports whether the host marks each stop in its transcript.
func (s *Stop) Marked() bool { return s.Mark != nil }

// Flushed is false while that mark is missing.
func (s *Stop) Flushed() bool { return s.Mark == nil || s.Mark() }

// Annotate adds to c what only the payload knows.
func (s *Stop) Annotate(c *transcript.Conversation) {
	if c.Dir == "" {
		c.Dir = s.Dir
	}
	if s.Ending != transcript.Finished {
		c.Ending, c.EndingText = s.Ending, s.EndingText
	}
	c.PlanMode = c.PlanMode || s.PlanMode
	if s.Attendance != attendanceUnknown {
		c.Unattended = s.Attendance == Unattended
	}
	recorded := c.WakeUps
	if s.AllWakeUps {
		c.WakeUps = nil
	}
	for _, w := range s.WakeUps {
		i := slices.IndexFunc(recorded, func(r transcript.WakeUp) bool { return r.Job == w.Job })
		switch {
		case i < 0:
			c.WakeUps = append(c.WakeUps, w)
		case s.AllWakeUps:
			c.WakeUps = append(c.WakeUps, recorded[i])
		}
	}
}

// DecodeStopEvent reads the events of Claude Code's protocol, which Codex,
// Qwen Code and Droid follow.
func DecodeStopEvent(p Payload, m Machine, s *Stop) {
	s.Final = p.Text("last_assistant_message")
	s.Stamp = p.Text("prompt_id", "turn_id") + string(p["stop_hook_active"])
	s.Continued = p.Flag("stop_hook_active")
	s.PlanMode = p.Text("permission_mode") == "plan"
	switch p.Event() {
	case "Stop", "":
	case "StopFailure":
		s.Ending, s.EndingText = transcript.Errored, p.Text("last_assistant_message", "error")
		if p.Text("error") == "rate_limit" {
			s.Ending = transcript.UsageLimit
		}
	case "SubagentStop":
		s.Subagent = true
		s.Session += "/" + p.Text("agent_id")
		s.Transcript = m.Expand(p.Text("agent_transcript_path"))
		// A compaction fires this event too, with no agent type.
		s.Ignore = p.Text("agent_type") == "" || s.Transcript == ""
	default:
		s.Ignore = true
	}
}

// DecodeWakeUps reads lists of background tasks and scheduled prompts.
func DecodeWakeUps(p Payload, lists ...string) []transcript.WakeUp {
	var wakeUps []transcript.WakeUp
	for _, list := range lists {
		for _, value := range p.List(list) {
			task := ParseObject(value)
			if task.Text("type") == "teammate" {
				continue // It is listed while it idles too.
			}
			switch task.Text("status") {
			case "completed", "failed", "killed", "cancelled", "stopped":
				continue
			}
			wakeUps = append(wakeUps, transcript.WakeUp{
				Job:      task.Text("id"),
				What:     task.Text("command", "description", "prompt"),
				Subagent: task.Text("type") == "subagent" || task.Has("agent_type"),
			})
		}
	}
	return wakeUps
}
