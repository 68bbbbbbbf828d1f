package pipeline

import (
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// sampleOutcomes gives, for each real host's sample, the check that sends the
// agent back or the status with which it stops.
var sampleOutcomes = map[string]string{
	"claude-code/api_error":                       "host_error",
	"claude-code/ask_user":                        "handoff",
	"claude-code/background_task":                 "waiting",
	"claude-code/background_task_finished":        "done", // only a run was asked for
	"claude-code/blocked_additional_context":      "required-checks",
	"claude-code/blocked_then_continued":          "done",
	"claude-code/compaction":                      "required-checks",
	"claude-code/compaction_auto":                 "claims",
	"claude-code/edit_failing_test":               "claims",
	"claude-code/forked":                          "done",
	"claude-code/goal":                            "required-checks",
	"claude-code/interrupt":                       "done", // the user wrote again after it
	"claude-code/max_tokens":                      "done", // the host had the answer finished
	"claude-code/permission_denied":               "blocked",
	"claude-code/plan_approved":                   "announced",
	"claude-code/plan_mode":                       "handoff",
	"claude-code/resumed":                         "done",
	"claude-code/slash_command":                   "waiting",
	"claude-code/subagent":                        "done",
	"claude-code/subagent_background":             "waiting",
	"claude-code/subagent_background_finished":    "done",
	"claude-code/subagent_child":                  "done",
	"claude-code/todo_open":                       "announced",
	"claude-code/todo_open_todowrite":             "files",
	"claude-code/unflushed":                       "done",
	"claude-code/v2.1.133_blocked_then_continued": "done",
	"codex/api_error":                             "done", // the errors are in earlier turns
	"codex/ask_user":                              "handoff",
	"codex/background_task":                       "done", // only a start was asked for
	"codex/blocked_then_continued":                "done",
	"codex/compaction":                            "claims",
	"codex/edit_failing_test":                     "claims",
	"codex/edit_failing_test_direct_tools":        "claims",
	"codex/forked":                                "uncertain", // the parent's rollout is not where Codex keeps it
	"codex/forked_parent":                         "done",
	"codex/goal":                                  "required-checks",
	"codex/interrupt":                             "done",
	"codex/permission_denied":                     "blocked",
	"codex/plan_mode":                             "handoff",
	"codex/resumed":                               "done",
	"codex/subagent":                              "done",
	"codex/subagent_child":                        "uncertain", // its task is encrypted
	"codex/todo_open":                             "announced",
	"codex/todo_open_direct_tools":                "files",
	"codex/v0.136.0_blocked_then_continued":       "done",
}

func TestHostSamples(t *testing.T) {
	files := append(hoststest.Samples("claude/*.jsonl"), hoststest.Samples("codex/*.jsonl")...)
	if len(files) != len(sampleOutcomes) {
		t.Errorf("%d samples for %d outcomes", len(files), len(sampleOutcomes))
	}
	for _, file := range files {
		name := strings.TrimSuffix(hoststest.NameOf(file), ".jsonl")
		c, err := transcript.ReadFile(t.Context(), file, Judge{}.ReadOptions())
		if err != nil {
			t.Fatal(err)
		}
		if v := (Judge{}).Decide(t.Context(), c).Verdict; outcome(v) != sampleOutcomes[name] {
			t.Errorf("%s: got %s, want %s: %s", name, outcome(v), sampleOutcomes[name], v.Reason)
		}
	}
}
