package cursor_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestCursor(t *testing.T) {
	turn := hoststest.Lines(
		`{"role":"user","message":{"content":[{"type":"text","text":"Open files: a\n<user_query>\nFix it.\n</user_query>"}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"text","text":"[REDACTED]"},{"type":"tool_use","name":"TodoWrite","input":{"todos":[{"id":"a","content":"A","status":"pending"},{"id":"b","content":"B","status":"pending"}]}}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"tool_use","name":"TodoWrite","input":{"merge":true,"todos":[{"id":"a","status":"completed"}]}},{"type":"tool_use","name":"Shell","input":{"command":"make"}}]}}`,
		`{"role":"assistant","message":{"content":[{"type":"text","text":"Done.\n\n[REDACTED]"}]}}`,
	)
	c := hoststest.Parse(t, turn+`{"type":"turn_ended","status":"success"}`)
	hoststest.Equal(t, hoststest.Outline(c, true), "user todo:none todo:none shell:none agent | todo:completed todo:pending")
	hoststest.Equal(t, []any{c.NoResults, c.Events[0].Text, c.Events[4].Text}, []any{true, "Fix it.", "Done."})
	hoststest.Equal(t, hoststest.Parse(t, turn+`{"type":"turn_ended","status":"error","error":"User aborted request"}`).Ending, transcript.Interrupted)
	hoststest.Equal(t, hoststest.Parse(t, turn+`{"type":"turn_ended","status":"error","error":"Connection lost"}`).Ending, transcript.Errored)
}

func TestReasoningAfterTheReply(t *testing.T) {
	const reply = "Done.\n\n**Changes**\n\n- a.go\n\n```\na\n\n Indented\n```"
	for _, reasoning := range []string{"", "\n\n[REDACTED]", "\n\n Now I should test it.\n\nLet me see.", "\n\n**Planning the tests**\n\nI need to test it."} {
		c := hoststest.Parse(t, `{"role":"assistant","message":{"content":[{"type":"text","text":`+hoststest.Quoted(reply+reasoning)+`}]}}`)
		hoststest.Equal(t, hoststest.Texts(c, transcript.Agent), []string{reply})
	}
}
