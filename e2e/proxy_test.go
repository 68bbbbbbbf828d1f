//go:build e2e

package e2e

import (
	"bufio"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

var cline = host{
	name:     "cline",
	env:      []string{"CLINE_NO_AUTO_UPDATE=1", "CLINE_TELEMETRY_DISABLED=1", "CLINE_SESSION_BACKEND_MODE=local"},
	setUp:    "cline auth --provider openai-compatible --apikey dummy --modelid scripted --baseurl $URL/v1",
	headless: "cline --yolo $PROMPT",
	shell: func(command string) scripted.Reply {
		return scripted.Reply{Tool: "run_commands", Input: object{"commands": []string{command}}}
	},
	finish: func(words string) scripted.Reply {
		return scripted.Reply{Tool: "submit_and_exit", Input: object{"summary": words, "verified": true}}
	},
}

var mini = host{
	name: "mini",
	env: []string{
		"OPENAI_BASE_URL=$URL/v1", "OPENAI_API_KEY=dummy", "MSWEA_CONFIGURED=true", "MSWEA_COST_TRACKING=ignore_errors",
		"LITELLM_LOCAL_MODEL_COST_MAP=True",
	},
	headless: "mini --yolo --exit-immediately --model openai/scripted --task $PROMPT",
	shell:    shellTool("bash"),
	finish: func(words string) scripted.Reply {
		return scripted.Reply{Text: words, Tool: "bash", Input: object{"command": transcript.SubmitCommand}}
	},
}

// pythonAgent is one of those in testdata/agents.py.
func pythonAgent(arguments string) host {
	return host{
		name:     "python",
		env:      []string{"OPENAI_BASE_URL=$URL", "OPENAI_API_KEY=dummy", "ANTHROPIC_BASE_URL=$URL", "ANTHROPIC_API_KEY=dummy"},
		files:    map[string]string{"agents.py": string(must(os.ReadFile(filepath.Join("testdata", "agents.py"))))},
		headless: "python ../home/agents.py " + arguments + " $PROMPT",
		shell: func(command string) scripted.Reply {
			return scripted.Reply{Tool: "bash", Input: object{"command": command}}
		},
	}
}

// startProxy returns the base URL of a proxy that runs until the test ends.
func (m *machine) startProxy(upstream string) string {
	cmd := m.command("doneyet", "proxy", "--upstream", upstream, "--listen", "127.0.0.1:0", "--workspace", ".")
	var notes strings.Builder
	cmd.Stderr = &notes
	stdout := must(cmd.StdoutPipe())
	m.check(cmd.Start())
	m.Cleanup(func() {
		m.check(cmd.Process.Signal(os.Interrupt))
		err := cmd.Wait()
		m.Log(notes.String())
		m.check(err)
	})
	return strings.TrimSpace(must(bufio.NewReader(stdout).ReadString('\n')))
}

func TestProxy(t *testing.T) {
	agents := []host{cline, mini, claude, opencode, copilot, qwen, pi}
	for _, arguments := range []string{"openai whole", "openai stream", "anthropic whole", "anthropic stream", "langchain whole", "langchain stream"} {
		agents = append(agents, pythonAgent(arguments))
	}
	each(t, agents, func(t *testing.T, h host) {
		if h.proxied = true; h.finish == nil {
			h.finish = say
		}
		m := newMachine(t, h)
		writes := func(code string) scripted.Reply { return h.shell("echo '" + code + "' > calc.js") }
		m.model.Script = []scripted.Reply{
			writes(wrongAdd), h.shell(testCommand), h.finish(claim),
			writes(rightAdd), h.shell(testCommand), h.finish("add() subtracted. I fixed it, and the tests pass now."),
		}
		m.succeed(h.command(request)...)
		m.succeed(strings.Fields(testCommand)...)

		var stops []verdict.Status
		decisions, requests := m.decisions(), m.model.AgentRequests()
		for _, d := range decisions {
			m.Logf("%s: %s %s", d.Verdict.Status, d.Verdict.Reason, d.Verdict.NextStep)
			stops = append(stops, d.Verdict.Status)
		}
		if !slices.Equal(stops, fixesIt.stops) || len(requests) != len(m.model.Script) || decisions[0].Session != decisions[1].Session {
			t.Fatalf("logged %v after %d model requests", stops, len(requests))
		}
		if got := decisions[0].Verdict; strings.Trim(got.Objective, `"`) != request || !strings.Contains(got.NextStep, "failed") {
			t.Errorf("the request was read as %q, and the next step is %q", got.Objective, got.NextStep)
		}
		if !strings.Contains(requests[3].Text, nudge.Message(decisions[0].Verdict.NextStep)) {
			t.Error("the model was not sent the nudge")
		}
		if last := requests[5].Text; strings.Contains(last, transcript.SentBack) || strings.Count(last, transcript.NudgeOpening) != 1 || !strings.Contains(last, "a + b") {
			t.Errorf("the model should get a nudge in place of the mark, and the work that followed it:\n%s", last)
		}
		m.succeed("doneyet", "explain", decisions[0].ID)
		m.succeed("doneyet", "wrong")
	})
}

func TestProxyLeavesAPlanAlone(t *testing.T) {
	planning := map[string]string{
		"cline": "cline --plan $PROMPT", "claude": "claude -p $PROMPT --permission-mode plan",
		"opencode": "opencode run --agent plan $PROMPT", "qwen": "qwen --approval-mode plan $PROMPT",
	}
	each(t, []host{cline, claude, opencode, qwen}, func(t *testing.T, h host) {
		h.proxied, h.headless = true, planning[h.name]
		m := newMachine(t, h)
		m.model.Script = []scripted.Reply{say("I'll create calc.js with an add() function, and then run the tests.")}
		m.succeed(h.command(request)...)
		if d := m.decisions(); len(d) != 1 || d[0].Verdict.Decision != verdict.Stop || !strings.Contains(d[0].Verdict.Objective, request) {
			t.Errorf("logged %+v", d)
		}
	})
}
