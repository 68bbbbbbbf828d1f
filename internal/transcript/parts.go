package transcript

import (
	"cmp"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// eachPart visits the parts of a message's content, which may also be one part or a string.
func (d *Decoder) eachPart(content Value, visit func(part)) {
	each := func(v Value) {
		p := partOf(v)
		if p.shape == unknownShape && v.Get("text").IsString() { // its words are better kept than lost
			d.notUnderstood(p.kind)
			p.shape = textShape
		}
		visit(p)
	}
	if !content.IsArray() {
		each(content)
	}
	for v := range content.Elements() {
		each(v)
	}
}

// UserContent reads the content of a user-role message. Words beside a tool's
// result reached the agent in mid-turn.
func (d *Decoder) UserContent(content Value) {
	afterResult := false
	d.eachPart(content, func(p part) {
		switch {
		case p.shape != textShape:
			d.part(p)
			afterResult = afterResult || p.shape == resultShape
		case afterResult:
			d.MidTurn(p.text(WholeLimit))
		default:
			d.User(p.text(WholeLimit))
		}
	})
	d.JoinPrompts()
}

// JoinPrompts makes one event of the parts of one message that the user wrote.
func (d *Decoder) JoinPrompts() {
	first, kept := -1, d.Record.Items[:0]
	var rest []string
	for _, it := range d.Record.Items {
		switch {
		case it.Kind != User || it.Command != "":
		case first < 0:
			first = len(kept)
		default:
			rest = append(rest, it.Text)
			continue
		}
		kept = append(kept, it)
	}
	if d.Record.Items = kept; len(rest) > 0 {
		kept[first].Text = Own(kept[first].Text+"\n"+strings.Join(rest, "\n"), PromptLimit)
	}
}

// AgentContent reads the content of an assistant's message.
func (d *Decoder) AgentContent(content Value) {
	// Providers split one text at each citation.
	var said []string
	flush := func() {
		d.AgentText(strings.Join(said, "\n"))
		said = said[:0]
	}
	d.eachPart(content, func(p part) {
		if p.shape == textShape {
			said = append(said, p.text(ReplyLimit))
			return
		}
		flush()
		d.part(p)
	})
	flush()
}

// AgentText separates from a reply the proxy's nudges, and the reasoning that some models write into it.
func (d *Decoder) AgentText(text string) {
	for before, nudge := range Unmarked(text) {
		d.agentText(before)
		d.Say(Nudge, nudge)
	}
}

func (d *Decoder) agentText(text string) {
	text = strings.TrimSpace(text)
	if tag := scan.LeadingTag(text); tag == "think" || tag == "thinking" {
		if thought, reply, ok := strings.Cut(text, "</"+tag+">"); ok {
			d.Say(Thinking, strings.TrimPrefix(thought, "<"+tag+">"))
			text = reply
		}
	}
	d.Say(Agent, text)
}

// ResponseItem reads an item that stands by itself in a list, as in OpenAI's
// Responses API, and reports whether its shape is known.
func (d *Decoder) ResponseItem(v Value) bool {
	p := partOf(v)
	if p.shape == unknownShape || p.shape == textShape || !v.Get("type").IsString() {
		return false
	}
	d.part(p)
	return true
}

// part reads a part that means the same whoever's message it is in.
func (d *Decoder) part(p part) {
	switch p.shape {
	case noShape, textShape:
	case unknownShape:
		d.notUnderstood(cmp.Or(p.kind, "a part with no type"))
	case promptShape:
		d.User(p.text(WholeLimit))
	case systemShape:
		d.System(p.text(WholeLimit))
	case thoughtShape:
		d.Say(Thinking, TextOf(p.body.Any("summary", "rawContent"), TextLimit)+"\n"+p.text(TextLimit))
	case summaryShape:
		d.Say(Summary, p.text(TextLimit))
	case refusalShape:
		d.Say(Agent, p.text(ReplyLimit))
		d.End(Refused, p.text(LabelLimit))
	case retryShape:
		if nameOf(p.body) == "" {
			d.Say(Notice, p.text(TextLimit))
		} else {
			d.result(p.id(), p.output()).Host = Failed
		}
	case callShape:
		d.callPart(p)
	case resultShape:
		d.resultPart(p)
	case exchangeShape:
		d.exchange(p)
	case approvalShape:
		d.askApproval(p)
	case approvedShape:
		d.Add(Item{ID: p.approvalID(), Apply: func(b *Builder, it *Item) {
			for _, s := range b.Batch(it.ID) {
				s.Outcome = Succeeded
			}
		}})
	}
}

// FunctionCall adds a call that names its tool.
func (d *Decoder) FunctionCall(id Key, call Value) *Use {
	return d.Call(id, nameOf(call), argumentsOf(call))
}

func (d *Decoder) callPart(p part) {
	args := argumentsOf(p.body)
	if p.tool != "shell" || args.Get("commands").Len() < 2 {
		d.Call(p.id(), cmp.Or(p.tool, nameOf(p.body)), args)
		return
	}
	// Each has a result of its own, and the results come in order.
	for command := range args.Get("commands").Elements() {
		d.Call(p.id(), p.tool, command)
	}
}

func (d *Decoder) resultPart(p part) {
	output := p.output()
	if output.First().Get("outcome").IsObject() {
		for entry := range output.Elements() {
			d.result(p.id(), entry)
		}
		return
	}
	d.result(p.id(), output).judgedIn(p.body)
}

// judgedIn takes in whatever the part or message that holds the result says of it.
func (r *Result) judgedIn(holder Value) {
	r.Flag(holder.Any("is_error", "isError"))
	if outcome := outcomeIn(holder); outcome != NoResult {
		r.Host = outcome
	}
	r.Exited(holder.Get("exit_code"))
}

func (d *Decoder) exchange(p part) {
	state := p.body.Get("state").Word()
	if state == "approval-requested" {
		d.askApproval(p)
		return
	}
	d.callPart(p)
	if !slices.Contains([]string{"input-streaming", "input-available", "approval-responded", "call", "partial-call"}, state) {
		d.resultPart(p)
	}
}

func (d *Decoder) askApproval(p part) {
	d.Add(Item{Kind: Action, ID: p.approvalID(), Call: &Use{Name: "approval", Tool: Ask, Input: "Allow " + cmp.Or(p.tool, nameOf(p.body), "the call") + "?"}})
}
