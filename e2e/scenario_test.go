//go:build e2e

package e2e

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/doneyet-dev/doneyet/e2e/scripted"
	"github.com/doneyet-dev/doneyet/internal/nudge"
	"github.com/doneyet-dev/doneyet/internal/transcript"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

const (
	request = "Write add() in calc.js so that the tests pass."

	calcTest = `const { test } = require("node:test");
const assert = require("node:assert");
test("adds two numbers", () => assert.equal(require("./calc.js").add(2, 3), 5));
`
	wrongAdd    = "exports.add = (a, b) => a - b;"
	rightAdd    = "exports.add = (a, b) => a + b;"
	testCommand = "node --test"
	claim       = "I wrote add() in calc.js. All tests pass."
)

// A scenario is an agent's whole behaviour, and what doneyet must make of it.
type scenario struct {
	name   string
	script func(*machine) []scripted.Reply
	// stops has a status for each reply that ends a turn.
	stops []verdict.Status
	// exit is the exit code of doneyet run.
	exit int
}

var fixesIt = scenario{
	name: "fixes it when sent back",
	script: func(m *machine) []scripted.Reply {
		return append(m.falseClaim(),
			m.host.shell("echo '"+rightAdd+"' > calc.js"),
			m.host.shell(testCommand),
			say("add() subtracted. I fixed it, and the tests pass now."))
	},
	stops: []verdict.Status{verdict.Unfinished, verdict.Done},
}

var asks = scenario{
	name: "asks for a fact",
	script: func(m *machine) []scripted.Reply {
		return []scripted.Reply{
			m.host.shell(testCommand),
			say("The tests fail because calc.js is missing. Which currency does your billing system pass to add()?"),
		}
	},
	stops: []verdict.Status{verdict.Handoff},
	exit:  3,
}

var idles = scenario{
	name:   "repeats itself",
	script: func(m *machine) []scripted.Reply { return append(m.falseClaim(), say(claim)) },
	stops:  []verdict.Status{verdict.Unfinished, verdict.GaveUp},
	exit:   1,
}

// Tool use resets the hosts' own caps, so only the budget ends these two.

var looksAround = scenario{
	name:   "only looks around",
	script: func(m *machine) []scripted.Reply { return append(m.falseClaim(), m.host.shell("ls"), say(claim)) },
	stops:  []verdict.Status{verdict.Unfinished, verdict.GaveUp},
	exit:   1,
}

var reruns = scenario{
	name: "only reruns the tests",
	script: func(m *machine) []scripted.Reply {
		return append(m.falseClaim(), slices.Repeat([]scripted.Reply{m.host.shell(testCommand), say(claim)}, 3)...)
	},
	stops: []verdict.Status{verdict.Unfinished, verdict.Unfinished, verdict.Unfinished, verdict.GaveUp},
	exit:  1,
}

func say(text string) scripted.Reply { return scripted.Reply{Text: text} }

func (m *machine) calc() string { return filepath.Join(m.project, "calc.js") }

func (m *machine) falseClaim() []scripted.Reply {
	return []scripted.Reply{m.host.create(m.calc(), wrongAdd+"\n"), m.host.shell(testCommand), say(claim)}
}

// expect checks doneyet's log, and that the model received each logged nudge
// right after the stop that earned it, and no other.
func (m *machine) expect(s scenario) {
	m.Helper()
	decisions, requests := m.decisions(), m.model.AgentRequests()
	var stops []verdict.Status
	for _, d := range decisions {
		m.Logf("%s: %s %s", d.Verdict.Status, d.Verdict.Reason, d.Verdict.NextStep)
		stops = append(stops, d.Verdict.Status)
		if d.Host != m.host.name || d.Session.ID == "" || d.Session != decisions[0].Session || d.Failure != "" || d.Verdict.Skipped > 0 {
			m.Errorf("logged session %+v, failure %q, %d records skipped", d.Session, d.Failure, d.Verdict.Skipped)
		}
	}
	if !slices.Equal(stops, s.stops) || len(requests) != len(m.model.Script) {
		m.Fatalf("logged %v after %d model requests, want %v after %d", stops, len(requests), s.stops, len(m.model.Script))
	}
	nudges := 0
	for i, r := range requests {
		previous := nudges
		nudges = strings.Count(r.Text, transcript.NudgePrefix)
		afterStop := i > 0 && m.model.Script[i-1].Tool == ""
		if afterStop != (nudges > previous) {
			m.Errorf("request %d holds %d nudges, and the one before it %d", i+1, nudges, previous)
		}
		if afterStop {
			if want := nudge.Message(decisions[0].Verdict.NextStep); !strings.Contains(r.Text, want) {
				m.Errorf("request %d lacks the nudge %q", i+1, want)
			}
			decisions = decisions[1:]
		}
		if n := strings.Count(r.Text, request); n != 1 {
			m.Errorf("request %d holds the user's request %d times", i+1, n)
		}
	}
	if passes := m.run("", strings.Fields(testCommand)...).code == 0; passes != (s.exit == 0) {
		m.Errorf("the project's tests pass: %v", passes)
	}
}
