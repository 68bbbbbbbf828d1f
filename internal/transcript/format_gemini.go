package transcript

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

func isGemini(v value) bool {
	switch v.Get("type").Word() {
	case "gemini":
		return true
	case "user", "info":
		return v.Get("content").Exists() && v.Get("id").Exists() && v.Get("timestamp").Exists() && !v.Get("role").Exists()
	}
	return v.Get("projectHash").Exists() && v.Get("sessionId").Exists()
}

// decodeGemini ignores patches: they say what the model still sees, not what happened.
func decodeGemini(d *decoder, v value) {
	switch kind := v.Get("type").Word(); {
	case kind == "user":
		d.geminiUser(v)
	case kind == "gemini":
		d.geminiReply(v)
	case kind == "info", kind == "warning":
		d.geminiNotice(textOf(v.Get("content"), labelLimit))
	case kind == "error":
		text := textOf(v.Get("content"), labelLimit)
		d.end(failureOf(text), text)
	case v.Get("$rewindTo").Exists():
		d.r.jump, d.r.target = fromTarget, keyOf(v.Get("$rewindTo"))
		d.end(Interrupted, "")
	case v.Get("sessionId").Exists():
		d.about(v.Get("sessionId"), value{}, value{})
	case !v.Any("$set", "$patch").Exists():
		d.unknown()
	}
}

// decodeGeminiHeader reads the older form, which is one document.
func decodeGeminiHeader(d *decoder, root value) error {
	d.about(root.Get("sessionId"), value{}, value{})
	return nil
}

// geminiState is set while the next prompt will be some hook's reason for blocking a stop.
type geminiState struct{ blocked bool }

func (d *decoder) geminiNotice(text string) {
	switch {
	case strings.HasPrefix(text, "Request cancelled"):
		d.end(Interrupted, text)
	case strings.HasPrefix(text, "Agent execution blocked"):
		d.then(func(b *builder) { stateOf[geminiState](b).blocked = true })
	}
}

func (d *decoder) geminiUser(v value) {
	content := v.Get("content")
	if content.First().Get("functionResponse").Exists() {
		return // the call has its own copy
	}
	d.r.id, d.r.revises = keyOf(v.Get("id")), true
	text, _, _ := strings.Cut(textOf(content, wholeLimit), "--- Content from referenced files ---")
	text = strings.TrimSpace(text)
	typed := textOf(v.Get("displayContent"), promptLimit)
	name, args, _ := strings.Cut(typed, " ")
	switch {
	case leadingTag(text) == "state_snapshot":
		d.say(Summary, text)
		d.r.id, d.r.revises = compactionKey(v), false
		return
	case text == "Please continue.", hasAnyPrefix(text, "System: Potential loop detected", "System: Please continue."):
		d.say(Notice, text)
		return
	case strings.LastIndexByte(name, '/') == 0 && typed != text && !strings.HasPrefix(text, NudgePrefix):
		d.add(item{kind: User, text: strings.TrimSpace(args), command: own(name, labelLimit)})
		d.add(item{kind: Notice, text: own(text, 4*textLimit), expands: true})
	default:
		d.user(text)
	}
	d.then(func(b *builder) {
		if state := stateOf[geminiState](b); state.blocked {
			b.disown()
			state.blocked = false
		}
	})
}

// disown turns the latest event into a Notice, if it passed for the user's.
func (b *builder) disown() {
	if n := len(b.c.Events); n > 0 && b.c.Events[n-1].Kind == User {
		last := &b.c.Events[n-1]
		*last = Event{Kind: Notice, Text: last.Text, Pos: last.Pos}
	}
}

// compactionKey is shared by a compaction's summary and the copies of recent
// messages that follow it, which have new ids but were all written at once.
func compactionKey(v value) key {
	var k key = 1
	for _, b := range []byte(v.Get("timestamp").Text(labelLimit)) {
		if b == '.' {
			break
		}
		k = k*131 + key(b)
	}
	return k
}

func (d *decoder) geminiReply(v value) {
	content := v.Get("content")
	if content.IsArray() && !v.Any("model", "tokens", "toolCalls").Exists() {
		// This is a copy, and so is any prompt between it and the summary.
		d.r.id, d.r.jump, d.r.target = compactionKey(v), afterTarget, compactionKey(v)
		return
	}
	// The inverted id keeps a rewind from finding this message. The host rewinds
	// to one only to forget a call that the user rejected, which must stay known.
	d.r.id, d.r.revises = ^keyOf(v.Get("id")), v.Get("id").Exists()
	for thought := range v.Get("thoughts").Elements() {
		d.say(Thinking, thought.Get("subject").Text(labelLimit)+"\n"+thought.Get("description").Text(textLimit))
	}
	d.agentText(textOf(content, replyLimit))
	if d.r.has(Agent) {
		d.about(value{}, v.Get("model"), value{})
	}
	for c := range v.Get("toolCalls").Elements() {
		d.r.more = true
		id, status := keyOf(c.Get("id")), c.Get("status")
		made := d.functionCall(id, c)
		if made.name == "read_background_output" {
			made.tool, made.job = Poll, c.Get("args").Get("pid").Text(labelLimit)
		}
		if response := c.Get("result").First().Get("functionResponse"); response.Exists() || status.Is("cancelled") {
			d.geminiResult(id, made.name, status, response.Get("response"))
		}
	}
}

// geminiResult adds a tool's result as Gemini CLI words it, and Qwen Code after it.
func (d *decoder) geminiResult(id key, name string, status, response value) *result {
	text := textOf(response.Any("output", "error"), textLimit)
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		text = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	r := &result{text: text}
	r.readText()
	switch {
	case status.Is("cancelled"):
		r.host, r.byUser = Denied, true
	case status.Is("error") && strings.HasPrefix(text, `Tool "`) && strings.Contains(firstLine(text), " not found"),
		strings.HasPrefix(name, "ask_user") && hasAnyPrefix(text, "User dismissed", "User declined"):
		r.host = Denied
	case status.Is("error"):
		r.host = Failed
	case name != "run_shell_command":
		r.host = Succeeded
	}
	if name == "run_shell_command" {
		r.readGeminiShell(text)
	}
	d.add(item{id: id, result: r})
	if name == "enter_plan_mode" && r.host == Succeeded {
		d.planMode(true)
	}
	return r
}

// readGeminiShell takes the labelled lines off a command's output. The status
// says nothing, and newer versions leave out an exit code of 0.
func (r *result) readGeminiShell(report string) {
	_, output, ok := strings.Cut(report, "Output: ")
	if !ok || !hasAnyPrefix(report, "Output: ", "Command: ") {
		return
	}
	clean := true
	for range reportLines {
		i := strings.LastIndexByte(output, '\n')
		label, said, _ := strings.Cut(output[i+1:], ": ")
		if i < 0 || !hasAnyPrefix(label, "Exit Code", "Signal", "Background PIDs", "Process Group PGID") && (label != "Error" || said != "(none)") {
			break
		}
		clean = clean && (label != "Exit Code" && label != "Signal" || said == "0")
		output = output[:i]
	}
	if output == "(empty)" {
		output = ""
	}
	r.text = rawjson.Ends(output, textLimit)
	r.coded = r.coded || clean && r.host == NoResult
}
