package transcript_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/hosts/hoststest"
	"github.com/doneyet-dev/doneyet/internal/transcript"
)

// lastTurn takes any prompt but a bare assent for a new objective.
var lastTurn = transcript.Options{Hosts: hosts.Readers(), Opens: func(e transcript.Event) bool {
	return !e.MidTurn && e.Text != "yes" && e.Text != "Carry on."
}}

func parse(t testing.TB, text string) *transcript.Conversation {
	t.Helper()
	return parseWith(t, []byte(text), transcript.Options{})
}

func parseWith(t testing.TB, data []byte, o transcript.Options) *transcript.Conversation {
	t.Helper()
	o.Hosts = hosts.Readers()
	c, err := transcript.Parse(t.Context(), data, o)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func sample(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(hoststest.Sample(name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// sampleNames lists the hosts' own session files.
func sampleNames(t testing.TB, hosts ...string) (names []string) {
	t.Helper()
	for _, host := range hosts {
		paths := hoststest.Samples(host + "/*.jsonl")
		if len(paths) == 0 {
			t.Fatalf("no samples of %s", host)
		}
		for _, p := range paths {
			names = append(names, hoststest.NameOf(p))
		}
	}
	return names
}

func quoted(v any) string {
	b, _ := json.Marshal(v)
	return string(b)
}

func equal(t testing.TB, got, want any, opts ...cmp.Option) {
	t.Helper()
	if diff := cmp.Diff(want, got, opts...); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}

var (
	kindNames    = []string{"", "user", "agent", "think", "", "nudge", "notice", "system", "summary", "interrupt"}
	toolNames    = []string{"other", "shell", "poll", "edit", "look", "todo", "ask", "plan", "subagent", "finish"}
	outcomeNames = []string{"none", "returned", "ok", "failed", "denied", "running"}
	endingNames  = []string{"finished", "cut-off", "interrupted", "errored", "usage-limit", "refused", "malformed"}
)

// outline gives the shape of c in one line, such as "user shell:failed(1) agent | todo:pending".
// Notices and system messages are left out unless all is set.
func outline(c *transcript.Conversation, all bool) string {
	var words []string
	for _, e := range c.Events {
		switch {
		case e.Call != nil:
			word := toolNames[e.Call.Tool] + ":" + outcomeNames[e.Call.Outcome]
			if e.Call.ExitCode != 0 {
				word += fmt.Sprintf("(%d)", e.Call.ExitCode)
			}
			words = append(words, word)
		case e.MidTurn:
			words = append(words, "mid-turn")
		case all || e.Kind != transcript.Notice && e.Kind != transcript.System:
			words = append(words, kindNames[e.Kind]+e.Command)
		}
	}
	if state := stateOf(c); len(state) > 0 {
		words = append(append(words, "|"), state...)
	}
	return strings.Join(words, " ")
}

func stateOf(c *transcript.Conversation) (words []string) {
	add := func(on bool, word string) {
		if on {
			words = append(words, word)
		}
	}
	add(c.Ending != transcript.Finished, endingNames[c.Ending])
	add(c.PlanMode, "plan-mode")
	add(c.HostGoal, "goal")
	add(c.Clipped, "clipped")
	add(c.Skipped > 0, fmt.Sprint("skipped:", c.Skipped))
	add(len(c.Disabled) > 0, "disabled:"+strings.Join(c.Disabled, ","))
	for _, todo := range c.Todos {
		add(true, "todo:"+todo.Status)
	}
	for _, w := range c.WakeUps {
		add(true, "wakes:"+w.What)
	}
	return words
}

// texts returns what the events of one kind say.
func texts(c *transcript.Conversation, kind transcript.Kind) (said []string) {
	for _, e := range c.Events {
		if e.Kind == kind {
			said = append(said, e.Text)
		}
	}
	return said
}

func calls(c *transcript.Conversation) (made []*transcript.Call) {
	for _, e := range c.Events {
		if e.Call != nil {
			made = append(made, e.Call)
		}
	}
	return made
}

// ignorePlaces compares what was said and done, wherever it lies in the file.
var ignorePlaces = cmp.FilterPath(func(p cmp.Path) bool {
	last := path.Ext(p.Last().String())
	return last == ".Pos" || last == ".ResultPos" || last == ".Size"
}, cmp.Ignore())
