package transcript

import (
	"slices"
	"strings"
)

// EndsWithReply reports whether the last thing in c is the agent saying reply,
// white space aside. A hook uses it to learn whether the host has written the
// final message yet: the same words earlier in the turn do not count.
func (c *Conversation) EndsWithReply(reply string) bool {
	const enough = 2 << 10 // less than is kept of the end of any message
	want := lastWords(reply, enough)
	said := ""
	for _, e := range slices.Backward(c.Events) {
		if e.Kind != Agent || len(said) >= len(want) {
			break
		}
		said = lastWords(e.Text, enough) + said
	}
	return strings.HasSuffix(said, want)
}

// lastWords returns the last n bytes of s that are not white space.
func lastWords(s string, n int) string {
	kept := make([]byte, 0, min(n, len(s)))
	for i := len(s) - 1; i >= 0 && len(kept) < n; i-- {
		if s[i] > ' ' {
			kept = append(kept, s[i])
		}
	}
	slices.Reverse(kept)
	return string(kept)
}

// AddReply makes reply the agent's final message, unless it is that already or is blank.
func (c *Conversation) AddReply(reply string) {
	if c.EndsWithReply(reply) {
		return
	}
	c.Events = append(c.Events, Event{Kind: Agent, Text: Own(strings.TrimSpace(reply), ReplyLimit), Pos: Position{Offset: c.Size}})
	c.Ending, c.EndingText = Finished, ""
}

// ReplyAfterSilentHooks decodes a reply for a host that keeps no record of a stop
// hook's message. All that shows of one is a reply that follows a final reply.
func (d *Decoder) ReplyAfterSilentHooks(decode func()) {
	d.Record.Edge = true
	d.Then(func(b *Builder) {
		if events := b.Conversation.Events; b.stopped && len(events) > 0 && events[len(events)-1].Kind == Agent {
			b.Event(Event{Kind: Notice, Text: "A stop hook sent the agent back.", Pos: b.Pos})
		}
	})
	decode()
	stopped := !d.Record.Has(Action)
	d.Record.More = !stopped
	d.Then(func(b *Builder) { b.stopped = stopped })
}
