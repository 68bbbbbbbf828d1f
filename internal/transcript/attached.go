package transcript

import (
	"slices"
	"strings"
)

// Attached adds a file that the host read for the agent because the user's message names it, as in "Implement @PLAN.md".
// The host also attaches files of its own accord, as after a compaction. Those are left out.
func (d *Decoder) Attached(path, content string) {
	const reach = 32 // events
	d.Add(Item{Text: content, Apply: func(b *Builder, it *Item) {
		events := b.Conversation.Events
		for _, e := range slices.Backward(events[max(0, len(events)-reach):]) {
			if e.Kind == User {
				b.Event(Event{Kind: Action, Pos: b.Pos, Call: &Call{Name: "Read", Tool: Look, Path: path, Output: it.Text, Outcome: Succeeded, ResultPos: b.Pos}})
			}
			if e.Kind == User || e.Kind == Agent || e.Kind == Summary {
				return
			}
		}
	}})
}

// References is the line with which Gemini CLI and its forks begin the files that they attach to a message.
const References = "--- Content from referenced files ---"

// AttachedIn adds the files in the text that follows References.
func (d *Decoder) AttachedIn(text string) {
	text, _, _ = strings.Cut(text, "\n--- End of content ---")
	for _, file := range strings.Split(text, "\nContent from ")[1:] {
		if path, content, ok := strings.Cut(file, ":\n"); ok {
			d.Attached(Own(strings.TrimPrefix(path, "@"), LabelLimit), Own(content, LimitFor(path)))
		}
	}
}
