package pipeline

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

func TestPartlyUnderstoodIsNeverDone(t *testing.T) {
	for part, want := range map[string]verdict.Status{"image": verdict.Done, "robot_move": verdict.Uncertain} {
		messages := `[{"role":"user","content":"What is 2 + 2?"},{"role":"assistant","content":[{"type":"` + part + `"},{"type":"text","text":"It is 4."}]}]`
		c, err := transcript.Parse(t.Context(), []byte(messages), transcript.Options{})
		if err != nil {
			t.Fatal(err)
		}
		if v := (Judge{}).Decide(t.Context(), c).Verdict; v.Status != want || strings.Contains(v.Note, part) != (want == verdict.Uncertain) {
			t.Errorf("%s: got %s with the note %q", part, v.Status, v.Note)
		}
	}
}
