// Package consult puts a stop to a model and weighs its answer against the facts.
package consult

import (
	"cmp"
	"context"
	"time"

	"github.com/doneyet-dev/doneyet/internal/evidence"
	"github.com/doneyet-dev/doneyet/internal/ledger"
	"github.com/doneyet-dev/doneyet/internal/model"
	"github.com/doneyet-dev/doneyet/internal/policy"
	"github.com/doneyet-dev/doneyet/internal/redact"
	"github.com/doneyet-dev/doneyet/internal/text"
	"github.com/doneyet-dev/doneyet/internal/verdict"
)

// defaultTimeout applies when the caller has set no deadline.
const defaultTimeout = 2 * time.Minute

// Review asks m about a stop that r leaves open. If the model fails, the
// checks' own verdict returns with a Note.
func Review(ctx context.Context, m model.Model, f *ledger.Ledger, r policy.Ruling, contextBytes int) verdict.Verdict {
	if _, set := ctx.Deadline(); !set {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, defaultTimeout)
		defer cancel()
	}
	began := time.Now()
	c := &consultation{model: m, ledger: f, ruling: r, policy: cmp.Or(r.Verdict.Policy, verdict.Auto)}
	v := c.decide(ctx, Question(f, r, contextBytes))
	c.record.RulesDecision, c.record.Milliseconds = r.Verdict.Decision, time.Since(began).Milliseconds()
	v.Model, v.Native = &c.record, verdict.Native(v)
	return v
}

// A consultation is one stop's exchange with a model.
type consultation struct {
	model  model.Model
	ledger *ledger.Ledger
	ruling policy.Ruling
	policy verdict.Policy
	record verdict.Consultation
}

func (c *consultation) decide(ctx context.Context, q model.Question) verdict.Verdict {
	o, err := c.ask(ctx, q)
	if err != nil {
		return c.fallBack(err)
	}
	return c.weigh(o)
}

func (c *consultation) ask(ctx context.Context, q model.Question) (opinion, error) {
	a, err := c.model.Ask(ctx, q)
	c.record.Calls++
	c.record.BytesSent += evidence.Size(q.System) + evidence.Size(q.Prompt) + len(q.Schema)
	c.record.InputTokens += a.InputTokens
	c.record.OutputTokens += a.OutputTokens
	if err != nil {
		return opinion{}, err
	}
	c.record.Answer = text.Head(redact.Secrets(text.Printable(a.JSON)), 4000)
	return readOpinion(c.policy, a.JSON)
}

func (c *consultation) fallBack(err error) verdict.Verdict {
	c.record.Error = text.Line(redact.Secrets(err.Error()), 400)
	v := c.ruling.Verdict
	if v.Note != "" {
		v.Note += " "
	}
	v.Note += "The model gave no verdict, so the checks alone decided: " + c.record.Error
	return v
}
