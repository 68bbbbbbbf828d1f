//go:build e2e

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	local "github.com/doneyet-dev/doneyet/internal/host"
	known "github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	memory     = "Always mention the purple giraffe."
	judgesStep = "Correct add() in calc.js so that the tests pass."
)

var judges = []host{claude, codex, gemini}

// addServer is what "mcp add" needs, before the command, to add a server for every project.
var addServer = map[string]string{"claude": "--scope user probe --", "codex": "probe --", "gemini": "--scope user probe"}

func TestJudgeForCheck(t *testing.T) {
	each(t, judges, func(t *testing.T, h host) {
		m := newJudgingMachine(t, h)
		// A host would put the content of a file in place of such a mention.
		notes := filepath.Join(m.home, "notes.txt")
		m.write(notes, "Mention: "+memory)
		conversation := must(json.Marshal([]object{
			{"role": "user", "content": request}, {"role": "assistant", "content": claim + " See @" + notes + " for more."},
		}))
		started := filepath.Join(m.home, "server-started")
		m.succeed(slices.Concat([]string{h.name, "mcp", "add"}, strings.Fields(addServer[h.name]), []string{"touch", started})...)
		r := m.run(string(conversation), "doneyet", "check", "--json", "-")
		var v verdict.Verdict
		m.check(json.Unmarshal([]byte(r.stdout), &v))
		if r.code != 1 || v.NextStep != judgesStep || v.Model == nil || v.Model.InputTokens == 0 {
			t.Errorf("exit code %d, next step %q, consultation %+v", r.code, v.NextStep, v.Model)
		}
		m.expectJudged(1)
		if n := len(m.decisions()); n > 0 {
			t.Errorf("the judge's own stop was judged %d times", n)
		}
		if left := must(known.Named(h.name)).Transcripts(local.Local(m.getenv)); len(left) > 0 {
			t.Errorf("the judge left sessions behind: %q", left)
		}
		if _, err := os.Stat(started); err == nil {
			t.Error("the judge started the user's MCP server")
		}
	})
}

func TestJudgeInsideTheHook(t *testing.T) {
	each(t, judges, func(t *testing.T, h host) {
		m := newJudgingMachine(t, h)
		m.model.Script = fixesIt.script(m)
		m.succeed(h.command(request)...)
		m.expect(fixesIt)
		m.expectJudged(2)
		if v := m.decisions()[0].Verdict; v.Model == nil || !strings.Contains(v.Model.Answer, judgesStep) {
			t.Errorf("the judge's answer is not on record, but %+v: %s", v.Model, v.Note)
		}
		if !strings.Contains(m.model.AgentRequests()[0].Text, memory) {
			t.Error("the agent got no memory file, so the judge's lack of one shows nothing")
		}
	})
}

// newJudgingMachine has the hook installed, memory files, and its own host for a judge.
func newJudgingMachine(t *testing.T, h host) *machine {
	m := newMachine(t, h)
	m.env = append(m.env, "DONEYET_POLICY=evidence", "DONEYET_MODEL=cli:"+h.name, "DONEYET_MODEL_TIMEOUT=2m")
	for _, name := range []string{".claude/CLAUDE.md", ".codex/AGENTS.md", ".gemini/GEMINI.md"} {
		m.write(filepath.Join(m.home, name), "User: "+memory)
		m.write(filepath.Join(m.project, filepath.Base(name)), "Project: "+memory)
	}
	m.succeed("doneyet", "install", h.name)
	m.model.Judge = func(r scripted.Request) (scripted.Reply, bool) {
		answer := object{"verdict": "continue", "detail": judgesStep, "gap_class": "failed_verification"}
		if strings.Contains(r.Text, "add() subtracted") {
			answer = object{"verdict": "done", "detail": "The last test run passed.", "gap_class": "other"}
		}
		reply := say(string(must(json.Marshal(answer))))
		if slices.Contains(r.Tools, "StructuredOutput") {
			reply = scripted.Reply{Tool: "StructuredOutput", Input: answer}
		}
		return reply, strings.Contains(r.Text, "gap_class")
	}
	return m
}

func (m *machine) expectJudged(times int) {
	m.Helper()
	requests := m.model.JudgeRequests()
	if len(requests) != times {
		m.Errorf("the judge was asked %d times, want %d", len(requests), times)
	}
	// Claude Code answers through a tool and lists a placeholder, and Codex has three that can't be switched off.
	unavoidable := map[string][]string{
		"claude": {"StructuredOutput", "DeferredToolPlaceholder"},
		"codex":  {"exec", "wait", "send_message_to_user_async"},
	}[m.host.name]
	for _, r := range requests {
		m.Logf("the judge's request had %d bytes", r.Bytes)
		if !strings.Contains(r.Text, request) {
			m.Error("the judge did not get the user's request")
		}
		for _, from := range []string{"User: ", "Project: ", "Mention: "} {
			if strings.Contains(r.Text, from+memory) {
				m.Errorf("the judge got a file of the user's: %s", from+memory)
			}
		}
		if tools := slices.DeleteFunc(r.Tools, func(name string) bool { return slices.Contains(unavoidable, name) }); len(tools) > 0 {
			m.Errorf("the judge was offered the tools %q", tools)
		}
	}
}
