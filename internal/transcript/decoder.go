package transcript

import (
	"strings"
	"time"

	"github.com/doneyet-dev/doneyet/internal/transcript/rawjson"
)

// A decoder turns one record at a time into items. Its methods are the vocabulary of a format.
type decoder struct {
	format *format
	parser rawjson.Parser
	// root is the members of a document that come before its list.
	root value
	// r is the record being decoded.
	r *record
}

// record decodes v. It returns nil for mere bookkeeping.
func (d *decoder) record(v value, start, end Position) *record {
	if d.r == nil {
		d.r = new(record)
	}
	r := d.r
	*r = record{pos: start, end: end}
	if v.IsObject() {
		d.format.decode(d, v)
	} else {
		d.unknown()
	}
	if len(r.items) == 0 && r.about == nil && r.id == 0 && r.jump == noJump && !r.edge && r.skipped == 0 {
		return nil
	}
	if r.millis == 0 && (r.ends || r.has(Agent)) {
		d.stamp(v.Get("timestamp"))
	}
	d.r = nil
	return r
}

// stamp sets the record's time from RFC 3339 text or Unix milliseconds.
func (d *decoder) stamp(v value) {
	if !v.IsString() {
		millis, _ := v.Int()
		d.r.millis = int64(millis)
		return
	}
	text := v.Text(labelLimit)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04:05"} {
		if t, err := time.Parse(layout, text); err == nil {
			d.r.millis = t.UnixMilli()
			return
		}
	}
}

// unknown counts the record as skipped.
func (d *decoder) unknown() { d.r.skipped = 1 }

func (d *decoder) add(it item) { d.r.items = append(d.r.items, it) }

// added returns the items that decode adds.
func (d *decoder) added(decode func()) []item {
	from := len(d.r.items)
	decode()
	return d.r.items[from:]
}

// say adds an event that is only text, unless it is blank. Text in the user's
// role goes through decoder.user instead.
func (d *decoder) say(kind Kind, text string) {
	if text = strings.TrimSpace(text); text == "" && kind != Summary && kind != Interrupt {
		return
	}
	switch kind {
	case User:
		text = own(text, promptLimit)
	case Agent:
		shorten(&text, replyLimit)
	default:
		text = own(text, textLimit)
	}
	d.add(item{kind: kind, text: text})
}

// then adds a step that runs when the records are put together, in order.
// It must not refer to any value, whose memory will have been reused.
func (d *decoder) then(step func(*builder)) {
	d.add(item{apply: func(b *builder, _ *item) { step(b) }})
}

// end notes how the turn ended. Whatever the user or the agent does next clears it.
func (d *decoder) end(ending Ending, text string) {
	switch ending {
	case Finished:
	case Interrupted:
		d.say(Interrupt, text)
	default:
		text = own(strings.TrimSpace(text), labelLimit)
		d.r.ends = ending != CutOff
		d.then(func(b *builder) { b.end(ending, text) })
	}
}

// planMode notes whether the agent may only plan from here on.
func (d *decoder) planMode(on bool) { d.then(func(b *builder) { b.c.PlanMode = on }) }

// hostGoal notes whether the host's own goal loop is active from here on.
func (d *decoder) hostGoal(on bool) { d.then(func(b *builder) { b.c.HostGoal = on }) }

// about notes the session's id, model and directory; any may be missing.
func (d *decoder) about(session, model, dir value) *about {
	d.r.about = &about{session: session.Text(labelLimit), model: model.Text(labelLimit), dir: dir.Text(labelLimit)}
	return d.r.about
}

// textOf returns the text of a string, or of a list of content parts.
func textOf(content value, limit int) string {
	if content = onlyPart(content); !content.IsArray() {
		return partText(content).Text(limit)
	}
	var b strings.Builder
	for part := range content.Elements() {
		text := partText(part).Text(limit)
		if text != "" && b.Len() > 0 {
			b.WriteByte('\n')
		}
		b.WriteString(text)
	}
	return rawjson.Ends(b.String(), limit)
}

// onlyPart returns the text of a list of one part, and otherwise content itself.
func onlyPart(content value) value {
	if content.Len() == 1 {
		return partText(content.First()).Or(content)
	}
	return content
}

func partText(part value) value {
	if !part.IsObject() {
		return part
	}
	text := part.Get("text")
	return text.Get("value").Or(text)
}

// endingOf reads any provider's reason for stopping.
func endingOf(reason value) Ending {
	word := squash(reason.Word())
	switch word {
	case "maxtokens", "length", "maxoutputtokens", "modellength", "pauseturn":
		return CutOff
	case "interrupted", "abort", "aborted", "cancelled", "canceled":
		return Interrupted
	case "failed", "timeout", "modelcontextwindowexceeded", "insufficientsystemresource":
		return Errored
	case "usagelimit", "ratelimit":
		return UsageLimit
	case "refusal", "contentfilter", "contentfiltered", "guardrailintervened", "safety", "recitation",
		"prohibitedcontent", "blocklist", "spii":
		return Refused
	}
	if containsAny(word, "error", "malformed") {
		return failureOf(word)
	}
	return Finished
}

// failureOf tells a usage limit from other errors by the host's message or code.
func failureOf(message string) Ending {
	if containsAny(squash(message), "ratelimit", "usagelimit", "toomanyrequests", "quota", "billing", "creditbalance", "hityourlimit") {
		return UsageLimit
	}
	return Errored
}
