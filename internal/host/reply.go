package host

import "strings"

// A Reply is the hook's answer. The zero Reply allows the stop in silence.
type Reply struct {
	// Nudge, if set, sends the agent back with this message.
	Nudge string
	// Note is for the user alone.
	Note string
}

// Encode returns what the hook must print for h to act on r. A nil h, where the
// host could not be told, gets the form that most hosts share.
func (h *Host) Encode(r Reply) (stdout, stderr string) {
	if h == nil || h.WriteReply == nil {
		return EncodeDecision(r), ""
	}
	return h.WriteReply(r)
}

// EncodeDecision uses no other keys than these: Codex rejects a reply with one
// that it does not know, and Qwen Code takes "continue": false for a block.
func EncodeDecision(r Reply) string {
	var members []string
	if r.Nudge != "" {
		members = append(members, `"decision":"block"`, `"reason":`+Quote(r.Nudge))
	}
	if r.Note != "" {
		members = append(members, `"systemMessage":`+Quote(r.Note))
	}
	if members == nil {
		return ""
	}
	return "{" + strings.Join(members, ",") + "}\n"
}

// DecodeReply reads what the hook printed for any host.
func DecodeReply(stdout string) Reply {
	var r Reply
	for line := range strings.Lines(stdout) {
		p := ParseObject([]byte(line))
		r.Nudge += p.Text("reason", "followup_message") + p.Object("hookSpecificOutput").Text("reason")
		r.Note += p.Text("systemMessage", "message")
	}
	return r
}

const probeMember = "doneyet_probe"

// Probe returns a payload like the host's for a made-up stop in dir. The hook
// judges it offline and keeps no record of it.
func (h *Host) Probe(dir, transcriptPath string) string {
	return `{` + h.Sample + `,"` + probeMember + `":true,"cwd":` + Quote(dir) + `,"transcript_path":` + Quote(transcriptPath) + "}\n"
}
