package host

import (
	"errors"
	"io"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A Stop is what a host tells the hook when its agent stops.
type Stop struct {
	Host *Host
	// Session is empty if the host named none. A subagent has one of its own.
	Session string
	Dir     string
	// Transcript is the session's file, unless the host sent Messages instead.
	Transcript string
	Messages   []byte

	// Ignore marks an event that is no stop, or none that can be judged.
	Ignore   bool
	Subagent bool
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

	planMode   bool
	attendance attendance
	wakeUps    []transcript.WakeUp
	// allWakeUps means that work missing from wakeUps is over.
	allWakeUps bool
	flushed    func() bool
}

type attendance uint8

const (
	attendanceUnknown attendance = iota
	attended
	unattended
)

// Decode reads one payload from r. With a nil h the host is told from the
// payload, because several hosts run the hooks in Claude Code's settings.
func Decode(r io.Reader, h *Host, m Machine) (*Stop, error) {
	p, err := readPayload(r, maxPayloadBytes)
	if err != nil {
		return nil, err
	}
	if h == nil {
		if h = detect(p, m); h == nil {
			return nil, errors.New("the hook's input is not from a host that doneyet knows")
		}
	}
	s := &Stop{
		Host:       h,
		Session:    p.text("session_id"),
		Dir:        p.text("cwd"),
		Transcript: m.expand(p.text("transcript_path")),
		Probe:      p.flag(probeMember),
	}
	h.decode(p, m, s)
	return s, nil
}

// detect asks Claude Code last, because the others imitate its payload.
func detect(p payload, m Machine) *Host {
	for _, h := range slices.Backward(All()) {
		if h.sent(p, m) {
			return h
		}
	}
	return nil
}

// Marked reports whether the host marks each stop in its transcript.
func (s *Stop) Marked() bool { return s.flushed != nil }

// Flushed is false while that mark is missing.
func (s *Stop) Flushed() bool { return s.flushed == nil || s.flushed() }

// Annotate adds to c what only the payload knows.
func (s *Stop) Annotate(c *transcript.Conversation) {
	if c.Dir == "" {
		c.Dir = s.Dir
	}
	if s.Ending != transcript.Finished {
		c.Ending, c.EndingText = s.Ending, s.EndingText
	}
	c.PlanMode = c.PlanMode || s.planMode
	if s.attendance != attendanceUnknown {
		c.Unattended = s.attendance == unattended
	}
	recorded := c.WakeUps
	if s.allWakeUps {
		c.WakeUps = nil
	}
	for _, w := range s.wakeUps {
		i := slices.IndexFunc(recorded, func(r transcript.WakeUp) bool { return r.Job == w.Job })
		switch {
		case i < 0:
			c.WakeUps = append(c.WakeUps, w)
		case s.allWakeUps:
			c.WakeUps = append(c.WakeUps, recorded[i])
		}
	}
}

// decodeStopEvent reads the events of Claude Code's protocol, which Codex,
// Qwen Code and Droid follow.
func decodeStopEvent(p payload, m Machine, s *Stop) {
	s.Final = p.text("last_assistant_message")
	s.Stamp = p.text("prompt_id", "turn_id") + string(p["stop_hook_active"])
	s.Continued = p.flag("stop_hook_active")
	s.planMode = p.text("permission_mode") == "plan"
	switch p.event() {
	case "Stop", "":
	case "StopFailure":
		s.Ending, s.EndingText = transcript.Errored, p.text("last_assistant_message", "error")
		if p.text("error") == "rate_limit" {
			s.Ending = transcript.UsageLimit
		}
	case "SubagentStop":
		s.Subagent = true
		s.Session += "/" + p.text("agent_id")
		s.Transcript = m.expand(p.text("agent_transcript_path"))
		// A compaction fires this event too, with no agent type.
		s.Ignore = p.text("agent_type") == "" || s.Transcript == ""
	default:
		s.Ignore = true
	}
}

// decodeWakeUps reads lists of background tasks and scheduled prompts.
func decodeWakeUps(p payload, lists ...string) []transcript.WakeUp {
	var wakeUps []transcript.WakeUp
	for _, list := range lists {
		for _, value := range p.list(list) {
			task := parseObject(value)
			switch task.text("status") {
			case "completed", "failed", "killed", "cancelled", "stopped":
				continue
			}
			wakeUps = append(wakeUps, transcript.WakeUp{
				Job:      task.text("id"),
				What:     task.text("command", "description", "prompt"),
				Subagent: task.text("type") == "subagent" || task.has("agent_type"),
			})
		}
	}
	return wakeUps
}
