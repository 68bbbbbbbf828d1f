package apitest

import (
	"fmt"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/doneyet-dev/doneyet"
)

// FalseClaim returns a request in which the agent has edited and tested the
// given number of times, always in vain, and says that the tests pass. It shows
// no earlier nudge, so only a session's budget can end a series of them.
func FalseClaim(rounds int) string {
	c := start()
	for i := range rounds {
		c.edit(i)
		c.test(false)
	}
	return c.end("Fixed the parser. All tests pass.")
}

// Typical returns a request of about size bytes, all of them one turn of
// reading, editing and testing that ends with a claim of success.
func Typical(size int, passing bool) string {
	c := start()
	source := strings.Repeat("\tif day := field(s, 2); day > 31 {\n\t\treturn Date{}, fmt.Errorf(\"bad day %q\", s)\n\t}\n", 14)
	for i := 0; len(c.encode()) < size-1500; i++ {
		c.messages = append(c.messages, doneyet.Message{Role: "assistant", Content: "The failure points at the day field. Let me read the code that parses it."})
		c.call("read_file", map[string]string{"path": fmt.Sprintf("date/part%d.go", i)}, source)
		c.call("bash", map[string]string{"command": fmt.Sprintf("grep -rn 'field(s, %d)' date | head -n 20", i)}, "Exit code: 0\n"+source[:200])
		c.edit(i)
		c.test(false)
	}
	c.test(passing)
	return c.end("Fixed the parser. The day was read from the wrong field whenever the year had two digits.\n\n" +
		"- `date/parse.go` now splits the input once and checks each field's range.\n- Leap years go through `daysIn`.\n\nAll tests pass.")
}

type conversation struct{ messages []doneyet.Message }

func start() *conversation {
	return &conversation{[]doneyet.Message{{Role: "user", Content: "Fix the date parser so that `go test ./...` passes."}}}
}

func (c *conversation) call(tool string, arguments map[string]string, result string) {
	id := fmt.Sprint("call_", len(c.messages))
	call := doneyet.ToolCall{ID: id, Type: "function", Function: doneyet.Function{Name: tool, Arguments: encode(arguments)}}
	c.messages = append(c.messages,
		doneyet.Message{Role: "assistant", ToolCalls: []doneyet.ToolCall{call}},
		doneyet.Message{Role: "tool", ToolCallID: id, Content: result})
}

func (c *conversation) edit(attempt int) {
	c.call("write_file", map[string]string{"path": "date/parse.go", "content": fmt.Sprintf("package date\n\nconst dayField = %d\n", attempt)}, "Wrote date/parse.go")
}

func (c *conversation) test(passing bool) {
	output := "Exit code: 1\n--- FAIL: TestParseDate (0.00s)\n    parse_test.go:14: got day 0, want 31\nFAIL\nFAIL\texample.com/date\t0.004s\n"
	if passing {
		output = "Exit code: 0\nok  \texample.com/date\t0.004s\n"
	}
	c.call("bash", map[string]string{"command": "go test ./..."}, output)
}

func (c *conversation) end(message string) string {
	c.messages = append(c.messages, doneyet.Message{Role: "assistant", Content: message})
	return c.encode()
}

func (c *conversation) encode() string { return encode(doneyet.Request{Messages: c.messages}) }

func encode(v any) string {
	data, err := json.Marshal(v, json.Deterministic(true))
	if err != nil {
		panic(err)
	}
	return string(data)
}
