package work

import "github.com/doneyet-dev/doneyet/internal/transcript"

type call = transcript.Call

const (
	goPass     = "ok  \texample.com/cal/date\t0.007s\n"
	goFail     = "--- FAIL: TestParse (0.00s)\n    date_test.go:31: wrong\nFAIL\nFAIL\texample.com/cal/date\t0.006s\nFAIL\n"
	pytestPass = "....\n4 passed in 0.09s\n"
	pytestFail = "F...\nFAILED tests/test_cart.py::test_coupon - assert -5 == 0\n1 failed, 3 passed in 0.09s\n"
	jestPass   = "PASS src/a.test.js\nTests:       3 passed, 3 total\n"
	jestFail   = "FAIL src/a.test.js\n  ● adds\nTests:       1 failed, 2 passed, 3 total\n"
)

// sh is a shell call that exited with the given code.
func sh(command string, exit int, output string) call {
	c := call{Tool: transcript.Shell, Command: command, Outcome: transcript.Succeeded, Output: output}
	if exit != 0 {
		c.Outcome, c.ExitCode = transcript.Failed, exit
	}
	return c
}

func in(dir string, c call) call {
	c.Dir = dir
	return c
}

// uncoded is a shell call from a host that records no exit codes.
func uncoded(command, output string) call {
	return call{Tool: transcript.Shell, Command: command, Outcome: transcript.Returned, Output: output}
}

func typed(keys, screen string) call {
	c := uncoded(keys, screen)
	c.Keystrokes = true
	return c
}

func changed(c transcript.FileChange) call {
	return call{Tool: transcript.Edit, Outcome: transcript.Succeeded, Changes: []transcript.FileChange{c}}
}

func replace(path, before, after string) call {
	return changed(transcript.FileChange{Path: path, Old: before, New: after})
}

func write(path, content string) call {
	return changed(transcript.FileChange{Path: path, New: content, Whole: true})
}

func modify(path string) call { return replace(path, "x = 1", "x = 2") }

func eventsOf(calls ...call) []transcript.Event {
	events := make([]transcript.Event, len(calls))
	for i := range calls {
		events[i] = transcript.Event{Kind: transcript.Action, Call: &calls[i], Pos: transcript.Position{Line: i + 1}}
	}
	return events
}

func logOf(calls ...call) *Log { return Read(eventsOf(calls...), nil) }
