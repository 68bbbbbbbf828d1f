package vscode

import (
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// VS Code writes the same kinds of record as Copilot CLI, but leaves out what the
// tools returned, and puts a subagent's records among its parent's with no mark.

type value = transcript.Value

// subagent is the Job of whichever subagent is at work.
const subagent = "subagent"

func detect(v value) bool {
	return v.Get("type").Is("session.start") && v.Get("data").Get("vscodeVersion").Exists()
}

func decode(d *transcript.Decoder, v value) {
	data := v.Get("data")
	id := transcript.KeyOf(data.Get("toolCallId"))
	switch kind := v.Get("type").Word(); kind {
	case "session.start":
		d.About(data.Get("sessionId"), value{}, data.Get("context").Get("cwd"))
	case "user.message":
		d.User(data.Get("content").Text(transcript.WholeLimit))
		d.Then(func(b *transcript.Builder) {
			if b.Starter(subagent) != nil {
				b.Disown()
			}
		})
	case "assistant.message":
		d.ReplyAfterSilentHooks(func() { reply(d, data) })
	case "tool.execution_start":
		if strings.HasSuffix(data.Get("toolName").Word(), "subagent") {
			d.Add(transcript.Item{ID: id, Result: &transcript.Result{Running: true, Job: subagent}, Apply: delegate})
		}
	case "tool.execution_complete":
		failed := data.Get("success").False()
		d.Then(func(b *transcript.Builder) { complete(b, id, failed) })
	default:
		if !strings.Contains(kind, ".") {
			d.Unknown()
		}
	}
}

func reply(d *transcript.Decoder, data value) {
	d.Say(transcript.Thinking, data.Get("reasoningText").Text(transcript.TextLimit))
	d.AgentText(data.Get("content").Text(transcript.ReplyLimit))
	for request := range data.Get("toolRequests").Elements() {
		id, name, args := transcript.KeyOf(request.Get("toolCallId")), request.Get("name").Text(transcript.LabelLimit), request.Get("arguments")
		if name != "multi_replace_string_in_file" {
			d.Call(id, name, args)
			continue
		}
		for replacement := range args.Embedded().Get("replacements").Elements() {
			d.Call(id, "replace_string_in_file", replacement)
		}
	}
}

func delegate(b *transcript.Builder, it *transcript.Item) {
	if s := b.Pending(it.ID); s != nil {
		s.Tool = transcript.Subagent
		b.Settle(s, it.Result)
	}
}

// complete leaves most calls with no result, since "success" only says that the
// tool did not throw. A command that fails has it too.
func complete(b *transcript.Builder, id transcript.Key, failed bool) {
	for _, s := range b.Batch(id) {
		switch {
		case failed:
			b.Settle(s, &transcript.Result{Host: transcript.Failed})
		case s.Tool == transcript.Subagent:
			b.Settle(s, &transcript.Result{Host: transcript.Returned})
		}
	}
}
