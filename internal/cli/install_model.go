package cli

import (
	"bufio"
	"fmt"
	"strconv"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/config"
	"github.com/doneyet-dev/doneyet/internal/host"
	"github.com/doneyet-dev/doneyet/internal/hosts"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/redact"
)

const modelOffer = `
doneyet's own checks run on this machine. They see failed tests, false claims,
missing files, open plan items and steps that were announced but not taken. They
often miss a part of the request that the agent left out without a word. A model
finds many more of those, and can overrule a doubtful nudge.

By default it is asked about at most a quarter of stops, with at most 24 KB each:
your request, the agent's messages, and excerpts of its commands, their output
and its edits, with secrets masked. That goes to the model's provider, and counts
against your plan there. Nothing is sent unless you choose one.
`

// offerModel lets a person pick one of the logins that they have, and returns its spec or "".
func (a *app) offerModel(m host.Machine) string {
	var specs []string
	menu := "\n"
	for _, h := range hosts.All() {
		spec := "cli:" + h.Name
		if _, err := model.Open(spec, a.getenv); err == nil && m.LookPath(h.Program) != "" {
			specs = append(specs, spec)
			menu += fmt.Sprintf("  %d  %-11s your %s login\n", len(specs), spec, h.Title)
		}
	}
	fmt.Fprint(a.stderr, modelOffer)
	if len(specs) == 0 {
		fmt.Fprint(a.stderr, "To do so, run \"doneyet install --model SPEC\".\n\n")
		return ""
	}
	fmt.Fprint(a.stderr, menu+"\nType a number, or press Enter for none: ")
	answer, _ := bufio.NewReader(a.stdin).ReadString('\n') // no answer is none
	fmt.Fprintln(a.stderr)
	if n, err := strconv.Atoi(strings.TrimSpace(answer)); err == nil && n >= 1 && n <= len(specs) {
		return specs[n-1]
	}
	a.say(`Model: none. "doneyet install --model %s" switches one on later.`, specs[0])
	return ""
}

// setModel writes spec into the user's settings.
func (a *app) setModel(spec string, f wiringFlags) error {
	if _, err := model.Open(spec, a.getenv); err != nil {
		return err
	}
	path, err := config.UserFile(a.getenv)
	if err != nil {
		return err
	}
	c := host.Change{Path: path}
	if c.Old, err = host.ReadIfExists(path); err != nil {
		return err
	}
	if c.New, err = config.WithSetting(path, c.Old, "model", spec); err != nil {
		return err
	}
	if err := a.change("Model", c, "", "set to "+redact.Secrets(spec)+" in", f); err != nil {
		return explainWiring(err, "doneyet install --model")
	}
	return nil
}
