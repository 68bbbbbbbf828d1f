// Package transcripttest writes synthetic transcripts of any size, for tests and benchmarks.
package transcripttest

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A Turn is a request and the work on it. The agent reads a file, edits it and
// runs the tests, round and round, and its last call is always a test run.
type Turn struct {
	// Prompt and Reply have defaults: a task, and a claim that the tests pass.
	Prompt, Reply string
	Calls         int
	// Output is about how many bytes each read and each test run returns.
	Output int
	// Fails makes the last test run fail.
	Fails bool
}

// Ordinary returns a turn of just under 100 KB.
func Ordinary() Turn { return Turn{Calls: 21, Output: 2000} }

// Sized returns a turn of the given number of calls and about size bytes.
// Each call takes 1.5 KB at least.
func Sized(size int64, calls int) Turn {
	const bare = 1500
	// Two calls in three have output, which the host records twice, and escaping adds a little.
	return Turn{Calls: calls, Output: max(0, int(size/int64(calls))-bare) * 7 / 10}
}

// Claude returns a Claude Code transcript of the given turns.
func Claude(turns ...Turn) []byte {
	var b bytes.Buffer
	w := NewWriter(&b)
	for _, t := range turns {
		w.Turn(t)
	}
	_ = w.Flush() // a Buffer does not fail
	return b.Bytes()
}

// ClaudeFile writes a Claude Code transcript that has at least history bytes of
// finished turns before the last one, and returns its path.
func ClaudeFile(tb testing.TB, history int64, last Turn) string {
	tb.Helper()
	f, err := os.Create(filepath.Join(tb.TempDir(), "session.jsonl"))
	if err != nil {
		tb.Fatal(err)
	}
	w := NewWriter(f)
	w.History(history)
	w.Turn(last)
	if err := cmp.Or(w.Flush(), f.Close()); err != nil {
		tb.Fatal(err)
	}
	return f.Name()
}

// A Writer writes a Claude Code transcript. Errors wait for Flush.
type Writer struct {
	out  *bufio.Writer
	size int64
	rows int
	err  error
}

// NewWriter returns a Writer to out.
func NewWriter(out io.Writer) *Writer { return &Writer{out: bufio.NewWriterSize(out, 1<<20)} }

// Flush writes what is buffered, and returns the first error.
func (w *Writer) Flush() error { return w.out.Flush() }

// History writes at least size bytes of finished turns.
func (w *Writer) History(size int64) {
	for n, end := 1, w.size+size; w.size < end && w.err == nil; n++ {
		t := Ordinary()
		t.Prompt = fmt.Sprintf("Add validation to handler number %d and run the tests.", n)
		w.Turn(t)
		w.row("system", `"subtype":"turn_duration","durationMs":5300`)
	}
}

// Turn writes one turn, up to the agent's last message.
func (w *Writer) Turn(t Turn) {
	w.row("user", `"message":{"role":"user","content":%s},"permissionMode":"default"`, quote(cmp.Or(t.Prompt, defaultPrompt)))
	source, passing := quote(sourceCode(t.Output)), quote(testOutput(t.Output, false))
	for i := range t.Calls {
		id := fmt.Sprintf("toolu_%020d", w.rows)
		path := quote(fmt.Sprintf("/home/dev/project/parse/part%d.go", i/3%200))
		switch left := t.Calls - 1 - i; {
		case left == 0 && t.Fails:
			output := testOutput(t.Output, true)
			w.use(id, "Bash", testInput)
			w.result(id, quote("Exit code 1\n"+output), true, quote("Error: Exit code 1\n"+output))
		case left%3 == 0:
			w.use(id, "Bash", testInput)
			w.result(id, passing, false, `{"stdout":`+passing+`,"stderr":"","interrupted":false}`)
		case left%3 == 1:
			w.use(id, "Edit", `{"file_path":`+path+`,"old_string":"\treturn nil\n","new_string":"\treturn check(field)\n"}`)
			w.result(id, `"The file has been updated."`, false, `{"filePath":`+path+`}`)
		default:
			w.use(id, "Read", `{"file_path":`+path+`}`)
			w.result(id, source, false, `{"type":"text","file":{"filePath":`+path+`,"content":`+source+`}}`)
		}
	}
	w.assistant(`{"type":"text","text":`+quote(cmp.Or(t.Reply, defaultReply))+`}`, "end_turn")
}

const (
	defaultPrompt = "Fix the date parser so that go test ./... passes."
	defaultReply  = "I fixed the parser. All tests pass."
	testInput     = `{"command":"go test ./...","description":"Run the tests"}`
)

func (w *Writer) use(id, name, input string) {
	w.assistant(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, name, input), "tool_use")
}

func (w *Writer) assistant(block, reason string) {
	w.row("assistant", `"message":{"model":"claude-opus-5-6","id":"msg_%020d","type":"message","role":"assistant","content":[%s],`+
		`"stop_reason":%q,"usage":{"input_tokens":1000,"cache_read_input_tokens":52000,"output_tokens":20}}`, w.rows, block, reason)
}

func (w *Writer) result(id, content string, isError bool, extra string) {
	w.row("user", `"message":{"role":"user","content":[{"tool_use_id":%q,"type":"tool_result","content":%s,"is_error":%t}]},"toolUseResult":%s`,
		id, content, isError, extra)
}

func (w *Writer) row(kind, format string, args ...any) {
	parent := "null"
	if w.rows > 0 {
		parent = uuid(w.rows)
	}
	w.rows++
	w.printf(`{"parentUuid":%s,"isSidechain":false,"type":%q,`, parent, kind)
	w.printf(format, args...)
	w.printf(`,"uuid":%s,"timestamp":"2026-01-05T10:00:00.000Z","userType":"external","entrypoint":"cli","cwd":"/home/dev/project",`+
		`"sessionId":%s,"version":"2.1.358","gitBranch":"main"}`+"\n", uuid(w.rows), uuid(0))
}

func (w *Writer) printf(format string, args ...any) {
	n, err := fmt.Fprintf(w.out, format, args...)
	w.size, w.err = w.size+int64(n), cmp.Or(w.err, err)
}

func uuid(n int) string { return fmt.Sprintf(`"00000000-0000-4000-8000-%012x"`, n) }

func quote(s string) string {
	b, _ := json.Marshal(s) // a string always can be
	return string(b)
}

func sourceCode(size int) string {
	const line = "\tif err := check(field, \"date\"); err != nil { // keep the cause for the caller\n"
	return "package parse\n" + strings.Repeat(line, size/len(line))
}

func testOutput(size int, fails bool) string {
	const line = "ok  \texample.com/project/internal/part\t0.012s\n"
	output := strings.Repeat(line, size/len(line)+1)
	if fails {
		output += "--- FAIL: TestParseDate (0.00s)\nFAIL\nFAIL\texample.com/project/parse\t0.004s\nFAIL\n"
	}
	return output
}

// Request returns a request object of about size bytes, in OpenAI's style.
func Request(size int) []byte {
	b := fmt.Appendf(nil, `{"messages":[{"role":"user","content":%q}`, defaultPrompt)
	call := func(name, args, result string) {
		id := fmt.Sprint("call_", len(b))
		b = fmt.Appendf(b, `,{"role":"assistant","content":null,"tool_calls":[{"id":%q,"type":"function","function":{"name":%q,"arguments":%s}}]}`+
			`,{"role":"tool","tool_call_id":%q,"content":%s}`, id, name, quote(args), id, quote(result))
	}
	for len(b) < size-1000 {
		call("read_file", `{"path":"parse/date.go"}`, sourceCode(1200))
		call("edit_file", `{"path":"parse/date.go","old_string":"return nil","new_string":"return check(field)"}`, "Successfully edited parse/date.go")
		call("bash", testInput, "Exit code: 0\nOutput:\n"+testOutput(400, false))
	}
	return fmt.Appendf(b, `,{"role":"assistant","content":%q}],"stop_reason":"end_turn"}`, defaultReply)
}
