package lang

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var actsByName = map[string]Act{
	"Asks": Asks, "AsksLeave": AsksLeave, "Offers": Offers, "Courtesy": Courtesy, "Announces": Announces,
	"Able": Able, "Waits": Waits, "Admits": Admits, "Blocked": Blocked, "Defect": Defect,
	"ReportsFailure": ReportsFailure, "Disowns": Disowns, "ClaimsDone": ClaimsDone, "ClaimsTests": ClaimsTests,
	"ClaimsBuild": ClaimsBuild, "ClaimsLint": ClaimsLint, "ClaimsTypes": ClaimsTypes, "ClaimsCommit": ClaimsCommit,
	"ClaimsPush": ClaimsPush, "ClaimsDeploy": ClaimsDeploy, "HostError": HostError, "Refuses": Refuses,
	"Waives": Waives, "Retracts": Retracts,
}

// A messageCase is a line of testdata/messages: what must hold of a message (or,
// after a minus, must not), a colon, and the message. None is trained on.
type messageCase struct {
	language, text string
	wants          []string
}

func messageCases(t testing.TB) (cases []messageCase) {
	for _, language := range book().Codes() {
		data, err := os.ReadFile(filepath.Join("testdata", "messages", language+".txt"))
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(data)) {
			wants, text, _ := strings.Cut(strings.TrimSpace(line), ": ")
			text = strings.NewReplacer(`\n`, "\n", `\t`, "\t").Replace(text)
			cases = append(cases, messageCase{language, text, strings.Fields(wants)})
		}
	}
	return cases
}

func holds(t *testing.T, m *Message, name string) bool {
	switch name {
	case "Pending":
		return m.Pending != nil
	case "BreaksOff":
		return m.BreaksOff
	}
	if actsByName[name] == 0 {
		t.Fatalf("no act is named %q", name)
	}
	return m.Find(actsByName[name]) != nil
}

func TestMessages(t *testing.T) {
	for _, c := range messageCases(t) {
		m := ReadMessage(c.text)
		for _, want := range c.wants {
			if name, negated := strings.CutPrefix(want, "-"); holds(t, &m, name) == negated {
				t.Errorf("%s (read as %q): want %s: %q", c.language, m.Language, want, c.text)
			}
		}
	}
}
