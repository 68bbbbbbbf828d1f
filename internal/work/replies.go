package work

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// A reply is all that came back from a call, also where that took later calls.
type reply struct {
	outcome transcript.Outcome
	exit    int
	output  string
	pos     transcript.Position
}

func ownReply(c *transcript.Call, at transcript.Position) reply {
	if c.ResultPos != (transcript.Position{}) {
		at = c.ResultPos
	}
	output := c.Output
	if len(output) < maxQuote && strings.HasPrefix(output, "(") && strings.HasSuffix(output, "no output)") {
		output = ""
	}
	return reply{c.Outcome, c.ExitCode, output, at}
}

func (r *reader) reply(c *transcript.Call) reply {
	if late, ok := r.replies[r.event]; ok {
		return late
	}
	return ownReply(c, r.pos)
}

// A thread gathers the output of one command from several calls.
type thread struct {
	event  int
	typed  string
	pieces []string
	reply
}

// lateReplies returns, by event, the replies of polled jobs and of commands typed
// into a terminal. A poll whose output went to its job has an empty one.
func lateReplies(events []transcript.Event) map[int]reply {
	var screen terminal
	var threads []*thread
	jobs := map[string]*thread{}
	for i := range events {
		c := events[i].Call
		switch {
		case c == nil:
		case c.Keystrokes:
			threads = append(threads, screen.read(i, c, ownReply(c, events[i].Pos)))
		case c.Job == "":
		case c.Tool == transcript.Shell:
			jobs[c.Job] = &thread{event: i, pieces: []string{c.Output}, reply: ownReply(c, events[i].Pos)}
			threads = append(threads, jobs[c.Job])
		case c.Tool == transcript.Poll && jobs[c.Job] != nil:
			job := jobs[c.Job]
			job.pieces, job.pos = append(job.pieces, c.Output), ownReply(c, events[i].Pos).pos
			threads = append(threads, &thread{event: i})
		}
	}
	if len(threads) == 0 {
		return nil
	}
	replies := make(map[int]reply, len(threads))
	for _, t := range threads {
		t.output = strings.Join(t.pieces, "\n")
		replies[t.event] = t.reply
	}
	return replies
}

// maxTyped bounds how many typed commands can await their echo.
const maxTyped = 32

// A terminal splits screen captures at their prompts, and gives each part to the command echoed there.
type terminal struct {
	// waiting holds the current command first, then those typed after it.
	waiting []*thread
	current *thread
}

func (t *terminal) read(event int, c *transcript.Call, own reply) *thread {
	typed := &thread{event: event, typed: strings.TrimSpace(c.Command), reply: reply{pos: own.pos}}
	if c.Outcome == transcript.Denied {
		typed.outcome = c.Outcome
		return typed
	}
	if typed.typed != "" {
		t.waiting = append(t.waiting[max(0, len(t.waiting)-maxTyped):], typed)
	}
	if typed.typed != "" && c.Output != "" && (t.current == nil || t.current.outcome != transcript.Running) && !hasPrompt(c.Output) {
		t.waiting, t.current = nil, nil
		typed.reply, typed.pieces = own, []string{c.Output}
		return typed
	}
	start, end := 0, 0
	for line := range strings.Lines(c.Output) {
		if echo, ok := afterPrompt(line); ok {
			t.show(c.Output[start:end], own.pos)
			t.prompt(echo)
			start = end + len(line)
		}
		end += len(line)
	}
	t.show(c.Output[start:], own.pos)
	return typed
}

func (t *terminal) show(piece string, pos transcript.Position) {
	if t.current != nil && t.current.outcome == transcript.Running && strings.TrimSpace(piece) != "" {
		t.current.pieces, t.current.pos = append(t.current.pieces, piece), pos
	}
}

// prompt ends the current command, and starts the one that echo is the start of.
func (t *terminal) prompt(echo string) {
	if t.current != nil {
		t.current.outcome = transcript.Returned
	}
	if echo == "" {
		return
	}
	// A command that has not been seen yet is likelier than the same one shown again.
	for _, fresh := range [...]bool{true, false} {
		for i, w := range t.waiting {
			if (w.outcome == transcript.NoResult) != fresh || !isEcho(echo, w.typed) {
				continue
			}
			if strings.HasPrefix(w.typed, echo) {
				w.pieces = nil
			}
			t.waiting, t.current, w.outcome = t.waiting[i:], w, transcript.Running
			return
		}
	}
	t.current = nil
}

func isEcho(echo, typed string) bool {
	const searched = 1024 // bytes
	return strings.HasPrefix(typed, echo) || strings.Contains(typed[:min(len(typed), searched)], "\n"+echo)
}

func hasPrompt(screen string) bool {
	for line := range strings.Lines(screen) {
		if _, ok := afterPrompt(line); ok {
			return true
		}
	}
	return false
}

// afterPrompt returns what was typed on a line that has a prompt such as "root@box:/app# " or "$ ".
func afterPrompt(line string) (echo string, ok bool) {
	head := line[:min(len(line), maxQuote)]
	end := strings.IndexAny(head, "#$")
	if end < 0 || end+1 < len(line) && line[end+1] > ' ' {
		return "", false
	}
	prompt := head[:end]
	_, host, named := strings.Cut(prompt, "@")
	if head[:end+1] == "$" || strings.HasPrefix(prompt, "bash-") || named && strings.Contains(host, ":") && !strings.Contains(host, " ") {
		return strings.TrimSpace(line[end+1:]), true
	}
	return "", false
}
