package work

import (
	"testing"

	"github.com/doneyet-dev/doneyet/internal/deed"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

func tool(name, output string) call {
	return call{Name: name, Outcome: transcript.Returned, Output: output}
}

func TestOwnToolsRunTests(t *testing.T) {
	roles := transcript.Roles{"gate": transcript.Checks, "patch": transcript.Edits, "run_tests_log": transcript.Reads}
	patch := call{Name: "mcp__ide__patch", IfEdit: []transcript.FileChange{{Path: "a.py", Old: "a = 1", New: "a = 2"}}}
	for name, c := range map[string]struct {
		calls []call
		want  Result
	}{
		"a bare count":        {[]call{tool("run_tests", "1 failed")}, Failed},
		"counts in JSON":      {[]call{tool("runTests", `{"passed":3,"failed":1}`)}, Failed},
		"fixed since":         {[]call{tool("run_tests", "1 failed"), tool("run_tests", "4 passed")}, Passed},
		"no verdict":          {[]call{tool("run_tests", "queued")}, Unknown},
		"a runner's own line": {[]call{tool("mcp__ci__trigger", pytestFail)}, Failed},
		"not a suite":         {[]call{tool("test_connection", "1 failed")}, Unknown},
		"only a look":         {[]call{tool("get_test_results", pytestFail)}, NeverRan},
		"declared a check":    {[]call{{Name: "gate", Outcome: transcript.Failed, Output: "no"}}, Failed},
		"only says so":        {[]call{tool("gate", "FAILED")}, Failed},
		"in other letters":    {[]call{{Name: "Gate", Outcome: transcript.Failed, Output: "no"}}, Failed},
		"declared a read":     {[]call{tool("run_tests_log", pytestFail)}, NeverRan},
		"declared an edit":    {[]call{sh("pytest", 0, pytestPass), patch}, Stale},
	} {
		if got := Read(eventsOf(c.calls...), roles).Standing(Tests).Result; got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestOwnToolsHaveEffects(t *testing.T) {
	l := Read(eventsOf(tool("orders_lookup", ""), tool("add_to_list", ""), tool("refund", "ok")), transcript.Roles{"refund": transcript.Acts})
	if !l.Actions[0].ReadOnly || l.Actions[1].ReadOnly || len(l.Effects) != 1 || l.Effects[0].Kind != deed.Send {
		t.Errorf("got %+v and %+v", l.Actions, l.Effects)
	}
}

func TestRegressed(t *testing.T) {
	pass, fail := sh("go test ./...", 0, goPass), sh("go test ./...", 1, goFail)
	for name, c := range map[string]struct {
		calls []call
		want  bool
	}{
		"passed before":       {[]call{pass, modify("a.go"), fail}, true},
		"edited by a script":  {[]call{pass, sh("python rewrite.py", 0, ""), fail}, true},
		"mended, then broken": {[]call{fail, pass, modify("a.go"), fail}, true},
		"nothing changed":     {[]call{pass, fail}, false},
		"only a part passed":  {[]call{sh("go test ./b", 0, goPass), modify("a.go"), fail}, false},
		"fails when stashed":  {[]call{pass, modify("a.go"), fail, sh("git stash && go test ./...; git stash pop", 0, goFail)}, false},
	} {
		if run := logOf(c.calls...).Standing(Tests).Run; run.Regressed != c.want || run.Preexisting {
			t.Errorf("%s: got %+v", name, run)
		}
	}
}
