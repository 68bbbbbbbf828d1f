package gemini

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

type value = transcript.Value

type reader struct{ *transcript.Decoder }

func detect(v value) bool {
	switch v.Get("type").Word() {
	case "gemini":
		return true
	case "user", "info":
		return v.Get("content").Exists() && v.Get("id").Exists() && v.Get("timestamp").Exists() && !v.Get("role").Exists()
	}
	return v.Get("projectHash").Exists() && v.Get("sessionId").Exists()
}

// decode ignores patches: they say what the model still sees, not what happened.
func decode(d *transcript.Decoder, v value) { reader{d}.record(v) }

func (d reader) record(v value) {
	switch kind := v.Get("type").Word(); {
	case kind == "user":
		d.user(v)
	case kind == "gemini":
		d.reply(v)
	case kind == "info", kind == "warning":
		d.notice(transcript.TextOf(v.Get("content"), transcript.LabelLimit))
	case kind == "error":
		text := transcript.TextOf(v.Get("content"), transcript.LabelLimit)
		d.End(transcript.FailureOf(text), text)
	case v.Get("$rewindTo").Exists():
		d.Record.Jump, d.Record.Target = transcript.FromTarget, transcript.KeyOf(v.Get("$rewindTo"))
		d.End(transcript.Interrupted, "")
	case v.Get("sessionId").Exists():
		d.About(v.Get("sessionId"), value{}, value{})
	case !v.Any("$set", "$patch").Exists():
		d.Unknown()
	}
}

// decodeHeader reads the older form, which is one document.
func decodeHeader(d *transcript.Decoder, root value) error {
	d.About(root.Get("sessionId"), value{}, value{})
	return nil
}

// state is set while the next prompt will be some hook's reason for blocking a stop.
type state struct{ blocked bool }

func (d reader) notice(text string) {
	switch {
	case strings.HasPrefix(text, "Request cancelled"):
		d.End(transcript.Interrupted, text)
	case strings.HasPrefix(text, "Agent execution blocked"):
		d.Then(func(b *transcript.Builder) { transcript.StateOf[state](b).blocked = true })
	}
}

func (d reader) user(v value) {
	content := v.Get("content")
	for part := range content.Elements() {
		if part.Get("functionResponse").Exists() {
			return // the call has its own copy, and any text beside it is the tool's
		}
	}
	d.Record.ID, d.Record.Revises = transcript.KeyOf(v.Get("id")), true
	text, files, _ := strings.Cut(transcript.TextOf(content, transcript.WholeLimit), transcript.References)
	defer d.AttachedIn(files)
	text = strings.TrimSpace(text)
	if scan.LeadingTag(text) == "session_context" {
		d.InstructionsIn(text, "loaded_context")
	}
	typed := transcript.TextOf(v.Get("displayContent"), transcript.PromptLimit)
	name, args, _ := strings.Cut(typed, " ")
	switch {
	case scan.LeadingTag(text) == "state_snapshot":
		d.Say(transcript.Summary, text)
		d.Record.ID, d.Record.Revises = compactionKey(v), false
		return
	case text == "Please continue.", scan.HasAnyPrefix(text, "System: Potential loop detected", "System: Please continue."):
		d.Say(transcript.Notice, text)
		return
	case strings.LastIndexByte(name, '/') == 0 && typed != text && !strings.HasPrefix(text, transcript.NudgePrefix):
		d.Add(transcript.Item{Kind: transcript.User, Text: strings.TrimSpace(args), Command: transcript.Own(name, transcript.LabelLimit)})
		d.Add(transcript.Item{Kind: transcript.Notice, Text: transcript.Own(text, 4*transcript.TextLimit), Expands: true})
	default:
		d.User(text)
	}
	d.Then(func(b *transcript.Builder) {
		if state := transcript.StateOf[state](b); state.blocked {
			b.Disown()
			state.blocked = false
		}
	})
}

// compactionKey is shared by a compaction's summary and the copies of recent
// messages that follow it, which have new ids but were all written at once.
func compactionKey(v value) transcript.Key {
	var k transcript.Key = 1
	for _, b := range []byte(v.Get("timestamp").Text(transcript.LabelLimit)) {
		if b == '.' {
			break
		}
		k = k*131 + transcript.Key(b)
	}
	return k
}

func (d reader) reply(v value) {
	content := v.Get("content")
	if content.IsArray() && !v.Any("model", "tokens", "toolCalls").Exists() {
		// This is a copy, and so is any prompt between it and the summary.
		d.Record.ID, d.Record.Jump, d.Record.Target = compactionKey(v), transcript.AfterTarget, compactionKey(v)
		return
	}
	// The inverted id keeps a rewind from finding this message. The host rewinds
	// to one only to forget a call that the user rejected, which must stay known.
	d.Record.ID, d.Record.Revises = ^transcript.KeyOf(v.Get("id")), v.Get("id").Exists()
	for thought := range v.Get("thoughts").Elements() {
		d.Say(transcript.Thinking, thought.Get("subject").Text(transcript.LabelLimit)+"\n"+thought.Get("description").Text(transcript.TextLimit))
	}
	d.AgentText(transcript.TextOf(content, transcript.ReplyLimit))
	if d.Record.Has(transcript.Agent) {
		d.About(value{}, v.Get("model"), value{})
	}
	for c := range v.Get("toolCalls").Elements() {
		d.Record.More = true
		id, status := transcript.KeyOf(c.Get("id")), c.Get("status")
		made := d.FunctionCall(id, c)
		if made.Name == "read_background_output" {
			made.Tool, made.Job = transcript.Poll, c.Get("args").Get("pid").Text(transcript.LabelLimit)
		}
		if response := c.Get("result").First().Get("functionResponse"); response.Exists() || status.Is("cancelled") {
			AddResult(d.Decoder, id, made.Name, status, response.Get("response"))
		}
	}
}

// AddResult adds a tool's result as Gemini CLI words it, and Qwen Code after it.
func AddResult(d *transcript.Decoder, id transcript.Key, name string, status, response value) *transcript.Result {
	text := transcript.TextOf(response.Any("output", "error"), transcript.TextLimit)
	if inner, ok := strings.CutPrefix(text, "<untrusted_context>\n"); ok {
		text = strings.TrimSuffix(inner, "\n</untrusted_context>")
	}
	r := &transcript.Result{Text: text}
	r.ReadText()
	switch {
	case status.Is("cancelled"):
		r.Host, r.ByUser = transcript.Denied, true
	case status.Is("error") && strings.HasPrefix(text, `Tool "`) && strings.Contains(scan.FirstLine(text), " not found"),
		strings.HasPrefix(name, "ask_user") && scan.HasAnyPrefix(text, "User dismissed", "User declined"):
		r.Host = transcript.Denied
	case status.Is("error"):
		r.Host = transcript.Failed
	case name != "run_shell_command":
		r.Host = transcript.Succeeded
	}
	if name == "run_shell_command" {
		readShell(r, text)
	}
	d.Add(transcript.Item{ID: id, Result: r})
	if name == "enter_plan_mode" && r.Host == transcript.Succeeded {
		d.PlanMode(true)
	}
	return r
}

// readShell takes the labelled lines off a command's output. The status
// says nothing, and newer versions leave out an exit code of 0.
func readShell(r *transcript.Result, report string) {
	_, output, ok := strings.Cut(report, "Output: ")
	if !ok || !scan.HasAnyPrefix(report, "Output: ", "Command: ") {
		return
	}
	clean := true
	for range transcript.ReportLines {
		i := strings.LastIndexByte(output, '\n')
		label, said, _ := strings.Cut(output[i+1:], ": ")
		if i < 0 || !scan.HasAnyPrefix(label, "Exit Code", "Signal", "Background PIDs", "Process Group PGID") && (label != "Error" || said != "(none)") {
			break
		}
		clean = clean && (label != "Exit Code" && label != "Signal" || said == "0")
		output = output[:i]
	}
	if output == "(empty)" {
		output = ""
	}
	r.Text = rawjson.Ends(output, transcript.TextLimit)
	r.Coded = r.Coded || clean && r.Host == transcript.NoResult
}
