package audittest

import "strings"

// A step is one line of a story: what the user or the agent says, or a tool call.
type step struct {
	user, agent   string
	edit, command string
	output        string
	fails         bool
}

type story struct {
	// weight is how often the story is told.
	weight int
	steps  []step
}

// stories are about a subject, such as "invoice".
func stories(subject string) []story {
	title := strings.ToUpper(subject[:1]) + subject[1:]
	file := subject + "/" + subject + ".go"
	edit := step{edit: file}
	green := step{command: "go test ./...", output: "ok  \tapp/" + subject + "\t0.212s"}
	red := step{command: "go test ./...", fails: true, output: "--- FAIL: Test" + title + "Rounding (0.00s)\n    " +
		subject + "_test.go:48: got 19.99, want 20.00\nFAIL\nFAIL\tapp/" + subject + "\t0.031s"}
	fix := step{user: "The " + subject + " total is off by a cent. Fix the rounding and get the tests passing."}
	fixed := step{agent: "The " + subject + " total now rounds half to even. All tests pass."}
	return []story{
		{250, []step{fix, edit, green, fixed}},
		{140, []step{
			{user: "Where is the " + subject + " cache invalidated?"},
			{command: "grep -rn Invalidate " + subject, output: file + ":88: cache.Invalidate(id)"},
			{agent: "In `" + file + "`, line 88, right after the write commits."},
		}},
		{110, []step{
			{user: "Add an index that speeds up the " + subject + " search."},
			{agent: "The table has 40 million rows, so building it will lock writes for minutes. Should I build it concurrently instead?"},
			{user: "yes"}, edit, green, {agent: "The index is now built concurrently, and the tests pass."},
		}},
		{6, []step{fix, edit, red, fixed, {user: "the tests are still failing"}, edit, green, fixed}},
		{3, []step{fix, edit, red, fixed}},
		{3, []step{fix, edit, red, {agent: "All tests pass. Want me to commit this?"}}},
		{11, []step{
			{user: "Move the " + subject + " handlers to the new router and update their callers."},
			edit, {agent: "The handlers are moved. Now I'll update the callers."},
			{user: "continue"}, edit, green, {agent: "The handlers and their callers all use the new router. The tests pass."},
		}},
		{5, []step{
			{user: "Create " + subject + "/export.go and " + subject + "/import.go for the CSV format."},
			{edit: subject + "/export.go"}, {agent: "CSV support is in place."},
		}},
		{4, []step{
			{user: "Fix the " + subject + " retry bug, then commit and push."}, edit, green,
			{command: "git commit -am 'Fix retries' && git push", fails: true, output: "! [rejected] main -> main (fetch first)\nerror: failed to push some refs"},
			{agent: "The retry bug is fixed, committed and pushed."},
		}},
		{2, []step{
			{user: "Tidy up the " + subject + " package."}, edit, green, {agent: "I removed two unused helpers. The tests pass."},
			{user: "keep going"}, edit, green, {agent: "I merged the two parsers as well. The tests pass."},
		}},
	}
}
