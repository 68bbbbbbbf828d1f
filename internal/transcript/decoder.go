package transcript

import (
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// A Decoder turns one record at a time into items. Its methods are the vocabulary of a format.
type Decoder struct {
	format *Reader
	parser rawjson.Parser
	// root is the members of a document that come before its list.
	root Value
	// Record is the record being decoded.
	Record *Record
}

// record decodes v. It returns nil for mere bookkeeping.
func (d *Decoder) record(v Value, start, end Position) *Record {
	if d.Record == nil {
		d.Record = new(Record)
	}
	r := d.Record
	*r = Record{pos: start, end: end}
	if v.IsObject() {
		if d.format.Decode(d, v); r.skipped > 0 {
			d.nameUnknown(v)
		}
	} else {
		d.Unknown()
	}
	if len(r.Items) == 0 && r.About == nil && r.ID == 0 && r.Jump == noJump && !r.Edge && r.skipped == 0 && r.unread == nil {
		return nil
	}
	if r.millis == 0 && (r.Ends || r.Has(Agent)) {
		d.Stamp(v.Get("timestamp"))
	}
	d.Record = nil
	return r
}

// Stamp sets the record's time from RFC 3339 text or Unix milliseconds.
func (d *Decoder) Stamp(v Value) {
	if !v.IsString() {
		millis, _ := v.Int()
		d.Record.millis = int64(millis)
		return
	}
	text := v.Text(LabelLimit)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, text); err == nil {
			d.Record.millis = t.UnixMilli()
			return
		}
	}
}

// Unknown counts the record as skipped.
func (d *Decoder) Unknown() { d.Record.skipped = 1 }

// Add adds an item to the record.
func (d *Decoder) Add(it Item) { d.Record.Items = append(d.Record.Items, it) }

// Added returns the items that decode adds.
func (d *Decoder) Added(decode func()) []Item {
	from := len(d.Record.Items)
	decode()
	return d.Record.Items[from:]
}

// Say adds an event that is only text, unless it is blank. Text in the user's
// role goes through Decoder.User instead.
func (d *Decoder) Say(kind Kind, text string) {
	if text = strings.TrimSpace(text); text == "" && kind != Summary && kind != Interrupt {
		return
	}
	switch kind {
	case User:
		text = Own(text, PromptLimit)
	case Agent:
		Shorten(&text, ReplyLimit)
	default:
		text = Own(text, TextLimit)
	}
	d.Add(Item{Kind: kind, Text: text})
}

// Then adds a step that runs when the records are put together, in order.
// It must not refer to any value, whose memory will have been reused.
func (d *Decoder) Then(step func(*Builder)) {
	d.Add(Item{Apply: func(b *Builder, _ *Item) { step(b) }})
}

// End notes how the turn ended. Whatever the user or the agent does next clears it.
func (d *Decoder) End(ending Ending, text string) {
	switch ending {
	case Finished:
	case Interrupted:
		d.Say(Interrupt, text)
	default:
		text = Own(strings.TrimSpace(text), LabelLimit)
		d.Record.Ends = ending != CutOff
		d.Then(func(b *Builder) { b.end(ending, text) })
	}
}

// PlanMode notes whether the agent may only plan from here on.
func (d *Decoder) PlanMode(on bool) { d.Then(func(b *Builder) { b.Conversation.PlanMode = on }) }

// HostGoal notes whether the host's own goal loop is active from here on.
func (d *Decoder) HostGoal(on bool) { d.Then(func(b *Builder) { b.Conversation.HostGoal = on }) }

// About notes the session's id, model and directory; any may be missing.
func (d *Decoder) About(session, model, dir Value) *About {
	d.Record.About = &About{session: session.Text(LabelLimit), model: model.Text(LabelLimit), dir: dir.Text(LabelLimit)}
	return d.Record.About
}

// TextOf returns the text of a string, or of a list of content parts.
func TextOf(content Value, limit int) string {
	if content = onlyPart(content); !content.IsArray() {
		return PartText(content).Text(limit)
	}
	var b strings.Builder
	for part := range content.Elements() {
		text := PartText(part).Text(limit)
		if text != "" && b.Len() > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(text)
	}
	return rawjson.Ends(b.String(), limit)
}

// onlyPart returns the text of a list of one part, and otherwise content itself.
func onlyPart(content Value) Value {
	if content.Len() == 1 {
		return PartText(content.First()).Or(content)
	}
	return content
}

// PartText returns the text of one content part.
func PartText(part Value) Value {
	if !part.IsObject() {
		return part
	}
	text := part.Get("text")
	if !text.Exists() && (part.Get("type").Is("text") || part.Get("type").Is("logs")) {
		return part.Any("content", "logs")
	}
	return text.Get("value").Or(text)
}

// EndingOf reads any provider's reason for stopping.
func EndingOf(reason Value) Ending {
	word := scan.Squash(reason.Word())
	switch word {
	case "maxtokens", "length", "maxoutputtokens", "modellength", "pauseturn":
		return CutOff
	case "interrupted", "abort", "aborted", "cancelled", "canceled":
		return Interrupted
	case "failed", "timeout", "modelcontextwindowexceeded", "insufficientsystemresource":
		return Errored
	case "malformedfunctioncall", "malformedtooluse", "malformedtoolcall", "unexpectedtoolcall", "toolusefailed", "schemaenforcementfailed":
		return Malformed
	case "usagelimit", "ratelimit":
		return UsageLimit
	case "refusal", "contentfilter", "contentfiltered", "guardrailintervened", "safety", "recitation",
		"prohibitedcontent", "blocklist", "spii":
		return Refused
	}
	if scan.ContainsAny(word, "error", "malformed") {
		return FailureOf(word)
	}
	return Finished
}

// FailureOf tells a usage limit from other errors by the host's message or code.
func FailureOf(message string) Ending {
	if scan.ContainsAny(scan.Squash(message), "ratelimit", "usagelimit", "toomanyrequests", "quota", "billing", "creditbalance", "hityourlimit") {
		return UsageLimit
	}
	return Errored
}

// FailureWith is failureOf for a host that also records the HTTP status.
func FailureWith(status Value, message string) Ending {
	if code, _ := status.Int(); code == 429 || code == 402 {
		return UsageLimit
	}
	return FailureOf(message)
}
