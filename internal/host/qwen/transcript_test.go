package qwen_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func TestQwenSamples(t *testing.T) {
	const failing = "user look:ok think agent edit:ok shell:failed(1) agent"
	hoststest.CheckSamples(t, "qwen-code", map[string]hoststest.Expected{
		"api-error.jsonl":           {Outline: "user | errored", Stops: 1},
		"background-subagent.jsonl": {Outline: `user shell:running subagent:ok agent | wakes:sh -c "sleep 5; exit 3"`, Stops: 1},
		"failing-test.jsonl":        {Outline: failing, Stops: 1},
		"interactive.jsonl": {Outline: "user agent agent user ask:ok mid-turn agent user shell:failed(3) agent agent " +
			"user agent shell:denied interrupt summary | interrupted", Stops: 5},
		"sent-back.jsonl":           {Outline: failing + " edit:ok shell:ok agent", Stops: 2},
		"sent-back.unflushed.jsonl": {Outline: "user look:ok think agent edit:ok", Stops: 0},
		"todo-open.jsonl":           {Outline: "user todo:ok edit:ok agent | todo:completed todo:in_progress todo:pending", Stops: 1},
		"v0.15-sent-back.jsonl":     {Outline: failing + " edit:ok shell:ok agent", Stops: 2},
	})
}

func TestQwenRecords(t *testing.T) {
	record := func(id, parent, kind, text string) string {
		return `{"uuid":"` + id + `","parentUuid":"` + parent + `","type":"` + kind + `","message":{"parts":[{"text":"` + text + `"}]}}` + "\n"
	}
	first := record("1", "", "user", "First.") + record("2", "1", "assistant", "Done.")
	hoststest.Equal(t, hoststest.Outline(hoststest.Parse(t, first+record("3", "2", "assistant", "Done.")), true), "user agent notice agent")
	rewound := first + record("3", "2", "user", "Wrong.") + record("4", "3", "assistant", "Done.") +
		`{"uuid":"5","parentUuid":"2","type":"system","subtype":"rewind"}` + "\n" + record("6", "5", "user", "Right.")
	hoststest.Equal(t, hoststest.Texts(hoststest.Parse(t, rewound), transcript.User), []string{"First.", "Right."})
}
