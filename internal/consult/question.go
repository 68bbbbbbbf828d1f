package consult

import (
	"cmp"
	"embed"
	"strings"

	"github.com/doneyet-dev/doneyet/internal/evidence"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// DefaultContextBytes is how much conversation the reminder and mission judges get.
const DefaultContextBytes = 96 << 10

const (
	// maxRequestBytes bounds a whole request under the auto and evidence policies.
	maxRequestBytes = 24_000
	// envelopeBytes is kept for a provider's own fields and headers.
	envelopeBytes = 1200
)

//go:embed prompts
var prompts embed.FS

// Question is what Review asks about a stop.
func Question(f *ledger.Ledger, r policy.Ruling, contextBytes int) model.Question {
	p := cmp.Or(r.Verdict.Policy, verdict.Auto)
	q := model.Question{System: instructions(p, len(f.Todos) > 0), Schema: schemas[p]}
	if p == verdict.Reminder {
		q.Tool = "submit_reminder_decision"
	}
	room := maxRequestBytes - envelopeBytes - evidence.Size(q.System) - evidence.Size(q.Schema)
	switch p {
	case verdict.Auto:
		q.Prompt = evidence.Packet(f, room, evidence.Options{Ledger: r.Verdict.Deliverables, Findings: r.Verdict.Findings, Surroundings: true})
	case verdict.Evidence:
		q.Prompt = evidence.Packet(f, room, evidence.Options{})
	default:
		q.Prompt = evidence.Conversation(f, cmp.Or(contextBytes, DefaultContextBytes))
	}
	return q
}

// instructions is a policy's prompt, with the parts that several policies share
// put in. It is the same at every stop, so that providers can cache it.
func instructions(p verdict.Policy, hasTodos bool) string {
	text := prompt(string(p))
	if !hasTodos {
		text = strings.Replace(text, "{{todos}}\n\n", "", 1)
	}
	for _, part := range []string{"common", "unfinished", "owed", "gap", "instruction", "traced", "todos"} {
		text = strings.Replace(text, "{{"+part+"}}", prompt(part), 1)
	}
	return text
}

func prompt(name string) string {
	text, _ := prompts.ReadFile("prompts/" + name + ".txt") // each name is embedded
	return strings.TrimSpace(string(text))
}
