// Package ledgertest writes conversations for tests in a few lines.
package ledgertest

import (
	"cmp"
	"path/filepath"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/atomicfile"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// Script builds a conversation from lines such as these, where "\n" in a line is a line break:
//
//	user: Fix it.            also agent, think, steer (mid-turn), nudge, notice, summary, system
//	edit: a.go | old | new   also write: a.go | content, and read: a.go | content
//	failed edit: a.go | error
//	pass: go test | ok       also fail, and job for one that goes on in the background
//	red: and green: are a failing and a passing run of "go test ./..."
//	tool: name | input | output, for a tool that doneyet does not know
//	subagent: task | report  also plan: text, which the user approves, and command: /name | arguments | prompt
//	ask: question | answer   a question tool; with no answer it is still open
//	disk: a.go | content     a file in the project, whose folder is then the conversation's Dir
//	history:                 a long stretch of earlier turns, which is not read
//	todo: pending Do this | completed Do that
func Script(t testing.TB, lines string) *transcript.Conversation {
	t.Helper()
	kinds := map[string]transcript.Kind{
		"user": transcript.User, "steer": transcript.User, "agent": transcript.Agent, "think": transcript.Thinking,
		"nudge": transcript.Nudge, "notice": transcript.Notice, "summary": transcript.Summary, "system": transcript.System,
	}
	outcomes := map[string]transcript.Outcome{"pass": transcript.Succeeded, "fail": transcript.Failed, "job": transcript.Running}
	c := &transcript.Conversation{}
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		line = strings.TrimSpace(line)
		verb, rest, _ := strings.Cut(cmp.Or(map[string]string{"red:": RedRun, "green:": GreenRun}[line], line), ":")
		rest = strings.ReplaceAll(strings.TrimSpace(rest), `\n`, "\n")
		f := append(strings.Split(rest, " | "), "", "")
		n := len(c.Events)
		e := transcript.Event{Kind: transcript.Action, Pos: transcript.Position{Offset: int64(100 * n), Line: n + 1}}
		e.Call = &transcript.Call{Name: verb, Outcome: transcript.Succeeded, ResultPos: e.Pos}
		switch verb {
		case "edit":
			e.Call.Tool, e.Call.Changes = transcript.Edit, []transcript.FileChange{{Path: f[0], Old: f[1], New: f[2]}}
		case "failed edit":
			e.Call.Tool, e.Call.Changes, e.Call.Output, e.Call.Outcome = transcript.Edit, []transcript.FileChange{{Path: f[0]}}, f[1], transcript.Failed
		case "write":
			e.Call.Tool, e.Call.Changes = transcript.Edit, []transcript.FileChange{{Path: f[0], New: f[1], Whole: true}}
		case "read":
			e.Call.Tool, e.Call.Path, e.Call.Output = transcript.Look, f[0], f[1]
		case "pass", "fail", "job":
			e.Call.Tool, e.Call.Command, e.Call.Output, e.Call.Outcome = transcript.Shell, f[0], f[1], outcomes[verb]
			if verb == "job" {
				e.Call.Job = f[0]
				c.WakeUps = append(c.WakeUps, transcript.WakeUp{Job: f[0], What: f[0], Pos: e.Pos})
			}
		case "tool":
			e.Call.Name, e.Call.Input, e.Call.Output = f[0], f[1], f[2]
		case "subagent":
			e.Call.Tool, e.Call.Input, e.Call.Output = transcript.Subagent, f[0], f[1]
		case "plan":
			e.Call.Tool, e.Call.Input = transcript.Plan, rest
			c.Events = append(c.Events, e)
			e = transcript.Event{Kind: transcript.User, Text: "Approved.", MidTurn: true, Pos: e.Pos}
		case "command":
			e.Kind, e.Call, e.Command, e.Text, e.Expansion = transcript.User, nil, f[0], f[1], f[2]
		case "disk":
			if c.Dir == "" {
				c.Dir = t.TempDir()
			}
			if err := atomicfile.Write(filepath.Join(c.Dir, f[0]), []byte(f[1])); err != nil {
				t.Fatal(err)
			}
			continue
		case "history":
			c.Earlier = true
			continue
		case "ask":
			if e.Call.Tool, e.Call.Input, e.Call.Output = transcript.Ask, f[0], f[1]; f[1] == "" {
				e.Call.Outcome = transcript.NoResult
			}
		case "todo":
			e.Call.Tool, c.Todos = transcript.TodoTool, nil
			for _, item := range f[:len(f)-2] {
				status, content, _ := strings.Cut(item, " ")
				c.Todos = append(c.Todos, transcript.Todo{Content: content, Status: status, Event: n, Pos: e.Pos})
			}
		default:
			if kinds[verb] == 0 {
				t.Fatalf("bad script line %q", line)
			}
			e.Kind, e.Text, e.Call, e.MidTurn = kinds[verb], rest, nil, verb == "steer"
		}
		c.Events = append(c.Events, e)
	}
	return c
}

// Lines of a Script.
const (
	RedRun   = `fail: go test ./... | --- FAIL: TestParse (0.00s)\nFAIL\nFAIL\texample.com/p\t0.01s`
	GreenRun = `pass: go test ./... | ok  	example.com/p	0.01s`
)
