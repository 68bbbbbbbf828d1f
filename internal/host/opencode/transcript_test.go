package opencode_test

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
)

func TestOpenCodeSamples(t *testing.T) {
	const failing = "user think agent edit:ok shell:failed(1) agent"
	hoststest.CheckSamples(t, "opencode", map[string]hoststest.Expected{
		"failing-test.messages.json":    {Outline: failing, Stops: 1},
		"failing-test.run-stdout.jsonl": {Outline: "agent edit:ok shell:failed(1) agent", Stops: 1},
		"mixed.messages.json": {Outline: "user edit:failed shell:returned other:denied subagent:ok ask:ok mid-turn agent user " +
			"user agent shell:returned interrupt user agent interrupt summary user shell:ok summary agent", Stops: 4},
		"sent-back-resumed.export.json": {Outline: failing + " nudge agent nudge edit:ok shell:ok agent user agent", Stops: 4},
		"sent-back.messages.json":       {Outline: failing + " nudge edit:ok shell:ok agent", Stops: 2},
		"todo-open.messages.json":       {Outline: "user todo:ok edit:ok agent | todo:completed todo:in_progress todo:pending", Stops: 1},
	})
}

func TestOpenCodeRecords(t *testing.T) {
	const prompt = `[{"info":{"role":"user","agent":"build"},"parts":[{"type":"text","text":"\"Say \\\"hi\\\" now\"\n"}]},`
	failed := func(problem string) string {
		return `{"info":{"role":"assistant","finish":"tool-calls"},"parts":[{"type":"tool","tool":"bash","callID":"1",` +
			`"state":{"status":"error","input":{"command":"x"},"error":"` + problem + `"}}]}`
	}
	for message, want := range map[string]string{
		`{"info":{"role":"user","agent":"plan"},"parts":[{"type":"text","text":"Plan it."}]}`:             "user user | plan-mode",
		`{"info":{"role":"user"},"parts":[{"type":"text","text":"Go.","metadata":{"doneyet":true}}]}`:     "user nudge",
		`{"info":{"role":"assistant","finish":"length"},"parts":[{"type":"text","text":"So"}]}`:           "user agent | cut-off",
		`{"info":{"role":"assistant","error":{"name":"APIError","data":{"statusCode":429}}},"parts":[]}`:  "user | usage-limit",
		failed("The user rejected permission to use this specific tool call."):                            "user shell:denied | interrupted",
		failed("The user rejected permission to use this tool call with the following feedback: use npm"): "user shell:denied mid-turn",
	} {
		c := hoststest.Parse(t, prompt+message+"]")
		hoststest.Equal(t, hoststest.Outline(c, true), want)
		hoststest.Equal(t, c.Events[0].Text, `Say "hi" now`)
	}
}
