package vscode_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// The sample follows VS Code's source, and is not from a real run.
func TestSample(t *testing.T) {
	c := hoststest.ParseWith(t, hoststest.Read(t, "vscode/written-from-source.jsonl"), hoststest.LastTurn())
	hoststest.Equal(t, hoststest.Outline(c, true), "user subagent:returned notice agent edit:none shell:none agent notice edit:failed agent")
	hoststest.Equal(t, []any{string(c.Format), c.Session, c.NoResults}, []any{"vscode", "s1", true})
	hoststest.Equal(t, hoststest.Calls(c)[1].Changes, []transcript.FileChange{{Path: "/home/dev/project/calc.js", Old: "a - b", New: "a + b"}})
}
