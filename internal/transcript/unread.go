package transcript

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/doneyet-dev/doneyet/internal/transcript/scan"
)

// The names in Conversation.Unread that are not a part's own.
const (
	brokenLine   = "a broken line"
	orphanResult = "a tool's result with no call"
)

// maxUnread bounds the names that are kept.
const maxUnread = 8

func withUnread(names []string, more ...string) []string {
	for _, name := range more {
		if len(names) < maxUnread && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (d *Decoder) notUnderstood(name string) { d.Record.unread = withUnread(d.Record.unread, name) }

// nameUnknown notes a record that its reader did not know. Hosts add kinds of
// bookkeeping with every release, so theirs count only if they look like conversation.
func (d *Decoder) nameUnknown(v Value) {
	if inner := v.Get("payload"); inner.Get("type").IsString() {
		v = inner
	}
	name := v.Any("type", "role", "source", "kind").Word()
	if d.format.anyHarness || v.Any("role", "call_id", "tool_use_id", "toolCallId").Exists() || v.Get("message").Get("role").Exists() ||
		scan.ContainsAny(name, "tool_call", "tool_use", "tool_result", "function_call") {
		d.notUnderstood(cmp.Or(name, "a record with no type"))
	}
}

// wasRecord tells the remains of a record from a stray line of some log.
func wasRecord(line []byte) bool {
	return bytes.HasPrefix(line, []byte("{")) || bytes.Contains(line, []byte(`":`))
}
